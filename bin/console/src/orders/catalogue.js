// The Orders tab: a lord's menu, and the operator's orders, each with a form made from its OpenAPI schema.

import { button, h, select } from "../page/dom.js";
import { live } from "../page/live.js";
import { title } from "../page/words.js";
import { nothing } from "../panels/parts.js";
import { field, suggestionsFor } from "./fields.js";
import { orderSheet } from "./form.js";
import { ordersMenu } from "./menu.js";

/** @import { Session } from "../shard/session.js" */
/** @typedef {Record<string, any>} Schema */

const MOST_SUGGESTED = 2000;

/** @type {Promise<Record<string, Schema>> | undefined} */
let fetched;

/** @param {Session} session */
function schemasOf(session) {
  fetched ??= session.api.get("openapi.json").then((document) => document.components.schemas);
  fetched.catch(() => (fetched = undefined));
  return fetched;
}

/** @param {Session} session */
export function ordersPanel(session) {
  const element = h("div");
  const menu = ordersMenu(session, () => redraw(true));
  /** @type {(urgently?: boolean) => void} */
  const redraw = live(element, async () => {
    if (session.at !== null) return [nothing("Orders are given in the present. Press Live.")];
    return [
      session.lord !== null && (await menu()),
      session.isOperator && (await operatorsOrders(session)),
      session.lord === null && nothing("To give a lord's orders, take their view."),
    ];
  });
  return { element, refresh: (urgently = false) => (urgently || session.lord !== null) && redraw(urgently) };
}

/** @param {Session} session */
async function operatorsOrders(session) {
  const schemas = await schemasOf(session);
  const commands = Object.keys(schemas.Order.discriminator.mapping).sort();
  const own = commands.filter((command) => schemas[`order.${command}`]["x-given-by"] === "operator");
  const entry = (/** @type {string} */ command) =>
    button(title(command), () => anyOrder(session, command), { title: schemas[`order.${command}`].description });
  return [h("h2", {}, "The operator's orders"), h("div", { class: "choices" }, own.map(entry))];
}

/** Opens the form for one of the operator's commands. @param {Session} session @param {string} command */
async function anyOrder(session, command) {
  const schemas = await schemasOf(session);
  const { properties, required, description } = schemas[`order.${command}`];
  const keys = Object.keys(properties).filter((key) => !["command", "id", "by"].includes(key));
  const controls = keys
    .toSorted((a, b) => required.includes(b) - required.includes(a))
    .map((key) => {
      const schema = resolved(properties[key], schemas);
      return { key, hint: schema.description?.replaceAll("`", ""), ...control(session, key, schema) };
    });
  const read = () => {
    /** @type {Record<string, unknown>} */
    const order = { command };
    for (const { key, value } of controls) {
      try {
        order[key] = value();
      } catch {
        return `${title(key)} cannot be read yet.`;
      }
      if (order[key] === undefined && required.includes(key)) return `${title(key)} is needed.`;
    }
    return order;
  };
  const fields = controls.map(({ key, element, hint }) =>
    field(title(key) + (required.includes(key) ? "" : " (optional)"), element, hint),
  );
  const intro = description && h("p", {}, description.replaceAll("`", ""));
  orderSheet(session, title(command), {
    fields: [intro, fields],
    read,
    verb: title(command),
    isOperators: true,
  });
}

/**
 * A schema with references followed and null taken out. It keeps only the field's own description, and what can be
 * given as text, as a length of time can, counts as text.
 * @param {Schema} schema
 * @param {Record<string, Schema>} schemas
 * @returns {Schema}
 */
function resolved(schema, schemas) {
  const variants = schema.oneOf?.filter((/** @type {Schema} */ variant) => variant.type !== "null");
  if (variants?.length === 1) return resolved({ description: schema.description, ...variants[0] }, schemas);
  if (schema.$ref)
    return { ...resolved(schemas[schema.$ref.split("/").pop()], schemas), description: schema.description };
  const types = [schema, ...(variants ?? [])].flatMap(({ type }) => type ?? []).filter((type) => type !== "null");
  return { ...schema, type: types.includes("string") ? "string" : types[0] };
}

/** Reads "20 swordsman, 1 captain". @param {string} text */
function counts(text) {
  const entry = (/** @type {string} */ part) => {
    const [, count, key] = /** @type {string[]} */ (part.trim().match(/^(\d+)\s+(.+)$/));
    return [key.replaceAll(" ", "_"), Number(count)];
  };
  return Object.fromEntries(
    text
      .split(",")
      .filter((part) => part.trim())
      .map(entry),
  );
}

/**
 * @param {Session} session
 * @param {string} key
 * @param {Schema} schema
 * @returns {{ element: HTMLElement, value: () => unknown }}
 */
function control(session, key, schema) {
  /**
   * @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} input
   * @param {(text: string) => unknown} parse
   * @param {HTMLElement} element
   */
  const typed = (input, parse, element = input) => ({
    element,
    value: () => (input.value.trim() ? parse(input.value.trim()) : undefined),
  });
  if (schema.enum) return typed(select(["", ...schema.enum]), String);
  if (schema.type === "boolean") {
    const box = h("input", { type: "checkbox" });
    return { element: box, value: () => box.checked };
  }
  if (schema.type === "integer" || schema.type === "number")
    return typed(h("input", { type: "number", step: "any" }), Number);
  if (schema.type === "string") {
    const input = h("input", { autocomplete: "off" });
    const { list, suggest } = suggestionsFor(input);
    suggest(session.names()[`${key}s`]?.slice(0, MOST_SUGGESTED) ?? []);
    return typed(input, String, h("span", { class: "field" }, input, list));
  }
  if (schema.additionalProperties?.type === "integer") {
    return typed(
      h("input", { placeholder: key === "troops" ? "20 swordsman, 1 captain" : "100 wood, 50 stone" }),
      counts,
    );
  }
  return typed(h("textarea", { rows: 2, placeholder: "JSON", spellcheck: "false" }), JSON.parse);
}
