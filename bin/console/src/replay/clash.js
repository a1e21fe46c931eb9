// Bodies of men on open ground: what field and fort battles have in common.

import { drawCry, drawDust, drawMissile } from "../art/effects.js";
import { drawFigure } from "../art/figure.js";
import { isEngine, isOnFoot, missileOf } from "../art/looks.js";
import { DYE, TURN, between, clamp, faded, gauge, label, line, oval, placed, scatter } from "../art/pen.js";
import { flag, peak, tree } from "../art/scenery.js";
import { backdrop } from "../art/sprites.js";
import { figure } from "../page/words.js";

/** @import { Pose } from "../art/figure.js" */
/** @import { Look } from "../art/looks.js" */
/** @import { Side } from "../art/pen.js" */
/** @import { Box, Pen, Point } from "../page/stage.js" */
/** @import { Standing } from "./player.js" */

/**
 * @typedef {object} Band A company or a unit.
 * @property {Side} side
 * @property {string} name
 * @property {Look} look
 * @property {number} men At the start.
 * @property {Point} at
 */

/**
 * @typedef {object} State A band at one moment.
 * @property {number} men
 * @property {number} morale From 0 to 1.
 * @property {string} condition Shown beside its name, unless empty.
 * @property {boolean} gone Whether it has left the field.
 * @property {number} [up] How high it stands.
 */

/**
 * @typedef {object} Beat Things that happen at once. Bands are named by their index.
 * @property {State[]} before
 * @property {State[]} after
 * @property {{ by: number, at: number, shoots: boolean, harmless?: boolean }[]} blows
 * @property {{ at: number, text: string, colour: string }[]} cries
 * @property {string} stage
 * @property {string} [caption]
 */

/** The share of a beat at which its blows land. */
export const IMPACT = 0.5;
/** The room that a band takes. */
export const [ACROSS, DOWN] = [92, 74];
export const [BAD, GOOD, PLAIN] = ["#ffb3a0", "#b9f0a0", "#f2ead6"];

/** @param {Band} band */
const forward = ({ side }) => (side === "attacker" ? 1 : -1);

/** Whether a band that leaves the field gets away. @param {State} state */
const flees = ({ condition }) => condition === "fled" || condition === "routed";

/** How many figures stand for `men` of a band. @param {Band} band @param {number} men */
function figures(band, men) {
  const most = Math.min(band.men, isEngine(band.look) ? 2 : isOnFoot(band.look) ? 12 : 6);
  return Math.ceil((most * men) / (band.men || 1));
}

/** Where figure `n` of a band stands. @param {Band} band @param {Point} at @param {number} n @returns {Point} */
function placeOf(band, [x, y], n) {
  const all = figures(band, band.men);
  const deep = Math.min(all, isEngine(band.look) ? 2 : 3);
  const [file, rank] = [(n % deep) - (deep - 1) / 2, Math.floor(n / deep) - (Math.ceil(all / deep) - 1) / 2];
  const [gap, step] = isOnFoot(band.look) ? [14, 10] : [26, 12];
  return [x - rank * gap * forward(band) - file * 5 + scatter(n) * 2, y + file * step + scatter(n, 1) * 2];
}

/** @param {Pen} pen @param {Band[]} bands @param {Beat} beat @param {number} share */
export function drawClash(pen, bands, beat, share) {
  const states = share < IMPACT ? beat.before : beat.after;
  const aftermath = (share - IMPACT) / (1 - IMPACT);
  const stands = bands.map((_, n) => stand(bands, n, beat, share));
  bands.forEach((band, n) => {
    for (let dead = figures(band, states[n].men); dead < figures(band, band.men); dead++) {
      const phase = dead < figures(band, beat.before[n].men) ? aftermath * 2 : 1;
      const at = placeOf(band, [band.at[0], band.at[1] - (states[n].up ?? 0)], dead);
      drawFigure(pen, at, band.look, { act: "death", phase, facing: scatter(n, dead) * TURN }, DYE[band.side]);
    }
  });
  for (const n of [...bands.keys()].sort((a, b) => stands[a].at[1] - stands[b].at[1])) {
    faded(pen, stands[n].opacity, () => drawBand(pen, bands[n], states[n], stands[n]));
  }
  for (const { by, at, shoots, harmless } of beat.blows) {
    if (shoots && share > 0.15 && share < IMPACT) {
      for (let n = 0; n < figures(bands[by], beat.before[by].men); n += 2) {
        const [from, to] = [by, at].map((band) =>
          placeOf(
            bands[band],
            [stands[band].at[0], stands[band].at[1] - 12],
            n % figures(bands[band], bands[band].men),
          ),
        );
        drawMissile(pen, missileOf(bands[by].look) ?? "arrow", from, to, (share - 0.15) / (IMPACT - 0.15));
      }
    }
    if (!harmless && aftermath > 0) drawDust(pen, stands[at].at, 22, aftermath);
  }
  beat.cries.forEach(({ at, text, colour }, n) => {
    const earlier = beat.cries.slice(0, n).filter((cry) => cry.at === at).length;
    drawCry(pen, text, [stands[at].at[0], stands[at].at[1] - 6 - earlier * 16], aftermath, colour, 16);
  });
}

/**
 * Where a band is during a beat, and what it is doing.
 * @param {Band[]} bands
 * @param {number} n
 * @param {Beat} beat
 * @param {number} share
 */
