// One soldier, drawn in a pose.

import { isEngine, isOnFoot } from "./looks.js";
import { TURN, clamp, oval, shade } from "./pen.js";
import { Puppet } from "./puppet.js";
import { stamp } from "./sprites.js";

/** @import { Pen, Point } from "../page/stage.js" */
/** @import { Look } from "./looks.js" */

/**
 * @typedef {object} Pose
 * @property {"idle" | "walk" | "attack" | "death"} act
 * @property {number} phase How far through the act, from 0 to 1. Walking repeats.
 * @property {number} facing Radians clockwise from screen east, on the ground.
 */

const FACINGS = 8;
const STRIDES = [0, 0.9, 0.9, 0, -0.9, -0.9];
const BLOWS = [-0.6, -1, 0.3, 1, 0.6, 0.25];
const FALLS = [0.1, 0.35, 0.7, 1];
const FRAMES = { idle: [0], walk: STRIDES, attack: BLOWS, death: FALLS };

/** The share of an attack that passes before the blow lands or the shot leaves. */
export const WIND_UP = 0.4;

const SMALL = { left: -18, top: -28, right: 18, bottom: 8 };
const LARGE = { left: -38, top: -48, right: 38, bottom: 20 };

/**
 * @param {Pen} pen @param {Point} at @param {Look} look @param {Pose} pose
 * @param {string} [dye] The colour of its ring, which goes when it dies.
 */
export function drawFigure(pen, at, look, { act, phase, facing }, dye) {
  const frames = FRAMES[act];
  const frame = Math.floor(clamp(act === "walk" ? phase % 1 : phase, 0, 0.999) * frames.length);
  const octant = ((Math.round((facing / TURN) * FACINGS) % FACINGS) + FACINGS) % FACINGS;
  const compact = isOnFoot(look) && look.size <= 1 && look.weapon !== "pike" && act !== "death";
  stamp(pen, `${look.key} ${dye} ${act} ${frame} ${octant}`, at, compact ? SMALL : LARGE, (pen) => {
    const amount = frames[frame];
    const puppet = new Puppet((octant * TURN) / FACINGS, look.size);
    const girth = (isOnFoot(look) ? 5.4 : isEngine(look) ? 11 : 8) * look.size;
    if (act === "death") {
      if (amount === 1 && !isEngine(look)) oval(pen, [0, 0], 5, 2.4, "#4a161055");
      if (isOnFoot(look)) puppet.pitch = amount * 1.5;
      else puppet.roll = amount * 1.4;
    } else if (dye) {
      oval(pen, [0, 0], girth, girth / 2, `${dye}66`, dye, 1.6);
    }
    const motion = { stride: act === "walk" ? amount : 0, blow: act === "attack" ? amount : 0 };
    look.body(puppet, act === "death" ? { ...look, cloth: shade(look.cloth, 0.75) } : look, motion);
    if (act === "death") pen.globalAlpha = 1 - amount * 0.15;
    puppet.draw(pen);
  });
}
