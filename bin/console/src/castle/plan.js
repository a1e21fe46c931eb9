// A castle at peace, drawn from what a lord's view or a scout report says of it.

import { drawColumn, drawGroundwork, drawRubble, heightOf, outline, tilesOf } from "../art/masonry.js";
import { faded } from "../art/pen.js";
import { bitmap } from "../art/sprites.js";
import { boxAround } from "../page/stage.js";

/** @import { Piece } from "../art/masonry.js" */
/** @import { Pen, Point } from "../page/stage.js" */
/** @typedef {{ kind: string, at: Point, hp?: number, max_hp?: number, status?: string }} Placed */
/** @typedef {{ size: number, pieces: Placed[] }} Castle */
/** @typedef {{ depth: number, draw: () => void }} Upright */

/** @param {any} rules @param {Placed} placed @returns {Piece} */
export function pieceOf(rules, { kind: name, at }) {
  const { kind = "wall", size = 1 } = rules.pieces[name] ?? {};
  return { name, kind, at, size };
}

/** @param {Piece} piece @param {Point} tile */
export const covers = ({ at, size }, tile) =>
  [0, 1].every((axis) => tile[axis] >= at[axis] && tile[axis] < at[axis] + size);

/** The castle, and at least the middle of its plot. @param {Castle} castle */
export function surroundings({ size, pieces }) {
  const middle = outline([size * 0.35, size * 0.35], [size * 0.62, size * 0.62]);
  return boxAround([...middle, ...pieces.flatMap(({ at }) => outline(at, at, 10))], 60);
}

/**
 * Pieces that are not built yet are faint.
 * @param {Pen} pen @param {any} rules @param {Placed[]} pieces @param {Upright[]} men
 */
export function drawCastle(pen, rules, pieces, men = []) {
  const uprights = [...men];
  for (const placed of pieces) {
    const { status = "built", hp = 1, max_hp = 1 } = placed;
    const [piece, opacity] = [pieceOf(rules, placed), status === "built" || status === "destroyed" ? 1 : 0.5];
    if (!heightOf(piece)) faded(pen, opacity, () => drawGroundwork(pen, piece, status === "destroyed"));
    else if (status === "destroyed") drawRubble(pen, piece);
    else {
      const health = status === "built" ? hp / max_hp : 1;
      const column = (/** @type {Point} */ tile) => ({
        depth: tile[0] + tile[1],
        draw: () => faded(pen, opacity, () => drawColumn(pen, piece, tile, health)),
      });
      uprights.push(...tilesOf(piece).map(column));
    }
  }
  for (const upright of uprights.sort((a, b) => a.depth - b.depth)) upright.draw();
}

/** A small picture of one kind of piece. @param {any} rules @param {string} kind */
export function picture(rules, kind) {
  const piece = pieceOf(rules, { kind, at: [0, 0] });
  const [half, middle] = [12 + 15 * piece.size, (piece.size - 1) * 9 - heightOf(piece) / 2];
  const box = { left: -half, top: middle - half, right: half, bottom: middle + half };
  const image = bitmap(box, 50 / half, (pen) => drawCastle(pen, rules, [{ kind, at: [0, 0] }]));
  image.className = "portrait";
  return image;
}
