// The lords as the operator looks after them: who is silent, banned or played by a bot.

import { devicesList } from "../entry/account.js";
import { field } from "../orders/fields.js";
import { orderSheet } from "../orders/form.js";
import { button, h, select } from "../page/dom.js";
import { live } from "../page/live.js";
import { closeSheets, sheet } from "../page/sheet.js";
import { figure, moment, span, words } from "../page/words.js";
import { actions, facts, nothing } from "../panels/parts.js";
import { pathOf } from "../shard/api.js";
import { keep, linked, shareButton } from "./link.js";
import { explain } from "./value.js";

/** @import { Child } from "../page/dom.js" */
/** @import { Session } from "../shard/session.js" */
/**
 * @typedef {{ name: string, bot: boolean, banned: boolean, leave: { away: boolean, until: number } | null,
 *   last_order: { time: number, command: string } | null }} Lord
 */

const PAGE = 50;
const KEYS = /** @type {const} */ (["bot", "banned", "leave", "last_order"]);
/** @type {Record<string, [string, (lord: Lord) => unknown]>} */
const GROUPS = {
  all: ["All lords", () => true],
  people: ["People", ({ bot }) => !bot],
  bots: ["Bots", ({ bot }) => bot],
  banned: ["Banned", ({ banned }) => banned],
  leave: ["On leave", ({ leave }) => leave?.away],
};

/** Every lord: people before bots, and the longest silent first. @param {Session} session */
async function readLords(session) {
  const columns = await Promise.all(KEYS.map((key) => session.api.get(`state/lords/*/${key}`)));
  const lords = Object.keys(columns[0]).map((path) => {
    const name = path.split("/")[1];
    const values = KEYS.map((key, n) => [key, columns[n][`lords/${name}/${key}`]]);
    return /** @type {Lord} */ ({ name, ...Object.fromEntries(values) });
  });
  const heard = (/** @type {Lord} */ { last_order }) => last_order?.time ?? -1;
  return lords.sort((a, b) => +a.bot - +b.bot || heard(a) - heard(b) || a.name.localeCompare(b.name));
}

/** @param {Session} session @param {Lord} lord */
const lastOrder = (session, { last_order }) =>
  last_order ? `${words(last_order.command)}, ${span(session.present() - last_order.time)} ago` : "no order yet";

/** @param {Session} session */
export function lordsPart(session) {
  const text = h("input", {
    type: "search",
    placeholder: "Name",
    "aria-label": "Lord's name",
    value: linked("desk.name"),
  });
  const groups = Object.entries(GROUPS).map(([key, [label]]) => /** @type {[string, string]} */ ([key, label]));
  const group = select(groups, linked("desk.group") ?? "all", { "aria-label": "Which lords" });
  const list = h("div", { class: "awaited" });
  let most = PAGE;
  /** @type {Lord[] | null} */
  let known = null;
  /** @param {Lord} lord */
  const entry = (lord) => {
    const marks = [lord.banned && "banned", lord.bot && "bot", lord.leave?.away && "on leave"].filter(Boolean);
    const who = h(
      "span",
      {},
      h("bdi", {}, lord.name),
      marks.map((mark) => [" ", h("small", { class: "mark" }, mark)]),
    );
    const heard = h("span", { class: "quiet" }, (!lord.bot || lord.last_order) && lastOrder(session, lord));
    return button([who, " ", heard], () => lordSheet(session, lord.name), { class: "entry" });
  };
  const redraw = live(
    list,
    async () => {
      const all = (known ??= await readLords(session));
      const typed = text.value.trim().toLowerCase();
      keep({ "desk.name": typed, "desk.group": group.value === "all" ? null : group.value });
      const lords = all.filter((lord) => GROUPS[group.value][1](lord) && lord.name.toLowerCase().includes(typed));
      return [
        lords.length ? lords.slice(0, most).map(entry) : nothing("There is no such lord."),
        lords.length > most &&
          button(`${figure(lords.length - most)} more`, () => showFirst(most + PAGE), { class: "more" }),
      ];
    },
    5000,
  );
  /** @param {number} count */
  const showFirst = (count) => {
    most = count;
    redraw(true);
  };
  const refresh = (urgently = false) => {
    known = null;
    redraw(urgently);
  };
  session.on("sent", () => list.isConnected && refresh(true));
  return {
    element: h(
      "div",
      { class: "stack" },
      h("div", { class: "row", oninput: () => showFirst(PAGE) }, text, group),
      list,
    ),
    refresh,
  };
}

