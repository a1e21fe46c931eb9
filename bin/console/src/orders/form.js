// A form for one order, which shows what the shard would answer before it is sent.

import { addressOf, showLink } from "../desk/link.js";
import { fill, h } from "../page/dom.js";
import { announce, messageOf, sheet } from "../page/sheet.js";
import { title } from "../page/words.js";
import { chips, facts, until } from "../panels/parts.js";
import { Refused } from "../shard/api.js";
import { paced } from "../shard/pace.js";
import { pricedList } from "./fields.js";

/** @import { Entry } from "../guide/book.js" */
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
const TIMES = ["arrives", "done", "begins", "until"];

/** What a reply says, beyond that it is one. @param {Session} session @param {Record<string, any>} reply */
function particulars(session, reply) {
  const told = Object.entries(reply).filter(
    ([key]) => !["ok", "seq", "time", "job", "offer", "warnings"].includes(key),
  );
  /** @param {string} key @param {any} value */
  const shown = (key, value) => {
    if (TIMES.includes(key)) return until(session, value);
    if (Array.isArray(value))
      return (value.length > 6 ? [...value.slice(0, 3), `${value.length - 4} more`, value.at(-1)] : value).join(" → ");
    return value && typeof value === "object" ? chips(value) : value;
  };
  return facts(told.map(([key, value]) => [title(key), shown(key, value)]));
}

/** What is wrong with a number that no order could hold. Of one that is too high, the shard says more. @param {HTMLElement} fields */
function unreadable(fields) {
  const isFlawed = (/** @type {HTMLInputElement} */ { validity }) => !validity.valid && !validity.rangeOverflow;
  return [...fields.querySelectorAll("input")].find(isFlawed)?.validationMessage;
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

  /** The order that the preview is of, its warnings, and its forecast, which is dear to work out. */
  let shown = { order: "", warnings: "", forecast: h("div") };
  let isSending = false;

  const rehearse = async () => {
    const order = unreadable(body) ?? read();
    if (typeof order === "string") {
      send.disabled = true;
      return fill(preview, h("p", { class: "quiet" }, order));
    }
    const asked = JSON.stringify(order);
    const reply = await session.api.post("preview", signed(order));
    if (asked !== JSON.stringify(read())) return;
    /** @type {string[]} */
    const warnings = reply.warnings ?? [];
    const isNew = asked !== shown.order;
    shown = { order: asked, warnings: warnings.join(), forecast: isNew ? h("div") : shown.forecast };
    // A refusal may not hold for long, and sending tries again.
    send.disabled = isSending;
    if (!reply.ok) return complain(reply.text ?? reply.message);
    const told = particulars(session, reply);
    const isPlain = !told.childElementCount && !warnings.length;
    fill(
      preview,
      warnings.map((warning) => h("p", { class: "warning" }, warning)),
      isPlain ? h("p", { class: "good" }, "This order would be accepted.") : told,
      shown.forecast,
    );
    const place = shown.forecast;
    if (forecast && !place.hasChildNodes()) forecast(order).then((more) => fill(place, more), complain);
  };
  const ask = paced(() => rehearse().catch(complain), 250);
  const changed = () => {
    id = freshId();
    ask();
  };

  /** @param {Record<string, any>} order */
  const give = async (order) => {
    const { order: previewed, warnings } = shown;
    if (previewed !== JSON.stringify(order)) await rehearse();
    // A warning that has only just come up has not been read.
    if (shown.warnings && shown.warnings !== warnings) return;
    const reply = await session.send({ ...signed(order), id });
    if (reply.disobeyed)
      announce(`${reply.disobeyed} will not obey, and may think again ${until(session, reply.until)}.`, "bad");
    else announce("The order is given.");
    id = freshId();
    onAccepted(reply);
  };
  const onsubmit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const order = read();
    if (typeof order === "string" || send.disabled) return;
    send.disabled = isSending = true;
    await give(order).catch((error) => {
      if (error instanceof Refused && error.status < 500) id = freshId();
      complain(error);
    });
    send.disabled = isSending = false;
  };
  const body = h("div", { class: "fields" }, ...fields);
  const element = h("form", { class: "order", oninput: changed, onsubmit }, body, h("footer", {}, preview, send));
  // Refunds, arrivals and refusals all change with time.
  const gone = new AbortController();
  for (const notice of /** @type {const} */ (["realm", "connection"]))
    session.on(notice, () => (element.isConnected ? isSending || ask() : gone.abort()), gone.signal);
  ask();
  return { element, changed };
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
 * A form for an order that needs one entry of the rule book.
 * @param {Session} session
 * @param {string} heading
 * @param {{ entries: Entry[], order: (key: string) => Record<string, any>, verb: string, means?: Record<string,
 *   number>, above?: Child, below?: Child }} choice
 */
export function chooseSheet(session, heading, { entries, order, verb, means, above, below }) {
  const list = pricedList(entries, means);
  const prompt = entries.length ? "Choose one." : "There is nothing to choose just now.";
  const read = () => (list.read() ? order(list.read()) : prompt);
  orderSheet(session, heading, { fields: [above, list.element, below], read, verb });
}

/**
 * A form for an order that is already whole.
 * @param {Session} session
 * @param {string} heading
 * @param {Record<string, any>} order
 * @param {string} verb
 */
export function confirm(session, heading, order, verb = title(order.command)) {
  orderSheet(session, heading, { fields: [], read: () => order, verb });
}

/** @param {Record<string, any>} reply */
function showToken({ token, token_error }) {
  if (token)
    showLink("Sign-in link", "This link signs in with the new token. It is shown only once.", addressOf({ token }));
  else sheet("New token", "narrow", h("p", { class: "fields bad" }, token_error));
}
