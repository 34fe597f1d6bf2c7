// The review mode: what each key does.

import { VIEWS, drawList, drawState, scrollToCursor } from "./drawing.js";
import { isEditing, openEditor, setEditorAside, submitEditor } from "./editor.js";
import { $, ask, banner, counted, el, listen, textOf } from "./elements.js";
import { PAGE, attention, current, isPinned, list, missingIds, select } from "./list.js";
import { loadCards, loadList, renewCards } from "./list.js";
import { call, inTurn, saving, tellAlways } from "./server.js";
import { openTeaching } from "./teaching.js";
import { hideTerms, showTerms, showsTerms } from "./terms.js";

const POLL_MS = 2000;
const POLL_WHILE_LEARNING_MS = 250;
const TYPING_PAUSE_MS = 150;
// Nobody reads a new text faster. An earlier decision was meant for the old one.
const READING_MS = 400;
const LONGEST_QUOTE = 200;
const ORDERS = ["doubt", "useful", "file"];
const KEYS_BESIDE_TERMS = ["t", "u", "Ctrl+z", "f", "F", "/", "Escape", "?"];

const history = [];
const drafts = new Map();
const ownChanges = new Map(); // for each row, the last that this tab made
const changedAt = new Map(); // when a row on the screen last changed by itself
let state;
let shownVersion; // of the rows on the screen
let shownReadings;
let shownReplacements = 0;
let shownNotices = "";
let corrected; // the row that was just corrected, though the cursor has moved on
let anchor; // the row from which Shift+click selects
let searchTimer;
let pollTimer;

// The keys, how the help names them, what they do, and whether holding them repeats that.
const KEYS = [
  [["j", "ArrowDown"], "j ↓", "Next label", (e) => move(1, e.shiftKey), true],
  [["k", "ArrowUp"], "k ↑", "Previous label", (e) => move(-1, e.shiftKey), true],
  [["PageDown"], "PgDn", "Next page", () => move(PAGE - (list.cursor % PAGE)), true],
  [["PageUp"], "PgUp", "Previous page", () => move(-PAGE - (list.cursor % PAGE)), true],
  [["Home"], "Home", "First label", () => move(-Infinity)],
  [["End"], "End", "Last label", () => move(Infinity)],
  [["a", "Enter"], "a Enter", "Accept the label, or the selected ones", accept],
  [["e"], "e", "Edit, and accept with Enter", edit],
  [[..."123456789"], "1…9", "Accept another candidate", (_, key) => pick(key - 1)],
  [["r"], "r", "Hold for later, or reopen", hold],
  [["c"], "c", "Comment", comment],
  [["g"], "g", "Make a glossary entry of the label or the last correction", teach],
  [["t"], "t", "The file’s recurring terms", () => (showsTerms() ? show({}, here()) : terms())],
  [["u", "Ctrl+z"], "u Ctrl+Z", "Undo", undo],
  [["x", " "], "x Space", "Select the label", () => tick(list.cursor)],
  [["J"], "J", "Select downwards", () => move(1, true), true],
  [["K"], "K", "Select upwards", () => move(-1, true), true],
  [["*"], "*", "Select all in this view, or none", selectAll],
  [["/"], "/", "Search", () => $("search").select()],
  [["f"], "f", "Next filter", () => nextView(1)],
  [["F"], "F", "Previous filter", () => nextView(-1)],
  [["o"], "o", "Doubtful first, most useful first, or the file’s order", nextOrder],
  [["Escape"], "Esc", "Clear the selection, or the search", clear],
  [["?"], "?", "These keys", () => $("help").showModal()],
];

export async function start(first) {
  document.title = `${first.file} · ontotrans review`;
  $("title").textContent = first.file;
  for (const [view, name] of Object.entries(VIEWS)) {
    const onclick = () => show({ view });
    $("views").append(el("button", { value: view, onclick }, `${name} `, el("span.count")));
  }
  for (const [, name, what] of KEYS) {
    $("keys").append(el("dt", name.split(" ").map((key) => el("kbd", key))), el("dd", what));
  }
  $("help-close").onclick = () => $("help").close();
  $("review").hidden = false;
  $("show-learned").onclick = () => show({ view: "learned", search: "" });
  $("order").onchange = () => {
    show({ order: $("order").value });
    $("rows").focus();
  };
  const tab = crypto.getRandomValues(new Uint32Array(2)).join("-");
  tellAlways(() => (showsTerms() ? { tab } : { tab, ...attention() }));
  take(first);
  await resume();
  $("rows").focus();
  listen(press);
  listenToSearch();
  listenToRows();
  pollSoon();
}

