// Sending troops out: to march, attack, scout or man a fort.

import { bookOf } from "../guide/book.js";
import { fill, h, select } from "../page/dom.js";
import { distance } from "../page/stage.js";
import { figure, title, words } from "../page/words.js";
import { facts } from "../panels/parts.js";
import { field, newName, pricedList, troopCounts } from "./fields.js";
import { orderSheet } from "./form.js";

/** @import { Place, Session, Subject } from "../shard/session.js" */
/** @typedef {"march" | "raid" | "siege" | "scout" | "storm" | "starve" | "garrison"} Errand */

const ODDS_RUNS = 20;
const AT_FORTS = ["storm", "starve", "garrison"];
/** What lies beyond these is chosen on the map. */
const MOST_LISTED = 200;

/** Where an errand can lead. @param {Session} session @param {Errand} command @returns {Place[]} */
function destinations(session, command) {
  const { realm, atlas, rules } = session;
  const rivals = (/** @type {Place[]} */ places) => places.filter((place) => session.lordOf(place) !== session.lord);
  if (command === "march") return [...realm.villages, ...atlas.names.map((name, province) => ({ name, province }))];
  if (command === "garrison") return session.own("forts");
  if (AT_FORTS.includes(command)) return rivals(realm.forts);
  const sites = command === "siege" ? [] : realm.sites.filter(({ kind = "" }) => rules.sites[kind]?.layout);
  return [...rivals(realm.villages), ...sites];
}

/**
 * The places nearest to another, as many as a list can hold.
 * @template {Place} Kind @param {Session} session @param {Kind[]} places @param {Place | undefined} from
 */
export function nearestFirst({ atlas }, places, from) {
  const far = (/** @type {Place} */ place) =>
    from ? distance(atlas.middles[place.province], atlas.middles[from.province]) : 0;
  return places.toSorted((a, b) => far(a) - far(b)).slice(0, MOST_LISTED);
}

/** A list of places, each with what it is or whose. @param {Session} session @param {Place[]} places @param {string} [chosen] */
function placeList(session, places, chosen) {
  const label = (/** @type {Place} */ place) =>
    `${place.name} · ${place.kind ? words(place.kind) : (session.lordOf(place) ?? "province")}`;
  /** @type {[string, string][]} */
  const options = places.map((place) => [place.name, label(place)]);
  const isListed = !chosen || places.some(({ name }) => name === chosen);
  return select([isListed ? ["", places.length ? "Choose a place" : "There is none"] : chosen, ...options], chosen);
}

/**
 * @param {Session} session @param {Errand} command
 * @param {{ from?: Subject, target?: Subject }} known What the player has already pointed at.
 */
export async function sendOut(session, command, { from, target }) {
  const villages = nearestFirst(session, session.own("villages"), target && session.find(target));
  const armies = command === "scout" ? [] : session.own("armies");
  /** @type {[string, string][]} */
  const origins = [
    ...villages.map(({ name }) => /** @type {[string, string]} */ ([`villages/${name}`, name])),
    ...armies.map(({ name }) => /** @type {[string, string]} */ ([`armies/${name}`, `${name} (an army)`])),
  ];
  const origin = select(origins, from && `${from.collection}/${from.name}`);
  const near = nearestFirst(session, destinations(session, command), from ? session.find(from) : villages[0]);
  const place = placeList(session, near, target?.name);
  const aim = command === "siege" && pricedList((await bookOf(session)).entries("goals"));
  const name = newName();
  const [sneak, hold] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const muster = h("div", { class: "muster" });
  let troops = troopCounts(session, {});

  const showTroops = async () => {
    const [collection, whence] = origin.value.split("/");
    /** @type {Record<string, number>} */
    const there = (origin.value && (await session.state(collection, whence, "troops"))) || {};
    const gait = (/** @type {string} */ unit) => session.rules.units[unit]?.march ?? {};
    const isNew = collection === "villages";
    const offered = Object.entries(there).filter(([unit]) => isNew && (command !== "scout" || gait(unit).scout));
    const chosen = command === "scout" ? { [session.rules.scouting.unit]: 1 } : {};
    troops = troopCounts(session, Object.fromEntries(offered), "at home", chosen);
    const canSneak = command !== "scout" && Object.keys(there).some((unit) => gait(unit).stealth && !gait(unit).scout);
    sneak.checked &&= canSneak;
    fill(
      muster,
      troops.element,
      isNew && command !== "scout" && field("Name of the army", name),
      canSneak && field("Sneak past hostile armies", sneak),
    );
    muster.dispatchEvent(new Event("input", { bubbles: true }));
  };
  origin.addEventListener("change", showTroops);
  await showTroops();

  const read = () => {
    const [collection, whence] = origin.value.split("/");
    if (!origin.value) return "You have nobody to send.";
    if (!place.value) return "Say where to.";
    if (collection === "villages" && !troops.element.length)
      return `${whence} has no ${command === "scout" ? "scouts" : "troops"} at home.`;
    if (collection === "villages" && troops.isEmpty()) return "Choose who goes.";
    if (aim && !aim.read()) return "Choose what the siege is for.";
    return {
      command,
      ...(collection === "armies"
        ? { army: whence }
        : { from: whence, troops: troops.read(), name: name.value.trim() || undefined }),
      [command === "march" ? "to" : AT_FORTS.includes(command) ? "fort" : "target"]: place.value,
      goal: aim ? aim.read() : undefined,
      hold: hold.checked || undefined,
      sneak: sneak.checked || undefined,
    };
  };
  const fields = [
    field("From", origin),
    field(command === "march" || command === "garrison" ? "To" : "Target", place),
    muster,
    aim && [aim.element, field("Hold back from the assault, and starve them", hold)],
  ];
  const forecast =
    command === "raid" || command === "siege" ? (/** @type {any} */ order) => odds(session, order) : undefined;
  orderSheet(session, title(command), { fields, read, verb: title(command), forecast });
}

/** The odds by the latest scout report, if there is one. @param {Session} session @param {Record<string, any>} order */
async function odds(session, { target, troops, from, army }) {
  const question = session.signed({ target, troops, from, army, runs: ODDS_RUNS });
  return session.api.post("odds", question).then(
    ({ win_rate, runs, mean }) =>
      facts([
        ["Odds", `wins ${Math.round(win_rate * runs)} of ${runs} rehearsals, traps aside`],
        ["Losses", `${figure(Math.round(mean.attacker.lost * 10) / 10)} on average`],
      ]),
    (error) => facts([["Odds", error.code === "not_scouted" && "unknown until it is scouted"]]),
  );
}
