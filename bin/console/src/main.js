// The console: signs in, then lays out the map, the panels and the timeline.

import { mapView } from "./map/view.js";
import { fill, h } from "./page/dom.js";
import { icon } from "./page/icons.js";
import { announce, messageOf } from "./page/sheet.js";
import { header } from "./panels/header.js";
import { outageWarning } from "./panels/outage.js";
import { sidebar } from "./panels/sidebar.js";
import { timeline } from "./panels/timeline.js";
import { Api, Refused } from "./shard/api.js";
import { Session } from "./shard/session.js";

const KEPT_AS = "holdfast-token";

/** Takes the token out of a sign-in link, so that it stays out of bookmarks and shared screens. */
function tokenFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) history.replaceState(null, "", location.pathname + location.search);
  return token;
}

function signOut() {
  sessionStorage.removeItem(KEPT_AS);
  location.reload();
}

/** @param {string} token */
async function signIn(token) {
  try {
    const session = await Session.open(new Api(token, signOut));
    sessionStorage.setItem(KEPT_AS, token);
    const main = h("main", {}, mapView(session), sidebar(session), outageWarning(session));
    fill(document.body, header(session, signOut), main, session.isOperator && timeline(session));
  } catch (error) {
    const isUnknown = error instanceof Refused && error.status === 401;
    if (isUnknown) sessionStorage.removeItem(KEPT_AS);
    gate(isUnknown ? "This shard does not know that token." : messageOf(error));
  }
}

/** The sign-in page. @param {string} [problem] */
function gate(problem) {
  const token = h("input", {
    type: "password",
    required: true,
    autocomplete: "current-password",
    pattern: "\\s*[!-~]+\\s*",
  });
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    signIn(token.value.trim().replace(/^.*#token=/, ""));
  };
  const form = h(
    "form",
    { class: "gate", onsubmit },
    icon("keep"),
    h("h1", {}, "Holdfast"),
    h("label", { class: "field" }, h("span", {}, "Token"), token),
    problem && h("p", { class: "bad", role: "alert" }, problem),
    h("button", { class: "main" }, "Sign in"),
    h(
      "p",
      { class: "quiet" },
      "A lord's token comes from the operator. The operator's is in the world's folder, in operator.token.",
    ),
  );
  fill(document.body, form);
  token.focus();
}

addEventListener("unhandledrejection", ({ reason }) => announce(messageOf(reason), "bad"));
addEventListener("hashchange", () => {
  const token = tokenFromLink();
  if (!token) return;
  sessionStorage.setItem(KEPT_AS, token);
  location.reload();
});

const token = tokenFromLink() ?? sessionStorage.getItem(KEPT_AS);
if (token) signIn(token);
else gate();
