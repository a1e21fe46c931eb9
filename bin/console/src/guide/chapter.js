// Reading the rule book: its tab, and one chapter over another screen.

import { priced } from "../orders/fields.js";
import { button, h } from "../page/dom.js";
import { live } from "../page/live.js";
import { sheet } from "../page/sheet.js";
import { title, words } from "../page/words.js";
import { facts, nothing } from "../panels/parts.js";
import { bookOf } from "./book.js";

/** @import { Session } from "../shard/session.js" */
/** @import { Book, Chapter, Entry } from "./book.js" */

/** @param {Entry} entry */
function article(entry) {
  const price = priced(entry);
  return h(
    "article",
    {},
    h("h4", {}, title(entry.key), price && h("small", {}, price)),
    entry.text && h("p", {}, entry.text),
    facts([["Needs", entry.needs.map(words).join(", ")], ...entry.facts]),
  );
}

/** @param {Chapter} chapter */
const pages = ({ text, lists }) => [
  ...text.map((paragraph) => h("p", {}, paragraph)),
  ...lists.flatMap(({ title, entries }) => (entries.length ? [h("h3", {}, title), ...entries.map(article)] : [])),
];

/** What a chapter has to say of some words. @param {Chapter} chapter @param {string} sought @returns {Chapter} */
function sifted(chapter, sought) {
  const has = (/** @type {string} */ text) => text.toLowerCase().includes(sought);
  if (has(chapter.title)) return chapter;
  const lists = chapter.lists.map((list) => ({
    ...list,
    entries: list.entries.filter(({ key, text }) => has(words(key)) || has(text)),
  }));
  return { ...chapter, text: chapter.text.filter(has), lists };
}

/** @param {Session} session */
export function rulesPanel(session) {
  const search = h("input", { type: "search", placeholder: "Look up…", "aria-label": "Look up in the rules" });
  const chapters = h("div");
  /** Drawing again would shut the open chapters, so only another book is drawn. @type {Promise<Book> | undefined} */
  let shown;
  const redraw = live(chapters, async () => {
    const [book, sought] = [await (shown = bookOf(session)), search.value.trim().toLowerCase()];
    const found = book.chapters.map((chapter) => ({ title: chapter.title, content: pages(sifted(chapter, sought)) }));
    const folded = found
      .filter(({ content }) => content.length)
      .map(({ title, content }) => h("details", { open: sought !== "" }, h("summary", {}, title), content));
    return folded.length ? folded : [nothing("The rules say nothing of that.")];
  });
  search.addEventListener("input", () => redraw(true));
  return {
    element: h("div", { class: "rulebook" }, search, chapters),
    refresh: () => shown !== bookOf(session) && redraw(true),
    showsOthers: true,
  };
}

/** Opens a chapter over whatever is on the screen. @param {Session} session @param {string} heading */
export function rulesButton(session, heading) {
  const open = async () => {
    const chapter = (await bookOf(session)).chapter(heading);
    sheet(heading, "narrow", h("div", { class: "fields rulebook" }, chapter && pages(chapter)));
  };
  return button(`Rules: ${heading.toLowerCase()}`, open, { class: "link cite" });
}
