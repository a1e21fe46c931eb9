// Sending troops out: to march, attack, scout or man a fort.

import { fill, h, select } from "../page/dom.js";
import { title } from "../page/words.js";
import { distance } from "../page/stage.js";
import { facts } from "../panels/parts.js";
import { choices, field, nameBox, troopCounts } from "./fields.js";
import { orderSheet } from "./form.js";

/** @import { Place, Session, Subject } from "../shard/session.js" */
/** @typedef {"march" | "raid" | "siege" | "scout" | "storm" | "starve" | "garrison"} Errand */

const ODDS_RUNS = 20;
const AT_FORTS = ["storm", "starve", "garrison"];

/** Where an errand can lead. @param {Session} session @param {Errand} command */
function destinations(session, command) {
  const { realm, atlas } = session;
  const rivals = (/** @type {Place[]} */ places) => places.filter((place) => session.lordOf(place) !== session.lord);
  if (command === "march") return [...realm.villages, ...atlas.names.map((name, province) => ({ name, province }))];
  if (command === "garrison") return session.own("forts");
  if (AT_FORTS.includes(command)) return rivals(realm.forts);
  return [...rivals(realm.villages), ...(command === "siege" ? [] : realm.sites)];
}

/** @template {Place} Kind @param {Session} session @param {Kind[]} places @param {Place | undefined} from */
function nearestFirst({ atlas }, places, from) {
  const far = (/** @type {Place} */ place) =>
    from ? distance(atlas.middles[place.province], atlas.middles[from.province]) : 0;
  return places.toSorted((a, b) => far(a) - far(b));
}

/**
 * @param {Session} session @param {Errand} command
 * @param {{ from?: Subject, target?: Subject }} known What the player has already pointed at.
 */
export function sendOut(session, command, { from, target }) {
  const villages = nearestFirst(session, session.own("villages"), target && session.find(target));
  const armies = command === "scout" ? [] : session.own("armies");
  /** @type {[string, string][]} */
  const origins = [
    ...villages.map(({ name }) => /** @type {[string, string]} */ ([`villages/${name}`, name])),
    ...armies.map(({ name }) => /** @type {[string, string]} */ ([`armies/${name}`, `${name} (an army)`])),
  ];
  const origin = select(origins, from && `${from.collection}/${from.name}`);
  const near = nearestFirst(session, destinations(session, command), from ? session.find(from) : villages[0]);
  const goal = nameBox(
    near.slice(0, 200).map(({ name }) => name),
    target?.name,
  );
  const aim = choices(
    ["pillage", "raze", "capture"].map((key) => ({ key })),
    "pillage",
  );
  const name = h("input", { maxlength: 40, placeholder: "Made up if left empty" });
  const sneak = h("input", { type: "checkbox" });
  const muster = h("div", { class: "muster" });
  let troops = troopCounts(session, []);

  const showTroops = async () => {
    const [collection, village] = origin.value.split("/");
    const atHome = collection === "villages" ? ((await session.state(collection, village, "troops")) ?? {}) : {};
    const offered = Object.entries(atHome).filter(
      ([unit]) => command !== "scout" || unit === session.rules.scouting.unit,
    );
    troops = troopCounts(
      session,
      offered.map(([unit, most]) => ({ unit, most })),
    );
    fill(muster, troops.element, collection === "villages" && field("Name of the army", name));
    muster.dispatchEvent(new Event("input", { bubbles: true }));
  };
  origin.addEventListener("change", showTroops);
  showTroops();

  const read = () => {
    const [collection, whence] = origin.value.split("/");
    const [where, men] = [goal.input.value.trim(), troops.read()];
    if (!where) return "Say where to.";
    if (collection === "villages" && !Object.keys(men).length) return "Choose who goes.";
    return {
      command,
      ...(collection === "armies"
        ? { army: whence }
        : { from: whence, troops: men, name: name.value.trim() || undefined }),
      [command === "march" ? "to" : AT_FORTS.includes(command) ? "fort" : "target"]: where,
      goal: command === "siege" ? aim.read() : undefined,
      sneak: sneak.checked || undefined,
    };
  };
  const fields = [
    field("From", origin),
    field(command === "march" || command === "garrison" ? "To" : "Target", goal.element),
    command === "siege" && aim.element,
    muster,
    command !== "scout" && field("Sneak past hostile armies", sneak),
  ];
  const forecast =
    command === "raid" || command === "siege" ? (/** @type {any} */ order) => odds(session, order) : undefined;
  orderSheet(session, title(command), { fields, read, verb: title(command), forecast });
}

/** The odds by the latest scout report, if there is one. @param {Session} session @param {Record<string, any>} order */
async function odds(session, { target, troops, from, army }) {
  const told = await session.api.post("odds", session.signed({ target, troops, from, army, runs: ODDS_RUNS })).then(
    ({ win_rate, runs }) => `wins ${Math.round(win_rate * runs)} of ${runs} rehearsals, traps aside`,
    (error) => (error.code === "not_scouted" ? "unknown until it is scouted" : null),
  );
  return facts([["Odds", told]]);
}
