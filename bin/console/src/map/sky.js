// The weather over the map.

import { line, oval, scatter } from "../art/pen.js";
import { stamp } from "../art/sprites.js";

/** @import { Box, Pen } from "../page/stage.js" */
/** @import { Atlas } from "./atlas.js" */

const BOX = { left: -30, top: -18, right: 30, bottom: 26 };

/** @type {Record<string, (pen: Pen) => void>} */
const SIGNS = {
  windy(pen) {
    for (const [x, y] of [[-20, -4], [-12, 4]])
      line(pen, [[x, y], [x + 14, y - 2], [x + 28, y + 1], [x + 33, y - 2], [x + 30, y - 5]], "#ffffff66", 1.3);
  },
  storming(pen) {
    for (const x of [-12, -4, 4, 12])
      line(pen, [[x, x % 8 ? 9 : 12], [x - 3, 19]], "#cfe3ffa0", 1);
    pen.beginPath();
    for (const [x, y, size] of [[-13, 1, 7], [-3, -4, 10], [9, -1, 8], [16, 2, 5]])
      pen.roundRect(x - size, y - size, 2 * size, size + 7 - y, size);
    pen.fillStyle = "#4a5468b0";
    pen.fill();
  },
  winter(pen) {
    for (let flake = 0; flake < 12; flake++)
      oval(pen, [scatter(flake) * 54 - 27, scatter(flake, 1) * 38 - 15], 1.3, 1.3, "#fff", "#8fa6b866", 0.5);
  },
};

/**
 * Draws a sign over each province in view whose weather is not clear, and says whether there was one.
 * @param {Pen} pen
 * @param {Atlas} atlas
 * @param {string[]} weather
 * @param {Box} view
 * @param {number} seconds
 */
export function drawSky(pen, atlas, weather, view, seconds) {
  const troubled = atlas.near(view, 0).filter((province) => weather[province] in SIGNS);
  for (const province of troubled) {
    const [x, y] = atlas.middles[province];
    const drift = Math.sin(seconds / 3 + province) * 7 + scatter(province) * 20 - 10;
    stamp(pen, `sky ${weather[province]}`, [x + drift, y - 26], BOX, SIGNS[weather[province]]);
  }
  return troubled.length > 0;
}
