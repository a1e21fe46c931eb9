// Men, beasts and engines, built on a puppet.

import { GOLD, TURN, shade } from "./pen.js";
import { reach } from "./puppet.js";

/** @import { Joint, Puppet } from "./puppet.js" */
/** @import { Look } from "./looks.js" */

/**
 * @typedef {object} Motion
 * @property {number} stride From -1 to 1: how far the right foot is ahead.
 * @property {number} blow From -1, drawn back, through 0, at rest, to 1, struck home.
 */

const [SKIN, STEEL, WOOD, LEATHER] = ["#e2b48c", "#cfd5da", "#8a6238", "#4d3b2a"];
const BOTH = [-1, 1];

/** @param {Puppet} puppet @param {Look} look @param {Motion} motion */
export function man(puppet, look, motion, seated = false) {
  const { stride, blow } = motion;
  const lean = blow * 1.2;
  for (const side of BOTH) {
    /** @type {Joint} */
    const foot = seated ? [1, side * 3, 1] : [side * stride * 3, side * 1.2, 0.6];
    puppet.stick([0, side * 1.1, 7], foot, 1.9, LEATHER);
  }
  if (look.robe) puppet.stick([0, 0, 3], [0, 0, 7], 5.4, look.cloth);
  if (look.cloak) puppet.stick([-1.4 + lean, 0, 11.5], [-2.8, 0, 5.5], 4.8, look.cloak);
  puppet.stick([0, 0, 7.6], [lean, 0, 11.4], 4.8, look.cloth);
  puppet.ball([lean + 0.4, 0, 15.6], 2.2, SKIN);
  headgear(puppet, look, lean);
  arms(puppet, look, motion);
}

/** @param {Puppet} puppet @param {Look} look @param {number} lean */
function headgear(puppet, { hat, plume, cloth }, lean) {
  if (hat === "helm") puppet.ball([lean - 0.2, 0, 16.9], 2.1, STEEL);
  if (hat === "hood") puppet.ball([lean - 0.5, 0, 16.6], 2.3, shade(cloth, 0.8));
  if (hat === "straw") puppet.stick([lean - 2.4, 0, 17.4], [lean + 2.8, 0, 17.4], 1.6, "#d9c27a");
  if (hat === "point") {
    puppet.stick([lean, 0, 17.5], [lean - 0.4, 0, 18.6], 3.8, cloth);
    puppet.stick([lean - 0.4, 0, 19.5], [lean - 1.6, 0, 22], 1.7, cloth);
  }
  if (plume) puppet.stick([lean, 0, 19.4], [lean - 2.4, 0, 20.4], 1.7, plume);
}

/** @param {Puppet} puppet @param {Look} look @param {Motion} motion */
function arms(puppet, look, { stride, blow }) {
  const { weapon } = look;
  const shoots = weapon === "bow" || weapon === "crossbow";
  const thrusts = weapon === "pike";
  /** @type {[Joint, Joint]} */
  const [right, left] = shoots
    ? [[2.4 + blow * 2, 1, 11.5], [4.6, -0.6, 11.5]]
    : [[2.4 + blow * 2.4 - stride, 2.8, 9.4 - Math.min(blow, 0) * 4], [2.2 + stride, -2.8, 9]];
  puppet.stick([0, 2.4, 12], right, 1.6, shade(look.cloth, 0.85));
  puppet.stick([0, -2.4, 12], left, 1.6, shade(look.cloth, 0.85));
  const angle = thrusts ? 1.25 - Math.abs(blow) * 1.2 : 1.05 - blow * 1.3;
  if (weapon === "sword") puppet.stick(right, reach(right, angle, 8), 1.1, "#eef2f5");
  if (weapon === "club") puppet.stick(right, reach(right, angle, 6), 1.8, WOOD);
  if (weapon === "spade" || thrusts) {
    const tip = reach(right, angle, thrusts ? 14 : 7);
    puppet.stick(reach(right, angle, -5), tip, 0.8, WOOD);
    puppet.stick(tip, reach(tip, angle, 2), thrusts ? 1.1 : 2.2, STEEL);
  }
  if (weapon === "staff") {
    const tip = reach(right, 1.45 - blow * 0.6, 9);
    puppet.stick(reach(right, 1.45 - blow * 0.6, -8), tip, 0.9, WOOD);
    puppet.ball(tip, 1.7, look.glow ?? GOLD);
  }
  if (weapon === "bow") {
    for (const end of BOTH) {
      const tip = reach(left, end * 1.9, 6);
      puppet.stick(left, tip, 0.9, "#b98a4e");
      puppet.stick(tip, right, 0.1, "#eee");
    }
  }
  if (weapon === "crossbow") {
    puppet.stick([0.5, 0.5, 11.6], [7, 0, 11.8], 1.2, WOOD);
    puppet.stick([6, -3.2, 11.8], [6, 3.2, 11.8], 0.8, STEEL);
  }
  if (look.shield) puppet.ball([left[0] + 0.9, -3.1, 9], look.shield, "#b9a47c");
  if (look.shield) puppet.ball([left[0] + 1.2, -3.4, 9.1], 0.7, STEEL);
  if (look.standard) {
    puppet.stick([1, -3, 2], [1, -3, 29], 0.7, WOOD);
    puppet.plate([[1, -3, 29], [-6, -5, 27.5], [-3, -4, 25.5], [-6, -5, 23], [1, -3, 23]], GOLD);
  }
}

