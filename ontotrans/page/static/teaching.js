// The dialog that turns a correction into a glossary entry, and shows what that would change.

import { $, counted, el, marked, number } from "./elements.js";
import { call, inTurn } from "./server.js";

// Few enough for the first results to show at once, with any engine.
const BATCH = 16;
const TYPING_PAUSE_MS = 350;

let round = 0; // a newer entry makes the answers for an older one void
let previews = [];
let isReady = false;
let timer;

const lesson = () => ({ source: $("term").value, target: $("term-translation").value });
const ticked = () => previews.filter(({ box }) => box.checked);

/** `about` is an entry, or a row's `id` to guess one from. `apply` gets the fields of the call. */
export async function openTeaching(about, apply) {
  const finish = async (rows, accept) => {
    const seen = (some) => Object.fromEntries(some.map(({ id, revision }) => [id, revision]));
    const unticked = seen(previews.filter(({ box }) => !box.checked));
    round += 1;
    enable(false, false);
    try {
      await apply({ ...lesson(), rows: seen(rows), unticked, accept });
      $("teach").close();
    } catch (error) {
      if (error.isConflict) await preview();
      else enable(true, true);
      $("teach-status").textContent = `Not saved. ${error.message}`;
    }
  };
  $("term").value = $("term-translation").value = $("teach-file").textContent = "";
  $("teach-apply").onclick = () => finish(ticked(), false);
  $("teach-accept").onclick = () => finish(ticked(), true);
  $("teach-only").onclick = () => finish([], false);
  // At once, so that what is typed next is not taken for commands.
  $("teach").showModal();
  const own = reset("Looking for the term…");
  const blank = () => ({ source: "", target: "" });
  const guess = about.id ? await inTurn(() => call("guess", about)).catch(blank) : about;
  if (own !== round) return;
  $("term").value = guess.source;
  $("term-translation").value = guess.target;
  $("term").select();
  preview();
}

function enable(canSave, canApply) {
  isReady = canApply;
  const count = ticked().length;
  $("teach-unticked").hidden = count === previews.length;
  $("teach-only").disabled = !canSave;
  $("teach-only").hidden = canApply && !count;
  $("teach-apply").disabled = !canApply;
  $("teach-accept").disabled = !canApply || !count;
  const label = count || !canApply ? `Apply to ${counted(count, "label")} ` : "Save the entry ";
  $("teach-apply").firstChild.textContent = label;
}

function reset(status) {
  clearTimeout(timer);
  previews = [];
  $("previews").replaceChildren();
  $("teach-status").textContent = status;
  enable(false, false);
  return (round += 1);
}

async function preview() {
  const own = reset("Looking for the term…");
  const entry = lesson();
  try {
    const { ids, reviewed, glossary, replaced } = await call("lesson", entry);
    if (own !== round) return;
    const instead = replaced.length ? `, instead of “${replaced.join(" | ")}”` : "";
    $("teach-file").textContent = `Goes into ${glossary}${instead}.`;
    for (let start = 0; start < ids.length; start += BATCH) {
      enable(true, false);
      $("teach-status").textContent = `Translating: ${number(start)} of ${number(ids.length)}…`;
      const answer = await call("preview", { ...entry, ids: ids.slice(start, start + BATCH) });
      if (own !== round) return;
      answer.previews.forEach(show);
    }
    const changes = `It would change ${counted(ids.length, "unreviewed label").replace(/^0/, "no")}.`;
    const others = ` Left alone: ${counted(reviewed, "reviewed label")} with another translation.`;
    $("teach-status").textContent = changes + (reviewed ? others : "");
    enable(true, true);
  } catch (error) {
    if (own === round) $("teach-status").textContent = error.message;
  }
}

function show(found) {
  const box = el("input", { type: "checkbox", checked: true });
  box.onchange = () => enable(true, isReady);
  previews.push({ ...found, box });
  const flags = found.flags.map((flag) => el("div.flag", flag));
  const change = el("div", el("div", marked(found.new)), el("del.small", found.old), flags);
  $("previews").append(el("label.preview", box, el("div", marked(found.source)), change));
}

for (const field of [$("term"), $("term-translation")]) {
  field.oninput = () => {
    reset("Looking for the term…");
    timer = setTimeout(preview, TYPING_PAUSE_MS);
  };
}
$("teach").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing || event.target.matches("button")) return;
  event.preventDefault();
  const accepts = (event.ctrlKey || event.metaKey) && ticked().length > 0;
  $(accepts ? "teach-accept" : "teach-apply").click();
};
$("teach-cancel").onclick = () => $("teach").close();
$("teach").onclose = () => $("teach").open || reset("");
