// A castle replay's events, sorted into what each soldier and piece does and when.

import { WIND_UP } from "../art/figure.js";
import { lookOf, missileOf } from "../art/looks.js";
import { centreOf, elbowRoom, heightOf } from "../art/masonry.js";
import { DYE, TURN, bearing, between, clamp } from "../art/pen.js";
import { lastBegun } from "./beats.js";

/** @import { Missile } from "../art/effects.js" */
/** @import { Pose } from "../art/figure.js" */
/** @import { Piece } from "../art/masonry.js" */
/** @import { Side } from "../art/pen.js" */
/** @import { Point } from "../page/stage.js" */

/**
 * @typedef {object} Replay
 * @property {number} size
 * @property {number} tick_seconds
 * @property {Point[]} goal
 * @property {(Piece & { hp: number, max_hp: number, hidden: boolean })[]} pieces
 * @property {{ side: Side, unit: string, role: string, at: Point, on: number | null }[]} soldiers
 * @property {[number, Record<string, any>][]} events
 * @property {{ ticks: number }} outcome
 */

/** @typedef {{ start: number, end: number }} Span */
/** @typedef {Span & { act: Pose["act"], from: Point, to: Point, facing: number }} Deed */
/** @typedef {Span & { kind: Missile, by: Soldier | Work, at: Soldier | Work, miss: Point | null }} Shot */
/** @typedef {Span & { at: Point, radius: number }} Patch */

/** Seconds that a swing takes, and a fall. */
const [SWING, DYING] = [0.7, 0.6];
/** Turns a bearing on the grid into one on the screen. */
const SKEW = TURN / 8;

class Soldier {
  /** @type {Deed[]} */
  deeds = [];
  died = Infinity;

  /** @param {Replay["soldiers"][number]} soldier @param {number} number @param {Work[]} works @param {Point} middle */
  constructor({ side, unit, role, at, on }, number, works, middle) {
    this.side = side;
    this.look = lookOf(unit, role, DYE[side]);
    this.perch = on === null ? null : works[on];
    this.offset = elbowRoom(number, at, this.perch?.piece);
    this.tile = at;
    const facing = side === "attacker" ? bearing(at, middle) : bearing(middle, at);
    this.deeds.push({ start: -Infinity, end: -Infinity, act: "idle", from: at, to: at, facing });
  }

  /** @param {number} start @param {number} end @param {Point} to */
  walk(start, end, to) {
    this.#do({ start, end, act: "walk", from: this.tile, to, facing: bearing(this.tile, to) });
    this.tile = to;
  }

  /** @param {number} time When the blow lands. @param {Point | null} target */
  strike(time, target, seconds = SWING) {
    const [start, { tile }] = [time - SWING * WIND_UP, this];
    const facing = target ? bearing(tile, target) : this.deeds[this.deeds.length - 1].facing;
    this.#do({ start, end: start + seconds, act: "attack", from: tile, to: tile, facing });
  }

  /** Keeps the deeds in order, and lets a step finish before the next thing. @param {Deed} deed */
  #do(deed) {
    const last = this.deeds[this.deeds.length - 1];
    deed.start = Math.max(deed.start, last.act === "walk" ? last.end : last.start);
    this.deeds.push(deed);
  }

  /** Where he is on the grid, how high up, and what he is doing. @param {number} time */
  at(time) {
    const until = Math.min(time, this.died);
    const deed = this.deeds[lastBegun(this.deeds, until)];
    const [x, y] = deed.act === "walk" ? between(deed.from, deed.to, shareOf(deed, until)) : deed.to;
    /** @type {Pose} */
    const pose = { act: "idle", phase: 0, facing: deed.facing + SKEW };
    if (time >= this.died) [pose.act, pose.phase] = ["death", (time - this.died) / DYING];
    else if (time < deed.end && deed.act === "walk")
      [pose.act, pose.phase] = ["walk", time * 1.2 + Math.abs(this.offset[0]) * 9];
    else if (time < deed.end) [pose.act, pose.phase] = ["attack", ((time - deed.start) / SWING) % 1];
    /** @type {Point} */
    const place = [x + this.offset[0], y + this.offset[1]];
    return { place, up: this.perch?.at(time).up ?? 0, pose };
  }
}