/**
 * Opens the form of one of the operator's orders.
 * @param {Session} session @param {string} verb @param {string} about What it does. @param {Child[]} fields
 * @param {() => Record<string, unknown> | string} read
 */
export function operatorsOrder(session, verb, about, fields, read) {
  orderSheet(session, verb, { fields: [h("p", {}, about), ...fields], read, verb, isOperators: true });
}

/** @param {Session} session @param {"lord" | "village" | "house"} kind @param {string} old */
export function rename(session, kind, old) {
  const name = h("input", { autocomplete: "off" });
  operatorsOrder(session, "Rename", `History follows ${old} through the change.`, [field("New name", name)], () =>
    name.value.trim() ? { command: "rename", [kind]: old, name: name.value.trim() } : "Give the new name.",
  );
}

/** All that the operator can do about one lord. @param {Session} session @param {string} name */
export function lordSheet(session, name) {
  const body = h("div", { class: "stack awaited" });
  const devices = devicesList(session, name);
  const redraw = live(body, async () => {
    const seen = await session.api.get(`state/${pathOf(["lords", name])}`);
    const lord = { ...seen, name: seen.formerly?.length ? await session.presentName(name) : name };
    const ban = lord.banned && (await session.api.get(`why/${pathOf(["lords", lord.name, "banned"])}`));
    return [
      h(
        "div",
        { class: "row" },
        h("h2", {}, h("bdi", {}, lord.name)),
        shareButton(() => ({ manage: lord.name })),
      ),
      facts([
        ["Formerly", lord.formerly?.join(", ")],
        ["Joined", moment(lord.joined)],
        ["Played by", lord.bot ? "A bot" : "A person"],
        ["Last order", lastOrder(session, lord)],
        ["Leave", lord.leave && `From ${moment(lord.leave.begins)} to ${moment(lord.leave.until)}`],
        [
          "Banned",
          ban &&
            h(
              "span",
              { class: "bad" },
              `Since ${moment(ban.time)}: ${ban.chain[0].order?.reason ?? "no reason given"}`,
            ),
        ],
        ["Villages", lord.villages.join(", ") || "None"],
      ]),
      deeds(session, lord),
    ];
  });
  const { signal } = sheet(
    "Lord",
    "narrow",
    h("div", { class: "fields" }, body, h("h3", {}, "Signed in on"), devices.element),
  );
  session.on("sent", () => [redraw, devices.refresh].forEach((refresh) => refresh(true)), signal);
  redraw();
}

/** @param {Session} session @param {Lord} lord */
function deeds(session, { name, bot, banned }) {
  /** @param {string} verb @param {string} command @param {string} about */
  const order = (verb, command, about) =>
    button(verb, () => operatorsOrder(session, verb, about, [], () => ({ command, lord: name })));
  const ban = () => {
    const reason = h("input", { autocomplete: "off" });
    const fields = [field("Reason", reason, "They are shown this.")];
    operatorsOrder(session, "Ban", `${name} will still be able to look, but not to give orders.`, fields, () => ({
      command: "ban",
      lord: name,
      reason: reason.value.trim() || undefined,
    }));
  };
  const view = () => {
    closeSheets();
    session.viewAs(name);
  };
  return actions(
    button("View as them", view),
    button("Story", () => explain(session, ["lords", name], { view: "story" })),
    button("Rename", () => rename(session, "lord", name)),
    bot
      ? order("Hand back", "hand_back", `The bot will stop playing ${name}.`)
      : order("Hand to a bot", "hand_to_bot", `A bot will play ${name} until you hand them back.`),
    banned ? order("Lift the ban", "unban", `${name} will be able to give orders again.`) : button("Ban", ban),
    order("New sign-in link", "new_token", `Whoever has the link can play as ${name}.`),
    order("Sign out everywhere", "revoke_tokens", `Every token of ${name} will stop working.`),
  );
}
