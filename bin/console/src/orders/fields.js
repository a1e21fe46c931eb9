// The fields of order forms.

import { drawFigure } from "../art/figure.js";
import { lookOf } from "../art/looks.js";
import { bitmap } from "../art/sprites.js";
import { button, h } from "../page/dom.js";
import { figure, listed, span, title } from "../page/words.js";

/** @import { Child } from "../page/dom.js" */
/** @import { Session } from "../shard/session.js" */
/** @typedef {{ cost?: Record<string, number>, time: string | number }} Price */

/** @param {string} label @param {HTMLElement} control @param {Child} [hint] */
export function field(label, control, hint) {
  const note = hint && h("small", {}, hint);
  if (control.getAttribute("type") === "checkbox") return h("label", { class: "field tick" }, control, label, note);
  return h("label", { class: "field" }, h("span", {}, label), control, note);
}

let listsMade = 0;

/** A text box that suggests names. @param {string[]} names */
export function nameBox(names, value = "") {
  const id = `names-${listsMade++}`;
  const input = h("input", { value, list: id, autocomplete: "off" });
  const options = [...new Set(names)].map((name) => h("option", { value: name }));
  return { input, element: h("span", { class: "field" }, input, h("datalist", { id }, options)) };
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
 * A number for each of some units.
 * @param {Session} session
 * @param {{ unit: string, most?: number, note?: string }[]} rows
 */
export function troopCounts(session, rows) {
  const inputs = rows.map(({ unit, most }) =>
    h("input", { type: "number", min: 0, max: most, placeholder: "0", "aria-label": title(unit) }),
  );
  /** @param {HTMLInputElement} input @param {number} count */
  const set = (input, count) => {
    input.value = input.valueAsNumber === count ? "" : `${count}`;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const element = rows.map(({ unit, most, note }, n) =>
    h(
      "div",
      { class: "count" },
      portrait(session, unit),
      h("span", {}, title(unit), h("small", {}, note ?? `${figure(most ?? 0)} at home`)),
      inputs[n],
      most === undefined
        ? button("+10", () => set(inputs[n], (inputs[n].valueAsNumber || 0) + 10), {
            "aria-label": `Ten more: ${title(unit)}`,
          })
        : button("All", () => set(inputs[n], most), { "aria-label": `All: ${title(unit)}` }),
    ),
  );
  const read = () =>
    Object.fromEntries(
      rows.flatMap(({ unit }, n) => (inputs[n].valueAsNumber ? [[unit, inputs[n].valueAsNumber]] : [])),
    );
  return { element, read };
}

/**
 * Buttons of which one at most is pressed. A change bubbles up as `input`.
 * @param {{ key: string, picture?: HTMLElement, note?: string }[]} options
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
