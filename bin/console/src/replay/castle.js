// A castle battle, drawn.

import { drawDust, drawFire, drawMissile } from "../art/effects.js";
import { drawFigure } from "../art/figure.js";
import {
  TILE,
  drawColumn,
  drawGroundwork,
  drawRubble,
  heightOf,
  outline,
  plot,
  project,
  tilesOf,
} from "../art/masonry.js";
import { DYE, GOLD, faded, gauge, oval, polygon } from "../art/pen.js";
import { flag } from "../art/scenery.js";
import { boxAround } from "../page/stage.js";
import { lastBegun } from "./beats.js";
import { Script, shareOf } from "./castle-script.js";

/** @import { Side } from "../art/pen.js" */
/** @import { Pen } from "../page/stage.js" */
/** @import { Replay, Span, Work } from "./castle-script.js" */
/** @import { Scene } from "./player.js" */
/** @typedef {{ depth: number, draw: () => void }} Upright */

/** A radius in tiles, as drawn across the screen. */
const ACROSS = TILE * Math.SQRT2;
/** Seconds after the last tick, for the last to fall. */
const AFTERMATH = 1;

/** @param {Replay} replay @returns {Scene} */
export function castleScene(replay) {
  const script = new Script(replay);
  const ground = plot(replay.size);
  const corners = replay.pieces.flatMap(({ at, size }) => outline(at, [at[0] + size - 1, at[1] + size - 1], 20));
  /** @param {Side} side @param {number} time */
  const strength = (side, time) => {
    const host = script.soldiers.filter((soldier) => soldier.side === side);
    const standing = host.filter((soldier) => soldier.died > time).length;
    return { standing, fled: 0, lost: host.length - standing, most: host.length };
  };
  return {
    duration: replay.outcome.ticks * replay.tick_seconds + AFTERMATH,
    pace: replay.outcome.ticks * replay.tick_seconds > 150 ? 4 : 2,
    bounds: ground.box,
    first: boxAround([...corners, ...replay.soldiers.map(({ at }) => project(at))], 60),
    draw(pen, time) {
      ground.draw(pen);
      for (const tile of replay.goal) polygon(pen, outline(tile), "#c9b27a70");
      drawGround(pen, script, time);
      const uprights = [...soldiers(pen, script, time), ...columns(pen, script, time)];
      for (const upright of uprights.sort((a, b) => a.depth - b.depth)) upright.draw();
      drawAir(pen, script, time);
    },
    standing: (time) => ({
      strength: { attacker: strength("attacker", time), defender: strength("defender", time) },
      stage: `Tick ${Math.min(Math.floor(time / replay.tick_seconds), replay.outcome.ticks)}`,
    }),
  };
}

/** @template {Span} Kind @param {Kind[]} spans @param {number} time */
const underWay = (spans, time) => spans.filter(({ start, end }) => start <= time && time < end);

/** @param {Pen} pen @param {Script} script @param {number} time */
function drawGround(pen, { works, fires }, time) {
  for (const { piece, spent } of works) {
    const isSpent = time >= spent;
    if (!heightOf(piece)) {
      if (isSpent || !piece.hidden) drawGroundwork(pen, piece, isSpent);
    } else if (isSpent) {
      drawRubble(pen, piece);
    } else {
      const [x, y] = piece.at;
      polygon(pen, outline([x, y], [x + piece.size - 1 + heightOf(piece) / 45, y + piece.size - 1]), "#1c2a1438");
    }
  }
  for (const { start, at, radius } of fires) {
    if (start <= time) oval(pen, project(at), radius * ACROSS * 0.8, radius * ACROSS * 0.4, "#1d160e2a");
  }
}

/** @param {Work} work */
const nearestDepth = ({ piece }) => piece.at[0] + piece.at[1] + 2 * piece.size - 2;

/** @param {Pen} pen @param {Script} script @param {number} time @returns {Upright[]} */
function soldiers(pen, script, time) {
  return script.soldiers.map((soldier) => {
    const { place, up, pose } = soldier.at(time);
    const along = place[0] + place[1];
    let depth = along;
    if (up && soldier.perch) depth = nearestDepth(soldier.perch) + 0.01 + along / 1000;
    else if (pose.act === "death" && pose.phase >= 1) depth = along - 1000;
    return { depth, draw: () => drawFigure(pen, project(place, up), soldier.look, pose, DYE[soldier.side]) };
  });
}

/** @param {Pen} pen @param {Script} script @param {number} time @returns {Upright[]} */
function columns(pen, { works, fires }, time) {
  const standing = works.flatMap((work) => {
    const share = work.at(time).up / heightOf(work.piece);
    if (!(share > 0)) return [];
    const health = time < work.spent ? work.health(time) : 0;
    return tilesOf(work.piece).map((tile) => ({
      depth: tile[0] + tile[1],
      draw() {
        if (share === 1) return drawColumn(pen, work.piece, tile, health);
        // A falling piece sinks into its dust.
        pen.save();
        pen.transform(1, 0, 0, share, 0, project(tile)[1] * (1 - share));
        faded(pen, share * 2, () => drawColumn(pen, work.piece, tile, health));
        pen.restore();
      },
    }));
  });
  const flames = underWay(fires, time).map(({ at, radius, end }) => ({
    depth: at[0] + at[1] + 0.6,
    draw: () => faded(pen, (end - time) * 2, () => drawFire(pen, project(at), radius * ACROSS, time)),
  }));
  return [...standing, ...flames];
}

/** @param {Pen} pen @param {Script} script @param {number} time */
function drawAir(pen, script, time) {
  if (script.keep) {
    const { place, up } = script.keep.at(time);
    const dye = DYE[time >= script.taken ? "attacker" : "defender"];
    flag(pen, project(place, up > 1 ? up : 36), dye, 26, Math.sin(time * 3) * 1.5);
  }
  for (const work of script.works) {
    const lastHit = work.wounds[lastBegun(work.wounds, time)].start;
    if (time >= work.spent || time - lastHit > 6) continue;
    const { place, up } = work.at(time);
    gauge(pen, project(place, up + 14), work.health(time), GOLD, 16 + 4 * work.piece.size, 2.4);
  }
  for (const patch of underWay(script.dust, time)) {
    drawDust(pen, project(patch.at, 6), patch.radius * ACROSS, shareOf(patch, time));
  }
  for (const shot of underWay(script.shots, time)) {
    const [from, to] = [shot.by.at(shot.start), shot.at.at(shot.end)];
    const landing = shot.miss ? project(shot.miss) : project(to.place, to.up + 6);
    drawMissile(pen, shot.kind, project(from.place, from.up + 12), landing, shareOf(shot, time));
  }
}
