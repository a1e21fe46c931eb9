// A lord's half of the Orders tab: all that they can order, by what it is given to.

import { bookOf } from "../guide/book.js";
import { h, select } from "../page/dom.js";
import { deedButtons, lordsDeeds, ownDeeds } from "../panels/deeds.js";
import { nothing } from "../panels/parts.js";

/** @import { Child } from "../page/dom.js" */
/** @import { Session } from "../shard/session.js" */

/** Each kind of holding, its heading, and what is said when the lord has none. */
const HOLDINGS = [
  ["villages", "Village", "You have no village."],
  ["armies", "Army", "You have no army out. March, raid or lay siege from a village to make one."],
  ["forts", "Fort", "You have no fort."],
];

/**
 * @param {Session} session
 * @param {() => void} redraw
 * @returns {() => Promise<Child>} Draws the menu.
 */
export function ordersMenu(session, redraw) {
  /** The holding of each kind that was last chosen. @type {Record<string, string>} */
  const chosen = {};
  /** @param {string[]} holding @param {string[]} names */
  const group = async ([collection, heading, none], names) => {
    const name = names.includes(chosen[collection]) ? chosen[collection] : names[0];
    const seen = name && (await session.state(collection, name));
    const onchange = (/** @type {any} */ event) => {
      chosen[collection] = event.target.value;
      redraw();
    };
    if (!seen) return [h("h2", {}, heading), h("p", { class: "quiet" }, none)];
    return [
      h("h2", {}, heading, names.length === 1 && [": ", h("bdi", {}, name)]),
      names.length > 1 && select(names, name, { "aria-label": heading, onchange }),
      h("div", { class: "choices" }, deedButtons(ownDeeds(session, { collection, name }, seen).flat())),
    ];
  };
  return async () => {
    const [lord, tournament, book] = await Promise.all([
      session.state("lords", session.lord ?? ""),
      session.state("tournament"),
      bookOf(session),
    ]);
    if (!lord) return nothing("This lord has not joined yet.");
    const groups = await Promise.all(HOLDINGS.map((holding) => group(holding, lord[holding[0]])));
    const own = h(
      "div",
      { class: "choices" },
      deedButtons(lordsDeeds(session, lord, tournament, Boolean(book.chapter("Leave")))),
    );
    return h("div", { class: "menu" }, groups, h("h2", {}, "In the realm"), own);
  };
}
