// A model of sticks, balls and plates that can be turned to any facing and knocked over.

import { INK, line, oval, polygon } from "./pen.js";

/** @import { Pen, Point } from "../page/stage.js" */
/** @typedef {[number, number, number]} Joint Forward, to its right, and up from between its feet. */

const EDGE = `${INK}b0`;

export class Puppet {
  /** @type {{ depth: number, draw: (pen: Pen) => void }[]} */
  #parts = [];
  /** How far it has fallen backwards, in radians. */
  pitch = 0;
  /** How far it has fallen sideways, in radians. */
  roll = 0;
  /** Added to every joint. @type {Joint} */
  shift = [0, 0, 0];

  /** @param {number} facing Radians clockwise from screen east, on the ground. @param {number} size */
  constructor(facing, size) {
    this.facing = facing;
    this.size = size;
  }

  /** @param {Joint} from @param {Joint} to @param {number} width @param {string} colour */
  stick(from, to, width, colour) {
    this.#add([from, to], (pen, ends) => {
      line(pen, ends, EDGE, width * this.size + 0.7);
      line(pen, ends, colour, width * this.size);
    });
  }

  /** @param {Joint} at @param {number} radius @param {string} colour */
  ball(at, radius, colour) {
    const size = radius * this.size;
    this.#add([at], (pen, [centre]) => oval(pen, centre, size, size, colour, EDGE, 0.45));
  }

  /** @param {Joint[]} corners @param {string} colour */
  plate(corners, colour) {
    this.#add(corners, (pen, points) => polygon(pen, points, colour, EDGE, 0.5));
  }

  /** @param {Pen} pen */
  draw(pen) {
    for (const part of this.#parts.sort((a, b) => a.depth - b.depth)) part.draw(pen);
  }

  /** @param {Joint[]} joints @param {(pen: Pen, points: Point[]) => void} draw */
  #add(joints, draw) {
    const seen = joints.map((joint) => this.#turned(joint));
    const depth = seen.reduce((sum, [, near, up]) => sum + near + up * 0.45, 0) / seen.length;
    const points = seen.map(([x, near, up]) => /** @type {Point} */ ([x, near / 2 - up]));
    this.#parts.push({ depth, draw: (pen) => draw(pen, points) });
  }

  /** Across the screen, towards the eye, and up. @param {Joint} joint @returns {Joint} */
  #turned(joint) {
    let [forward, right, up] = joint.map((part, axis) => (part + this.shift[axis]) * this.size);
    [forward, up] = rotated(forward, up, this.pitch);
    [right, up] = rotated(right, up, this.roll);
    return [...rotated(forward, right, this.facing), up];
  }
}

/** @param {number} a @param {number} b @param {number} angle @returns {Point} */
function rotated(a, b, angle) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [a * cos - b * sin, a * sin + b * cos];
}

/**
 * The joint `length` from `from`, at `angle` above straight ahead.
 * @param {Joint} from
 * @param {number} angle
 * @param {number} length
 * @returns {Joint}
 */
export function reach([forward, right, up], angle, length) {
  return [forward + Math.cos(angle) * length, right, up + Math.sin(angle) * length];
}
