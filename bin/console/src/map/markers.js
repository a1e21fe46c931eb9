// What stands and moves on the map: villages, sites, forts and armies.

import { drawFire } from "../art/effects.js";
import { drawFigure } from "../art/figure.js";
import { lookOf } from "../art/looks.js";
import { GOLD, INK, bearing, between, clamp, label, line, oval, placed } from "../art/pen.js";
import { castle, cave, cottage, flag, mine, tent, turret } from "../art/scenery.js";
import { stamp } from "../art/sprites.js";
import { figure } from "../page/words.js";
import { dotted } from "./atlas.js";
import { lordDye } from "./heraldry.js";

/** @import { Pen, Point } from "../page/stage.js" */
/** @import { Army, Place, Realm } from "../shard/session.js" */
/** @import { Atlas } from "./atlas.js" */
/** @typedef {{ collection: string, place: Place, at: Point }} Marker */

const BOX = { left: -22, top: -32, right: 22, bottom: 9 };
const ALARM = "#ff2d20";
/** What each errand can be an attack on. @type {Record<string, string[]>} */
const ATTACKED = { raid: ["villages", "sites"], siege: ["villages"], storm: ["forts"], starve: ["forts"] };
/** The zooms from which sites and the names of villages are shown, then those of sites, then of provinces. */
export const [SITES_FROM, SITE_NAMES_FROM, LAND_NAMES_FROM] = [0.36, 1.2, 1.45];

/** Every village, fort and site, from north to south. @param {Atlas} atlas @param {Realm} realm @returns {Marker[]} */
export function settle(atlas, realm) {
  /** @type {Map<number, number>} */
  const crowd = new Map();
  const markers = /** @type {const} */ (["villages", "forts", "sites"]).flatMap((collection) =>
    realm[collection].map((place) => {
      const earlier = crowd.get(place.province) ?? 0;
      crowd.set(place.province, earlier + 1);
      return {
        collection,
        place,
        at: dotted(atlas.middles[place.province], place.province, earlier, earlier ? 34 : 0),
      };
    }),
  );
  return markers.sort((a, b) => a.at[1] - b.at[1]);
}

/**
 * Where an army is, followed by each point still ahead of it. Past the leg that the shard last
 * reported, the rest of its time is spread evenly over its route.
 * @param {Atlas} atlas @param {Army} army @param {number} now @returns {Point[]}
 */
export function wayOf({ middles }, { province, leg, route, arrives, camped }, now) {
  const [x, y] = middles[province];
  if (!leg) return [camped ? [x - 30, y + 14] : [x + 26, y + 12]];
  const left = clamp((leg.ends - now) / (leg.length || 1));
  const stop = leg.turned ? province : leg.towards;
  const stops = [stop, ...(route[0] === stop ? route.slice(1) : route)].map((next) => middles[next]);
  if (left > 0 || !arrives) return [between([x, y], middles[leg.towards], leg.turned ? left : 1 - left), ...stops];
  const far = clamp((now - leg.ends) / (arrives - leg.ends || 1)) * (stops.length - 1);
  const [from, ...ahead] = stops.slice(Math.floor(far));
  return [between(from, ahead[0] ?? from, far % 1), ...ahead];
}

/** @param {Pen} pen @param {Marker} marker @param {string} dye */
function drawBuilding(pen, { collection, place: { kind = "" } }, dye) {
  if (collection === "villages") {
    oval(pen, [0, 1], 19, 7, "#00000030");
    flag(pen, [0, -16], dye, 13);
    castle(pen);
    for (const x of [-13, 13]) placed(pen, [x, 4], 0.7, () => cottage(pen, dye));
  } else if (collection === "forts") {
    flag(pen, [0, -14], dye, 11);
    turret(pen, 0, 6, 16, "#b08a58");
  } else if (kind.includes("castle")) {
    castle(pen, "#8f9788");
  } else if (kind.includes("camp")) {
    placed(pen, [5, -2], 0.6, () => tent(pen, "#7d6a50"));
    placed(pen, [-3, 2], 0.8, () => tent(pen, kind.includes("outlaw") ? "#6f8250" : "#b08560"));
  } else if (kind.includes("mine")) {
    placed(pen, [0, 2], 0.85, () => mine(pen));
  } else {
    placed(pen, [0, 2], 0.75, () => cave(pen, "#7a7468"));
    for (const x of [-1.2, 1.2]) oval(pen, [x, -1], 0.6, 0.6, GOLD);
  }
}

