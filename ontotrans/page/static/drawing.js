// Draw the list and the panel beside it.

import { $, counted, differing, el, keyButton, marked, number } from "./elements.js";
import { showProgress, textOf } from "./elements.js";
import { PAGE, current, list, pageIds, pageStart } from "./list.js";

export const VIEWS = {
  open: "To review",
  flagged: "Flagged",
  changed: "Source changed",
  learned: "Relearned",
  held: "Under review",
  approved: "Approved",
  unused: "Removed or skipped",
  all: "All",
};
const STATES = {
  open: ["○", "To review"],
  held: ["◐", "Under review"],
  approved: ["✓", "Approved"],
  unused: ["–", "Not in use"],
};
const CANDIDATES_IN_A_ROW = 3;
const SHORT_CANDIDATE = 24; // characters

const drawn = new WeakMap();
let languages = [];
let inPanel;

export function drawState(state) {
  const { counts } = state;
  languages = state.languages;
  showProgress(counts.approved, counts.approved + counts.open, "approved");
  for (const button of $("views").children) {
    const view = button.value;
    button.lastChild.textContent = number(counts[view]);
    button.hidden = !counts[view] && ![list.view, "open", "approved", "all"].includes(view);
  }
  const { isOn, isBusy, waiting, trouble, effect } = state.learning;
  $("learning").hidden = !isOn;
  $("learning").ariaBusy = isBusy;
  $("effect").textContent = effect
    ? `Your ${effect.cause} changed ${counted(effect.labels, "label")}.`
    : "Each label that you sign improves those that are like it.";
  $("show-learned").hidden = !counts.learned;
  const left = isBusy && waiting ? `Learning: ${counted(waiting, "label")} to go` : "";
  Object.assign($("waiting"), { textContent: trouble || left, className: trouble ? "failed" : "" });
}

export function drawList() {
  const elements = pageIds().map((id, offset) => {
    const card = list.cards.get(id);
    if (!card) return el("div.row.faint", el("span"), "…");
    if (!drawn.has(card)) drawn.set(card, row(card));
    const element = drawn.get(card);
    element.dataset.index = pageStart() + offset;
    element.classList.toggle("current", pageStart() + offset === list.cursor);
    element.classList.toggle("pending", list.pending.has(id));
    element.ariaSelected = element.querySelector("input").checked = list.selected.has(id);
    return element;
  });
  replaceChanged($("rows"), elements.length ? elements : [el("p.empty", nothing())]);
  $("rows").setAttribute("aria-activedescendant", `row-${list.ids[list.cursor]}`);
  const view = $("terms").hidden ? list.view : "";
  for (const button of $("views").children) button.ariaPressed = button.value === view;
  $("order").value = list.order;
  $("panel").classList.toggle("beside-selection", list.selected.size > 0);
  drawFooter();
  if (inPanel !== current()) $("panel").replaceChildren(current() ? panel(current()) : "");
  inPanel = current();
}

export function scrollToCursor() {
  const element = document.querySelector(".row.current");
  if (list.cursor % PAGE === 0) $("rows").scrollTop = 0;
  else element?.scrollIntoView({ block: "nearest" });
}

/** An element that stays keeps its focus and the text that is selected in it. */
function replaceChanged(parent, elements) {
  const old = [...parent.children];
  if (old.length !== elements.length || elements.some((e, i) => e.parentNode && e !== old[i])) {
    parent.replaceChildren(...elements);
  } else {
    elements.forEach((element, i) => element !== old[i] && old[i].replaceWith(element));
  }
}

function nothing() {
  if (list.search) return `Nothing under “${VIEWS[list.view]}” matches the search.`;
  return list.view === "open"
    ? "Nothing is left to review. Run translate-ontology again to write the labels."
    : "No rows.";
}

function drawFooter() {
  const [total, selected] = [list.ids.length, list.selected.size];
  $("position").textContent = `${number(Math.min(list.cursor + 1, total))} / ${number(total)}`;
  const label = selected ? "Select none " : `Select all ${number(total)} `;
  $("select-all").replaceChildren(label, el("kbd", "*"));
  $("accept-selected").hidden = $("hold-selected").hidden = !selected;
  $("accept-selected").replaceChildren(`Accept ${counted(selected, "label")} `, el("kbd", "a"));
}

