// Painting the land: terrain, snow, owners, rivers and roads.

import { between, line, oval, placed, polygon, scatter, shade } from "../art/pen.js";
import { cave, peak, tree } from "../art/scenery.js";
import { stamp } from "../art/sprites.js";
import { REACH, dotted } from "./atlas.js";
import { lordDye } from "./heraldry.js";

/** @import { Box, Pen, Point } from "../page/stage.js" */
/** @import { Atlas } from "./atlas.js" */
/**
 * @typedef {{ owners: (number | null)[], snow: Set<number>, weather: string[] }} Season What changes about the land.
 */

export const OCEAN = "#23465e";

/** @type {Record<string, string>} */
const GROUND = {
  plains: "#9fb368",
  forest: "#66904f",
  waste: "#d3bd87",
  sea: "#35688a",
  highlands: "#a39d7e",
  cave: "#868072",
  swamp: "#6f8b6a",
};

/**
 * What grows on each terrain, and how many to a province.
 * @type {Record<string, [number, (pen: Pen, snowy: boolean) => void]>}
 */
const PROPS = {
  forest: [11, (pen, snowy) => placed(pen, [0, 6], 0.85, () => tree(pen, snowy ? "#7d9c8c" : undefined))],
  highlands: [4, (pen) => placed(pen, [0, 8], 1.25, () => peak(pen))],
  cave: [2, (pen) => placed(pen, [0, 6], 1, () => cave(pen))],
  plains: [
    4,
    (pen) =>
      line(pen, [[-3, -3], [-1, 0], [0, -4], [1, 0], [3, -3]], "#5d7a3880", 0.9),
  ],
  waste: [
    4,
    (pen) =>
      line(pen, [[-8, 1], [-3, -2], [1, -2.4], [8, 1]], "#a78d5699", 1.3),
  ],
  sea: [
    2,
    (pen) =>
      line(pen, [[-7, 0], [-3.5, -2], [0, 0], [3.5, -2], [7, 0]], "#ffffff38", 1.2),
  ],
  swamp: [
    6,
    (pen) => {
      oval(pen, [0, 0], 7, 2.4, "#4f7a7c");
      for (const x of [-3, 0, 3])
        line(pen, [[x, 0], [x * 1.5, -7]], "#38492a", 0.9);
    },
  ],
};
const PROP_BOX = { left: -17, top: -18, right: 17, bottom: 12 };

/**
 * Paints all the land that shows in `box`.
 * @param {Pen} pen @param {Atlas} atlas @param {Season} season @param {Box} box
 * @param {number} scale Pixels to a unit: less is drawn from afar.
 */
export function paintLand(pen, atlas, season, box, scale) {
  const provinces = atlas.near(box, REACH + 30);
  const isClose = scale > 0.2;
  pen.fillStyle = OCEAN;
  pen.fillRect(
    box.left - 9 / scale,
    box.top - 9 / scale,
    box.right - box.left + 18 / scale,
    box.bottom - box.top + 18 / scale,
  );
  for (const [width, colour] of /** @type {const} */ ([[44, "#294f69"], [20, "#305d7b"]])) {
    eachBorder(atlas, provinces, (_, beyond, points) => beyond < 0 && line(pen, points, colour, width));
  }
  for (const province of provinces) {
    const terrain = atlas.terrain[province];
    const ground = season.snow.has(province)
      ? terrain === "sea"
        ? "#6f9ab5"
        : "#dfe7e8"
      : (GROUND[terrain] ?? GROUND.plains);
    const colour = shade(
      ground,
      (terrain === "sea" ? 1 : 0.96 + scatter(province) * 0.08) * (season.weather[province] === "storming" ? 0.86 : 1),
    );
    const outline = isClose ? atlas.outline(province) : atlas.borders(province).map(({ points }) => points[0]);
    polygon(pen, outline, colour, colour, 1 / scale);
    // From afar the map is of who holds what, and from near of the ground.
    if (season.owners[province] != null)
      polygon(pen, outline, lordDye(season.owners[province]) + (scale > 0.3 ? "12" : "a0"));
  }
  if (isClose) {
    paintBorders(pen, atlas, provinces, scale);
    for (const province of provinces) paintClaim(pen, atlas, season, province, scale);
  }
  paintWays(pen, atlas, provinces, scale);
  if (scale > 0.3) paintProps(pen, atlas, season, provinces);
}

