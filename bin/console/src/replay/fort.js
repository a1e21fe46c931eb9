// A fort battle, drawn: each unit's move is one beat, with its roll in the caption.

import { lookOf, missileOf } from "../art/looks.js";
import { drawColumn, drawRubble, heightOf, project, tilesOf } from "../art/masonry.js";
import { DYE, GOLD, gauge, label, placed } from "../art/pen.js";
import { boxAround } from "../page/stage.js";
import { figure, title, words } from "../page/words.js";
import { Beats } from "./beats.js";
import { ACROSS, BAD, DOWN, GOOD, IMPACT, PLAIN, drawClash, meadow, standingOf } from "./clash.js";

/** @import { Piece } from "../art/masonry.js" */
/** @import { Side } from "../art/pen.js" */
/** @import { Pen, Point } from "../page/stage.js" */
/** @import { Band, Beat, State } from "./clash.js" */
/** @import { Scene } from "./player.js" */

/** @typedef {{ toughness: number, morale: number, range: number }} Stats */
/**
 * @typedef {{ side: Side, number: number, unit: string | null, men: number, stats: Stats, fort: Stats | null }} Unit
 */
/** @typedef {{ units: Unit[], events: Record<string, any>[] }} Replay */
/** @typedef {Beat & { walls: [number, number] }} FortBeat With the fort's Toughness before and after. */

/** @type {Piece} */
const FORT = { name: "fort", kind: "gate", at: [-2, -2], size: 5 };
/** The most units in one line. */
const ABREAST = 5;

/** @param {Replay} replay @returns {Scene} */
export function fortScene(replay) {
  const bands = replay.units.map((unit) => bandOf(unit, replay.units));
  const garrison = replay.units.findIndex((unit) => unit.fort);
  const whole = replay.units[garrison]?.fort?.toughness ?? 0;
  const beats = new Teller(replay, bands, whole).beats;
  const bounds = boxAround([[-110, 0], [110, 0], ...bands.map(({ at }) => at)], whole ? 115 : 80);
  const ground = meadow(bounds, "mixed");
  return {
    duration: beats.duration,
    pace: beats.duration > 60 ? 2 : 1,
    bounds,
    draw(pen, time) {
      const [beat, share] = beats.at(time);
      ground(pen);
      if (whole) placed(pen, bands[garrison].at, 1, () => drawFort(pen, beat.walls[share < IMPACT ? 0 : 1], whole));
      drawClash(pen, bands, beat, share);
    },
    standing: (time) => standingOf(bands, ...beats.at(time)),
  };
}

/** @param {Unit} unit @param {Unit[]} units @returns {Band} */
function bandOf(unit, units) {
  const { side, men, stats, fort } = unit;
  const line = units.filter((other) => other.side === side && !other.fort);
  const place = line.indexOf(unit);
  const lane = (place % ABREAST) - (Math.min(line.length, ABREAST) - 1) / 2;
  /** @type {Point} */
  const at = fort
    ? [150 + Math.ceil(line.length / ABREAST) * ACROSS, 14]
    : [(100 + Math.floor(place / ABREAST) * ACROSS) * (side === "attacker" ? -1 : 1), lane * DOWN];
  const look = lookOf(unit.unit ?? "", stats.range > 1 ? "ranged" : "infantry", DYE[side]);
  return { side, men, at, look, name: words(unit.unit ?? (fort ? "garrison" : "men")) };
}

/** @param {Pen} pen @param {number} toughness @param {number} whole */
function drawFort(pen, toughness, whole) {
  if (toughness <= 0) return drawRubble(pen, FORT);
  for (const tile of tilesOf(FORT)) drawColumn(pen, FORT, tile, toughness / whole);
  const [x, y] = project([2.5, 2.5], -8);
  gauge(pen, [x, y], toughness / whole, GOLD, 70, 4);
  label(pen, `Toughness ${figure(toughness)}`, [x, y + 13], 9);
}

/** Turns events into beats. An event that follows from another joins its beat. */
class Teller {
  /** @type {Beats<FortBeat>} */
  beats = new Beats();

  /** @param {Replay} replay @param {Band[]} bands @param {number} whole */
  constructor({ units, events }, bands, whole) {
    this.units = units;
    this.bands = bands;
    const start = units.map(({ men, fort }) => ({
      men,
      morale: 1,
      condition: "",
      gone: false,
      up: fort ? heightOf(FORT) : 0,
    }));
    /** @type {FortBeat} */
    this.beat = { before: start, after: start, blows: [], cries: [], stage: "Drawn up", walls: [whole, whole] };
    this.begin(1.2, "");
    for (const event of events) {
      for (const [kind, fields] of Object.entries(event)) this.tell(kind, fields);
    }
    this.begin(0.6, "");
  }

  /** @param {number} seconds @param {string} caption */
  begin(seconds, caption, stage = this.beat.stage) {
    const { after, walls } = this.beat;
    this.beat = { before: after, after: [...after], blows: [], cries: [], stage, caption, walls: [walls[1], walls[1]] };
    this.beats.add(seconds, this.beat);
  }

  /** @param {number} at @param {string} text @param {string} colour @param {Partial<State>} change */
  cry(at, text, colour, change = {}) {
    this.beat.cries.push({ at, text, colour });
    this.beat.after[at] = { ...this.beat.after[at], ...change };
  }

  /** @param {string} kind @param {any} event */
  tell(kind, event) {
    const { unit, target, roll, over } = event;
    const [who, whom] = [unit, target].map((n) => this.bands[n] && `${this.bands[n].side}'s ${this.bands[n].name}`);
    const { stats, fort } = this.units[unit] ?? {};
    const morale = event.morale / ((fort ?? stats)?.morale || 1);
    switch (kind) {
      case "round":
        return this.begin(0.3, "", `Round ${event.number}`);
      case "starved":
        this.begin(1.6, `The ${who} has been cut off, and is hungry`);
        return this.cry(unit, `Morale ${event.morale}`, BAD, { morale });
      case "advanced":
        this.begin(1.2, `The ${who} closes on the ${whom}, whose Range is now ${event.range}`);
        return this.cry(unit, "Advances", PLAIN);
      case "rested":
        this.begin(0.9, `The ${who} rests`);
        return this.cry(unit, event.rounds_left ? "Rests" : "Fresh", GOOD);
      case "attacked": {
        const total = Object.values(event.modifiers).reduce((sum, part) => sum + part, roll);
        this.begin(1.7, `The ${who} attacks the ${whom}: rolls ${total}, needs over ${over}`);
        const shoots = Boolean(missileOf(this.bands[unit].look) || this.beat.before[unit].up);
        this.beat.blows.push({ by: unit, at: target, shoots, harmless: !event.hit });
        return event.hit || this.cry(target, "Miss", PLAIN);
      }
      case "forced_rout":
        this.begin(1.5, `The ${who} tries to rout the ${whom}: rolls ${roll}, needs over ${over}`);
        return this.cry(target, event.routed ? "Breaks" : "Holds", event.routed ? BAD : GOOD);
      case "hurt":
        return this.cry(unit, `−${figure(event.damage)}`, BAD, { morale, men: event.men });
      case "fort_hit":
        this.beat.walls[1] = event.toughness;
        return this.cry(unit, `Fort −${figure(event.damage)}`, GOLD, { morale });
      case "pressed":
        return this.cry(unit, "Spent", BAD, { morale });
      case "fort_destroyed":
        return this.cry(unit, "The fort falls", GOLD, { up: 0 });
      case "left":
        return this.cry(unit, title(event.condition), PLAIN, { condition: event.condition, gone: true });
    }
  }
}
