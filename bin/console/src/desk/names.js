// Asking the shard, as the operator types, for whatever has had a name.

import { suggestionsFor } from "../orders/fields.js";
import { paced } from "../shard/pace.js";

/** @import { Session, Subject } from "../shard/session.js" */
/** @typedef {Subject & { formerly?: string | null, gone?: { seq: number, time: number } | null }} Named */

export const MOST_NAMES = 30;
const REST = 300;

/**
 * Hands over the things that fit what is in `input`, or why they cannot be had, unless it has changed meanwhile.
 * @param {Session} session @param {HTMLInputElement} input @param {(found: Named[] | Error) => void} take
 */
export function lookUpAsTyped(session, input, take) {
  const lookUp = paced(async () => {
    const text = input.value.trim();
    if (!text) return;
    const found = await session.api.get("names", { text, limit: MOST_NAMES }).then(
      ({ names }) => names,
      (error) => error,
    );
    if (text === input.value.trim()) take(found);
  }, REST);
  input.addEventListener("input", () => lookUp());
}

/** `input` with a list of the names that fit. @param {Session} session @param {HTMLInputElement} input @param {string} collection */
export function suggesting(session, input, collection) {
  const { list, suggest } = suggestionsFor(input);
  lookUpAsTyped(session, input, (found) => {
    const fitting = found instanceof Error ? [] : found.filter((named) => named.collection === collection);
    suggest(fitting.map(({ name }) => name));
  });
  return [input, list];
}
