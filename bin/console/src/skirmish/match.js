// A skirmish at one moment, and the bookkeeping that gives the next.

/** @import { Side } from "../art/pen.js" */
/** @typedef {[number, number]} Hex */
/** @typedef {{ terrain: string, level: number, site: string | null }} Tile */
/** @typedef {{ width: number, height: number, tiles: Tile[], castles: Hex[] }} Board */
/** @typedef {{ side: Side, kind: string, at: Hex }} Structure */
/** @typedef {{ side: Side, changes: Record<string, any>[] }} Step */

/**
 * @typedef {object} Piece
 * @property {number} id
 * @property {Side} side
 * @property {string} kind
 * @property {Hex} at
 * @property {number} hp
 * @property {number} max_hp
 * @property {number} attack
 * @property {number} defense
 * @property {number} movement
 * @property {number} range
 * @property {number | null} mana
 * @property {number} stars
 * @property {boolean} acted
 * @property {unknown} bleeding
 * @property {unknown} poison
 */

/**
 * @typedef {object} Match
 * @property {Board} board
 * @property {Piece[]} units
 * @property {Structure[]} structures
 * @property {{ gold: number }[]} tallies
 * @property {Side} side
 * @property {number} turn
 * @property {number} turn_limit
 * @property {number} moves
 * @property {[Side, string] | null} result
 */

/** @param {Hex | null | undefined} a @param {Hex | null | undefined} b */
export const sameHex = (a, b) => Boolean(a && b && a[0] === b[0] && a[1] === b[1]);

/** Changes that only overwrite a unit's numbers, and the fields that they carry. @type {Record<string, string[]>} */
const COPIED = { hurt: ["hp"], healed: ["hp"], mana: ["mana"], promoted: ["stars", "hp", "max_hp", "attack"] };

/** As much of the match after a step as is drawn. @param {Match} before @param {Step} step @returns {Match} */
export function after(before, step) {
  const match = { ...before, units: before.units.map((unit) => ({ ...unit })), tallies: [...before.tallies] };
  for (const [kind, change] of step.changes.flatMap((change) => Object.entries(change))) {
    const unit = match.units.find(({ id }) => id === change.unit);
    if (unit) {
      for (const field of COPIED[kind] ?? []) Object.assign(unit, { [field]: change[field] });
      if (kind === "walked") unit.at = change.path.at(-1) ?? unit.at;
      if (kind === "acted" || kind === "held") unit.acted = true;
      if (kind === "bleeding" || kind === "poison") unit[kind] = change.now;
      if (kind === "fell") match.units = match.units.filter((other) => other !== unit);
    }
    if (kind === "earned" || kind === "spent")
      match.tallies[change.side === "attacker" ? 0 : 1] = { gold: change.gold };
    if (kind === "joined") match.units.push({ ...change.piece });
    if (kind === "built") match.structures = [...match.structures, change.structure];
    if (kind === "burned") match.structures = match.structures.filter(({ at }) => !sameHex(at, change.at));
    if (kind === "turn_began") {
      Object.assign(match, change);
      for (const piece of match.units) piece.acted = false;
    }
  }
  return match;
}

/**
 * What can be seen to have happened between two positions.
 * @param {Match} before
 * @param {Match} later
 * @returns {Step["changes"]}
 */
export function changesBetween(before, later) {
  return later.units.flatMap((piece) => {
    const [was, unit] = [before.units.find(({ id }) => id === piece.id), piece.id];
    if (!was) return [{ joined: { piece } }];
    const changes = [
      !sameHex(was.at, piece.at) && { walked: { unit, path: [piece.at] } },
      piece.hp < was.hp && { hurt: { unit, harm: "hit", damage: was.hp - piece.hp } },
      piece.hp > was.hp && { healed: { unit, amount: piece.hp - was.hp } },
    ];
    return /** @type {Step["changes"]} */ (changes.filter(Boolean));
  });
}