/**
 * Four legs under a body of half-length `long`, whose back is at `high`.
 * @param {Puppet} puppet
 * @param {string} coat
 * @param {number} stride
 * @param {number} long
 * @param {number} high
 */
function fourLegs(puppet, coat, stride, long, high) {
  for (const end of BOTH) {
    for (const side of BOTH) {
      /** @type {Joint} */
      const foot = [end * long + end * side * stride * 2.6, side * 1.3, 0.5];
      puppet.stick([end * long, side * 1.2, high], foot, high / 5.5, shade(coat, 0.75));
    }
  }
  puppet.stick([-long, 0, high], [long, 0, high + 0.4], high * 0.68, coat);
}

/** @param {Puppet} puppet @param {Look} look @param {Motion} motion */
export function wolf(puppet, { cloth: coat }, { stride, blow }) {
  puppet.shift = [Math.max(blow, -0.3) * 3.5, 0, Math.max(blow, 0) * 1.5];
  fourLegs(puppet, coat, stride, 3.6, 5.8);
  puppet.stick([-4.8, 0, 6.4], [-8.6, 0, 4.8 + stride], 1.8, shade(coat, 0.8));
  puppet.ball([5.8, 0, 7.8], 2.3, shade(coat, 1.1));
  puppet.stick([7, 0, 7.4], [9.2, 0, 6.9], 1.7, shade(coat, 1.3));
  for (const side of BOTH) puppet.stick([5.3, side, 9.4], [5, side * 1.3, 11], 1, shade(coat, 0.7));
}

/** @param {Puppet} puppet @param {Look} look @param {Motion} motion */
export function rider(puppet, look, motion) {
  const { stride } = motion;
  const coat = look.mount ?? "#7a5234";
  const bob = Math.abs(stride) * 1.4;
  puppet.shift = [0, 0, bob];
  fourLegs(puppet, coat, stride, 4.6, 8.6);
  puppet.stick([5.2, 0, 10], [8, 0, 14.4], 3.2, coat);
  puppet.stick([8, 0, 14.8], [11, 0, 12.6], 2.5, shade(coat, 1.12));
  puppet.stick([-7, 0, 10], [-9.4, 0, 5.4], 1.4, "#2b2018");
  for (const side of look.wings ? BOTH : []) {
    puppet.plate([[3, side * 2, 11], [0, side * 13, 17 + stride * 4], [-5, side * 2, 10]], "#eee7d6");
  }
  puppet.shift = [-0.5, 0, bob + 5.6];
  man(puppet, look, { ...motion, stride: 0 }, true);
}

/** @param {Puppet} puppet @param {number} long @param {number} wide */
function carriage(puppet, long, wide) {
  for (const side of BOTH) {
    puppet.stick([-long, side * wide, 3], [long, side * wide, 3], 1.7, WOOD);
    puppet.stick([side * long, -wide, 3], [side * long, wide, 3], 1.5, WOOD);
    for (const end of BOTH) {
      const hub = /** @type {Joint} */ ([end * (long - 2), side * (wide + 1.2), 2.8]);
      puppet.plate([0, 1, 2, 3, 4, 5, 6, 7].map((spoke) => reach(hub, (spoke * TURN) / 8, 2.9)), LEATHER);
    }
  }
}

/** @param {Puppet} puppet @param {Look} _look @param {Motion} motion */
export function ram(puppet, _look, { blow }) {
  puppet.shift = [blow * 2.5, 0, 0];
  carriage(puppet, 8, 4);
  puppet.stick([-7 + blow * 3, 0, 5.5], [11 + blow * 3, 0, 5.5], 3, "#6e4b2a");
  puppet.ball([12.2 + blow * 3, 0, 5.5], 2.1, "#8d949a");
  for (const side of BOTH) {
    puppet.plate([[-8, 0, 13], [8, 0, 13], [8, side * 5.4, 6], [-8, side * 5.4, 6]], side > 0 ? "#a07c4c" : "#8c6a3e");
  }
  puppet.stick([-8, 0, 13.2], [8, 0, 13.2], 1.1, LEATHER);
}

/** A catapult, or with `look.tall` a trebuchet. @param {Puppet} puppet @param {Look} look @param {Motion} motion */
export function thrower(puppet, { tall }, { blow }) {
  puppet.pitch -= blow * 0.1;
  carriage(puppet, 8, 4);
  const high = tall ? 19 : 10;
  for (const side of BOTH) {
    for (const end of BOTH) puppet.stick([end * 5, side * 4, 3], [0, side * 2.5, high], 1.3, "#9c7242");
  }
  puppet.stick([0, -2.5, high], [0, 2.5, high], 1.5, LEATHER);
  /** @type {Joint} */
  const pivot = tall ? [0, 0, high] : [-1, 0, 4];
  const angle = (tall ? 3.6 : 2.8) - Math.max(blow, -0.1) * (tall ? 2.2 : 1.35);
  const tip = reach(pivot, angle, tall ? 17 : 13);
  puppet.stick(reach(pivot, angle, tall ? -6 : 0), tip, 1.5, "#b58a52");
  puppet.ball(tip, 1.8, blow > 0 ? LEATHER : "#a9a9a4");
  if (tall) puppet.ball(reach(reach(pivot, angle, -6), -TURN / 4, 2.5), 3.3, "#6b6f72");
}
