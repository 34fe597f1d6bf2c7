// Talk to the server, one job after the other, and say truthfully what is on disk.

import { $ } from "./elements.js";

const GONE =
  "The server does not answer. If you have started it again, open the address that it printed.";

let withEveryCall = () => ({});
let queue = Promise.resolve();
let unsaved = 0;
let hasFailed = false;

/** `fields` gives what the server is told with each call, as it is at that moment. */
export function tellAlways(fields) {
  withEveryCall = fields;
}

export async function call(name, fields = {}) {
  const response = await fetch(`calls/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...withEveryCall(), ...fields }),
  }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  const fault = response?.status === 500 && "The server failed; its terminal says why.";
  const error = new Error(answer?.error || fault || GONE);
  throw Object.assign(error, { isConflict: response?.status === 409 });
}

/** Jobs run in the order of the keys that caused them. */
export function inTurn(job) {
  const result = queue.then(job);
  queue = result.catch(() => {});
  return result;
}

export async function saving(job) {
  if (!unsaved) hasFailed = false;
  unsaved += 1;
  showSaved();
  try {
    return await inTurn(job);
  } catch (error) {
    hasFailed = true;
    throw error;
  } finally {
    unsaved -= 1;
    showSaved();
  }
}

function showSaved() {
  const [name, text] = hasFailed
    ? ["failed", "Not saved"]
    : unsaved
      ? ["saving", "Saving…"]
      : ["saved", "Saved"];
  Object.assign($("saved"), { className: name, textContent: text });
}

window.addEventListener("beforeunload", (event) => {
  if (unsaved || document.querySelector("textarea")) event.preventDefault();
});
