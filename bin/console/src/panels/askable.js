// Numbers that can be asked why they are what they are.

import { explain } from "../desk/value.js";
import { button, h } from "../page/dom.js";
import { words } from "../page/words.js";
import { chips } from "./parts.js";

/** @import { Child } from "../page/dom.js" */
/** @import { Session, Subject } from "../shard/session.js" */

/** What an amount in each table is, where its name does not say. @type {Record<string, string>} */
const TABLES = {
  stores: "in store",
  room: "room",
  production: "made a day",
  upkeep: "used a day",
  rates: "each day",
  loot: "carried",
  prisoners: "held captive",
  in_captivity: "in captivity",
};

/**
 * Shows the numbers of one subject. If it is the viewer's own, each opens its why and its ledger.
 * @param {Session} session @param {Subject} subject @param {any} seen
 */
export function numbersOf(session, { collection, name }, seen) {
  const owner = collection === "lords" ? name : seen.lord;
  const mayAsk = session.lord === null || (owner === session.lord && collection !== "provinces");
  /** @param {(string | number)[]} path Below the subject. @param {Child} label @param {string} whose */
  const number = (path, label, whose = name) => {
    const heading = `${whose}: ${words(`${path.at(-1)}`)} ${TABLES[path[0]] ?? ""}`.trim();
    const ask = () => explain(session, [collection, name, ...path.map(String)], { heading });
    return mayAsk ? button(label, ask, { class: "askable", title: "Why?" }) : h("span", {}, label);
  };
  /** A table of amounts. @param {string[]} path */
  const counts = (...path) =>
    chips(
      path.reduce((table, key) => table?.[key], seen),
      (key, label) => number([...path, key], label),
    );
  return { number, counts };
}
