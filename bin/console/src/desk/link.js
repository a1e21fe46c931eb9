// The address of what is being viewed. It stands after `#`, and never holds a secret.

import { button, h } from "../page/dom.js";
import { iconButton } from "../page/icons.js";
import { announce, sheet, uncovered } from "../page/sheet.js";
import { paced } from "../shard/pace.js";

/** @typedef {Record<string, string | number | null | undefined>} Parts What is null or empty is left out. */

/** Browsers limit how often the address may be written, and a drag of the timeline would pass that. */
const REST = 400;

const opened = new URLSearchParams(location.hash.slice(1));
/** @type {Parts} */
const view = {};

/** A part of the address that the page was opened with. @param {string} key */
export const linked = (key) => opened.get(key);

/** The console's address with these parts. @param {Parts} parts */
export function addressOf(parts) {
  const given = Object.entries(parts).flatMap(([key, value]) => (value || value === 0 ? [[key, `${value}`]] : []));
  const hash = `${new URLSearchParams(given)}`.replaceAll("%2F", "/");
  return location.origin + location.pathname + location.search + (hash && `#${hash}`);
}

/** Takes parts out of the address at once. `linked` still gives them. @param {string[]} keys */
export function conceal(keys) {
  history.replaceState(null, "", addressOf(Object.fromEntries([...opened].filter(([key]) => !keys.includes(key)))));
}

let isLeaving = false;
const write = paced(async () => {
  // A sheet may open even as the wait ends.
  do await uncovered();
  while (document.querySelector("dialog[open]"));
  if (!isLeaving) history.replaceState(null, "", addressOf(view));
}, REST);

// A link that is followed in this tab starts the console afresh.
addEventListener("hashchange", ({ newURL }) => {
  isLeaving = true;
  // The view's own address may have been written over it already.
  history.replaceState(null, "", newURL);
  location.reload();
});

/** Makes these parts of the view's address. @param {Parts} parts */
export function keep(parts) {
  Object.assign(view, parts);
  write();
}

/** Shows a link to be copied. @param {string} heading @param {string} about @param {string} address */
export function showLink(heading, about, address) {
  const link = h("input", { readonly: true, "aria-label": heading, value: address });
  const copy = async () => {
    await navigator.clipboard.writeText(address);
    announce("The link is copied.");
  };
  // A page that came by plain HTTP has no clipboard.
  const tool = isSecureContext && button("Copy", copy, { class: "main" });
  sheet(heading, "narrow", h("div", { class: "fields" }, h("p", {}, about), h("div", { class: "row" }, link, tool)));
  link.select();
}

/** A button that gives a link to the view, with what a sheet adds to it. @param {() => Parts} more */
export function shareButton(more = () => ({})) {
  const about = "This link opens what you are looking at. It holds no token, so whoever follows it needs their own.";
  return iconButton("link", "Share this view", () => showLink("Link", about, addressOf({ ...view, ...more() })));
}
