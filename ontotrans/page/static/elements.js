// Build elements. Labels only ever become text nodes, so nothing in them is markup.

export const $ = (id) => document.getElementById(id);
export const number = (n) => n.toLocaleString("en");
export const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
export const textOf = (pieces) => pieces.map(([text]) => text).join("");

/** `el("p.faint", {title}, "text", child)`. Children that are false or empty are left out. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function marked(pieces) {
  return pieces.map(([text, kind, title]) => (kind ? el(`mark.${kind}`, { title }, text) : text));
}

/** The words of `text`, with those that `other` lacks inside elements of this tag. */
export function differing(text, other, tag) {
  const shared = new Set(other.split(/\s+/));
  const isPlain = (word) => shared.has(word) || !word.trim();
  return text.split(/(\s+)/).map((word) => (isPlain(word) ? word : el(tag, word)));
}

/** Resolves to whether the reviewer agreed. */
export function ask(question, verb) {
  $("question-text").textContent = question;
  $("question-yes").firstChild.textContent = `${verb} `;
  $("question").showModal();
  return new Promise((resolve) => {
    const answer = (isYes) => () => {
      $("question").close();
      resolve(isYes);
    };
    $("question-yes").onclick = answer(true);
    $("question-no").onclick = $("question").oncancel = answer(false);
  });
}

/** A button that does what its key does. */
export function keyButton(label, key, selector = "button") {
  const button = el(selector, label, " ", el("kbd", key));
  button.dataset.key = key;
  return button;
}

export function showProgress(done, total, text) {
  Object.assign($("progress"), { max: total || 1, value: done });
  $("progress-text").textContent = `${number(done)} of ${number(total)} ${text}`;
}

/** Show, replace or (with no text) remove the banner of that name. */
export function banner(name, text, ...buttons) {
  const old = $(`banner-${name}`);
  if (old?.firstChild.textContent === text) return;
  old?.remove();
  if (!text) return;
  const actions = buttons.map(([label, onclick]) => el("button", { onclick }, label));
  $("banners").append(el("div.banner", { id: `banner-${name}` }, el("span", text), actions));
}

/** Send keys and clicks on key buttons to `act`, which says whether it knows the key. */
export function listen(act) {
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input:not([type=checkbox]), select, textarea");
    const isClick = event.target.matches("button") && ["Enter", " "].includes(event.key);
    if (isTyping || isClick || event.altKey || document.querySelector("dialog[open]")) return;
    const key = event.ctrlKey || event.metaKey ? `Ctrl+${event.key}` : event.key;
    if (act(key, event)) event.preventDefault();
  });
  // By the second click of a double click, another label may lie under the pointer.
  const dropRepeat = (event) => {
    if (event.detail < 2 || event.target.closest("[data-repeats], input, textarea, label")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener("click", dropRepeat, true);
  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-key]");
    // Otherwise the next Enter would press this button again.
    if (event.detail && !event.target.closest("dialog")) event.target.closest("button")?.blur();
    if (button) act(button.dataset.key, event);
  });
}
