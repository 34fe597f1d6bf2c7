// Edit a translation or a comment inside its row.

import { $, el } from "./elements.js";

export const isEditing = () => Boolean($("editor"));

let finish;

export const submitEditor = () => finish("save");

/** For a reviewer who turns to something else. */
export const setEditorAside = () => isEditing() && finish("setAside");

/** `save` gets the text on Enter, and `setAside` a changed one. `closed` is called in any case. */
export function openEditor(id, { text, hint, language, save, setAside, closed }) {
  const field = el("textarea", { value: text, rows: 1, lang: language, ariaLabel: hint });
  finish = (way) => {
    editor.remove();
    if (!document.activeElement.matches("input, select")) $("rows").focus({ preventScroll: true });
    if (way === "save") save(field.value);
    if (way === "setAside" && field.value !== text) setAside(field.value);
    closed();
  };
  const editor = el(
    "div",
    { id: "editor" },
    field,
    el("button.primary", { onclick: () => finish("save") }, `${hint} `, el("kbd", "Enter")),
    el("button", { onclick: () => finish("cancel") }, "Cancel ", el("kbd", "Esc")),
  );
  field.oninput = () => {
    field.style.height = "auto";
    field.style.height = `${field.scrollHeight + 4}px`;
  };
  field.onkeydown = (event) => {
    const isEnter = event.key === "Enter" && !event.shiftKey && !event.isComposing;
    if (!isEnter && event.key !== "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    finish(isEnter ? "save" : "cancel");
  };
  $(`row-${id}`).querySelector(".translation").after(editor);
  field.oninput();
  field.focus();
  field.setSelectionRange(text.length, text.length);
  editor.scrollIntoView({ block: "nearest" });
}
