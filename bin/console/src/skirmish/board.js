// The hex board and what stands on it.

import { drawFigure } from "../art/figure.js";
import { lookOf } from "../art/looks.js";
import {
  DYE,
  GOLD,
  SIDES,
  TURN,
  faded,
  gauge,
  label,
  line,
  oval,
  placed,
  polygon,
  scatter,
  shade,
} from "../art/pen.js";
import { castle, cottage, flag, mine, peak, tent, tree, turret } from "../art/scenery.js";
import { backdrop } from "../art/sprites.js";
import { boxAround, distance } from "../page/stage.js";

/** @import { Pose } from "../art/figure.js" */
/** @import { Pen, Point } from "../page/stage.js" */
/** @import { Board, Hex, Match, Piece, Structure } from "./match.js" */

/** From the middle of a hex to a corner; how much rows are squashed; and the height of a level. */
const [RADIUS, SQUASH, LEVEL] = [30, 0.8, 6];

/** @type {Record<string, string>} */
const GROUND = {
  grass: "#7fa455",
  sand: "#d6c28a",
  forest: "#5f8846",
  mountain: "#9d9578",
  water: "#4884aa",
  peak: "#8b8678",
};

export class HexBoard {
  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.hexes = board.tiles.map((_, n) => /** @type {Hex} */ ([n % board.width, Math.floor(n / board.width)]));
    this.bounds = boxAround(
      this.hexes.map((hex) => this.middle(hex)),
      RADIUS * 1.6,
    );
    this.drawGround = backdrop(this.bounds, (pen) => this.hexes.forEach((hex) => this.#drawHex(pen, hex)));
  }

  /** @param {Hex} hex */
  tile([column, row]) {
    return this.board.tiles[row * this.board.width + column];
  }

  /** @param {Hex} hex @returns {Point} */
  middle(hex) {
    const [column, row] = hex;
    return [
      (column + (row & 1) / 2) * RADIUS * Math.sqrt(3),
      row * RADIUS * 1.5 * SQUASH - this.tile(hex).level * LEVEL,
    ];
  }

  /** The hex drawn at a point. @param {Point} at */
  hexAt(at) {
    const far = (/** @type {Hex} */ hex) => distance(this.middle(hex), at);
    const nearest = this.hexes.reduce((best, hex) => (far(hex) < far(best) ? hex : best));
    return far(nearest) < RADIUS ? nearest : undefined;
  }

  /** @param {Hex} hex @returns {Point[]} Clockwise from the top. */
  corners(hex, radius = RADIUS) {
    const [x, y] = this.middle(hex);
    return [0, 1, 2, 3, 4, 5].map((n) => [
      x + Math.sin((n * TURN) / 6) * radius,
      y - Math.cos((n * TURN) / 6) * radius * SQUASH,
    ]);
  }

  /** @param {Pen} pen @param {Hex} hex @param {string} colour */
  highlight(pen, hex, colour) {
    polygon(pen, this.corners(hex, RADIUS - 3), `${colour}44`, colour, 2);
  }

  /** @param {Pen} pen @param {Hex} hex */
  #drawHex(pen, hex) {
    const { terrain, level, site } = this.tile(hex);
    const [corners, [x, y]] = [this.corners(hex), this.middle(hex)];
    const depth = 8 + level * LEVEL;
    for (const [from, to, light] of [
      [2, 3, 0.7],
      [3, 4, 0.9],
    ]) {
      const [a, b] = [corners[from], corners[to]];
      polygon(pen, [a, b, [b[0], b[1] + depth], [a[0], a[1] + depth]], shade("#7a6040", light));
    }
    const colour = shade(GROUND[terrain] ?? GROUND.grass, 0.96 + level * 0.06 + scatter(...hex) * 0.05);
    polygon(pen, corners, colour, shade(colour, 0.8), 1);
    if (terrain === "water")
      line(
        pen,
        [
          [x - 11, y],
          [x - 5, y - 3],
          [x + 2, y],
          [x + 9, y - 3],
        ],
        "#ffffff58",
        1.4,
      );
    if (terrain === "forest")
      for (const [dx, dy] of [
        [0, -9],
        [-15, 1],
        [15, 2],
      ])
        placed(pen, [x + dx, y + dy], 1.15, () => tree(pen));
    if (terrain === "mountain")
      for (const dx of [-14, 13]) placed(pen, [x + dx, y - dx / 4], 0.65, () => peak(pen, false));
    if (terrain === "peak") placed(pen, [x, y + 9], 1.9, () => peak(pen));
    if (site === "village")
      for (const [dx, dy] of [
        [-10, -3],
        [11, 3],
      ])
        placed(pen, [x + dx, y + dy], 1.15, () => cottage(pen));
    if (site === "mine") placed(pen, [x, y + 2], 1.6, () => mine(pen));
  }