/** A reload comes back to the same filter and the same row. */
async function resume() {
  const stored = sessionStorage.getItem(location.pathname);
  const { choice = {}, place, hadTerms } = JSON.parse(stored) ?? {};
  await show(choice, place);
  if (hadTerms) terms();
  window.addEventListener("pagehide", () => {
    const { view, search, order } = list;
    const left = { choice: { view, search, order }, place: here(), hadTerms: showsTerms() };
    sessionStorage.setItem(location.pathname, JSON.stringify(left));
  });
}

function press(key, event) {
  const [, , , act, repeats] = KEYS.find(([keys]) => keys.includes(key)) ?? [];
  if (!act) return false;
  if (showsTerms() && !KEYS_BESIDE_TERMS.includes(key)) return false;
  if (isEditing() && !leavesEditor(key, event)) return true;
  // A key that is held down by mistake must not accept labels unseen.
  if (repeats || !event.repeat) act(event, key);
  return true;
}

/** The editor is open, and the focus is elsewhere. What is typed there must not end up in it. */
function leavesEditor(key, event) {
  const isClick = event.type === "click";
  if (isClick && key === "a" && isInPanel(event)) submitEditor();
  else if (!isClick && key !== "/") say("Finish the edit first, or cancel it.", "failed");
  else {
    setEditorAside();
    return true;
  }
  return false;
}

