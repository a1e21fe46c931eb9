// A part of the page that is drawn again from what the shard says.

import { paced } from "../shard/pace.js";
import { fill, h } from "./dom.js";
import { messageOf } from "./sheet.js";

/** @import { Child } from "./dom.js" */

const FOCUSABLE = "button, summary, input, select";

/**
 * Keeps `element` filled with what `render` gives. Redrawing waits while a button is pressed, so
 * that no click is lost, and keeps the keyboard's place.
 * @param {HTMLElement} element
 * @param {() => Promise<Child[]>} render
 * @returns {(urgently?: boolean) => void} Draws it again.
 */
export function live(element, render, rest = 900) {
  let released = Promise.resolve();
  element.addEventListener("pointerdown", () => {
    released = new Promise((resolve) => {
      for (const end of ["pointerup", "pointercancel"])
        addEventListener(end, () => setTimeout(resolve), { once: true });
    });
  });
  return paced(async () => {
    const content = await render().catch((error) => [h("p", { class: "bad empty" }, messageOf(error))]);
    await released;
    const focusable = () => /** @type {HTMLElement[]} */ ([...element.querySelectorAll(FOCUSABLE)]);
    const focused = focusable().findIndex((control) => control === document.activeElement);
    fill(element, ...content);
    focusable()[focused]?.focus({ preventScroll: true });
  }, rest);
}
