// What each unit looks like. The art is undyed: only the ring underfoot tells the sides apart.

import { man, ram, rider, thrower, wolf } from "./bodies.js";

/** @import { Motion } from "./bodies.js" */
/** @import { Puppet } from "./puppet.js" */

/**
 * @typedef {object} Look
 * @property {string} key
 * @property {(puppet: Puppet, look: Look, motion: Motion) => void} body
 * @property {string} cloth
 * @property {number} size
 * @property {"sword" | "club" | "spade" | "pike" | "bow" | "crossbow" | "staff"} [weapon]
 * @property {"helm" | "hood" | "straw" | "point"} [hat]
 * @property {string} [plume]
 * @property {string} [cloak]
 * @property {string} [glow]
 * @property {string} [mount]
 * @property {number} [shield]
 * @property {boolean} [robe]
 * @property {boolean} [standard]
 * @property {boolean} [tall]
 * @property {boolean} [wings]
 */

const MAIL = "#a9b0b6";
/** @type {Partial<Look>} */
const MAGE = { weapon: "staff", hat: "point", robe: true };
/** @type {Partial<Look>} */
const LEADER = { weapon: "sword", hat: "helm", cloth: MAIL, standard: true, size: 1.15 };

/** @type {Record<string, Partial<Look>>} */
const LOOKS = {
  peasant: { weapon: "spade", hat: "straw", cloth: "#cdbb94" },
  militia: { weapon: "pike", hat: "hood", cloth: "#b39a6c", shield: 2.2 },
  swordsman: { weapon: "sword", hat: "helm", cloth: MAIL, shield: 2.6 },
  shieldbearer: { weapon: "club", hat: "helm", cloth: "#8b9298", shield: 4.2 },
  pikeman: { weapon: "pike", hat: "helm", cloth: "#c2b59a" },
  archer: { weapon: "bow", hat: "hood", cloth: "#9aa065" },
  longbowman: { weapon: "bow", hat: "straw", cloth: "#7d8a52", size: 1.08 },
  crossbowman: { weapon: "crossbow", hat: "helm", cloth: "#a58a62" },
  ranger: { weapon: "bow", hat: "hood", cloth: "#5f7a58", cloak: "#3f543d" },
  warden: { ...LEADER, hat: "hood", cloth: "#5f7a58", cloak: "#3f543d" },
  highlander: { weapon: "sword", hat: "hood", cloth: "#8a6f5a", cloak: "#d8d2c2", shield: 2.2 },
  chieftain: { ...LEADER, cloth: "#8a6f5a", cloak: "#d8d2c2" },
  griffin_rider: { body: rider, weapon: "pike", hat: "helm", cloth: "#b39a6c", mount: "#c9a257", wings: true },
  griffin_lord: { ...LEADER, body: rider, mount: "#c9a257", wings: true, size: 1.05 },
  scout: { hat: "hood", cloth: "#7f8a66", cloak: "#59634a" },
  knight: { body: rider, weapon: "pike", hat: "helm", cloth: "#c4cad0", plume: "#f4efe2", shield: 2.6 },
  captain: { ...LEADER, cloak: "#e8dcc0", plume: "#f4efe2" },
  marshal: { ...LEADER, cloak: "#c9a23f", plume: "#f0c75a" },
  bandit: { weapon: "club", hat: "hood", cloth: "#77614a" },
  outlaw: { weapon: "bow", hat: "hood", cloth: "#56663f" },
  bandit_chief: { weapon: "sword", hat: "hood", cloth: "#5b4636", cloak: "#2f2823", size: 1.2 },
  wolf: { body: wolf, cloth: "#9a9a96" },
  pack_leader: { body: wolf, cloth: "#55565a", size: 1.25 },
  ram: { body: ram, size: 1.15 },
  catapult: { body: thrower, size: 1.15 },
  trebuchet: { body: thrower, tall: true, size: 1.2 },
  pyromancer: { ...MAGE, cloth: "#c8782e", glow: "#ffb13d" },
  cleric: { ...MAGE, hat: "hood", cloth: "#efe8d6", glow: "#fff3a8" },
  warlock: { ...MAGE, cloth: "#5b4478", glow: "#8fe06a" },
  skeleton: { weapon: "sword", hat: "hood", cloth: "#f1eee2", size: 0.95 },
};

/**
 * For a unit that a ruleset adds: by its role in a castle battle, or its class in the field.
 * @type {Record<string, Partial<Look>>}
 */
const PLAIN = {
  peasant: LOOKS.peasant,
  ranged: { weapon: "bow" },
  archer: { weapon: "bow" },
  cavalry: { body: rider, weapon: "sword" },
  commander: LEADER,
  siege: LOOKS.catapult,
};

/**
 * A unit without a look of its own gets a plain one, in `dye`.
 * @param {string} unit @param {string} role @param {string} dye @returns {Look}
 */
export function lookOf(unit, role, dye) {
  const plain = { body: man, cloth: dye, size: 1 };
  if (Object.hasOwn(LOOKS, unit)) return { ...plain, ...LOOKS[unit], key: unit };
  return { ...plain, ...(PLAIN[role] ?? { weapon: "sword" }), cloth: dye, key: role + dye };
}

/** @param {Look} look */
export const isEngine = (look) => look.body === ram || look.body === thrower;

/** @param {Look} look */
export const isOnFoot = (look) => look.body === man;

/** What it shoots, if anything. @param {Look} look */
export function missileOf({ body, weapon, glow }) {
  if (body === thrower) return "stone";
  if (glow) return "spell";
  return weapon === "bow" || weapon === "crossbow" ? "arrow" : undefined;
}
