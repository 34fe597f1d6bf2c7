// The rating mode: one translation at a time, with the clock running only while it is in view.

import { $, banner, el, keyButton, listen, showProgress } from "./elements.js";
import { call, saving } from "./server.js";

// Section 4.5.1 of Arcan et al., shortened.
const MEANINGS = {
  A: "It means what the source means.",
  C: "The meaning is there; it needs a small correction.",
  N: "It does not mean what the source means.",
};

let tasks, classes, errors, languages;
let position;
let isPaused = true;
let isSaving = false;
let since = null; // when the clock was last read, while it runs
const visited = []; // the way back
// By position, until they are saved with a rating. Leaving a label loses neither.
const times = new Map();
const ticked = new Map();

const chosenErrors = () => ticked.get(position) ?? tasks[position].errors;

export async function start(state) {
  document.title = "ontotrans rate";
  $("title").textContent = "Rate translations";
  languages = state.languages;
  ({ tasks, classes, errors } = await call("tasks"));
  $("rating").hidden = false;
  goTo(nextUnrated(0));
  listen(press);
  window.addEventListener("blur", () => pause(true));
  document.addEventListener("visibilitychange", () => document.hidden && pause(true));
}

function press(key, event) {
  const code = classes.find(([code]) => code.toLowerCase() === key)?.[0];
  const isOpen = !isPaused && !isSaving && position < tasks.length;
  if (event.repeat) return false;
  if (key === " " || key === "p") pause(!isPaused);
  else if (key === "u" || key === "ArrowLeft") isSaving || back();
  else if (key === "s" || key === "ArrowRight") isSaving || goOn();
  else if (code && isOpen) rate(code).then((isSaved) => isSaved && goOn());
  else if (errors[key - 1] && isOpen) toggle(errors[key - 1]);
  else return false;
  return true;
}

function nextUnrated(from) {
  const after = tasks.findIndex((task, index) => index >= from && !task.rating);
  const found = after >= 0 ? after : tasks.findIndex((task) => !task.rating);
  return found >= 0 ? found : tasks.length;
}

function goOn() {
  const next = nextUnrated(position + 1);
  if (next !== position) visited.push(position);
  goTo(next);
}

/** After a reload nothing is visited, and the way back is the order of the labels. */
function back() {
  goTo(visited.pop() ?? Math.max(0, position - 1));
}

function goTo(index) {
  readClock();
  position = index;
  draw();
}

function readClock() {
  const now = performance.now();
  if (since !== null) times.set(position, (times.get(position) ?? 0) + now - since);
  since = isPaused ? null : now;
}

function pause(wanted) {
  isPaused = wanted;
  readClock();
  draw();
}

function toggle(error) {
  const chosen = chosenErrors();
  ticked.set(position, errors.filter((each) => chosen.includes(each) !== (each === error)));
  // A label that has its rating may get no further key that would save this.
  if (tasks[position].rating) rate(tasks[position].rating);
  else $("saved").textContent = "";
  draw();
}

async function rate(rating) {
  const task = tasks[position];
  readClock();
  const milliseconds = Math.round(times.get(position) ?? 0);
  const given = { rating, errors: chosenErrors() };
  isSaving = true;
  try {
    await saving(() => call("rate", { task: position, seen: task.rating, milliseconds, ...given }));
    Object.assign(task, given);
    readClock();
    times.delete(position);
    ticked.delete(position);
    banner("server");
    return true;
  } catch (error) {
    banner("server", `Not saved. ${error.message}`);
    if (error.isConflict) {
      ({ tasks } = await call("tasks"));
      ticked.delete(position);
      draw();
    }
    return false;
  } finally {
    isSaving = false;
  }
}

function draw() {
  const done = tasks.filter((task) => task.rating).length;
  showProgress(done, tasks.length, "rated");
  const back = keyButton("Back", "u");
  back.disabled = position === 0 && !visited.length;
  if (position === tasks.length) {
    $("rating").replaceChildren(el("p.label", "All are rated. Thank you."), el("p", back));
  } else if (isPaused) {
    const go = keyButton(done || times.size ? "Go on" : "Start", "p", "button.primary");
    $("rating").replaceChildren(instructions(), el("p", go));
  } else {
    const skip = keyButton(tasks[position].rating ? "Next" : "Skip", "s");
    const ways = el("p", back, skip, keyButton("Pause", "p"));
    $("rating").replaceChildren(question(tasks[position]), ways);
  }
}

function instructions() {
  const meanings = classes.map(([code, name]) => [el("dt", name), el("dd", MEANINGS[code])]);
  const clock = "The time for each label is recorded. It stops while you pause or leave the page.";
  return el("div", el("p.label", "Rate each translation"), el("dl", meanings), el("p.faint", clock));
}

function question(task) {
  const pressed = (button, ariaPressed, title = "") => Object.assign(button, { ariaPressed, title });
  const errorButton = (error, i) =>
    pressed(keyButton(error, `${i + 1}`), chosenErrors().includes(error));
  const classButton = ([code, name]) =>
    pressed(keyButton(name, code.toLowerCase()), task.rating === code, MEANINGS[code]);
  return el(
    "div",
    el(
      "div.pair",
      el("p.faint", task.path.join(" › ")),
      el("p.label.source", { lang: languages[0], dir: "auto" }, task.source),
      el("p.label.translation", { lang: languages[1], dir: "auto" }, task.translation),
    ),
    el("p", el("span.faint", "Errors, if you wish: "), errors.map(errorButton)),
    el("div.classes", classes.map(classButton)),
  );
}
