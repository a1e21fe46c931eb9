// The lords' colours.

/** How many colours there are before they repeat. */
const DYES = 60;
const OUTLAWED = "#4a4540";

/** Lords who joined one after another get hues far apart. @param {number | null | undefined} index */
export function lordDye(index) {
  if (index == null) return OUTLAWED;
  const turn = index % DYES;
  const [hue, light] = [(turn * 137.508 + 4) % 360, [0.56, 0.66, 0.48][turn % 3]];
  const channel = (/** @type {number} */ offset) => {
    const sector = (offset + hue / 30) % 12;
    const level = light - 0.64 * Math.min(light, 1 - light) * Math.max(-1, Math.min(sector - 3, 9 - sector, 1));
    return Math.round(level * 255)
      .toString(16)
      .padStart(2, "0");
  };
  return `#${channel(0)}${channel(8)}${channel(4)}`;
}