/**
 * Draws a village, fort or site.
 * @param {Pen} pen In pixels, scaled by the size of a marker.
 * @param {Marker} marker @param {Point} at @param {number} seconds
 */
export function drawPlace(pen, marker, at, seconds) {
  const { collection, place } = marker;
  const dye = lordDye(place.lord);
  stamp(pen, `${collection} ${place.kind} ${dye}`, at, BOX, (pen) => drawBuilding(pen, marker, dye));
  if (place.besieged) placed(pen, [at[0], at[1] + 3], 0.7, () => drawFire(pen, [0, 0], 16, seconds));
}

/**
 * @param {Pen} pen In pixels, scaled by the size of a marker.
 * @param {Army} army @param {Point[]} way @param {number} zoom @param {number} seconds
 */
export function drawArmy(pen, army, [at, next], zoom, seconds) {
  const dye = lordDye(army.lord);
  if (army.camped) {
    stamp(pen, `camp ${dye}`, at, BOX, (pen) => {
      flag(pen, [0, -13], dye, 11);
      tent(pen, "#f0e6cc");
    });
  } else {
    const look = lookOf(army.lord === null ? "bandit_chief" : (army.men ?? 9) < 4 ? "scout" : "knight", "cavalry", dye);
    // The colour is kept apart from the figure, or every lord would need every frame of it.
    stamp(pen, `banner ${dye}`, at, BOX, (pen) => {
      oval(pen, [0, 0], 9, 4.5, `${dye}88`, dye, 1.6);
      flag(pen, [-4, -14], dye, 16);
    });
    drawFigure(pen, at, look, {
      act: next ? "walk" : "idle",
      phase: seconds * 1.4,
      facing: next ? bearing(at, next) : 0.8,
    });
  }
  if (zoom > SITES_FROM && army.men !== null) label(pen, figure(army.men), [at[0], at[1] + 10], 9);
}

/**
 * A marker among too many to draw: dark for a place, alight for a siege and white for an army.
 * @param {Pen} pen
 * @param {Marker} marker
 * @param {Point} at
 */
export function drawDot(pen, { collection, place }, [x, y]) {
  pen.fillStyle = collection === "armies" ? "#fff" : place.besieged ? "#ff7a1a" : INK;
  pen.fillRect(x - 2.5, y - 2.5, 5, 5);
}

/** The road ahead of an army. @param {Pen} pen @param {Army} army @param {Point[]} way @param {number} seconds */
export function drawRoute(pen, army, way, seconds, isBold = false) {
  if (way.length < 2) return;
  const dye = isBold ? "#fff" : lordDye(army.lord);
  pen.setLineDash([5, 7]);
  pen.lineDashOffset = (seconds * 10) % 12;
  // Dashes are measured from the far end, which stays still.
  const back = way.toReversed();
  line(pen, back, "#14110d90", 4);
  line(pen, back, dye, 2.2);
  pen.setLineDash([]);
}

/** The places that armies are sent against, each with such an army. @param {Realm} realm @param {Marker[]} markers */
export function threatened({ armies }, markers) {
  /** @type {Map<string, Army>} */
  const attackers = new Map();
  for (const army of armies)
    for (const collection of ATTACKED[army.errand] ?? []) attackers.set(`${collection}/${army.target}`, army);
  return markers.flatMap((marker) => {
    const army = attackers.get(`${marker.collection}/${marker.place.name}`);
    return army ? [{ marker, army }] : [];
  });
}

/**
 * The ring round what an army will attack. One round the viewer's own is red, and throbs.
 * @param {Pen} pen @param {Army} army @param {Point} at @param {number} seconds @param {boolean} isOwn
 */
export function drawRing(pen, army, at, seconds, isOwn) {
  const across = isOwn ? 28 + 2 * Math.sin(seconds * 4) : 24;
  oval(pen, at, across, across * 0.55, undefined, "#14110d90", isOwn ? 5.5 : 3.6);
  oval(pen, at, across, across * 0.55, undefined, isOwn ? ALARM : lordDye(army.lord), isOwn ? 3.5 : 1.8);
}
