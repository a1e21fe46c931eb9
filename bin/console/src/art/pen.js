// The strokes and sums that all the drawings share.

/** @import { Pen, Point } from "../page/stage.js" */
/** @typedef {"attacker" | "defender"} Side */

/** Madder red and woad blue. */
export const DYE = { attacker: "#d2453a", defender: "#3f7fd0" };
/** @type {Side[]} */
export const SIDES = ["attacker", "defender"];
export const INK = "#1d1a16";
export const GOLD = "#f0c75a";
export const TURN = 2 * Math.PI;

/** @param {Side} side @returns {Side} */
export const enemyOf = (side) => (side === "attacker" ? "defender" : "attacker");

/** @param {number} value */
export const clamp = (value, least = 0, most = 1) => Math.min(Math.max(value, least), most);

/** @param {Point} from @param {Point} to @param {number} share @returns {Point} */
export const between = ([x, y], to, share) => [x + (to[0] - x) * share, y + (to[1] - y) * share];

/** @param {Point} from @param {Point} to */
export const bearing = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]);

/** A number from 0 to 1 that looks random and is always the same. @param {number} a */
export function scatter(a, b = 0) {
  let bits = Math.imul(a + 1, 0x9e3779b1) ^ Math.imul(b + 7, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  return (Math.imul(bits ^ (bits >>> 12), 0x297a2d39) >>> 0) / 2 ** 32;
}

/** A `#rrggbb` colour, lighter above 1 and darker below. @param {string} colour @param {number} by */
export function shade(colour, by) {
  const part = (/** @type {number} */ at) => parseInt(colour.slice(at, at + 2), 16) * by;
  const hex = (/** @type {number} */ at) => Math.round(clamp(part(at), 0, 255)).toString(16);
  return `#${[1, 3, 5].map((at) => hex(at).padStart(2, "0")).join("")}`;
}

/** @param {Pen} pen @param {Point[]} points */
function trace(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
}

/** @param {Pen} pen @param {string} [inside] @param {string} [edge] */
function paint(pen, inside, edge, width = 1) {
  if (inside) {
    pen.fillStyle = inside;
    pen.fill();
  }
  if (edge) {
    pen.strokeStyle = edge;
    pen.lineWidth = width;
    pen.stroke();
  }
}

/** @param {Pen} pen @param {Point[]} points @param {string} [inside] @param {string} [edge] */
export function polygon(pen, points, inside, edge, width = 1) {
  trace(pen, points);
  pen.closePath();
  paint(pen, inside, edge, width);
}

/** @param {Pen} pen @param {Point[]} points @param {string} colour */
export function line(pen, points, colour, width = 1) {
  trace(pen, points);
  paint(pen, undefined, colour, width);
}

/**
 * @param {Pen} pen @param {Point} at @param {number} across @param {number} down
 * @param {string} [inside] @param {string} [edge]
 */
export function oval(pen, [x, y], across, down, inside, edge, width = 1) {
  pen.beginPath();
  pen.ellipse(x, y, across, down, 0, 0, TURN);
  paint(pen, inside, edge, width);
}

/** Centred text that can be read on any ground. @param {Pen} pen @param {string} text @param {Point} at */
export function label(pen, text, [x, y], size = 10, colour = "#fff7e6") {
  pen.font = `600 ${size}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineWidth = size / 3.5;
  pen.strokeStyle = "#14110dd0";
  pen.strokeText(text, x, y);
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

/** A bar that is `share` full. @param {Pen} pen @param {Point} at @param {number} share @param {string} colour */
export function gauge(pen, [x, y], share, colour, width = 24, height = 3) {
  pen.fillStyle = "#14110dc0";
  pen.fillRect(x - width / 2 - 0.6, y - 0.6, width + 1.2, height + 1.2);
  pen.fillStyle = colour;
  pen.fillRect(x - width / 2, y, width * clamp(share), height);
}

/** Draws with less opacity. @param {Pen} pen @param {number} opacity @param {() => void} draw */
export function faded(pen, opacity, draw) {
  const before = pen.globalAlpha;
  pen.globalAlpha = before * clamp(opacity);
  draw();
  pen.globalAlpha = before;
}

/** Draws about another origin. @param {Pen} pen @param {Point} at @param {number} scale @param {() => void} draw */
export function placed(pen, [x, y], scale, draw) {
  pen.save();
  pen.translate(x, y);
  pen.scale(scale, scale);
  draw();
  pen.restore();
}
