// A form for one order, which shows what the shard would answer before it is sent.

import { fill, h } from "../page/dom.js";
import { announce, messageOf, sheet } from "../page/sheet.js";
import { title, words } from "../page/words.js";
import { chips, facts, until } from "../panels/parts.js";
import { Refused } from "../shard/api.js";
import { paced } from "../shard/pace.js";

/** @import { Child } from "../page/dom.js" */
/** @import { Session } from "../shard/session.js" */

/**
 * @typedef {object} Form
 * @property {Child[]} fields
 * @property {() => Record<string, any> | string} read The order, or what is still to be done.
 * @property {string} verb
 * @property {(order: Record<string, any>) => Promise<Child>} [forecast] More to show of an order that would be
 *   accepted.
 * @property {boolean} [isOperators]
 */

/** Fields of a reply that are world times. */
const TIMES = ["arrives", "done", "until"];

/** What a reply says, beyond that it is one. @param {Session} session @param {Record<string, any>} reply */
function particulars(session, reply) {
  const told = Object.entries(reply).filter(([key]) => !["ok", "seq", "time", "job"].includes(key));
  /** @param {string} key @param {any} value */
  const shown = (key, value) => {
    if (TIMES.includes(key)) return until(session, value);
    if (Array.isArray(value))
      return (value.length > 6 ? [...value.slice(0, 3), `${value.length - 4} more`, value.at(-1)] : value).join(" → ");
    return value && typeof value === "object" ? chips(value) : value;
  };
  return facts(told.map(([key, value]) => [title(key), shown(key, value)]));
}

const freshId = () =>
  `console-${[...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("")}`;

/**
 * @param {Session} session @param {Form} form @param {(reply: Record<string, any>) => void} onAccepted
 * @returns {{ element: HTMLFormElement, changed: () => void }}
 */
export function orderForm(session, { fields, read, verb, forecast, isOperators }, onAccepted) {
  const preview = h("div", { class: "preview", "aria-live": "polite" });
  const send = h("button", { class: "main", disabled: true }, verb);
  /** Kept while the order is unchanged and unanswered, so that sending it again cannot do it twice. */
  let id = freshId();
  const signed = (/** @type {Record<string, unknown>} */ order) => (isOperators ? order : session.signed(order));
  const complain = (/** @type {unknown} */ error) => fill(preview, h("p", { class: "bad" }, messageOf(error)));

  const rehearse = async () => {
    const order = read();
    if (typeof order === "string") {
      send.disabled = true;
      return fill(preview, h("p", { class: "quiet" }, order));
    }
    const reply = await session.api.post("preview", signed(order));
    // A refusal may not hold for long, and sending tries again.
    send.disabled = false;
    if (!reply.ok) return complain(reply.message);
    const told = particulars(session, reply);
    fill(preview, told.childElementCount ? told : h("p", { class: "good" }, "This order would be accepted."));
    if (forecast) preview.append(h("div", {}, await forecast(order)));
  };
  const ask = paced(() => rehearse().catch(complain), 250);
  const changed = () => {
    id = freshId();
    ask();
  };

  const onsubmit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const order = read();
    if (typeof order === "string" || send.disabled) return;
    send.disabled = true;
    try {
      const reply = await session.send({ ...signed(order), id });
      if (reply.disobeyed)
        announce(`${reply.disobeyed} will not obey, and may think again ${until(session, reply.until)}.`, "bad");
      else announce(`The order to ${words(order.command)} is given.`);
      id = freshId();
      onAccepted(reply);
    } catch (error) {
      if (error instanceof Refused && error.status < 500) id = freshId();
      send.disabled = false;
      complain(error);
    }
  };
  ask();
  const body = h("div", { class: "fields" }, ...fields);
  return {
    element: h("form", { class: "order", oninput: changed, onsubmit }, body, h("footer", {}, preview, send)),
    changed,
  };
}

/**
 * Opens a form, and closes it once its order is accepted.
 * @param {Session} session
 * @param {string} heading
 * @param {Form} form
 */
export function orderSheet(session, heading, form) {
  const { element } = orderForm(session, form, (reply) => {
    close();
    if (reply.token || reply.token_error) showToken(reply);
  });
  /** @type {{ close: () => void }} */
  const { close } = sheet(heading, "narrow", element);
}

/**
 * A form for an order that is already whole.
 * @param {Session} session
 * @param {string} heading
 * @param {Record<string, any>} order
 */
export function confirm(session, heading, order) {
  orderSheet(session, heading, { fields: [], read: () => order, verb: title(order.command) });
}

/** @param {Record<string, any>} reply */
function showToken({ token, token_error }) {
  const link = h("input", {
    readonly: true,
    "aria-label": "Sign-in link",
    value: `${location.origin}${location.pathname}#token=${token}`,
  });
  const content = token
    ? [h("p", {}, "This link signs in with the new token. It is shown only once."), link]
    : [h("p", { class: "bad" }, token_error)];
  sheet("New token", "narrow", h("div", { class: "fields" }, content));
  link.select();
}
