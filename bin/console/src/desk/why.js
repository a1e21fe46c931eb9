// Why a value is what it is.

import { h } from "../page/dom.js";
import { counted, figure, moment, title } from "../page/words.js";
import { chips, facts } from "../panels/parts.js";
import { amounts, signed } from "./amounts.js";
import { chainList, stamp } from "./records.js";

/** @import { Session } from "../shard/session.js" */
/** @import { Told } from "./records.js" */
/** @import { Question } from "./value.js" */
/**
 * @typedef {{ trend: string, since: number | null, until: number | null, room: number | null, per_day: number,
 *   terms: { source: string, name: string, count: number, per_day: number }[],
 *   losses: { village: string, building: string, until: number | null, chain: Told[] }[] }} Flow
 */
/**
 * @typedef {{ winner: string, runs: number, win_rate: number, factors: { text: string }[], caveat: string | null }}
 *   Inquest
 */
/**
 * @typedef {{ at: { seq: number, time: number }, seq: number, time: number, value: any, before: any, after: any,
 *   chain: Told[], chain_goes_on: number | null, course: Told[], flow: Flow | null, inquest?: Inquest }} Why
 */

/** A single value in words; nothing for a table or a list. @param {unknown} value */
export function plain(value) {
  if (value == null) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return figure(value);
  return typeof value === "string" ? value : "";
}

/** @param {Question} question */
export function whyView({ session, path, why }) {
  const { value, before, chain, chain_goes_on, course, flow, inquest } = why;
  const isThing = path.length === 2;
  const isGone = isThing && value == null;
  const oldest = chain[chain.length - 1];
  return h(
    "div",
    {},
    inquest && [h("p", {}, value.text), inquestPart(inquest)],
    facts([
      ["Gone since", isGone && stamp(session, why)],
      ["Last seen", isGone && session.isOperator && stamp(session, { ...why, seq: why.seq - 1 }, "Just before that")],
      ["It last had", isGone && chips(before?.troops)],
      ["Value", !isThing && (amounts(value) ? chips(value) || "none" : plain(value))],
      ["Last change", !isThing && change(why)],
      ["Since then", typeof value === "number" && value !== why.after && `${signed(value - why.after)} by itself`],
      ["Trend", flow && title(flow.trend) + (flow.since === null ? "" : ` since ${moment(flow.since)}`)],
      [flow?.trend === "rising" ? "Full at" : "Empty at", flow?.until != null && moment(flow.until)],
      ["Room for", flow?.room != null && figure(flow.room)],
    ]),
    flow && flowPart(session, flow),
    h("h3", {}, isGone ? "What ended it, and why" : inquest ? "What led to it" : "What last changed it, and why"),
    chainList(session, chain),
    chain_goes_on &&
      stamp(session, { ...oldest, seq: chain_goes_on }, `The chain goes on at record ${figure(chain_goes_on)}`),
    course.length > 0 &&
      course[0].seq !== chain[0]?.seq && [
        h("h3", {}, "Since then it has run on a course set by"),
        chainList(session, course),
      ],
  );
}

/** @param {Why} why */
function change({ before, after }) {
  if (!amounts(before ?? {}) || !amounts(after ?? {}))
    return plain(before) && plain(after) && `${plain(before)} → ${plain(after)}`;
  const moved = Object.keys({ ...before, ...after }).filter((key) => before?.[key] !== after?.[key]);
  return moved.map((key) => h("p", {}, `${title(key)} ${figure(before?.[key] ?? 0)} → ${figure(after?.[key] ?? 0)}`));
}

/** @param {Session} session @param {Flow} flow */
function flowPart(session, { per_day, terms, losses }) {
  const row = (/** @type {string} */ name, /** @type {number} */ amount, total = false) =>
    h("tr", { class: total ? "total" : null }, h("th", {}, name), h("td", {}, signed(amount)));
  const rows = terms.map(({ source, name, count, per_day }) => {
    const some = counted(count, name);
    return row(source === "village" ? name : source === "upkeep" ? `Upkeep of ${some}` : some, per_day);
  });
  return h(
    "div",
    {},
    rows.length > 0 && h("table", { class: "sums" }, rows, row("In a day", per_day, true)),
    ...losses.map(({ village, building, until, chain }) => [
      h("h3", {}, `${title(building)} in ${village}: ${until === null ? "gone" : `damaged until ${moment(until)}`}`),
      chainList(session, chain),
    ]),
  );
}

/** @param {Inquest} inquest */
function inquestPart({ winner, runs, win_rate, factors, caveat }) {
  return h(
    "div",
    {},
    h("h3", {}, "What decided it"),
    h("p", {}, `With other dice, the ${winner} wins ${Math.round(100 * win_rate)}% of ${runs} battles.`),
    factors.map(({ text }) => h("p", {}, text)),
    caveat && h("p", { class: "quiet" }, caveat),
  );
}
