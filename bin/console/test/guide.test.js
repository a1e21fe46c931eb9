// What a lord is told unasked: the first steps, the rule book, alerts and warnings.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, asAlice, asLord, becomes, give, openTab, press, select, shows, startShard } from "./rig.js";

test("a newcomer on a phone follows the guide through a first raid", async (t) => {
  const shard = await startShard(t, "lords.toml");
  const page = await asLord(t, shard, "carol", PHONE);
  const [step, form] = [page.getByRole("article", { name: "Next step" }), page.getByRole("dialog")];
  await shows(step, "they earn Renown");
  await press(step, "Send a scout");
  await give(form, "Scout");

  await press(step, "Choose a building");
  await form.getByRole("button", { name: /^Farm 80 gold, 120 wood · 3h Makes 140 bread a day/ }).click();
  assert.deepEqual(await page.evaluate(tooSmall), []);
  await page.goBack();
  await form.waitFor({ state: "detached" });
  await press(step, "Choose a building");
  await form.getByRole("button", { name: /^Woodcutter/ }).click();
  await give(form, "Build");

  await press(step, "Choose soldiers");
  await form.getByLabel("Militia", { exact: true }).fill("2");
  await give(form, "Recruit");
  await shard.wait("1h");
  await shows(step, "Your scouts found");
  await press(step, "Plan the raid");
  for (const unit of ["Captain", "Swordsman", "Archer"]) await press(form, `All: ${unit}`);
  await shows(form, /wins 20 of 20/);
  await give(form, "Raid");
  await shows(step, "Wait for the battle");

  await shard.wait("1h");
  await shows(page.getByRole("status"), "You won the battle at Den");
  await becomes(() => page.title(), "(1) Victory at Den · Holdfast");
  await shows(page.getByRole("tab", { name: "Battles" }), "1");
  await shows(step, "Watch your first raid");
  assert.deepEqual(await page.evaluate(tooSmall), []);
  assert.ok(await page.locator(".status").evaluate((status) => status.scrollWidth <= status.clientWidth));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  await openTab(page, "Battles");
  await becomes(() => page.title(), "Holdfast");
});

/** The buttons that a finger would miss. It runs in the page. */
function tooSmall() {
  const isSmall = (button) => {
    const { width, height } = button.getBoundingClientRect();
    return width > 0 && Math.min(width, height) < 44;
  };
  return [...document.querySelectorAll("button")].filter(isSmall).map((button) => button.textContent);
}

test("a siege and a challenge give notice on any screen, and the ring is round the village", async (t) => {
  const shard = await startShard(t, "lords.toml");
  const page = await asAlice(t, shard);
  await openTab(page, "Standings");
  const troops = { swordsman: 40, captain: 1 };
  await shard.send({ by: "bob", command: "siege", from: "Cedarby", target: "Ashford", name: "host", troops });
  // Two legs of (3 + 5) / 12 of an hour, and 4 / 12 more for entering an enemy's land.
  await shows(
    page.getByRole("status"),
    "bob's army host is coming to besiege Ashford. Arrives in 1h 40m, at 0d 01:40.",
  );
  await becomes(() => page.title(), "(1) Attack on Ashford · Holdfast");
  await shows(page.getByRole("tab", { name: "Realm" }), "1");

  const map = page.locator(".map canvas");
  await becomes(async () => (await map.evaluate(middleOfRing)) !== null, true);
  await map.click({ position: await map.evaluate(middleOfRing) });
  await page.getByRole("region", { name: "Selected" }).getByRole("heading", { name: "Ashford" }).waitFor();

  await shard.wait("2h");
  await shows(page.getByRole("status"), "41 strong, is besieging Ashford");
  await shard.send({ by: "bob", command: "challenge", lord: "alice", stake: 25 });
  await shows(page.getByRole("status"), "bob challenges you to a skirmish for 25 gold each. Lapses in 12h");
  await becomes(() => page.title(), "(2) Siege of Ashford · Holdfast");

  await openTab(page, "Realm");
  await press(page, "Sally");
  await give(page.getByRole("dialog"), "Sally");
  await becomes(async () => (await shard.state("lords/alice/reports")).length, 1);
});

/** The middle of all that is drawn in the colour of alarm. It runs in the page. */
function middleOfRing(canvas) {
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const red = [];
  for (let n = 0; n < data.length; n += 4)
    if (data[n] === 255 && data[n + 1] === 45 && data[n + 2] === 32) red.push(n / 4);
  const mean = (of) => red.reduce((sum, pixel) => sum + of(pixel), 0) / red.length / (width / canvas.clientWidth);
  return red.length ? { x: mean((pixel) => pixel % width), y: mean((pixel) => pixel / width) } : null;
}

test("the rule book follows the ruleset, and an order says first what cannot be undone", async (t) => {
  const shard = await startShard(t, "lords.toml");
  const page = await asLord(t, shard, "carol");
  const [book, form] = [page.getByRole("tabpanel"), page.getByRole("dialog")];
  await openTab(page, "Rules");
  await book.getByText("Skirmishes", { exact: true }).click();
  await shows(book, "ending your turn with a unit in the other castle");
  await book.getByLabel("Look up in the rules").fill("levy drill");
  await shows(book, "400 bread, 400 gold · 8h");
  await shard.send({ command: "set_rules", rules: { research: { levy_drill: { bonuses: { peasant_attack: 0.7 } } } } });
  await shows(book, "+70% to peasants' attack");

  await press(await select(page, "Cedarby"), "Scout");
  await shows(form, "This ends your protection, which has 2d to run");
  await press(form, "Close");

  // The stake is typed and sent in one breath, before its warning can have been read.
  await press(await select(page, "bob"), "Challenge");
  await form.getByLabel("Gold that each stakes").fill("9000");
  await shows(form, "250");
  await form.getByLabel("Gold that each stakes").evaluate((stake) => {
    stake.value = "30";
    stake.form.requestSubmit();
  });
  await shows(form, "You stake 30 gold");
  assert.deepEqual(await shard.state("lords/carol/matches"), []);
  await give(form, "Challenge");
  assert.equal(await shard.state("lords/carol/gold"), 970);
});