function stand(bands, n, beat, share) {
  const [band, before, after] = [bands[n], beat.before[n], beat.after[n]];
  const blow = beat.blows.find(({ by }) => by === n);
  const facing = band.side === "attacker" ? 0 : TURN / 2;
  /** @type {Pose} */
  let pose = { act: "idle", phase: 0, facing: before.condition === "routed" ? facing + TURN / 2 : facing };
  /** @type {Point} */
  let at = [band.at[0], band.at[1] - ((share < IMPACT ? before : after).up ?? 0)];
  if (before.gone) return { at, pose, opacity: 0 };
  if (after.gone && share > IMPACT) {
    const away = (share - IMPACT) / (1 - IMPACT);
    if (flees(after)) pose = { act: "walk", phase: share * 5, facing: facing + TURN / 2 };
    if (flees(after)) at = [at[0] - forward(band) * away * 90, at[1]];
    return { at, pose, opacity: 1.6 * (1 - away) };
  }
  if (blow?.shoots) pose = { act: "attack", phase: share * 2.6, facing };
  if (blow?.shoots && share > 0.4) pose.act = "idle";
  if (blow && !blow.shoots) {
    // Bands that both charge meet half way.
    const [x, y] = bands[blow.at].at;
    const met = beat.blows.some(({ by, shoots }) => by === blow.at && !shoots);
    const goal = between(at, [x, y], met ? 0.5 : 1);
    goal[0] -= forward(band) * (met ? 26 : 56);
    const out = clamp(Math.min(share, 1 - share) / 0.33);
    at = between(at, goal, out * out * (3 - 2 * out));
    if (out === 1) pose = { act: "attack", phase: ((share - 0.33) * 6) % 1, facing };
    else pose = { act: "walk", phase: share * 7, facing: share < IMPACT ? facing : facing + TURN / 2 };
  }
  return { at, pose, opacity: 1 };
}

/** @param {Pen} pen @param {Band} band @param {State} state @param {{ at: Point, pose: Pose }} stand */
function drawBand(pen, band, { men, morale, condition }, { at, pose }) {
  if (!men || !pen.globalAlpha) return;
  const places = Array.from({ length: figures(band, men) }, (_, n) => placeOf(band, at, n));
  flag(pen, [at[0] - forward(band) * 6, at[1] - 12], condition === "routed" ? "#f2ead6" : DYE[band.side], 22);
  places
    .sort((a, b) => a[1] - b[1])
    .forEach((place, n) => {
      const phase = pose.phase + (pose.act === "walk" ? scatter(n) : 0);
      drawFigure(pen, place, band.look, { ...pose, phase }, DYE[band.side]);
    });
  gauge(pen, [at[0], at[1] + 18], morale, condition ? "#e09a3c" : "#e9dfc4", 44, 2);
  label(pen, `${figure(men)} ${condition || band.name}`, [at[0], at[1] + 27], 9, condition ? BAD : PLAIN);
}

/** @param {Band[]} bands @param {Beat} beat @param {number} share @returns {Standing} */
export function standingOf(bands, beat, share) {
  const states = share < IMPACT ? beat.before : beat.after;
  const nobody = { standing: 0, fled: 0, lost: 0, most: 0 };
  const strength = { attacker: { ...nobody }, defender: { ...nobody } };
  bands.forEach(({ side, men }, n) => {
    const [host, state] = [strength[side], states[n]];
    host[!state.gone ? "standing" : flees(state) ? "fled" : "lost"] += state.men;
    host.lost += men - state.men;
    host.most += men;
  });
  return { strength, stage: beat.stage, caption: beat.caption };
}

/** @type {Record<string, string>} */
const TURF = { plains: "#7c9c52", hills: "#8c9a5c", forest: "#5f8446", mixed: "#83935a" };

/** The ground under a battle that fills `box`. @param {Box} box @param {string} terrain */
export function meadow(box, terrain, snowy = false, river = false) {
  const turf = snowy ? "#d5dde0" : (TURF[terrain] ?? TURF.plains);
  const wide = { left: box.left - 320, top: box.top - 220, right: box.right + 320, bottom: box.bottom + 220 };
  /** @param {number} n @param {number} salt @returns {Point} */
  const anywhere = (n, salt) => [
    wide.left + 60 + scatter(n, salt) * (wide.right - wide.left - 120),
    wide.top + 70 + scatter(n, salt + 1) * (wide.bottom - wide.top - 100),
  ];
  const details = backdrop(wide, (pen) => {
    for (let n = 0; n < 90; n++)
      oval(pen, anywhere(n, 1), 30 + scatter(n) * 30, 12 + scatter(n) * 14, n % 2 ? "#ffffff0a" : "#1c2a140c");
    for (let n = 0; n < 500; n++) {
      const [x, y] = anywhere(n, 3);
      line(
        pen,
        [
          [x - 2, y - 3],
          [x, y],
          [x + 2, y - 4],
        ],
        "#2f4a1f40",
        0.9,
      );
    }
    const props = Array.from({ length: terrain === "forest" ? 520 : 130 }, (_, n) => anywhere(n, 5));
    props
      .sort((a, b) => a[1] - b[1])
      .forEach(([x, y], n) => {
        const inTheWay = x > box.left - 20 && x < box.right + 20 && y > box.top + 20 && y < box.bottom + 40;
        const isRock = terrain === "hills" ? n % 3 > 0 : terrain === "mixed" && n % 4 === 0;
        if (!inTheWay && Math.abs(x) > 50)
          placed(pen, [x, y], 1.8 + scatter(n), () => (isRock ? peak(pen, snowy) : tree(pen)));
      });
  });
  return (/** @type {Pen} */ pen) => {
    pen.fillStyle = turf;
    pen.fillRect(-1e5, -1e5, 2e5, 2e5);
    details(pen);
    if (!river) return;
    const course = Array.from(
      { length: 200 },
      (_, n) => /** @type {Point} */ ([Math.sin(n / 2.5) * 12, (n - 100) * 24]),
    );
    line(pen, course, "#a79d72", 42);
    line(pen, course, "#4d89ab", 32);
  };
}
