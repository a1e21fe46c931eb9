// What the ledger and the chart share: which amounts they are of, and over what period.

import { h } from "../page/dom.js";
import { live } from "../page/live.js";
import { DAY, HOUR, figure } from "../page/words.js";
import { switches } from "./switches.js";

/** @import { Child } from "../page/dom.js" */
/** @import { Question } from "./value.js" */
/** @typedef {{ path: string[], start: number, end: number, to: string | null }} Period `to` is `end` as a moment. */

/** @type {Record<string, number>} */
const LENGTHS = { six_hours: 6 * HOUR, day: DAY, week: 7 * DAY, all: Infinity };

/** @param {number} amount */
export const signed = (amount) => (amount > 0 ? "+" : amount < 0 ? "−" : "") + figure(Math.abs(amount));

/** Whether it is a table of amounts, such as troops. @param {unknown} value */
export const amounts = (value) =>
  value instanceof Object && !Array.isArray(value) && Object.values(value).every((it) => typeof it === "number");

/**
 * A view over a period, which ends at the moment being viewed, or where what it is about did.
 * @param {Question} question
 * @param {string[]} keys For a whole thing, those of its values that can be chosen.
 * @param {(period: Period, redraw: () => void) => Promise<Child[]>} render It gets a new period for each choice.
 */
export function overPeriod({ session, path, at, why, chosen }, keys, render) {
  const isArmy = path[0] === "armies";
  const held = path.length === 2 && switches(keys, chosen.of, isArmy ? "troops" : keys[0]);
  // A lord is charged for the time that a question takes.
  const usual = session.isOperator && !isArmy ? "week" : "day";
  const length = switches(Object.keys(LENGTHS), chosen.period, usual);
  const [end, to] = why.value == null && path.length === 2 ? [why.time, `${why.seq}`] : [why.at.time, at];
  /** @returns {Period} */
  const read = () => ({
    path: held ? [...path, held.read()] : path,
    start: Math.max(end - LENGTHS[length.read()], 0),
    end,
    to,
  });
  let period = read();
  const body = h("div", { class: "awaited" });
  /** @type {(urgently: boolean) => void} */
  const redraw = live(body, () => render(period, () => redraw(true)));
  const oninput = () => {
    Object.assign(chosen, { of: held ? held.read() : null, period: length.read() });
    period = read();
    redraw(true);
  };
  redraw(true);
  return h("div", { oninput }, held && keys.length > 1 && held.element, length.element, body);
}