function listenToSearch() {
  $("search").onfocus = setEditorAside;
  const search = () => {
    clearTimeout(searchTimer);
    if ($("search").value !== list.search) show({ search: $("search").value });
  };
  $("search").oninput = () => {
    clearTimeout(searchTimer);
    searchTimer = setTimeout(search, TYPING_PAUSE_MS);
  };
  $("search").onkeydown = (event) => {
    if (!["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") $("search").value = "";
    search();
    $("rows").focus();
  };
}

function listenToRows() {
  let clicked;
  // Shift+click selects rows, and not the text between them.
  $("rows").onmousedown = (event) => {
    if (event.shiftKey && !event.target.closest("#editor")) event.preventDefault();
  };
  $("rows").onclick = (event) => {
    clicked = event.target.closest(".row");
    // A button of the editor has left its row by now.
    if (!clicked?.dataset.index || event.target.closest("#editor")) return;
    const index = Number(clicked.dataset.index);
    const candidate = event.target.closest(".other");
    const isTick = event.target.matches("input");
    if (isEditing() && index === list.cursor && !candidate && !isTick) return;
    const isWanted = !isTick || event.target.checked;
    setEditorAside();
    corrected = null;
    const from = list.ids.includes(anchor) ? list.ids.indexOf(anchor) : list.cursor;
    list.cursor = index;
    if (event.shiftKey) {
      const range = list.ids.slice(Math.min(from, index), Math.max(from, index) + 1);
      range.forEach((id) => select(id, isWanted));
    } else if (isTick) tick(index);
    else if (candidate) pick(Number(candidate.value));
    else anchor = undefined;
    draw();
    $("rows").focus({ preventScroll: true });
  };
  $("rows").ondblclick = (event) => {
    const isSameRow = clicked?.dataset.index === `${list.cursor}` && clicked.contains(event.target);
    if (isSameRow && event.target.closest(".translation") && !isEditing()) edit();
  };
}

// Showing

function draw() {
  if (!isEditing()) drawList();
}

function say(text, kind = "") {
  Object.assign($("message"), { textContent: text, className: kind, title: text });
}

function take(next) {
  state = next;
  // What this tab's own call changed is no news, but what it found changed is.
  if (state.versions[0] === shownVersion) shownVersion = state.versions[1];
  drawState(state);
  banner("server");
  const lost = counted(state.overwritten, "decision");
  banner(
    "overwritten",
    state.overwritten > 0 && `Another program has saved the file, and changed ${lost} made here.`,
    ["Restore mine", () => settleOverwritten(true)],
    ["Keep the file’s", () => settleOverwritten(false)],
  );
  for (const { id, source, old, new: text } of state.replaced.slice(shownReplacements)) {
    const news = `In another tab, your “${old}” for “${source}” was replaced by “${text}”.`;
    const name = `replaced-${id}`;
    banner(name, news, ["Go to the label", () => goTo(id)], ["Dismiss", () => banner(name)]);
  }
  shownReplacements = state.replaced.length;
  if (state.notices.join("\n") !== shownNotices) {
    shownNotices = state.notices.join("\n");
    banner("notices", shownNotices, ["Dismiss", () => banner("notices")]);
  }
}

const here = () => ({ id: list.ids[list.cursor], cursor: list.cursor });

async function reload(place = here(), keepsSelection = false) {
  take(await loadList(place, keepsSelection));
  [shownVersion, shownReadings] = [state.versions[1], state.readings];
  draw();
  scrollToCursor();
}

async function show(choice, place = { cursor: 0 }) {
  setEditorAside();
  hideTerms();
  Object.assign(list, choice);
  if ("search" in choice && document.activeElement !== $("search")) $("search").value = list.search;
  corrected = null;
  // Until the new rows are here, no key may act on the old ones.
  list.loading += 1;
  $("rows").ariaBusy = true;
  await inTurn(() => reload(place)).catch(showTrouble);
  list.loading -= 1;
  $("rows").ariaBusy = list.loading > 0;
}

function showTrouble(error) {
  banner("server", error.message);
}

function pollSoon() {
  clearTimeout(pollTimer);
  pollTimer = setTimeout(poll, state.learning.isBusy ? POLL_WHILE_LEARNING_MS : POLL_MS);
}

async function poll() {
  if (!document.hidden) await inTurn(look).catch(showTrouble);
  pollSoon();
}

async function look() {
  take((await call("state")).state);
  const hasThawed = [...list.frozen].some((id) => !isPinned(id));
  if ((state.versions[1] === shownVersion && !hasThawed) || isEditing() || $("teach").open) return;
  const [focus, shown] = [list.ids[list.cursor], new Map(list.cards)];
  if (state.readings !== shownReadings) {
    await reload(here(), true);
    say("The file was changed from outside, and has been read again.");
    if (list.ids[list.cursor] !== focus) changedAt.set(list.ids[list.cursor], performance.now());
  } else {
    shownVersion = state.versions[1];
    await renewCards();
    draw();
  }
  const looks = (card) => JSON.stringify([card?.state, card?.translation, card?.candidates]);
  for (const [id, card] of list.cards) {
    if (shown.has(id) && looks(shown.get(id)) !== looks(card)) changedAt.set(id, performance.now());
  }
}

function move(by, selects = false) {
  if (!list.ids.length) return;
  corrected = null;
  if (selects) select(list.ids[list.cursor]);
  list.cursor = Math.max(0, Math.min(list.ids.length - 1, list.cursor + by));
  if (selects) select(list.ids[list.cursor]);
  draw();
  scrollToCursor();
  if (missingIds().length) {
    const isWaiting = !current();
    const load = async () => {
      await loadCards(missingIds());
      draw();
      if (isWaiting) scrollToCursor();
    };
    inTurn(load).catch(showTrouble);
  }
}

function nextView(by) {
  const views = [...$("views").children].filter((b) => !b.hidden).map((b) => b.value);
  show({ view: views.at((views.indexOf(list.view) + by) % views.length) });
}

function nextOrder() {
  show({ order: ORDERS[(ORDERS.indexOf(list.order) + 1) % ORDERS.length] });
}

function terms() {
  const showLabels = (term) => show({ view: "open", search: `"${term}"` });
  showTerms(useTerm, showLabels).catch(showTrouble);
  draw();
}

function tick(index) {
  anchor = list.ids[index];
  if (anchor) select(anchor, !list.selected.has(anchor));
  draw();
}

function selectAll() {
  const wanted = !list.selected.size;
  const apply = () => {
    list.selected = new Map();
    if (wanted) list.ids.forEach((id) => select(id));
    draw();
  };
  if (list.loading) inTurn(apply);
  else apply();
}

function clear() {
  if (showsTerms()) return show({}, here());
  if (list.selected.size) return selectAll();
  $("search").value = "";
  if (list.search) show({ search: "" });
}

// Deciding

const chosenCard = () => (list.loading ? undefined : current());
const isInPanel = (event) => event.type === "click" && event.composedPath().includes($("panel"));

/** The card in focus, unless it has changed too lately for the reviewer to have read it. */
function readCard() {
  const card = chosenCard();
  if (!(performance.now() - changedAt.get(card?.id) < READING_MS)) return card;
  say("This label has just changed. Look again.", "failed");
}

/** Make the call, and show its result only when the server says that it is on disk. */
async function save(ids, name, fields) {
  ids.forEach((id) => list.pending.add(id));
  draw();
  const job = async () => {
    try {
      const answer = await call(name, fields());
      const changed = Object.entries(answer.changed);
      for (const [id, revision] of changed) {
        list.revisions.set(id, revision);
        ownChanges.set(id, { revision });
        if (list.selected.has(id)) list.selected.set(id, revision);
      }
      if (name === "decide" && ids.length > 1) banner("unsaved-");
      if (name === "decide" && ids.length === 1) {
        drafts.delete(ids[0]);
        banner(`unsaved-${ids[0]}`);
      }
      const approvals = answer.state.counts.approved - state.counts.approved;
      take(answer.state);
      pollSoon();
      await renewCards().catch(showTrouble);
      return { ...answer, count: changed.length, approvals };
    } catch (error) {
      // The rows in conflict may be on other pages.
      const renew = ids.length > 1 && !isEditing() ? reload : renewCards;
      if (error.isConflict) await renew().catch(showTrouble);
      throw error;
    } finally {
      ids.forEach((id) => list.pending.delete(id));
    }
  };
  return saving(job).finally(() => (isEditing() ? null : redraw()));
}

function redraw() {
  const remembered = corrected;
  move(0);
  corrected = remembered;
}

function record(promise, id, describe) {
  // Kept as a promise, so that a quick undo waits for the decision that it is meant for.
  const entry = promise.then((answer) => ({ ...answer, id, what: describe(answer.count) }));
  history.push(entry.catch(() => null));
  $("undo").disabled = false;
  return entry.then(({ what }) => say(what));
}

/** `rows` has each row's revision as the reviewer saw it. */
function decide(rows, action, describe, text = "") {
  const ids = [...rows.keys()];
  // While the call waits its turn, others' changes may arrive. Only this tab's own count as seen.
  const own = new Map(ids.map((id) => [id, ownChanges.get(id)]));
  const latest = ([id, then]) => {
    const change = ownChanges.get(id);
    return [id, change === own.get(id) ? then : change.revision];
  };
  const unshown = ids.filter((id) => !list.cards.has(id));
  const fields = () => ({ action, text, unshown, rows: Object.fromEntries([...rows].map(latest)) });
  return record(save(ids, "decide", fields), ids[0], describe);
}

const only = (card, revision) => new Map([[card.id, revision ?? list.revisions.get(card.id)]]);

/** It stays until it is dealt with, because the reviewer may be several labels further by now. */
function refuse(error, card, typed) {
  const name = `unsaved-${card?.id ?? ""}`;
  const what = card ? ` for “${textOf(card.source)}”` : "";
  const dismiss = () => {
    banner(name);
    drafts.delete(card?.id);
  };
  const buttons = [["Dismiss", dismiss]];
  if (card) buttons.unshift(["Go to the label", () => goTo(card.id)]);
  const quote = typed?.length > LONGEST_QUOTE ? `${typed.slice(0, LONGEST_QUOTE)}…` : typed;
  banner(name, `Not saved${what}${quote ? `: “${quote}”` : ""}. ${error.message}`, ...buttons);
  say("");
}

function goTo(id) {
  if (list.ids.includes(id) && !isEditing()) move(list.ids.indexOf(id) - list.cursor);
}

function decideShown(action, verb) {
  const card = readCard();
  if (card?.translation.length) {
    const describe = () => `${verb} “${textOf(card.translation)}”`;
    decide(only(card), action, describe).catch((error) => refuse(error, card));
    move(1);
  } else if (card && action === "accept") {
    edit();
  }
}

function decideSelected(action, verb) {
  const rows = list.selected;
  list.selected = new Map();
  const describe = (n) => `${verb} ${counted(n, "label")}`;
  if (rows.size) decide(rows, action, describe).catch((error) => refuse(error));
}

// The panel's buttons are about the label that it shows, whatever is selected.

async function accept(event) {
  const count = isInPanel(event) ? 0 : list.selected.size;
  if (!count) return decideShown("accept", "Accepted");
  const question = `Accept ${counted(count, "label")} as they are?`;
  if (count <= PAGE || (await ask(question, "Accept"))) decideSelected("accept", "Accepted");
}

async function hold(event) {
  if (isInPanel(event) || !list.selected.size) return decideShown("hold", "Held");
  const count = [...list.selected.keys()].filter((id) => list.approved.has(id)).length;
  const question = `Withdraw the approval of ${counted(count, "label")}?`;
  if (count <= 1 || (await ask(question, "Withdraw"))) decideSelected("hold", "Held");
}

function correct(card, text, revision) {
  const isNew = text.trim() !== textOf(card.translation);
  const advice = isNew ? ". Press g to make it a glossary entry." : "";
  const saved = decide(only(card, revision), "edit", () => `Accepted “${text}”${advice}`, text);
  move(1);
  corrected = isNew ? card.id : null;
  return saved;
}

function pick(index) {
  const card = readCard();
  const text = card?.candidates[index];
  if (text) correct(card, text).catch((error) => refuse(error, card));
}

/** What was typed is never dropped: if it cannot be saved, it is there when the editor reopens. */
function type(card, text, hint, submit) {
  // A decision on this row that is still on its way will give it a new revision.
  const revision = list.pending.has(card.id) ? null : card.revision;
  const keep = (error, typed) => {
    drafts.set(card.id, { [hint]: typed });
    refuse(error, card, typed);
  };
  const save = (typed) => submit(typed, revision).catch((error) => keep(error, typed));
  const start = drafts.get(card.id)?.[hint] || text;
  const setAside = (typed) => keep(new Error("It is there when you edit the label again."), typed);
  const language = state.languages[1];
  openEditor(card.id, { text: start, hint, language, save, setAside, closed: redraw });
}

function edit() {
  const card = chosenCard();
  const submit = (text, revision) => correct(card, text, revision);
  if (card) type(card, textOf(card.translation), "Accept", submit);
}

function comment() {
  const card = chosenCard();
  const submit = (text, revision) => decide(only(card, revision), "note", () => "Commented", text);
  if (card) type(card, card.note, "Save comment", submit);
}

function teach() {
  const id = corrected ?? chosenCard()?.id;
  if (id) openTeaching({ id }, (fields) => saveEntry(fields, id));
}

function saveEntry(fields, id) {
  const count = Object.keys(fields.rows).length;
  const applied = count ? `, applied to ${counted(count, "label")}` : "";
  const saved = save(Object.keys(fields.rows), "teach", () => fields);
  return record(saved, id, () => `“${fields.source}” is “${fields.target}”${applied}`);
}

/** Learning updates the term's labels. Where it is off, the dialog does. */
function useTerm(source, target) {
  if (state.learning.isOn) {
    return saveEntry({ source, target, rows: {} }).then(() => true, (error) => refuse(error));
  }
  return new Promise((resolve) => {
    openTeaching({ source, target }, (fields) => saveEntry(fields).then(() => resolve(true)));
  });
}

async function undo() {
  const last = history.pop();
  $("undo").disabled = !history.length;
  if (!last) return say("Nothing to undo");
  const done = await last;
  if (!done) return;
  const question = `Withdraw the approval of ${counted(done.approvals, "label")}?`;
  if (done.approvals > PAGE && !(await ask(question, "Undo"))) {
    history.push(last);
    $("undo").disabled = false;
    return;
  }
  try {
    await save(Object.keys(done.changed), "undo", () => ({ step: done.step }));
    say(`Undone: ${done.what.replace(/\. Press g.*/, "")}`);
    corrected = null;
    if (showsTerms()) terms();
    else if (list.ids.includes(done.id)) goTo(done.id);
    else if (!isEditing()) await inTurn(() => reload());
  } catch (error) {
    if (!error.isConflict) history.push(last);
    $("undo").disabled = !history.length;
    say(`Not undone. ${error.message}`, "failed");
  }
}

function settleOverwritten(restore) {
  const saved = save([], "overwritten", () => ({ restore }));
  const describe = (n) => `Restored ${counted(n, "decision")}`;
  (restore ? record(saved, null, describe) : saved).catch((error) => refuse(error));
}
