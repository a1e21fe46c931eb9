// Records of the log as the shard tells them, and the way to each.

import { button, h } from "../page/dom.js";
import { closeSheets } from "../page/sheet.js";
import { figure, moment } from "../page/words.js";
import { actions } from "../panels/parts.js";
import { watch } from "../panels/reports.js";
import { date } from "./dates.js";

/** @import { Session } from "../shard/session.js" */
/**
 * @typedef {{ seq: number, time: number, real: string | null, text: string, sentences: string[], battles: number[] }}
 *   Told
 */

/** How many of a record's sentences and battles, and of a chain's nearest records, show before the rest are folded. */
const [SENTENCES, BATTLES, NEAREST] = [8, 3, 3];

/**
 * A time, which takes the operator there.
 * @param {Session} session @param {{ seq?: number | null, time: number }} point With no `seq`, it is between records.
 */
export function stamp(session, { seq, time }, label = moment(time)) {
  if (!session.isOperator) return label;
  const go = () => {
    closeSheets();
    session.travel(seq ? `${seq}` : `${time}ms`);
  };
  return button(label, go, { class: "link stamp", title: "Go to this moment" });
}

/** @param {Session} session @param {Told} record */
export function recordItem(session, record) {
  const { seq, time, real, text, sentences, battles } = record;
  const when = [session.isOperator && `Record ${figure(seq)}`, moment(time), real && date(real)];
  const lines = sentences.map((sentence) => h("p", { class: "quiet" }, sentence));
  const rest = lines.splice(SENTENCES);
  const replays = battles.map((battle) =>
    button(`Watch battle ${battle}`, () => watch(session, battle), { class: "small" }),
  );
  return h(
    "li",
    {},
    h("time", {}, stamp(session, record, when.filter(Boolean).join(" · "))),
    h("p", {}, text),
    lines,
    rest.length > 0 && h("details", {}, h("summary", {}, `${figure(rest.length)} more`), rest),
    battles.length > BATTLES
      ? h("details", {}, h("summary", {}, `${battles.length} battles`), actions(replays))
      : actions(replays),
  );
}

/**
 * A chain of causes. Runs of uneventful links, such as a march's legs, are folded.
 * @param {Session} session @param {Told[]} chain
 */
export function chainList(session, chain) {
  /** @type {{ isFolded: boolean, items: HTMLElement[] }[]} */
  const runs = [];
  chain.forEach((record, place) => {
    const isFolded = place >= NEAREST && place < chain.length - 1 && !record.battles.length;
    if (runs.at(-1)?.isFolded !== isFolded) runs.push({ isFolded, items: [] });
    runs.at(-1)?.items.push(recordItem(session, record));
  });
  const shown = runs.map(({ isFolded, items }) =>
    isFolded && items.length > 1
      ? h("li", {}, h("details", {}, h("summary", {}, `${items.length} steps on the way`), h("ol", {}, items)))
      : items,
  );
  return h("ol", { class: "records" }, ...shown);
}
