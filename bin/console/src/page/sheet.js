// What is shown over the page: sheets and passing notices.

import { h } from "./dom.js";
import { iconButton } from "./icons.js";

/** @import { Child } from "./dom.js" */

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Opens a modal sheet.
 * @param {string} heading @param {"narrow" | "wide"} size @param {Child[]} content
 * @returns {{ close: () => void, signal: AbortSignal }} The signal is raised when it closes.
 */
export function sheet(heading, size, ...content) {
  const closed = new AbortController();
  const close = () => dialog.close();
  const onclose = () => {
    dialog.remove();
    closed.abort();
  };
  const top = h("header", {}, h("h2", {}, heading), iconButton("close", "Close", close));
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { class: size, "aria-label": heading, onclose }, top, ...content);
  document.body.append(dialog);
  dialog.showModal();
  return { close, signal: closed.signal };
}

/** Shows a line for a few seconds, above any sheet. @param {string} text @param {"good" | "bad"} tone */
export function announce(text, tone = "good") {
  document.querySelector(".notice")?.remove();
  const notice = h("p", { class: `notice ${tone}`, role: "status", popover: "manual" }, text);
  document.body.append(notice);
  notice.showPopover();
  setTimeout(() => notice.remove(), tone === "bad" ? 7000 : 4000);
}
