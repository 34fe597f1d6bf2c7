// The rows of the current view. Only one page of them is drawn, however many there are.
// The list is a snapshot, so a row that is accepted stays in its place.

import { call } from "./server.js";

export const PAGE = 40;

export const list = {
  view: "open",
  search: "",
  order: "doubt",
  ids: [],
  cursor: 0,
  loading: 0, // how many new lists are on their way
  revisions: new Map(), // of each row as it was last listed or shown
  approved: new Set(),
  cards: new Map(),
  selected: new Map(), // each with its revision when it was selected
  pending: new Set(),
  frozen: new Set(), // shown as they were, though learning has changed them on the server
};

export const current = () => list.cards.get(list.ids[list.cursor]);
export const pageStart = () => list.cursor - (list.cursor % PAGE);
export const pageIds = () => list.ids.slice(pageStart(), pageStart() + PAGE);
export const isPinned = (id) => id === list.ids[list.cursor] || list.selected.has(id);

/** Learning leaves the pinned rows alone, and takes those ahead first. */
export function attention() {
  const focus = list.ids.slice(list.cursor, list.cursor + 1);
  const ahead = list.ids.slice(list.cursor + 1, list.cursor + 1 + PAGE);
  return { pinned: [...focus, ...list.selected.keys()], ahead: [...ahead, ...pageIds()] };
}

export function select(id, isWanted = true) {
  if (!isWanted) list.selected.delete(id);
  else if (!list.selected.has(id)) list.selected.set(id, list.revisions.get(id));
}

/** The cursor goes to the row `place.id`, or if that is not listed, to the index `place.cursor`. */
export async function loadList(place, keepsSelection) {
  const { view, search, order } = list;
  const answer = await call("list", { view, search, order });
  const found = answer.ids.indexOf(place.id);
  const cursor = Math.max(0, found >= 0 ? found : Math.min(place.cursor, answer.ids.length - 1));
  const start = cursor - (cursor % PAGE);
  const { cards } = await call("rows", { ids: answer.ids.slice(start, start + 2 * PAGE) });
  if (!keepsSelection) list.selected = new Map();
  for (const id of list.cards.keys()) if (!keepsSelection || !isPinned(id)) list.cards.delete(id);
  Object.assign(list, { ids: answer.ids, cursor, approved: new Set(answer.approved) });
  list.frozen = new Set();
  list.revisions = new Map(answer.ids.map((id, index) => [id, answer.revisions[index]]));
  keep(cards);
  return answer.state;
}

/** This page and its neighbours, so that turning the page needs no wait. */
export function missingIds() {
  const near = list.ids.slice(Math.max(0, pageStart() - PAGE), pageStart() + 2 * PAGE);
  return near.filter((id) => !list.cards.has(id));
}

export async function loadCards(ids) {
  if (ids.length) keep((await call("rows", { ids })).cards);
}

/** After a change: the page is fetched again, and the rest when it is needed. */
export async function renewCards() {
  const { cards } = await call("rows", { ids: pageIds() });
  const shown = new Set(pageIds());
  for (const id of list.cards.keys()) if (!shown.has(id) && !isPinned(id)) list.cards.delete(id);
  list.frozen = new Set();
  keep(cards);
}

function keep(cards) {
  for (const fresh of cards) {
    const { id, overtaken, siblings } = fresh;
    const old = list.cards.get(id);
    // The reviewer may have reached a row just as the server saved what it learned.
    const isFrozen = old && isPinned(id) && overtaken.includes(old.revision);
    if (isFrozen) list.frozen.add(id);
    const card = isFrozen ? { ...old, siblings } : fresh;
    if (overtaken.includes(list.selected.get(id))) list.selected.set(id, card.revision);
    // The same object for the same content, so that its element need not be drawn again.
    if (JSON.stringify(old) !== JSON.stringify(card)) list.cards.set(id, card);
    list.revisions.set(id, card.revision);
    list.approved[card.state === "approved" ? "add" : "delete"](id);
  }
}
