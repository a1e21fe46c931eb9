// Battle reports, and their replays.

import { SIDES } from "../art/pen.js";
import { button, h } from "../page/dom.js";
import { live } from "../page/live.js";
import { sheet } from "../page/sheet.js";
import { figure, listed, moment, title, words } from "../page/words.js";
import { replayViewer } from "../replay/player.js";
import { chips, facts, nothing } from "./parts.js";

/** @import { Side } from "../art/pen.js" */
/** @import { Session } from "../shard/session.js" */
/** @typedef {Record<string, number>} Counts */
/** @typedef {{ name: string, lord: string | null, troops: Counts, lost_by_unit: Counts, renown: number }} Party */
/**
 * @typedef {Record<Side, Party> & { number: number, time: number, engine: string, occasion: string, place: string,
 *   winner: Side, loot: Counts, razed: string[], damaged: string[], pieces_destroyed?: number }} Report
 */

const PAGE = 30;

/** @param {Session} session */
export function reportsPanel(session) {
  const element = h("div", { class: "reports" });
  /** @type {number | null} */
  let before = null;
  /** @param {number | null} to */
  const turn = (to) => {
    before = to;
    refresh(true);
  };
  const refresh = live(element, async () => {
    /** @type {{ reports: Report[], before: number | null }} */
    const { reports, before: earlier } = await session.read("reports", { limit: PAGE, before });
    return [
      before !== null && button("Back to the latest", () => turn(null), { class: "more" }),
      reports.length ? reports.map((report) => summary(session, report)) : nothing("No battles have been fought."),
      earlier !== null && button("Earlier", () => turn(earlier), { class: "more" }),
    ];
  });
  session.on("lens", () => (before = null));
  return { element, refresh };
}

/** @param {Counts} counts */
const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count, 0);

/** @param {Party} party */
const nameOf = ({ name, lord }) => lord ?? name;

/** @param {Session} session @param {Report} report */
function summary(session, report) {
  const own = SIDES.find((side) => session.lord !== null && report[side].lord === session.lord);
  const verdict =
    own && (own === report.winner ? h("b", { class: "good" }, "Victory · ") : h("b", { class: "bad" }, "Defeat · "));
  const sides = SIDES.map((side) => {
    const { troops, lost_by_unit } = report[side];
    const toll = total(troops) > 0 && `lost ${figure(total(lost_by_unit))} of ${figure(total(troops))}`;
    return h(
      "p",
      { class: `side ${side}` },
      h(
        side === report.winner ? "b" : "span",
        {},
        h("bdi", {}, nameOf(report[side])),
        side === report.winner && " won",
      ),
      h("span", { class: "quiet" }, toll),
    );
  });
  return h(
    "article",
    {},
    h(
      "header",
      {},
      h("h3", {}, `${title(report.occasion)} at `, h("bdi", {}, report.place)),
      button("Watch", () => watch(session, report.number), { class: "small" }),
    ),
    h("p", { class: "quiet" }, verdict, `Battle ${report.number} · ${moment(report.time)}`),
    sides,
    chips(report.loot),
  );
}

/** Opens a battle's replay and its full report. @param {Session} session @param {number} number */
export async function watch(session, number) {
  const [report, replay] = await Promise.all(
    [`state/battles/${number}`, `battles/${number}/replay`].map((route) => session.api.get(route, { as: session.as })),
  );
  const names = { attacker: nameOf(report.attacker), defender: nameOf(report.defender) };
  sheet(
    `Battle ${number}: ${words(report.occasion)} at ${report.place}`,
    "wide",
    replayViewer({ replay, names, report: details(report) }),
  );
}

/** @param {Report} report */
function details(report) {
  const sides = SIDES.flatMap((side) => {
    const { troops, lost_by_unit, renown } = report[side];
    const told = [
      listed(troops),
      `lost ${listed(lost_by_unit) || "nobody"}`,
      renown && `Renown ${renown > 0 ? "+" : ""}${figure(renown)}`,
    ];
    return /** @type {[string, string][]} */ ([[title(side), told.filter(Boolean).join("; ")]]);
  });
  return facts([
    ...sides,
    ["Loot", chips(report.loot)],
    ["Pieces destroyed", report.pieces_destroyed || null],
    ["Buildings razed", report.razed.map(words).join(", ")],
    ["Buildings damaged", report.damaged.map(words).join(", ")],
  ]);
}
