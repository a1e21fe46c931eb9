// Running a season from the console: getting in, looking after the lords, and the end.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, asAlice, becomes, browser, give, openTab, press, shows, startShard, visit } from "./rig.js";

const sheetOf = (page, name) => page.getByRole("dialog", { name, exact: true });

/** Presses a button that opens a sheet of the same name, fills that in, and sends it. */
async function order(page, verb, fields = {}) {
  await press(page, verb);
  const form = sheetOf(page, verb);
  for (const [label, text] of Object.entries(fields)) await form.getByLabel(label).fill(text);
  await give(form, verb);
}

/** Takes the link out of the sheet that shows it. */
async function takeLink(page, name) {
  const link = await page.getByRole("textbox", { name, exact: true }).inputValue();
  await press(sheetOf(page, name), "Close");
  return link;
}

test("a newcomer joins by an invitation, stays signed in, and links and revokes another device", async (t) => {
  const shard = await startShard(t, "season.toml");
  const desk = await visit(t, browser, `${shard.link}&tab=Desk&desk=invitations`);
  await desk.getByLabel("How many may join").fill("2");
  await desk.getByLabel("Note").fill("The forum");
  await press(desk, "Make an invitation");
  const invitation = await takeLink(desk, "Invitation link");

  const phone = await browser.newContext(PHONE);
  const first = await visit(t, phone, invitation);
  await first.getByLabel("Your name").fill("Alice");
  await first.getByLabel("Stay signed in").check();
  await press(first, "Join");
  await shows(first.getByRole("alert"), /alice/i);
  assert.equal(first.url(), shard.url, "the invitation leaves the address bar");
  await first.getByLabel("Your name").fill("Dora");
  await press(first, "Join");
  await first.getByRole("tab", { name: "Realm" }).waitFor();
  await first.close();
  await shows(desk, "1 of 2");
  await press(desk, "Revoke");
  await press(desk.getByRole("dialog"), "Revoke");
  await shows(desk, "Revoked");

  const page = await visit(t, phone, invitation);
  t.after(() => phone.close());
  await shows(page.getByRole("alert"), /revoked/);
  await press(page, "I have joined already");
  await press(page, "Dora");
  await press(page, "Make a link for another device");
  await desk.goto(await takeLink(page, "Link for another device"));
  await press(desk, "Sign in");
  await desk.getByRole("button", { name: "Dora", exact: true }).first().waitFor();

  const other = sheetOf(page, "Dora").getByRole("listitem").filter({ hasNotText: "This device" });
  await press(other, "Revoke");
  await press(sheetOf(page, "Revoke this sign-in?"), "Revoke");
  await shows(desk.getByRole("alert"), /revoked/);
  await other.waitFor({ state: "detached" });
  assert.equal((await shard.call("tokens?as=Dora")).tokens.length, 1);
});

test("the operator sees a lord's last order, and bans, renames and hands them to a bot", async (t) => {
  const shard = await startShard(t, "season.toml");
  await shard.send({ by: "alice", command: "march", from: "Ashford", to: "Birch", troops: { captain: 1 } });
  await shard.wait("3h");
  const [desk, alice] = [await visit(t, browser, `${shard.link}&tab=Desk`), await asAlice(t, shard, PHONE)];
  const listed = () => desk.locator(".desk .entry").allTextContents();
  await becomes(listed, ["bob no order yet", "alice march, 3h ago"]);
  await desk.getByRole("button", { name: /^alice/ }).click();
  const lord = sheetOf(desk, "Lord");

  await order(desk, "Ban", { Reason: "two accounts" });
  await shows(alice.locator(".ban"), "two accounts");
  await shows(lord, "two accounts");
  await order(desk, "Lift the ban");
  await alice.locator(".ban").waitFor({ state: "hidden" });

  await order(desk, "Rename", { "New name": "Alys" });
  await alice.locator(".who", { hasText: "Alys" }).waitFor();
  await lord.getByRole("heading", { name: "Alys" }).waitFor();
  await order(desk, "Hand to a bot");
  assert.equal(await shard.state("lords/Alys/bot"), true);
  await order(desk, "Hand back");
  assert.equal(await shard.state("lords/Alys/bot"), false);
  await order(desk, "Sign out everywhere");
  await shows(alice.getByRole("alert"), /revoked/);

  await press(lord, "Close");
  await desk.getByLabel("Find on the map").fill("alic");
  await shows(desk.locator(".found"), "was alice");
  await desk.getByLabel("View as").selectOption("Alys");
  await desk.getByLabel("Go to a moment").fill("1h");
  await desk.keyboard.press("Enter");
  await becomes(() => desk.getByLabel("View as").inputValue(), "alice");
});

test("the season shows its goal, its time and its winner, and is extended", async (t) => {
  const shard = await startShard(t, "season.toml");
  await shard.wait("155h");
  const page = await visit(t, browser, `${shard.link}&tab=Desk&desk=season`);
  const season = page.getByRole("article", { name: "Season" });
  await shows(season, (await shard.state("season")).goal.text);
  // Ten days less 155 hours, and less the moment for which the world ran before it was paused.
  await shows(season, /^3d 1[23]h$/);
  await shard.wait("4d");
  await shows(season, "The season is over");
  assert.match(await season.textContent(), /Winner\s*alice/);
  await order(page, "Extend", { By: "2d" });
  await shows(season, "12d 00:00");
  assert.equal(await shard.state("season/over"), false);

  // The form that is made from the order's schema takes a length of time as it is written.
  await openTab(page, "Orders");
  await order(page, "Extend season", { For: "1d 12h" });
  assert.equal(await shard.state("season/ends"), 13.5 * 24 * 3_600_000);
});