function row(card) {
  const [sign, title] = STATES[card.state];
  const [source, target] = languages;
  const kind = card.predicate.split(/[#/:]/).pop();
  const others = card.candidates.slice(0, CANDIDATES_IN_A_ROW);
  const other = (text, value) => {
    const properties = { value, tabIndex: -1, title: `Accept “${text}”` };
    const words = shortened(text, textOf(card.translation));
    const isShown = text === card.learned?.was;
    return !isShown && el("button.other", properties, el("b", `${value + 1}`), " ", words);
  };
  return el(
    `div.row.${card.state}`,
    { id: `row-${card.id}`, role: "option" },
    el("input", { type: "checkbox", tabIndex: -1, ariaLabel: "Select" }),
    el("span.sign", { title, ariaLabel: title }, sign),
    el(
      "div",
      el("div.source", { lang: source, dir: "auto" }, marked(card.source)),
      card.earlier && el("div.earlier", "was ", el("del", card.earlier[0])),
      el(
        "div.small.line",
        !["label", "prefLabel"].includes(kind) && el("span.tag", kind),
        // The parent first, since the end of the line may be cut off.
        card.path.length > 0 && `in ${card.path.toReversed().join(" ‹ ")}`,
      ),
    ),
    el(
      "div",
      el("div.translation", { lang: target, dir: "auto" }, marked(card.translation)),
      card.earlier?.[1] &&
        el("div.earlier", card.earlier[2] ? "was approved as " : "was ", el("i", card.earlier[1])),
      card.learned &&
        el(
          "div.learned",
          { title: `Changed after the ${card.learned.cause}` },
          "was ",
          differing(card.learned.was, textOf(card.translation), "del"),
        ),
      card.flags.map((flag) => el("div.flag", flag)),
      card.unused && el("div.small", `Not in use: ${card.unused}`),
      card.note && el("div.note", card.note),
      el("div.small.others", others.map(other)),
    ),
    el(
      "div.small.origin",
      card.origin,
      card.confidence !== null && el("div", `confidence ${Math.round(100 * card.confidence)}%`),
    ),
  );
}

/** A long candidate without the words at either end that the translation has too. */
function shortened(text, translation) {
  const [words, shared] = [text.split(" "), translation.split(" ")];
  const start = words.findIndex((word, i) => word !== shared[i]);
  const end = words.findLastIndex((word, i) => word !== shared.at(i - words.length));
  if (text.length <= SHORT_CANDIDATE || start < 0 || end < start) return text;
  const [before, after] = [start > 0 ? "… " : "", end < words.length - 1 ? " …" : ""];
  return before + words.slice(start, end + 1).join(" ") + after;
}

function panel(card) {
  const section = (title, items) => items.length > 0 && [el("h2", title), items];
  const terms = new Set(card.source.map(([, , entry]) => entry).filter(Boolean));
  const candidate = (text, index) => {
    const words = el("span", differing(text, textOf(card.translation), "b"));
    const button = el("button.candidate", el("kbd", `${index + 1}`), words);
    button.dataset.key = index + 1;
    return button;
  };
  const sibling = ([source, translation, isApproved]) =>
    el("div.sibling", el("div.faint", source), el("div", translation, isApproved && " ✓"));
  return el(
    "div",
    el(
      "div.actions",
      keyButton("Accept", "a", "button.primary"),
      keyButton("Edit", "e"),
      keyButton("Skip", "j"),
      keyButton(card.state === "approved" ? "Reopen" : "Hold", "r"),
      keyButton("Glossary", "g"),
      keyButton("Comment", "c"),
    ),
    section("Why this confidence", card.reasons.map((reason) => el("div.reason", reason))),
    section("Other candidates", card.candidates.map(candidate)),
    section("Terms", [...terms].map((entry) => el("div", entry))),
    section("Definition", card.definition ? [el("div", card.definition)] : []),
    section("Place", card.path.length ? [el("div", card.path.join(" › "))] : []),
    section("Siblings", card.siblings.map(sibling)),
    el("h2", "Concept"),
    el("div.small", card.subject, el("br"), card.predicate),
    card.approvedBy && el("div.small", `approved by ${card.approvedBy}`),
  );
}
