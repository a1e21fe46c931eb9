// A part of the page that is drawn again from what the shard says.

import { isPassing } from "../shard/api.js";
import { paced } from "../shard/pace.js";
import { fill, h } from "./dom.js";
import { messageOf } from "./sheet.js";

/** @import { Child } from "./dom.js" */

const FOCUSABLE = "button, summary, input, select";
/** Milliseconds before a failure that may pass is tried again. */
const AGAIN = 2000;

/**
 * Keeps `element` filled with what `render` gives. Redrawing waits while a button is pressed, so that no click is
 * lost, and keeps the reader's place. If the shard is away, it tries again for as long as it is on the page.
 * @param {HTMLElement} element
 * @param {() => Promise<Child[]>} render
 * @returns {(urgently?: boolean) => void} Draws it again.
 */
export function live(element, render, rest = 900) {
  let released = Promise.resolve();
  let retry = 0;
  element.addEventListener("pointerdown", () => {
    released = new Promise((resolve) => {
      for (const end of ["pointerup", "pointercancel"])
        addEventListener(end, () => setTimeout(resolve), { once: true });
    });
  });
  const redraw = paced(async () => {
    clearTimeout(retry);
    const content = await render().catch((error) => {
      if (isPassing(error)) retry = setTimeout(() => element.isConnected && redraw(), AGAIN);
      return [h("p", { class: "bad empty" }, messageOf(error))];
    });
    await released;
    const restores = [keepScroll, keepEntry, keepFocus, keepSelection].map((keep) => keep(element));
    fill(element, ...content);
    for (const restore of restores) restore();
  }, rest);
  return redraw;
}

/** @param {HTMLElement} element */
function keepScroll(element) {
  const scrolled = [...element.querySelectorAll("*")]
    .map(({ scrollLeft, scrollTop }, index) => ({ index, scrollLeft, scrollTop }))
    .filter(({ scrollLeft, scrollTop }) => scrollLeft || scrollTop);
  return () => {
    const parts = element.querySelectorAll("*");
    for (const { index, scrollLeft, scrollTop } of scrolled) parts[index]?.scrollTo(scrollLeft, scrollTop);
  };
}

/** Holds the entry that is being read where it is, when new ones come above it. @param {HTMLElement} element */
function keepEntry(element) {
  const panel = element.closest(".panel");
  if (!panel?.scrollTop) return () => {};
  const topOf = (/** @type {Element} */ part) => part.getBoundingClientRect().top;
  const entries = () => [...element.querySelectorAll("li, article")];
  const read = entries().find((entry) => topOf(entry) >= topOf(panel));
  const top = read ? topOf(read) : 0;
  return () => {
    const alike = entries().filter(({ textContent }) => textContent === read?.textContent);
    const [shift = 0] = alike.map((entry) => topOf(entry) - top).sort((a, b) => Math.abs(a) - Math.abs(b));
    panel.scrollTop += shift;
  };
}

/** @param {HTMLElement} element */
function keepFocus(element) {
  const focusable = () => /** @type {HTMLElement[]} */ ([...element.querySelectorAll(FOCUSABLE)]);
  const focused = focusable().findIndex((control) => control === document.activeElement);
  return () => focusable()[focused]?.focus({ preventScroll: true });
}

/**
 * Selects the same words again. New entries come at the top, so of several alike it counts from the bottom.
 * @param {HTMLElement} element
 */
function keepSelection(element) {
  const selection = getSelection();
  if (!selection || selection.isCollapsed || !element.contains(selection.anchorNode)) return () => {};
  const alike = (/** @type {Node | null} */ node) => {
    const found = [];
    for (const walk = document.createTreeWalker(element); walk.nextNode();) {
      const { nodeName, textContent } = walk.currentNode;
      if (nodeName === node?.nodeName && textContent === node.textContent) found.unshift(walk.currentNode);
    }
    return found;
  };
  const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
  const ends = [anchorNode, focusNode].map((node) => ({ node, rank: alike(node).findIndex((it) => it === node) }));
  return () => {
    const [anchor, focus] = ends.map(({ node, rank }) => alike(node)[rank]);
    if (anchor && focus) selection.setBaseAndExtent(anchor, anchorOffset, focus, focusOffset);
  };
}
