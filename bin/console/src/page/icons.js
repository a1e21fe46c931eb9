// The icons, and the buttons that show only one.

import { button, svg } from "./dom.js";

/** Outlines on a grid of 24. */
const OUTLINES = {
  play: "M7 4l13 8-13 8z",
  pause: "M7 4v16M17 4v16",
  step: "M5 5l10 7-10 7zM19 5v14",
  back: "M19 5L9 12l10 7zM5 5v14",
  again: "M4 12a8 8 0 1 0 3-6.2M4 3v5h5",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  close: "M6 6l12 12M18 6L6 18",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9",
  keep: "M5 21V4h3v3h2.5V4h3v3H16V4h3v17zM10 21v-5a2 2 0 0 1 4 0v5",
  swords: "M4 4l13 13M20 4L7 17M14 19l5-5M5 14l5 5M17 17l3 3M7 17l-3 3",
  feed: "M5 6h14M5 12h14M5 18h9",
  crown: "M4 18L3 7l5.5 4L12 4l3.5 7L21 7l-1 11z",
  lens: "M10 4a6 6 0 1 0 0 12 6 6 0 0 0 0-12zM15 15l5 5",
  link: "M10 14l4-4M11 7l2-2a4.2 4.2 0 0 1 6 6l-2 2M13 17l-2 2a4.2 4.2 0 0 1-6-6l2-2",
  key: "M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM11.5 12.5L20 4M16 8l3 3",
  quill: "M4 20L15 9M8 16C7 9 12 4 20 4c0 8-5 13-12 12z",
  book: "M12 6C10 4.5 7 4 3 4v14c4 0 7 .5 9 2 2-1.5 5-2 9-2V4c-4 0-7 .5-9 2zM12 6v14",
};

/** @typedef {keyof typeof OUTLINES} Icon */

/** @param {Icon} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: OUTLINES[name] }));
}

/**
 * A button that shows only an icon.
 * @param {Icon} name
 * @param {string} label What it does, for tooltips and screen readers.
 * @param {() => unknown} act
 */
export function iconButton(name, label, act) {
  return button(icon(name), act, { class: "tool", title: label, "aria-label": label });
}

/**
 * Changes what an icon button shows.
 * @param {HTMLButtonElement} tool
 * @param {Icon} name
 * @param {string} label
 */
export function relabel(tool, name, label) {
  if (tool.title === label) return;
  tool.title = tool.ariaLabel = label;
  tool.replaceChildren(icon(name));
}
