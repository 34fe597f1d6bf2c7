// The view of the file's recurring terms, in which one decision makes a glossary entry.

import { $, counted, el, number } from "./elements.js";
import { call, inTurn } from "./server.js";

export const showsTerms = () => !$("terms").hidden;

export function hideTerms() {
  $("terms").hidden = true;
  $("show-terms").ariaPressed = false;
}

/** `use` gets a term and its translation, and resolves to whether the entry was saved. */
export async function showTerms(use, showLabels) {
  $("terms").hidden = false;
  $("show-terms").ariaPressed = true;
  $("terms").replaceChildren(el("p.empty", "Looking for the terms…"));
  const { terms } = await inTurn(() => call("terms"));
  const advice = terms.length
    ? "Settle these first: an entry goes into the glossary, and updates the labels to review."
    : "No term recurs in the labels to review, other than the glossary’s.";
  const rows = terms.map((term) => row(term, use, showLabels));
  $("terms").replaceChildren(el("p.faint", advice), ...rows);
}

function row({ source, labels, translations, suggestion, examples }, use, showLabels) {
  const field = el("input", { value: suggestion, autocomplete: "off" });
  field.ariaLabel = `Translation of ${source}`;
  const button = el("button.primary", "Use");
  button.onclick = async () => {
    if (!field.value.trim()) return field.focus();
    element.classList.remove("settled");
    if (!(await use(source, field.value))) return;
    element.classList.add("settled");
    button.textContent = "Change";
  };
  field.onkeydown = (event) => {
    if (!["Enter", "Escape"].includes(event.key) || event.isComposing || event.repeat) return;
    field.blur();
    if (event.key === "Enter") button.click();
  };
  const choice = ([text, count]) => {
    const onclick = () => Object.assign(field, { value: text }).focus();
    return el("button.choice", { onclick }, `${text} `, el("span.count", number(count)));
  };
  const example = ([label, translation, isApproved]) =>
    el("div.example", el("span.faint", label), el("span", translation, isApproved && " ✓"));
  const onclick = () => showLabels(source);
  const element = el(
    "div.term",
    el("div", el("h2", source), el("button.link", { onclick }, counted(labels, "label"))),
    el("div", el("div.decision", field, button), el("div.choices", translations.map(choice))),
    el("div.small", examples.map(example)),
  );
  return element;
}