/**
 * @param {Atlas} atlas
 * @param {number[]} provinces
 * @param {(province: number, beyond: number, points: Point[]) => unknown} visit
 */
function eachBorder(atlas, provinces, visit) {
  for (const province of provinces) {
    for (const { beyond, points } of atlas.borders(province)) visit(province, beyond, points);
  }
}

/** @param {Pen} pen @param {Atlas} atlas @param {number[]} provinces @param {number} scale */
function paintBorders(pen, atlas, provinces, scale) {
  const isSea = (/** @type {number} */ province) => province < 0 || atlas.terrain[province] === "sea";
  eachBorder(atlas, provinces, (province, beyond, points) => {
    if (!isSea(province) && isSea(beyond)) line(pen, points, "#e3d6a4", 3);
    else if (province < beyond && isSea(province) === isSea(beyond))
      line(pen, points, "#1d241630", Math.max(0.7, 0.7 / scale));
  });
}

/**
 * A band of its lord's colour, inside the edge of their land.
 * @param {Pen} pen
 * @param {Atlas} atlas
 * @param {Season} season
 * @param {number} province
 * @param {number} scale
 */
function paintClaim(pen, atlas, { owners }, province, scale) {
  if (owners[province] == null) return;
  pen.save();
  polygon(pen, atlas.outline(province));
  pen.clip();
  pen.beginPath();
  for (const { beyond, points } of atlas.borders(province)) {
    if (owners[beyond] !== owners[province]) points.forEach(([x, y], n) => (n ? pen.lineTo(x, y) : pen.moveTo(x, y)));
  }
  const dye = lordDye(owners[province]);
  for (const [colour, width] of /** @type {const} */ ([
    [`${dye}30`, 30], [`${dye}48`, 17], [dye, 7], ["#1d1a16a0", Math.max(1.4, 1.2 / scale)],
  ])) {
    [pen.strokeStyle, pen.lineWidth] = [colour, width];
    pen.stroke();
  }
  pen.restore();
}

/**
 * Rivers run along borders, and roads between middles.
 * @param {Pen} pen
 * @param {Atlas} atlas
 * @param {number[]} provinces
 * @param {number} scale
 */
function paintWays(pen, atlas, provinces, scale) {
  eachBorder(atlas, provinces, (province, beyond, points) => {
    if (province < beyond && atlas.rivers[province].includes(beyond))
      line(pen, points, "#4a8fc0", Math.max(4.5, 1 / scale));
  });
  if (scale < 0.3) return;
  for (const [width, colour] of /** @type {const} */ ([[4.2, "#6b5230"], [2.4, "#e9d5a0"]])) {
    for (const province of provinces) {
      const from = atlas.middles[province];
      // Each end paints its own half, as the other may be too far off to be in the list.
      for (const other of atlas.roads[province])
        line(pen, [from, between(from, atlas.middles[other], 0.5)], colour, width);
    }
  }
}

/** @param {Pen} pen @param {Atlas} atlas @param {Season} season @param {number[]} provinces */
function paintProps(pen, atlas, { snow }, provinces) {
  const props = provinces.flatMap((province) => {
    const [count] = PROPS[atlas.terrain[province]] ?? [0];
    return Array.from({ length: count }, (_, n) => ({
      province,
      at: dotted(atlas.middles[province], province, n, 15 + 23 * Math.sqrt((n + 0.5) / count)),
    }));
  });
  for (const { province, at } of props.sort((a, b) => a.at[1] - b.at[1])) {
    const [terrain, snowy] = [atlas.terrain[province], snow.has(province)];
    stamp(pen, `prop ${terrain} ${snowy}`, at, PROP_BOX, (pen) => PROPS[terrain][1](pen, snowy));
  }
}
