// A list that is read a page at a time, from the newest, and that a sieve may narrow.

import { button, h } from "../page/dom.js";
import { live } from "../page/live.js";
import { actions, nothing } from "./parts.js";

/** @import { Child } from "../page/dom.js" */
/** @import { Session } from "../shard/session.js" */

/**
 * @typedef {object} Sieve Filters, which are shown above the list.
 * @property {HTMLElement} element
 * @property {(route: string, query: { limit: number, before: number | null }) => Promise<any> | null} read Gives a
 *   page as the route would, or null if nothing is filtered.
 * @property {() => string} key Changes when the filters do.
 */

/**
 * @typedef {object} Leaf One page.
 * @property {Child} entries Nothing, if it is empty.
 * @property {number | null} earlier Where the next page ends, if there is one.
 * @property {string} otherwise What to say if it is empty.
 */

/**
 * @param {Session} session
 * @param {(before: number | null) => Promise<Leaf>} read
 * @param {() => string} key Says which list it is. Another opens at its latest.
 */
export function pager(session, read, key) {
  const list = h("div");
  /** Where each page ends that has been turned to, after the latest. @type {number[]} */
  let ends = [];
  let listed = "";
  /** @param {string} label @param {number[]} to */
  const turn = (label, to) =>
    button(label, () => {
      ends = to;
      list.closest(".panel")?.scrollTo(0, 0);
      refresh(true);
    });
  /** @type {(urgently?: boolean) => void} */
  const refresh = live(list, async () => {
    if (listed !== (listed = JSON.stringify([key(), session.at, session.as]))) ends = [];
    const shown = ends;
    const { entries, earlier, otherwise } = await read(shown.at(-1) ?? null);
    const later = () => shown.length > 0 && turn("Later", shown.slice(0, -1));
    const row = (/** @type {Child[]} */ ...buttons) => h("nav", { class: "pages" }, actions(...buttons));
    return [
      shown.length > 0 && row(turn("Back to the latest", []), shown.length > 1 && later()),
      entries || nothing(earlier === null ? otherwise : "Nothing matches in this stretch. There may be more earlier."),
      row(later(), earlier !== null && turn("Earlier", [...shown, earlier])),
    ];
  });
  return { list, refresh };
}
