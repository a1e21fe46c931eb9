// Opening the view that a link names, and keeping the address to the view.

import { button, fill, h } from "../page/dom.js";
import { announce } from "../page/sheet.js";
import { actions } from "../panels/parts.js";
import { watch } from "../panels/reports.js";
import { keep, linked } from "./link.js";
import { lordSheet } from "./lords.js";
import { explain } from "./value.js";

/** @import { Session } from "../shard/session.js" */

/** Takes the link's moment and lord, before anything is drawn. @param {Session} session */
export async function takeLinkedLens(session) {
  const [at, as] = [linked("at"), linked("as")];
  if (session.isOperator && (at || as)) await session.startFrom(at || null, as || null);
}

/** Opens the rest of the link over the console. @param {Session} session */
export function followLink(session) {
  const note = () => {
    const { at, as, selected } = session;
    keep({ at, as, select: selected && `${selected.collection}/${selected.name}` });
  };
  session.on("lens", note);
  session.on("select", note);
  note();
  if (!session.isOperator && (linked("at") || (linked("as") ?? session.me) !== session.me))
    announce("This link is to another moment or another lord's view. You are shown your own, as it is now.", "bad");
  const [[collection, name], value] = ["select", "value"].map((key) => linked(key)?.split("/") ?? []);
  const [battle, managed] = [linked("battle"), linked("manage")];
  if (name) session.select({ collection, name }, true);
  if (value[0]) explain(session, value, { view: linked("view"), period: linked("period"), of: linked("of") });
  if (managed && session.isOperator) lordSheet(session, managed);
  if (battle) watch(session, Number(battle));
}

/** Stands in for the map and the tabs while there is nothing to see from the moment and lord chosen. @param {Session} session */
export function curtain(session) {
  const element = h("section", { class: "curtain", role: "status" });
  let shown = "";
  const show = () => {
    const { absence } = session;
    if (shown === (shown = absence?.why ?? "")) return;
    fill(
      element,
      absence && [
        h("h2", {}, absence.isTooEarly ? "Not joined yet" : "Nothing to see"),
        h("p", { class: "quiet" }, absence.why),
        actions(
          session.at !== null && button("Back to the present", () => session.travel(null)),
          session.as !== null && button("Take the operator's view", () => session.viewAs(null)),
        ),
      ],
    );
  };
  session.on("clock", show);
  show();
  return element;
}
