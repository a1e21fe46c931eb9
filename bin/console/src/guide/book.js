// The rule book, as the shard writes it from the world's ruleset.

/** @import { Session } from "../shard/session.js" */
/**
 * @typedef {{ key: string, text: string, cost: Record<string, number>, time: number | null, needs: string[], facts:
 *   [string, string][] }} Entry
 */
/** @typedef {{ title: string, text: string[], lists: { key: string, title: string, entries: Entry[] }[] }} Chapter */

export class Book {
  /** @param {Chapter[]} chapters */
  constructor(chapters) {
    this.chapters = chapters;
  }

  /** @param {string} title */
  chapter(title) {
    return this.chapters.find((chapter) => chapter.title === title);
  }

  /** @param {string} key */
  list(key) {
    return this.chapters.flatMap(({ lists }) => lists).find((list) => list.key === key);
  }

  /** The kinds of one thing, cheapest first. @param {string} list */
  entries(list) {
    return this.list(list)?.entries ?? [];
  }

  /** @param {string} list @param {string} key */
  entry(list, key) {
    return this.entries(list).find((entry) => entry.key === key);
  }
}

/** @type {{ rules: unknown, at: string | null, book: Promise<Book> } | undefined} */
let kept;

/** The book at the moment being viewed. It is read again when the rules change. @param {Session} session */
export function bookOf(session) {
  const { rules, at } = session;
  if (!kept || kept.rules !== rules || kept.at !== at) {
    kept = { rules, at, book: session.api.get("rulebook", { at }).then(({ chapters }) => new Book(chapters)) };
    kept.book.catch(() => (kept = undefined));
  }
  return kept.book;
}
