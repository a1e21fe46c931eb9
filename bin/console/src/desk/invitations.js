// The operator's invitations: making one, seeing who came by it, and revoking it.

import { field } from "../orders/fields.js";
import { button, h, select } from "../page/dom.js";
import { live } from "../page/live.js";
import { ask } from "../page/sheet.js";
import { figure, title } from "../page/words.js";
import { facts, link, nothing } from "../panels/parts.js";
import { date } from "./dates.js";
import { addressOf, showLink } from "./link.js";

/** @import { Session } from "../shard/session.js" */
/**
 * @typedef {{ id: string | number, note: string | null, uses: number, uses_left: number, lords: string[], made: string,
 *   expires: string, state: string }} Invitation
 */

/** An invitation names this many of the latest who came by it. */
const NAMED = 12;
/** @type {[string, string][]} */
const LIVES = [
  ["1h", "An hour"],
  ["1d", "A day"],
  ["7d", "A week"],
  ["30d", "30 days"],
  ["90d", "90 days"],
];

/** @param {Session} session */
export function invitationsPart(session) {
  const uses = h("input", { type: "number", min: 1, value: 1, required: true });
  const [life, note] = [select(LIVES, "7d"), h("input", { placeholder: "For whom, or where it is posted" })];
  const list = h("div", { class: "awaited" });

  /** @param {Invitation} invitation */
  const revoke = async ({ id }) => {
    if (!(await ask("Revoke the invitation?", "Its link will stop working. Those who came by it stay.", "Revoke")))
      return;
    await session.api.post(`invitations/${id}/revoke`, {});
    refresh(true);
  };
  /** @param {Invitation} invitation */
  const entry = (invitation) => {
    const { id, note, uses, uses_left, lords, expires, state } = invitation;
    const names = lords.map((lord) => link(session, "lords", lord));
    return h(
      "article",
      {},
      h(
        "header",
        {},
        h("h3", {}, h("bdi", {}, note ?? `Invitation ${id}`)),
        state === "open" && button("Revoke", () => revoke(invitation), { class: "small" }),
      ),
      facts([
        ["State", h("span", { class: state === "open" ? "good" : "quiet" }, title(state))],
        ["Used", `${figure(uses - uses_left)} of ${figure(uses)}`],
        ["Expiry", date(expires)],
        [
          "Joined",
          names.length > 0 &&
            h(
              "span",
              { class: "actions" },
              names.slice(-NAMED),
              names.length > NAMED && `and ${figure(names.length - NAMED)} before them`,
            ),
        ],
      ]),
    );
  };
  const refresh = live(list, async () => {
    /** @type {{ invitations: Invitation[] }} */
    const { invitations } = await session.api.get("invitations");
    const isClosed = (/** @type {Invitation} */ { state }) => Number(state !== "open");
    const ordered = invitations.reverse().sort((a, b) => isClosed(a) - isClosed(b));
    return [ordered.length ? ordered.map(entry) : nothing("Nobody has been invited yet.")];
  });

  const onsubmit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const terms = { uses: uses.valueAsNumber, expires_in: life.value, note: note.value.trim() || undefined };
    const { invitation } = await session.api.post("invitations", terms);
    note.value = "";
    showLink(
      "Invitation link",
      "Whoever opens this chooses a name and is playing. It is shown only once.",
      addressOf({ invitation }),
    );
    refresh(true);
  };
  const form = h(
    "form",
    { class: "stack", onsubmit },
    h("div", { class: "row" }, field("How many may join", uses), field("Good for", life)),
    field("Note", note),
    h("button", { class: "main" }, "Make an invitation"),
  );
  return { element: h("div", { class: "stack" }, form, list), refresh };
}
