// Men in a castle or before it, drawn where the shard says that a battle would start them.

import { drawFigure } from "../art/figure.js";
import { lookOf } from "../art/looks.js";
import { centreOf, elbowRoom, heightOf, project } from "../art/masonry.js";
import { DYE, GOLD, INK, bearing, label, oval } from "../art/pen.js";
import { flag } from "../art/scenery.js";
import { distance } from "../page/stage.js";
import { covers, pieceOf } from "./plan.js";

/** @import { Side } from "../art/pen.js" */
/** @import { Pen, Point } from "../page/stage.js" */
/** @import { Session } from "../shard/session.js" */
/** @import { Placed, Upright } from "./plan.js" */
/** @typedef {{ unit: string, count: number, at: Point }} Post */

/**
 * @typedef {object} Positions As `/v1/positions` gives them.
 * @property {number} size
 * @property {number | null} depth
 * @property {(Post & { present: number })[]} posts
 * @property {(Post & { aloft: boolean, post: number | null })[]} men
 * @property {{ at: Point, places: number, taken: number }[]} perches
 * @property {Record<string, number>} postable
 * @property {string[]} notes
 */

/** From a figure's feet to its chest; and how near to that a tap must be, on the stage or in pixels. */
const [CHEST, REACH] = [9, 11];

/**
 * @param {Session} session
 * @param {{ place: string } | { army: string }} who
 * @param {Post[]} [troops] Posts to try.
 * @returns {Promise<Positions>}
 */
export const readPositions = (session, who, troops) =>
  session.api.post("positions", { ...who, troops }, { at: session.at, as: session.as });

export class Parade {
  /** @param {any} rules @param {Placed[]} pieces @param {Positions} positions @param {Side} side */
  constructor(rules, pieces, positions, side) {
    this.positions = positions;
    this.side = side;
    const standing = pieces.filter(({ status = "built" }) => status === "built").map((it) => pieceOf(rules, it));
    const pieceAt = (/** @type {Point} */ tile) => standing.find((piece) => heightOf(piece) && covers(piece, tile));
    /** @type {Point} */
    const middle = [positions.size / 2, positions.size / 2];
    let number = 0;
    this.figures = positions.men.flatMap(({ unit, count, at, aloft, post }) => {
      const [perch, look] = [aloft ? pieceAt(at) : undefined, lookOf(unit, rules.units[unit]?.castle?.role, DYE[side])];
      const facing = (side === "attacker" ? bearing(at, middle) : bearing(middle, at)) + Math.PI / 4;
      return Array.from({ length: count }, () => {
        const [dx, dy] = elbowRoom(number++, at, perch);
        const along = at[0] + dx + at[1] + dy;
        const depth = perch ? perch.at[0] + perch.at[1] + 2 * perch.size - 1.99 + along / 1000 : along;
        return { post, look, facing, depth, at: project([at[0] + dx, at[1] + dy], perch ? heightOf(perch) : 0) };
      });
    });
    /** Each post's flag stands on the tile that it names. */
    this.flags = positions.posts.flatMap(({ at, count, present }, post) => {
      if (!at) return [];
      const [perch, text] = [pieceAt(at), present < count ? `${present} of ${count}` : `${count}`];
      return [{ post, text, isEmpty: !present, at: project(at, perch ? heightOf(perch) : 0) }];
    });
    this.perches = positions.perches.flatMap((perch) => {
      const piece = pieceAt(perch.at);
      return piece ? [{ ...perch, top: project(centreOf(piece), heightOf(piece) - 3 - 5 * piece.size) }] : [];
    });
  }

  /**
   * The post whose man or flag is drawn at a point, by its place in the list.
   * @param {Point} point
   * @param {number} zoom
   * @param {number} screen The depth of a piece that is drawn there, which hides the men behind it.
   */
  postAt([x, y], zoom, screen) {
    const far = (/** @type {{ at: Point }} */ { at }) => distance(at, [x, y + CHEST]);
    const seen = [...this.figures.filter(({ depth }) => depth > screen), ...this.flags];
    const near = seen.filter((drawn) => drawn.post !== null && far(drawn) < REACH / Math.min(zoom, 1));
    return near.sort((a, b) => far(a) - far(b))[0]?.post ?? undefined;
  }

  /** @param {Pen} pen @returns {Upright[]} */
  uprights(pen) {
    return this.figures.map(({ at, look, facing, depth }) => ({
      depth,
      draw: () => drawFigure(pen, at, look, { act: "idle", phase: 0, facing }, DYE[this.side]),
    }));
  }

  /** A pip for each place on a piece, which is gold if it is taken. @param {Pen} pen */
  drawPlaces(pen) {
    for (const { top, places, taken } of this.perches) {
      const abreast = Math.min(places, 6);
      for (let n = 0; n < places; n++) {
        /** @type {Point} */
        const at = [top[0] + ((n % abreast) - (abreast - 1) / 2) * 5, top[1] + Math.floor(n / abreast) * 5];
        oval(pen, at, 2, 2, n < taken ? GOLD : "#f2ead6", INK, 0.7);
      }
    }
  }

  /** @param {Pen} pen @param {number} [pointedAt] A post whose men are ringed. */
  drawPosts(pen, pointedAt) {
    for (const { at, post } of [...this.figures, ...this.flags]) {
      if (post === pointedAt) oval(pen, [at[0], at[1] - CHEST], 7, 12, "#ff5a4a30", "#ff5a4a", 1);
    }
    for (const { at, text, isEmpty } of this.flags) {
      flag(pen, at, isEmpty ? "#c9c4b4" : DYE[this.side], 26);
      label(pen, text, [at[0], at[1] - 33], 9);
    }
  }
}
