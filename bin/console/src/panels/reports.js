// Battle reports, and their replays.

import { SIDES } from "../art/pen.js";
import { shareButton } from "../desk/link.js";
import { button, h } from "../page/dom.js";
import { sheet } from "../page/sheet.js";
import { figure, listed, moment, title, words } from "../page/words.js";
import { replayViewer } from "../replay/player.js";
import { pager } from "./pager.js";
import { chips, facts } from "./parts.js";

/** @import { Side } from "../art/pen.js" */
/** @import { Session } from "../shard/session.js" */
/** @import { Sieve } from "./pager.js" */
/** @typedef {Record<string, number>} Counts */
/** @typedef {{ name: string, lord: string | null, troops: Counts, lost_by_unit: Counts, renown: number }} Party */
/**
 * @typedef {Record<Side, Party> & { number: number, time: number, engine: string, occasion: string, place: string,
 *   winner: Side, loot: Counts, razed: string[], damaged: string[], aftermath: string[], pieces_destroyed?: number }} Report
 */

const PAGE = 30;

/** @param {Session} session @param {Sieve} [sieve] */
export function reportsPanel(session, sieve) {
  /** @param {number | null} before */
  const read = async (before) => {
    const sifted = sieve?.read("reports", { limit: PAGE, before });
    /** @type {{ reports: Report[], before: number | null }} */
    const page = await (sifted ?? session.read("reports", { limit: PAGE, before }));
    const entries = page.reports.length > 0 && page.reports.map((report) => summary(session, report));
    return { entries, earlier: page.before, otherwise: sifted ? "Nothing matches." : "No battles have been fought." };
  };
  const { list, refresh } = pager(session, read, () => sieve?.key() ?? "");
  sieve?.element.addEventListener("input", () => refresh(true));
  return { element: h("div", { class: "reports" }, sieve?.element, list), refresh };
}

/** The report of the siege in which the lord being viewed last lost a village's walls. @param {Session} session */
export async function downfall(session) {
  /** @type {{ reports: Report[] }} */
  const { reports } = await session.read("reports", { limit: PAGE });
  const isFall = (/** @type {Report} */ { occasion, winner, defender }) =>
    ["siege", "surrender"].includes(occasion) && winner === "attacker" && defender.lord === session.lord;
  const fall = reports.find(isFall);
  return fall && summary(session, fall);
}

/** @param {Counts} counts */
const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count, 0);

/** @param {Party} party */
const nameOf = ({ name, lord }) => lord ?? name;

/** @param {string[]} told */
const sentences = (told) =>
  told.length > 0 &&
  h(
    "ul",
    { class: "aftermath" },
    told.map((sentence) => h("li", {}, sentence)),
  );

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
    sentences(report.aftermath),
  );
}

/** Opens a battle's replay and its full report. @param {Session} session @param {number} number */
export async function watch(session, number) {
  const [report, replay] = await Promise.all(
    [`state/battles/${number}`, `battles/${number}/replay`].map((route) => session.api.get(route, { as: session.as })),
  );
  const viewer = viewerOf(report, replay);
  viewer.querySelector(".transport")?.append(shareButton(() => ({ battle: number })));
  sheet(`Battle ${number}: ${words(report.occasion)} at ${report.place}`, "wide", viewer);
}

/** @param {Report} report @param {any} replay */
export function viewerOf(report, replay) {
  const names = { attacker: nameOf(report.attacker), defender: nameOf(report.defender) };
  const [attacker, defender] = SIDES.map((side) => ({
    men: total(report[side].troops),
    lost: total(report[side].lost_by_unit),
  }));
  // A skirmish is fought with pieces, and not with the lords' troops.
  const tolls = attacker.men > 0 ? { attacker, defender } : undefined;
  return replayViewer({ replay, names, tolls, winner: report.winner, report: details(report) });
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
    ["Afterwards", sentences(report.aftermath)],
    ["Loot", chips(report.loot)],
    ["Pieces destroyed", report.pieces_destroyed || null],
    ["Buildings razed", report.razed.map(words).join(", ")],
    ["Buildings damaged", report.damaged.map(words).join(", ")],
  ]);
}
