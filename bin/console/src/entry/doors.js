// The pages by which one gets in: with a token, an invitation, or a link from another device.

import { field } from "../orders/fields.js";
import { button, fill, h } from "../page/dom.js";
import { icon } from "../page/icons.js";
import { messageOf } from "../page/sheet.js";
import { Api, Refused } from "../shard/api.js";
import { stayField } from "./account.js";
import { keepToken, keptToken } from "./keyring.js";

/** @import { Child } from "../page/dom.js" */

const stranger = new Api(null, () => {});

/** What the holder will know this device by, in the list of theirs. */
function deviceLabel() {
  const first = (/** @type {string[]} */ names) => names.find((name) => navigator.userAgent.includes(name));
  const browser = first(["Firefox", "Edg", "Chrome", "Safari"])?.replace("Edg", "Edge") ?? "A browser";
  const system = first(["Android", "iPhone", "iPad", "Windows", "Mac", "Linux"]);
  return system ? `${browser} on ${system}` : browser;
}

/** @param {Child[]} content @param {(event: SubmitEvent) => unknown} [onsubmit] */
function page(content, onsubmit) {
  const form = h("form", { class: "gate", onsubmit }, icon("keep"), h("h1", {}, "Holdfast"), ...content);
  fill(document.body, form);
  form.querySelector("input")?.focus();
}

/**
 * Shows a form until it has led to a token, which is then kept.
 * @param {{ fields: Child[], verb: string, hint?: string, problem?: string | null, obtain: () => Promise<string> }} form
 * @returns {Promise<string>}
 */
function door({ fields, verb, hint, problem, obtain }) {
  const stay = h("input", { type: "checkbox" });
  const [alert, enter] = [h("p", { class: "bad", role: "alert" }, problem), h("button", { class: "main" }, verb)];
  return new Promise((resolve) => {
    const onsubmit = async (/** @type {SubmitEvent} */ event) => {
      event.preventDefault();
      enter.disabled = true;
      try {
        const token = await obtain();
        keepToken(token, stay.checked);
        resolve(token);
      } catch (error) {
        fill(alert, messageOf(error));
        enter.disabled = false;
      }
    };
    const note = hint && h("p", { class: "quiet" }, hint);
    const back = keptToken() && button("I am signed in already", () => location.reload());
    page([...fields, stayField(stay), alert, enter, back, note], onsubmit);
  });
}

/** @param {string | null} problem Why it is being asked for. */
export function byToken(problem) {
  const typed = h("input", {
    type: "password",
    required: true,
    autocomplete: "current-password",
    pattern: "\\s*[!-~]+\\s*",
  });
  const obtain = async () => {
    const token = typed.value.trim().replace(/^.*#token=/, "");
    await new Api(token, () => {}).get("me");
    return token;
  };
  const hint =
    "To join, ask the operator for an invitation. If you play on another device, make a link there. " +
    "The operator's token is in the world's folder, in operator.token.";
  return door({ fields: [field("Token", typed)], verb: "Sign in", hint, problem, obtain });
}

/** @param {string} invitation @returns {Promise<string>} */
export async function byInvitation(invitation) {
  // Any other failure may have passed by the time that a name is chosen.
  const refusal = await stranger.post("join/check", { invitation }).catch((error) => error);
  if (refusal instanceof Refused && [404, 410].includes(refusal.status)) return turnedAway(refusal.message);
  const name = h("input", { required: true, autocomplete: "nickname" });
  // With this, sending the same name again after a lost reply makes no second lord.
  const id = crypto.getRandomValues(new Uint32Array(6)).join("-");
  const obtain = async () =>
    (await stranger.post("join", { invitation, lord: name.value.trim(), label: deviceLabel(), id })).token;
  const fields = [
    h("p", {}, "You are invited to hold land in this realm."),
    field("Your name", name, "Every lord will see it."),
  ];
  return door({ fields, verb: "Join", obtain });
}

/** The link works once, so it is spent on a press, and not by whatever previews it. @param {string} device */
export function byDevice(device) {
  const obtain = async () => (await stranger.post("devices/sign_in", { device, label: deviceLabel() })).token;
  return door({
    fields: [h("p", {}, "This link signs you in here as you are on your other device.")],
    verb: "Sign in",
    obtain,
  });
}

/** A page that leads only back to the start. @param {string} why @returns {Promise<never>} */
export function turnedAway(why, wayOn = "I have joined already") {
  return new Promise(() => {
    const onsubmit = (/** @type {SubmitEvent} */ event) => {
      event.preventDefault();
      location.reload();
    };
    page([h("p", { class: "bad", role: "alert" }, why), h("button", {}, wayOn)], onsubmit);
  });
}
