// The card over the map, for whatever is selected.

import { button, h } from "../page/dom.js";
import { iconButton } from "../page/icons.js";
import { live } from "../page/live.js";
import { title } from "../page/words.js";
import { deeds } from "./deeds.js";
import { SINGULAR } from "./finder.js";
import { actions } from "./parts.js";
import { sketch } from "./sketch.js";

/** @import { Session } from "../shard/session.js" */

/** @param {Session} session */
export function card(session) {
  const element = h("section", { class: "card", "aria-label": "Selected" });
  const refresh = live(element, async () => {
    const subject = session.selected;
    if (!subject) return [];
    const { collection, name } = subject;
    const seen = await session.state(collection, name);
    const heading = h(
      "div",
      {},
      h("h2", {}, h("bdi", {}, name)),
      h("p", { class: "quiet" }, title(seen?.kind ?? SINGULAR[collection] ?? collection)),
    );
    const inspect =
      session.isOperator && button("Inspect", () => session.tell("inspect", [collection, name]), { class: "small" });
    return [
      h(
        "header",
        {},
        heading,
        iconButton("close", "Close", () => session.select(null)),
      ),
      actions(seen && deeds(session, subject, seen), inspect),
      seen ? sketch(session, subject, seen) : h("p", { class: "quiet" }, "It is not to be seen at this moment."),
    ];
  });
  session.on("select", () => refresh(true));
  session.on("realm", () => session.isQuiet || refresh());
  return element;
}
