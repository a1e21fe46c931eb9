// Dealings with other lords: challenges, houses and prisoners; and leave from them all.

import { bookOf } from "../guide/book.js";
import { rulesButton } from "../guide/chapter.js";
import { h, select } from "../page/dom.js";
import { nearestFirst } from "./campaign.js";
import { field, numberBox, troopCounts } from "./fields.js";
import { orderSheet } from "./form.js";

/** @import { Session } from "../shard/session.js" */

/** A list of other lords, the nearest first. @param {Session} session @param {string} [chosen] */
function neighbours(session, chosen) {
  const villages = nearestFirst(session, session.realm.villages, session.own("villages")[0]);
  const lords = new Set([chosen, ...villages.map((village) => session.lordOf(village))]);
  return select([["", "Choose a lord"], ...[...lords].flatMap((it) => (it && it !== session.lord ? it : []))], chosen);
}

/** @param {Session} session @param {{ lord?: string, mine?: string }} known A mine comes with its holder, if it has one. */
export function challenge(session, { lord, mine }) {
  const [rival, stake] = [neighbours(session, lord), numberBox()];
  const isHeld = Boolean(mine && lord);
  const read = () => {
    if (!rival.value) return "Choose whom to challenge.";
    if (!mine && !stake.valueAsNumber) return "Name the stake.";
    return { command: "challenge", lord: rival.value, mine, stake: stake.valueAsNumber || undefined };
  };
  const fields = [
    isHeld
      ? h("p", {}, h("bdi", {}, lord), " holds it.")
      : [field("Against", rival), field("Gold that each stakes", stake)],
    rulesButton(session, "Skirmishes"),
  ];
  orderSheet(session, mine ? `A skirmish for ${mine}` : "A skirmish", { fields, read, verb: "Challenge" });
}

/** @param {Session} session */
export function foundHouse(session) {
  const name = h("input", { maxlength: 40 });
  const read = () => (name.value.trim() ? { command: "found_house", house: name.value.trim() } : "Name the house.");
  const fields = [field("Name of the house", name), rulesButton(session, "Other lords")];
  orderSheet(session, "Found a house", { fields, read, verb: "Found" });
}

/** @param {Session} session */
export function invite(session) {
  const lord = neighbours(session);
  const read = () => (lord.value ? { command: "invite", lord: lord.value } : "Choose whom to invite.");
  orderSheet(session, "Invite to your house", { fields: [field("Lord", lord)], read, verb: "Invite" });
}

/**
 * @param {Session} session @param {string} to
 * @param {Record<string, number>} held Their men whom the lord holds.
 * @param {Record<string, number>} lost The lord's men whom they hold.
 */
export function offerTerms(session, to, held, lost) {
  const [release, receive] = [held, lost].map((men) => troopCounts(session, men, "captive", men));
  const [pay, ask] = [numberBox(), numberBox()];
  const read = () => ({
    command: "offer_ransom",
    to,
    release: release.read(),
    receive: receive.read(),
    pay: pay.valueAsNumber || undefined,
    ask: ask.valueAsNumber || undefined,
  });
  const fields = [
    [h("h3", {}, "You give"), ...release.element, field("Gold that you pay", pay)],
    [h("h3", {}, "You get"), ...receive.element, field("Gold that they pay", ask)],
  ];
  orderSheet(session, `Terms for ${to}`, { fields, read, verb: "Offer" });
}

/** @param {Session} session @param {string} to @param {Record<string, number>} held */
export function release(session, to, held) {
  const troops = troopCounts(session, held, "captive", held);
  const read = () =>
    troops.isEmpty() ? "Choose who goes." : { command: "release_prisoners", to, troops: troops.read() };
  orderSheet(session, `Free the men of ${to}`, { fields: [troops.element], read, verb: "Free" });
}

/** @param {Session} session */
export async function takeLeave(session) {
  const terms = (await bookOf(session)).chapter("Leave")?.text ?? [];
  const days = h("input", { type: "number", min: 0, step: "any" });
  const read = () =>
    days.valueAsNumber > 0 ? { command: "take_leave", for: `${days.valueAsNumber}d` } : "Say for how long.";
  const fields = [terms.map((paragraph) => h("p", {}, paragraph)), field("Days away", days)];
  orderSheet(session, "Take leave", { fields, read, verb: "Take leave" });
}
