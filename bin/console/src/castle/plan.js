// A castle at peace, drawn from what a lord's view or a scout report says of it.

import { drawFigure } from "../art/figure.js";
import { lookOf } from "../art/looks.js";
import {
  drawColumn,
  drawGroundwork,
  drawRubble,
  elbowRoom,
  heightOf,
  outline,
  project,
  tilesOf,
} from "../art/masonry.js";
import { DYE, faded, label } from "../art/pen.js";
import { bitmap } from "../art/sprites.js";
import { boxAround } from "../page/stage.js";

/** @import { Piece } from "../art/masonry.js" */
/** @import { Pen, Point } from "../page/stage.js" */
/** @typedef {{ kind: string, at: Point, hp?: number, max_hp?: number, status?: string }} Placed */
/** @typedef {{ unit: string, count: number, at: Point }} Station */
/** @typedef {{ size: number, pieces: Placed[], stations: Station[] }} Castle */

/** The most figures drawn for one station. */
const MOST_DRAWN = 6;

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

/** Pieces that are not built yet are faint. @param {Pen} pen @param {any} rules @param {Castle} castle */
export function drawCastle(pen, rules, { pieces, stations }) {
  /** @type {{ depth: number, draw: () => void }[]} */
  const uprights = [];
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
  const standing = pieces.filter(({ status }) => status !== "destroyed").map((placed) => pieceOf(rules, placed));
  const counts = stations.map(({ unit, count, at }, group) => {
    const perch = standing.find((piece) => heightOf(piece) && covers(piece, at));
    const [look, up] = [lookOf(unit, rules.units[unit]?.castle?.role, DYE.defender), perch ? heightOf(perch) : 0];
    for (let n = 0; n < Math.min(count, MOST_DRAWN); n++) {
      const [dx, dy] = elbowRoom(n + group * MOST_DRAWN, at, perch);
      const along = at[0] + dx + at[1] + dy;
      const depth = perch ? perch.at[0] + perch.at[1] + 2 * perch.size - 1.99 + along / 1000 : along;
      const draw = () =>
        drawFigure(
          pen,
          project([at[0] + dx, at[1] + dy], up),
          look,
          { act: "idle", phase: 0, facing: 1.6 },
          DYE.defender,
        );
      uprights.push({ depth, draw });
    }
    return { count, at: project(at, up + 27) };
  });
  for (const upright of uprights.sort((a, b) => a.depth - b.depth)) upright.draw();
  for (const { count, at } of counts) label(pen, `${count}`, at, 9);
}

/** A small picture of one kind of piece. @param {any} rules @param {string} kind */
export function picture(rules, kind) {
  const piece = pieceOf(rules, { kind, at: [0, 0] });
  const [half, middle] = [12 + 15 * piece.size, (piece.size - 1) * 9 - heightOf(piece) / 2];
  const box = { left: -half, top: middle - half, right: half, bottom: middle + half };
  const image = bitmap(box, 50 / half, (pen) =>
    drawCastle(pen, rules, { size: 1, pieces: [{ kind, at: [0, 0] }], stations: [] }),
  );
  image.className = "portrait";
  return image;
}
