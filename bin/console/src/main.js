// The console: signs in, then lays out the map, the panels and the timeline.

import { conceal, linked } from "./desk/link.js";
import { curtain, followLink, takeLinkedLens } from "./desk/view.js";
import { banWarning } from "./entry/account.js";
import { byDevice, byInvitation, byToken, turnedAway } from "./entry/doors.js";
import { forgetToken, isRemembered, keepToken, keptToken, takeFarewell } from "./entry/keyring.js";
import { mapView } from "./map/view.js";
import { fill, h } from "./page/dom.js";
import { announce, messageOf } from "./page/sheet.js";
import { header } from "./panels/header.js";
import { outageWarning } from "./panels/outage.js";
import { sidebar } from "./panels/sidebar.js";
import { timeline } from "./panels/timeline.js";
import { Api, Refused } from "./shard/api.js";
import { Session } from "./shard/session.js";

/** The token that the link brings or leads to, or else the one that is kept, or else one that is typed. */
function obtainToken() {
  const secrets = ["token", "invitation", "device"];
  const [token, invitation, device] = secrets.map(linked);
  // They stay out of bookmarks and shared screens.
  conceal(secrets);
  if (invitation) return byInvitation(invitation);
  if (device) return byDevice(device);
  if (token) keepToken(token);
  return keptToken() || byToken(takeFarewell());
}

/** Starts again at the sign-in page, which says why. @param {Refused} refused */
function expel({ message }) {
  forgetToken(message);
  location.reload();
}

/** @param {string} token */
async function signIn(token) {
  /** @type {Session | undefined} */
  let session = undefined;
  session = await Session.open(new Api(token, (refused) => session?.isChangingToken || expel(refused)));
  keepToken(token);
  session.on("token", (token) => keepToken(token, isRemembered()));
  await takeLinkedLens(session);
  const main = h("main", {}, mapView(session), sidebar(session), outageWarning(session), curtain(session));
  fill(document.body, header(session), banWarning(session), main, session.isOperator && timeline(session));
  followLink(session);
}

addEventListener("unhandledrejection", ({ reason }) => announce(messageOf(reason), "bad"));

await signIn(await obtainToken()).catch((error) =>
  error instanceof Refused && error.status === 401 ? expel(error) : turnedAway(messageOf(error), "Try again"),
);
