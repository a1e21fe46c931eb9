// One's own sign-in: staying signed in, other devices, and a ban.

import { date } from "../desk/dates.js";
import { addressOf, showLink } from "../desk/link.js";
import { field } from "../orders/fields.js";
import { button, h, write } from "../page/dom.js";
import { live } from "../page/live.js";
import { ask, sheet } from "../page/sheet.js";
import { nothing } from "../panels/parts.js";
import { forgetToken, isRemembered, remember } from "./keyring.js";

/** @import { Session } from "../shard/session.js" */
/** @typedef {{ id: string | number, label: string | null, made: string | null, current: boolean }} Token */

const WAY_BACK = "To get back in you will need a link from another device, or from the operator.";

/** @param {HTMLInputElement} box */
export const stayField = (box) =>
  field("Stay signed in on this device", box, "If not, closing this tab signs you out, and you will need a new link.");

function signOut() {
  forgetToken();
  location.reload();
}

/** Signs out, but asks a lord first: one who came by an invitation has never seen their token. @param {Session} session */
export async function leave(session) {
  if (session.isOperator || (await ask("Sign out?", WAY_BACK, "Sign out"))) signOut();
}

/** A lord's tokens, each of which can be revoked. @param {Session} session @param {string | null} as Null for one's own. */
export function devicesList(session, as) {
  const element = h("div", { class: "awaited" });
  /** @param {Token} token */
  const revoke = async ({ id, current }) => {
    const cost = current ? `This device will be signed out. ${WAY_BACK}` : "That device will be signed out.";
    if (!(await ask("Revoke this sign-in?", cost, "Revoke"))) return;
    await session.api.post(`tokens/${id}/revoke${as === null ? "" : `?${new URLSearchParams({ as })}`}`, {});
    if (current) signOut();
    else refresh(true);
  };
  /** @param {Token} token */
  const entry = (token) => {
    const about = [token.current && "This device", token.made && `since ${date(token.made)}`]
      .filter(Boolean)
      .join(", ");
    return h(
      "li",
      { class: "row" },
      h("div", {}, h("bdi", {}, token.label ?? "A link from the operator"), h("p", { class: "quiet" }, about)),
      button("Revoke", () => revoke(token), { class: "small" }),
    );
  };
  const refresh = live(element, async () => {
    const { tokens } = await session.api.get("tokens", { as });
    return [tokens.length ? h("ul", { class: "stack" }, tokens.map(entry)) : nothing("No device.")];
  });
  refresh();
  return { element, refresh };
}

/** @param {Session} session */
export function accountSheet(session) {
  const stay = h("input", { type: "checkbox", checked: isRemembered() });
  stay.addEventListener("change", () => remember(stay.checked));
  const linkDevice = async () => {
    const { device, expires } = await session.api.post("devices/link", {});
    const about = `Open this on your other device by ${date(expires)}. It works once, and whoever opens it plays as you.`;
    showLink("Link for another device", about, addressOf({ device }));
  };
  const devices = !session.isOperator && devicesList(session, null);
  const content = h(
    "div",
    { class: "fields" },
    stayField(stay),
    devices && [button("Make a link for another device", linkDevice), h("h3", {}, "Signed in on"), devices.element],
  );
  const { signal } = sheet(session.me ?? "The operator", "narrow", content);
  // Another device's signing in is no news.
  if (devices) session.on("realm", () => devices.refresh(), signal);
}

/** Says so for as long as the lord is banned. @param {Session} session */
export function banWarning(session) {
  const element = h("p", { class: "ban", role: "status" });
  const show = () => write(element, session.ban?.message ?? "");
  session.on("realm", show);
  show();
  return element;
}
