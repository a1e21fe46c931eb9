// A field battle, drawn: regiments face each other, and each initiative tier is one beat.

import { lookOf } from "../art/looks.js";
import { DYE, SIDES, enemyOf, line, scatter } from "../art/pen.js";
import { boxAround } from "../page/stage.js";
import { title, words } from "../page/words.js";
import { Beats } from "./beats.js";
import { ACROSS, BAD, DOWN, GOOD, PLAIN, drawClash, meadow, standingOf } from "./clash.js";

/** @import { Side } from "../art/pen.js" */
/** @import { Box, Pen, Point } from "../page/stage.js" */
/** @import { Band, Beat, State } from "./clash.js" */
/** @import { Scene } from "./player.js" */

/**
 * @typedef {{ unit: string, class: string, regiment: number, slot: string, men: number, morale: number, condition:
 *   string }} Company
 */
/** @typedef {{ companies: Company[], fortification: number }} Lineup */
/**
 * @typedef {Record<Side, Lineup> & { terrain: string, weather: string, river: boolean, events: Record<string, any>[]
 *   }} Replay
 */

/** From the middle of the field to a front line. */
const GAP = 105;

/** @param {Replay} replay @returns {Scene} */
export function fieldScene(replay) {
  const bands = SIDES.flatMap((side) => drawnUp(side, replay[side].companies));
  const beats = beatsOf(replay);
  const bounds = boxAround([[-GAP, 0], [GAP, 0], ...bands.map(({ at }) => at)], 80);
  const ground = meadow(bounds, replay.terrain, replay.weather === "winter", replay.river);
  return {
    duration: beats.duration,
    pace: 1,
    bounds,
    draw(pen, time) {
      ground(pen);
      drawStakes(pen, bounds, replay.defender.fortification);
      drawClash(pen, bands, ...beats.at(time));
      drawWeather(pen, bounds, replay.weather, time);
    },
    standing: (time) => standingOf(bands, ...beats.at(time)),
  };
}

/**
 * Slots A to D are a regiment's front line, and E and F stand behind.
 * @param {Side} side
 * @param {Company[]} companies
 * @returns {Band[]}
 */
function drawnUp(side, companies) {
  const regiments = Math.ceil(companies.length / 6);
  const abreast = Math.ceil(Math.sqrt(regiments / 2));
  const lanes = regiments > 1 ? abreast * 4.3 - 0.3 : Math.min(companies.length, 4);
  return companies.map(({ unit, class: arm, regiment, slot, men }) => {
    const place = "ABCDEF".indexOf(slot);
    const lane = (regiment % abreast) * 4.3 + (place < 4 ? place : place - 3);
    const depth = Math.floor(regiment / abreast) * 2.2 + (place < 4 ? 0 : 1);
    /** @type {Point} */
    const at = [(GAP + depth * ACROSS) * (side === "attacker" ? -1 : 1), (lane - (lanes - 1) / 2) * DOWN];
    return { side, name: words(unit), look: lookOf(unit, arm, DYE[side]), men, at };
  });
}

/** @param {{ men: number, morale: number, condition: string }} company @returns {State} */
const stateOf = ({ men, morale, condition }) => ({
  men,
  morale: morale / 100,
  condition: condition === "ready" ? "" : condition,
  gone: false,
});

/** @param {Replay} replay */
function beatsOf(replay) {
  const companies = SIDES.flatMap((side) => replay[side].companies);
  /** @param {Side} side @param {number} company */
  const index = (side, company) => company + (side === "attacker" ? 0 : replay.attacker.companies.length);
  /** @type {Beats<Beat>} */
  const beats = new Beats();
  const start = companies.map(stateOf);
  const caption = `${title(replay.terrain)}, ${replay.weather}${replay.river ? ", across a river" : ""}`;
  /** @type {Beat} */
  let beat = { before: start, after: [...start], blows: [], cries: [], stage: "Drawn up", caption };
  /** @param {string} stage @param {string} [caption] */
  const begin = (stage, caption) => {
    if (beat.blows.length) beats.add(2.8, beat);
    else if (beat.cries.length || !beats.duration) beats.add(1.4, beat);
    beat = { before: beat.after, after: [...beat.after], blows: [], cries: [], stage, caption };
  };
  for (const { round, tier, rally, attack, left } of replay.events) {
    if (round) begin(`Round ${round.number}`, "The leaders rally their men");
    if (tier) begin(beat.stage, `Initiative ${tier.initiative} strikes`);
    if (rally) {
      const at = index(rally.side, rally.company);
      const condition = rally.rallied ? "" : beat.after[at].condition;
      beat.after[at] = { ...beat.after[at], morale: rally.morale / 100, condition };
      beat.cries.push({ at, text: rally.rallied ? "Rallied" : "Wavers", colour: rally.rallied ? GOOD : PLAIN });
    }
    if (attack) {
      const [by, at] = [index(attack.side, attack.striker), index(enemyOf(attack.side), attack.target)];
      beat.blows.push({ by, at, shoots: companies[by].class === "archer" });
      beat.after[at] = stateOf(attack);
      beat.cries = beat.cries.filter((cry) => cry.at !== at);
      const lost = beat.before[at].men - attack.men;
      beat.cries.push({ at, text: lost ? `−${lost}` : "Unhurt", colour: lost ? BAD : PLAIN });
    }
    if (left) {
      const at = index(left.side, left.company);
      beat.after[at] = { ...beat.after[at], condition: left.condition, gone: true };
      beat.cries.push({ at, text: title(left.condition), colour: PLAIN });
    }
  }
  begin(beat.stage);
  beats.add(0.6, beat);
  return beats;
}

/**
 * A row of stakes for each level that the defender is dug in.
 * @param {Pen} pen
 * @param {Box} box
 * @param {number} levels
 */
function drawStakes(pen, { top, bottom }, levels) {
  for (let row = 0; row < levels; row++) {
    for (let y = top + 50 + row * 4; y < bottom - 40; y += 13) {
      const x = GAP - 46 - row * 6 + scatter(row, y) * 3;
      line(
        pen,
        [
          [x, y],
          [x - 7, y - 9],
        ],
        "#5b4126",
        2,
      );
    }
  }
}

/** How many streaks, how far each leans and falls, and how thick it is. @type {Record<string, number[]>} */
const WEATHERS = { windy: [40, 26, 1, 0.7], storming: [260, 5, 14, 0.8], winter: [200, 0.3, 0.9, 2.4] };

/** @param {Pen} pen @param {Box} box @param {string} weather @param {number} time */
function drawWeather(pen, { left, top, right, bottom }, weather, time) {
  const [count = 0, lean, fall, width] = WEATHERS[weather] ?? [];
  if (weather === "storming") {
    pen.fillStyle = "#101a3040";
    pen.fillRect(-1e5, -1e5, 2e5, 2e5);
  }
  const [across, down] = [right - left + 600, bottom - top + 300];
  for (let n = 0; n < count; n++) {
    const x = left - 300 + ((scatter(n) * across + time * lean * 25) % across);
    const y = top - 150 + ((scatter(n, 1) * down + time * fall * 35) % down);
    line(
      pen,
      [
        [x, y],
        [x + lean, y + fall],
      ],
      "#ffffff90",
      width,
    );
  }
}
