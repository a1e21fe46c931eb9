// A row of buttons of which exactly one is pressed.

import { choices } from "../orders/fields.js";

/** @param {string[]} keys @param {string | null | undefined} wanted It may come from a link, and so be none of them. */
export function switches(keys, wanted, usual = keys[0]) {
  const row = choices(
    keys.map((key) => ({ key })),
    keys.find((key) => key === wanted) ?? usual,
  );
  row.element.classList.add("switches");
  return row;
}
