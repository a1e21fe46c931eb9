// A village's castle: to look at, or to build and man.

import { plot } from "../art/masonry.js";
import { h } from "../page/dom.js";
import { sheet } from "../page/sheet.js";
import { Stage } from "../page/stage.js";
import { building } from "./building.js";
import { Parade, readPositions } from "./parade.js";
import { drawCastle, surroundings } from "./plan.js";
import { posting } from "./posting.js";
import { openWorkbench } from "./workbench.js";

/** @import { Pen } from "../page/stage.js" */
/** @import { Session } from "../shard/session.js" */
/** @import { Castle } from "./plan.js" */
/** @import { Area, Tool } from "./workbench.js" */

const POSTING =
  "Tap a tile or a piece to post men, and tap the men to clear their post. Each pip on a piece is a place for one.";

/**
 * Shows a castle that is not the viewer's to change.
 * @param {Session} session
 * @param {string} name
 * @param {Castle} castle
 */
export async function showCastle(session, name, castle) {
  const ground = plot(castle.size);
  const parade = new Parade(session.rules, castle.pieces, await readPositions(session, { place: name }), "defender");
  const draw = (/** @type {Pen} */ pen) => {
    ground.draw(pen);
    drawCastle(pen, session.rules, castle.pieces, parade.uprights(pen));
  };
  sheet(name, "wide", new Stage("The castle", ground.box, { draw }, surroundings(castle)).element);
}

/** @param {Session} session @param {string} village */
export function castleEditor(session, village) {
  /** @type {string[]} */
  let offered = [];
  const read = async () => {
    const seen = await session.state("villages", village);
    if (!seen?.pieces) throw new Error(`${village} is no longer yours.`);
    offered = seen.offers.place;
    return { pieces: seen.pieces, posts: seen.stations };
  };
  return openWorkbench(session, `The castle of ${village}`, {
    who: { place: village },
    read,
    tools: {
      build: (bench) => building(bench, village, offered),
      garrison: (bench) => posting(bench, { order: { command: "station", village }, verb: "Station", advice: POSTING }),
      repair: (bench) => marking(() => bench.changed(), { command: "repair", village }, "Repair"),
      demolish: (bench) => marking(() => bench.changed(), { command: "demolish", village }, "Demolish"),
    },
  });
}

/**
 * The tool for an order that names a rectangle. A repair that names none is of everything.
 * @param {() => void} changed
 * @param {Record<string, string>} order
 * @param {string} verb
 * @returns {Tool}
 */
function marking(changed, order, verb) {
  const needsArea = order.command !== "repair";
  const advice = needsArea
    ? "Tap a piece, or drag over some."
    : "All is mended, unless you tap a piece or drag over some.";
  /** @type {Area | null} */
  let marked = null;
  return {
    form: {
      fields: [h("p", { class: "quiet" }, advice)],
      read: () => (marked || !needsArea ? { ...order, at: marked?.[0], to: marked?.[1] } : "Nothing is marked yet."),
      verb,
    },
    drags: true,
    use(area) {
      marked = area;
      changed();
    },
    marked: () => marked,
  };
}
