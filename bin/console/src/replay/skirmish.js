// A skirmish, drawn: each move is one beat.

import { drawCry, drawDust, drawFire, drawMissile } from "../art/effects.js";
import { missileOf } from "../art/looks.js";
import { GOLD, SIDES, bearing, between, faded } from "../art/pen.js";
import { title, words } from "../page/words.js";
import { HexBoard, atEase, drawPiece, lookOfPiece } from "../skirmish/board.js";
import { after, sameHex } from "../skirmish/match.js";
import { Beats } from "./beats.js";
import { BAD, GOOD, IMPACT, PLAIN } from "./clash.js";

/** @import { Pose } from "../art/figure.js" */
/** @import { Side } from "../art/pen.js" */
/** @import { Pen, Point } from "../page/stage.js" */
/** @import { Match, Piece, Step } from "../skirmish/match.js" */
/** @import { Scene } from "./player.js" */
/** @typedef {{ before: Match, after: Match, changes: Step["changes"] }} Beat */

/** @param {{ start: Match, steps: Step[] }} replay @returns {Scene} */
export function skirmishScene({ start, steps }) {
  const board = new HexBoard(start.board);
  /** @type {Beats<Beat & { lost: Record<Side, number>[] }>} */
  const beats = new Beats();
  /** @param {Match} match @param {Side} side */
  const count = (match, side) => match.units.filter((unit) => unit.side === side).length;
  const most = { attacker: 0, defender: 0 };
  let [match, lost] = [start, { ...most }];
  for (const step of [{ side: start.side, changes: [] }, ...steps, { side: start.side, changes: [] }]) {
    const [before, lostBefore] = [match, lost];
    [match, lost] = [after(match, step), { ...lost }];
    for (const { id, side } of before.units) lost[side] += step.changes.filter(({ fell }) => fell?.unit === id).length;
    beats.add(secondsOf(step), { before, after: match, changes: step.changes, lost: [lostBefore, lost] });
    for (const side of SIDES) most[side] = Math.max(most[side], count(match, side));
  }
  return {
    duration: beats.duration,
    pace: 2,
    bounds: board.bounds,
    draw(pen, time) {
      board.drawGround(pen);
      drawBeat(pen, board, ...beats.at(time));
    },
    standing(time) {
      const [beat, share] = beats.at(time);
      const [now, lost] = share < IMPACT ? [beat.before, beat.lost[0]] : [beat.after, beat.lost[1]];
      const [attacker, defender] = SIDES.map((side) => ({
        standing: count(now, side),
        fled: 0,
        lost: lost[side],
        most: most[side],
      }));
      return {
        strength: { attacker, defender },
        stage: `Turn ${now.turn}`,
        caption: `${title(now.side)} to move · gold ${now.tallies[0].gold} against ${now.tallies[1].gold}`,
      };
    },
  };
}

/** How long a move takes to show. @param {Pick<Step, "changes">} step */
export function secondsOf({ changes }) {
  const walked = changes.find((change) => change.walked)?.walked;
  if (walked) return 0.15 + walked.path.length * 0.2;
  if (changes.some((change) => change.acted || change.hurt)) return 1.3;
  return changes.some((change) => change.held) ? 0.05 : 0.6;
}

/**
 * All that stands on the board, `share` of the way through a move.
 * @param {Pen} pen
 * @param {HexBoard} board
 * @param {Beat} beat
 * @param {number} share
 */
export function drawBeat(pen, board, beat, share) {
  const now = share < IMPACT ? beat.before : beat.after;
  const aftermath = (share - IMPACT) / (1 - IMPACT);
  board.drawBuildings(pen, now);
  const dying =
    share < IMPACT || share >= 1 ? [] : beat.before.units.filter(({ id }) => !now.units.some((unit) => unit.id === id));
  for (const piece of dying) {
    faded(pen, 3 * (1 - aftermath), () =>
      drawPiece(pen, piece, board.middle(piece.at), { ...atEase(piece), act: "death", phase: aftermath * 2 }),
    );
  }
  const stands = now.units.map((piece) => ({ piece, ...stand(board, beat, piece, share) }));
  for (const { piece, at, pose } of stands.sort((a, b) => a.at[1] - b.at[1])) {
    drawPiece(pen, piece, at, pose, piece.acted && pose.act === "idle");
  }
  drawChanges(pen, board, beat, share, aftermath);
}

/**
 * @param {HexBoard} board
 * @param {Beat} beat
 * @param {Piece} piece
 * @param {number} share
 * @returns {{ at: Point, pose: Pose }}
 */
function stand(board, { before, changes }, piece, share) {
  const home = board.middle(piece.at);
  for (const { walked, acted } of share < 1 ? changes : []) {
    if (walked?.unit === piece.id) {
      const route = [before.units.find(({ id }) => id === piece.id)?.at, ...walked.path].map((hex) =>
        board.middle(hex),
      );
      const far = share * walked.path.length;
      const [from, to = from] = route.slice(Math.floor(far));
      return { at: between(from, to, far % 1), pose: { act: "walk", phase: far, facing: bearing(from, to) } };
    }
    if (acted?.unit === piece.id && share < 0.8) {
      const target = board.middle(acted.at);
      const lunge = missileOf(lookOfPiece(piece)) ? 0 : Math.sin((share / 0.8) * Math.PI) * 0.35;
      const facing = sameHex(acted.at, piece.at) ? atEase(piece).facing : bearing(home, target);
      return { at: between(home, target, lunge), pose: { act: "attack", phase: share / 0.8, facing } };
    }
  }
  return { at: home, pose: atEase(piece) };
}

/** @param {Pen} pen @param {HexBoard} board @param {Beat} beat @param {number} share @param {number} aftermath */
function drawChanges(pen, board, beat, share, aftermath) {
  /** @param {Point} at @returns {Point} */
  const chest = ([x, y]) => [x, y - 12];
  /** @type {Map<number, number>} */
  const cried = new Map();
  for (const [kind, change] of beat.changes.flatMap((change) => Object.entries(change))) {
    const piece = [...beat.before.units, ...beat.after.units].find(({ id }) => id === change.unit);
    if (kind === "burned" && share < 1) drawFire(pen, board.middle(change.at), 18, share * 2);
    if ((kind === "joined" || kind === "built") && aftermath > 0)
      drawDust(pen, board.middle((change.piece ?? change.structure).at), 26, aftermath);
    if (!piece) continue;
    const [x, y] = board.middle(piece.at);
    const look = lookOfPiece(piece);
    const missile = kind === "acted" && !sameHex(change.at, piece.at) && missileOf(look);
    if (missile && share > 0.25 && share < IMPACT)
      drawMissile(pen, missile, chest([x, y]), chest(board.middle(change.at)), share * 4 - 1, look.glow);
    const cry = cryOf(kind, change);
    if (!cry) continue;
    const earlier = cried.get(piece.id) ?? 0;
    cried.set(piece.id, earlier + 1);
    drawCry(pen, cry[0], [x, y - 30 - earlier * 14], kind === "acted" ? share : aftermath, cry[1], 13);
  }
}

/** @param {string} kind @param {any} change @returns {[string, string] | undefined} */
function cryOf(kind, change) {
  if (kind === "acted" && change.ability) return [title(change.ability), GOLD];
  if (kind === "hurt") return [`−${change.damage}${change.harm === "hit" ? "" : ` ${words(change.harm)}`}`, BAD];
  if (kind === "healed") return [`+${change.amount}`, GOOD];
  if (kind === "promoted") return ["Promoted", GOLD];
  if (kind === "missed" || kind === "taunted") return [title(kind), PLAIN];
}
