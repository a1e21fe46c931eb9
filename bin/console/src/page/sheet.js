// What is shown over the page: sheets, questions and passing notices.
//
// Each open sheet has an entry in the history, with the same address, so that Back closes it.

import { button, h } from "./dom.js";
import { iconButton } from "./icons.js";

/** @import { Child } from "./dom.js" */

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** The open sheets, the top one last. `dismiss` asks first if there is a draft. */
const open = /** @type {{ close: () => void, dismiss: () => unknown }[]} */ ([]);
/** Those who wait for `uncovered`. @type {(() => void)[]} */
const waiting = [];
/** How many entries the sheets have in the history, and whether some are being taken off. */
let [entries, isLeaving] = [0, false];

/** Gives the history as many entries as there are sheets. */
function keepHistory() {
  if (isLeaving) return;
  while (entries < open.length) history.pushState({ sheets: ++entries }, "");
  isLeaving = entries > open.length;
  if (isLeaving) history.go(open.length - entries);
  else if (!entries) for (const resolve of waiting.splice(0)) resolve();
  entries = open.length;
}

addEventListener("popstate", ({ state }) => {
  if (!isLeaving && entries) {
    // An entry that was left by a reload may claim more.
    entries = Math.min(state?.sheets ?? 0, entries - 1);
    for (const { dismiss } of open.slice(entries).reverse()) dismiss();
  }
  isLeaving = false;
  keepHistory();
});

/** Resolves once no sheet is open or in the history, when the address may be written. @returns {Promise<void>} */
export const uncovered = () =>
  entries || isLeaving ? new Promise((resolve) => waiting.push(resolve)) : Promise.resolve();

export const closeSheets = () => open.toReversed().forEach(({ close }) => close());

/**
 * Opens a modal sheet.
 * @param {string} heading @param {"narrow" | "wide"} size @param {Child[]} content
 * @returns {{ close: () => void, signal: AbortSignal, guard: (loss: () => string | false) => void }} The signal is
 *   raised when it closes. While a guard says what would be lost, the user is asked before they close it.
 */
export function sheet(heading, size, ...content) {
  const closed = new AbortController();
  /** @type {() => string | false} */
  let loss = () => false;
  const close = () => {
    if (closed.signal.aborted) return;
    open.splice(open.indexOf(entry), 1);
    closed.abort();
    dialog.close();
    dialog.remove();
    // Another sheet often takes this one's place at once.
    queueMicrotask(keepHistory);
  };
  const dismiss = async () => {
    const lost = loss();
    if (!lost || (await ask("Discard the draft?", lost, "Discard"))) close();
  };
  const oncancel = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (event.cancelable) dismiss();
  };
  const entry = { close, dismiss };
  const top = h("header", {}, h("h2", {}, heading), iconButton("close", "Close", dismiss));
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { class: size, "aria-label": heading, oncancel, onclose: close }, top, ...content);
  document.body.append(dialog);
  dialog.showModal();
  open.push(entry);
  keepHistory();
  return { close, signal: closed.signal, guard: (given) => (loss = given) };
}

/**
 * Asks before something that cannot be undone.
 * @param {string} heading @param {string} cost What it will cost. @param {string} verb
 * @returns {Promise<boolean>}
 */
export function ask(heading, cost, verb) {
  return new Promise((resolve) => {
    const answer = (/** @type {boolean} */ isYes) => () => {
      resolve(isYes);
      close();
    };
    const answers = [button("Go back", answer(false)), button(verb, answer(true), { class: "main" })];
    const body = h("div", { class: "fields" }, h("p", {}, cost), h("div", { class: "actions answers" }, answers));
    const { close, signal } = sheet(heading, "narrow", body);
    signal.addEventListener("abort", () => resolve(false));
  });
}

/** Shows a line for a few seconds, above any sheet. @param {string} text @param {"good" | "bad" | "news"} tone */
export function announce(text, tone = "good") {
  document.querySelector(".notice")?.remove();
  const notice = h("p", { class: `notice ${tone}`, role: "status", popover: "manual" }, text);
  document.body.append(notice);
  notice.showPopover();
  setTimeout(() => notice.remove(), tone === "good" ? 3000 : 10_000);
}
