// The fields of order forms.

import { drawFigure } from "../art/figure.js";
import { lookOf } from "../art/looks.js";
import { bitmap } from "../art/sprites.js";
import { button, h } from "../page/dom.js";
import { figure, listed, span, title } from "../page/words.js";

/** @import { Entry } from "../guide/book.js" */
/** @import { Child } from "../page/dom.js" */
/** @import { Session } from "../shard/session.js" */
/** @typedef {{ cost?: Record<string, number>, time: string | number | null }} Price */

/** @param {string} label @param {HTMLElement} control @param {Child} [hint] */
export function field(label, control, hint) {
  const note = hint && h("small", {}, hint);
  if (control.getAttribute("type") === "checkbox") return h("label", { class: "field tick" }, control, label, note);
  return h("label", { class: "field" }, h("span", {}, label), control, note);
}

let listsMade = 0;

/** A list of names for a text box, to be put on the page beside it. @param {HTMLInputElement} input */
export function suggestionsFor(input) {
  const list = h("datalist", { id: `suggestions-${listsMade++}` });
  input.setAttribute("list", list.id);
  const suggest = (/** @type {string[]} */ names) =>
    list.replaceChildren(...names.map((value) => h("option", { value })));
  return { list, suggest };
}

/** @param {Price | undefined} price */
export function priced(price) {
  return (
    price &&
    [listed(price.cost ?? {}), typeof price.time === "number" ? span(price.time) : price.time]
      .filter(Boolean)
      .join(" · ")
  );
}

/** @param {Session} session @param {string} unit */
export function portrait(session, unit) {
  const dye = session.dye(session.lord);
  const look = lookOf(unit, session.rules.units[unit]?.castle?.role ?? "", dye);
  const image = bitmap({ left: -16, top: -26, right: 16, bottom: 6 }, 3, (pen) =>
    drawFigure(pen, [0, 0], look, { act: "idle", phase: 0, facing: 0.8 }, dye),
  );
  image.className = "portrait";
  return image;
}

/**
 * A number for each of some things. Beside each is a button for all there are, or for `step` more.
 * @param {{ key: string, note: Child, more?: Child, most?: number, value?: number, picture?: HTMLElement }[]} rows
 */
export function amounts(rows, step = 10) {
  const inputs = rows.map(({ key, most, value }) =>
    h("input", { type: "number", min: 0, max: most, value, placeholder: "0", "aria-label": title(key) }),
  );
  /** @param {HTMLInputElement} input @param {number} count */
  const set = (input, count) => {
    input.value = input.valueAsNumber === count ? "" : `${count}`;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const element = rows.map(({ key, most, note, more, picture }, n) =>
    h(
      "div",
      { class: "count" },
      picture,
      h("span", {}, title(key), h("small", {}, note)),
      inputs[n],
      most === undefined
        ? button(`+${step}`, () => set(inputs[n], (inputs[n].valueAsNumber || 0) + step), {
            "aria-label": `${step} more: ${title(key)}`,
          })
        : button("All", () => set(inputs[n], most), { "aria-label": `All: ${title(key)}` }),
      more && h("small", {}, more),
    ),
  );
  /** @returns {Record<string, number>} */
  const read = () =>
    Object.fromEntries(rows.flatMap(({ key }, n) => (inputs[n].valueAsNumber ? [[key, inputs[n].valueAsNumber]] : [])));
  return { element, read, isEmpty: () => inputs.every((input) => !input.valueAsNumber) };
}

/**
 * How many to take of some troops, commanders first.
 * @param {Session} session
 * @param {Record<string, number>} troops
 * @param {string} where Such as "at home".
 * @param {Record<string, number>} chosen
 */
export function troopCounts(session, troops, where = "at home", chosen = {}) {
  const leads = (/** @type {string} */ unit) => session.rules.units[unit]?.castle?.role === "commander";
  const rows = Object.entries(troops).map(([key, most]) => ({
    key,
    most,
    value: chosen[key],
    picture: portrait(session, key),
    note: `${figure(most)} ${where}${leads(key) ? " · commander" : ""}`,
  }));
  return amounts(rows.toSorted((a, b) => Number(leads(b.key)) - Number(leads(a.key))));
}

/** A box for a whole number. @param {number} [value] */
export const numberBox = (value) => h("input", { type: "number", min: 0, value, placeholder: "0" });

/** A box for a name that the shard makes up if none is given. */
export const newName = () => h("input", { maxlength: 40, placeholder: "Made up if left empty" });

/**
 * One of some entries of the rule book, each with what it does and costs. None is chosen at first.
 * @param {Entry[]} entries
 * @param {Record<string, number>} [means] What there is to spend. A price beyond it is marked.
 */
export function pricedList(entries, means) {
  const isBeyond = (/** @type {Entry} */ { cost }) =>
    means && Object.entries(cost).some(([good, amount]) => amount > (means[good] ?? 0));
  const list = choices(
    entries.map((entry) => ({
      key: entry.key,
      note: [h("span", { class: isBeyond(entry) ? "price beyond" : "price" }, priced(entry)), entry.text],
    })),
  );
  list.element.classList.add("priced");
  return list;
}

/**
 * Buttons of which one at most is pressed. A change bubbles up as `input`.
 * @param {{ key: string, picture?: HTMLElement, note?: Child }[]} options
 */
export function choices(options, chosen = "") {
  const buttons = options.map(({ key, picture, note }) => {
    const choose = () => {
      chosen = key;
      buttons.forEach((other, n) => (other.ariaPressed = `${options[n].key === key}`));
      element.dispatchEvent(new Event("input", { bubbles: true }));
    };
    return button([picture, h("span", {}, title(key), note && h("small", {}, note))], choose, {
      "aria-pressed": `${key === chosen}`,
    });
  });
  /** @type {HTMLElement} */
  const element = h("div", { class: "choices" }, buttons);
  return { element, read: () => chosen };
}