/** A piece, and what befalls it. */
export class Work {
  /** When it fell, sprang or was filled. */
  spent = Infinity;

  /** @param {Replay["pieces"][number]} piece */
  constructor(piece) {
    this.piece = piece;
    this.tile = centreOf(piece);
    this.wounds = [{ start: -Infinity, hp: piece.hp }];
  }

  /** @param {number} time */
  health(time) {
    return this.wounds[lastBegun(this.wounds, time)].hp / (this.piece.max_hp || 1);
  }

  /** Where its top is. @param {number} time */
  at(time) {
    return { place: this.tile, up: heightOf(this.piece) * (1 - clamp((time - this.spent) / DYING) ** 2) };
  }
}

/** @param {Span} span @param {number} time */
export const shareOf = ({ start, end }, time) => clamp((time - start) / (end - start || 1));

export class Script {
  /** @type {Shot[]} */
  shots = [];
  /** @type {Patch[]} */
  fires = [];
  /** @type {Patch[]} */
  dust = [];
  taken = Infinity;

  /** @param {Replay} replay */
  constructor(replay) {
    this.tick = replay.tick_seconds;
    this.works = replay.pieces.map((piece) => new Work(piece));
    this.keep = this.works.find((work) => work.piece.kind === "keep");
    const middle = this.keep?.tile ?? [replay.size / 2, replay.size / 2];
    this.soldiers = replay.soldiers.map((soldier, n) => new Soldier(soldier, n, this.works, middle));
    for (const [tick, event] of replay.events) {
      for (const [kind, fields] of Object.entries(event)) this.#note(tick * this.tick, kind, fields);
    }
  }

  /** @param {number} start @param {string} kind @param {any} event */
  #note(start, kind, event) {
    const [soldier, work] = [this.soldiers[event.soldier], this.works[event.piece]];
    const end = start + event.ticks * this.tick;
    switch (kind) {
      case "move":
        return soldier.walk(start, end, event.to);
      case "swing":
        return soldier.strike(start, this.soldiers[event.target].at(start).place);
      case "wall_hit":
        return soldier.strike(start, work.tile);
      case "filling":
        return soldier.strike(start, null, Infinity);
      case "shot":
        return this.#shoot(start, end, event);
      case "death":
        return void (soldier.died = start);
      case "piece_damaged":
        return void work.wounds.push({ start, hp: event.hp });
      case "moat_filled":
        soldier.strike(start, null, 0);
        return this.#spend(start, work);
      case "piece_fell":
      case "trap_sprung":
        return this.#spend(start, work);
      case "fire":
        return void this.fires.push({ start, end, at: event.at, radius: event.radius });
      case "keep_taken":
        return void (this.taken = start);
    }
  }

  /** @param {number} start @param {Work} work */
  #spend(start, work) {
    work.spent = start;
    this.dust.push({ start, end: start + 1.6, at: work.tile, radius: work.piece.size * 0.6 + 0.4 });
  }

  /** @param {number} start @param {number} end @param {any} shot */
  #shoot(start, end, shot) {
    const [by, at] = [shot.by, shot.target].map((thing) =>
      "soldier" in thing ? this.soldiers[thing.soldier] : this.works[thing.piece],
    );
    /** @type {Missile} */
    let kind;
    if (by instanceof Soldier) {
      by.strike(start, at.at(start).place);
      kind = missileOf(by.look) ?? "arrow";
    } else {
      kind = by.piece.kind === "oil" ? "pitch" : "ballista";
    }
    this.shots.push({ start, end, kind, by, at, miss: shot.miss });
    if (kind === "stone") this.dust.push({ start: end, end: end + 0.9, at: shot.miss ?? at.tile, radius: 0.9 });
  }
}