  /** The castles and structures. @param {Pen} pen @param {Match} match */
  drawBuildings(pen, match) {
    SIDES.forEach((side, n) => {
      const [x, y] = this.middle(this.board.castles[n]);
      placed(pen, [x, y + 6], 2, () => {
        flag(pen, [0, -16], DYE[side], 9);
        castle(pen);
      });
    });
    for (const structure of match.structures) {
      const [x, y] = this.middle(structure.at);
      placed(pen, [x, y + 4], 1.6, () => drawStructure(pen, structure));
    }
  }
}

/** @param {Pen} pen @param {Structure} structure */
function drawStructure(pen, { kind, side }) {
  if (kind.includes("tower")) {
    turret(pen, 0, 4.5, 16, "#b9b0cc");
    polygon(
      pen,
      [
        [-6, -15],
        [0, -25],
        [6, -15],
      ],
      DYE[side],
      "#1d1a16",
      0.6,
    );
  } else if (kind.includes("archery")) {
    placed(pen, [-3, 0], 0.9, () => tent(pen, DYE[side]));
    for (const ring of [4, 1.6]) oval(pen, [8, -4], ring, ring, ring > 2 ? "#f2ead6" : "#c0392b", "#1d1a16", 0.5);
  } else {
    cottage(pen, DYE[side]);
  }
}

/** @param {Piece} piece */
export const lookOfPiece = ({ kind, range, side }) => lookOf(kind, range > 1 ? "ranged" : "infantry", DYE[side]);

/** Standing, and facing the enemy's end. @param {Piece} piece @returns {Pose} */
export const atEase = ({ side }) => ({
  act: "idle",
  phase: 0,
  facing: side === "attacker" ? TURN / 8 : (TURN * 3) / 8,
});

/** A unit with its hit points, mana, stars and afflictions. @param {Pen} pen @param {Piece} piece @param {Point} at */
export function drawPiece(pen, piece, [x, y], pose = atEase(piece), dimmed = false) {
  faded(pen, dimmed ? 0.65 : 1, () => {
    placed(pen, [x, y + 7], 1.75, () => drawFigure(pen, [0, 0], lookOfPiece(piece), pose, DYE[piece.side]));
  });
  if (pose.act === "death") return;
  gauge(pen, [x + 3, y + 14], piece.hp / piece.max_hp, piece.poison ? "#8fd14f" : shade(DYE[piece.side], 1.2), 24, 3.4);
  if (piece.mana !== null)
    for (let n = 0; n < Math.min(piece.mana, 8); n++)
      oval(pen, [x - 7 + n * 4, y + 20.5], 1.5, 1.5, "#b9a2ff", "#1d1a16", 0.5);
  label(pen, `${piece.hp}`, [x - 16, y + 16], 9, piece.bleeding ? "#ff8d7a" : undefined);
  if (piece.stars) label(pen, "★".repeat(Math.min(piece.stars, 5)), [x, y - 31], 8, GOLD);
}
