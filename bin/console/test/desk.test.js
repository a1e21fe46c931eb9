// The support desk: tickets answered from the console, and the views that must not mislead the operator.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, MARKUP, PHONE, becomes, browser, give, openTab, press, shows, startShard, visit } from "./rig.js";

/** Alice's `vanguard` raids Markup on day 1 and comes home. On day 2 she tries to recall it. */
async function startWithRaid(t) {
  const shard = await startShard(t);
  await shard.wait("1d");
  const raid = { command: "raid", from: "Ashford", target: "Markup", troops: { swordsman: 20, captain: 1 } };
  const { seq } = await shard.send({ by: "alice", name: "vanguard", ...raid });
  await shard.wait("1d");
  await assert.rejects(shard.send({ by: "alice", command: "recall", army: "vanguard" }), /no army/);
  return { shard, setOut: seq };
}

async function enter(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

/** The cells of a ledger's first row of that name. */
const ledgerRow = (sheet, name) =>
  sheet.locator("table.sums tr", { hasText: name }).first().locator("td").allTextContents();

test("an army that is gone is found, explained and linked to", async (t) => {
  const { shard, setOut } = await startWithRaid(t);
  const page = await visit(t, browser, shard.link);
  const sheet = page.getByRole("dialog", { name: "vanguard" });
  await page.getByLabel("Find on the map").fill("ANGU");
  await shows(page, "army, gone 1d");
  await page.keyboard.press("Enter");
  await shows(sheet, "goes into Ashford");
  await sheet.getByRole("button", { name: "Watch battle 1" }).waitFor();
  await press(sheet, "Story");
  await shows(sheet, /recall.*refused/);
  await press(sheet, "Chart");
  await sheet.getByRole("img", { name: "Troops over time" }).waitFor();
  await press(sheet, "Ledger");
  await becomes(() => ledgerRow(sheet, "Marched out"), ["+1", "+20"]);

  await press(sheet, "Share this view");
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  assert.equal(link, `${shard.url}#value=armies/vanguard&view=ledger`);
  await page.goto(link);
  await page.getByRole("textbox", { name: "Link" }).waitFor({ state: "detached" });
  await becomes(() => ledgerRow(sheet, "Marched out").catch(() => []), ["+1", "+20"]);
  await press(sheet.locator(".movements"), "1d 00:00");
  await shows(page.locator(".timeline"), `record ${setOut} ·`);

  await openTab(page, "Inspect");
  await page.getByText("When did it happen?").click();
  await page.getByLabel("Condition").fill("battles/*/winner == attacker");
  await press(page, "Find when");
  await page.getByTitle("Go there").click();
  const { seq } = await shard.call("why/battles/1/winner");
  await becomes(() => new URLSearchParams(new URL(page.url()).hash.slice(1)).get("at"), `${seq}`);
  await page.getByRole("button", { name: "winner attacker" }).waitFor();
});

test("the feed and the battles are narrowed, and the address keeps the filters", async (t) => {
  const { shard } = await startWithRaid(t);
  const troops = { swordsman: 10, captain: 1 };
  await shard.send({ by: "alice", command: "raid", from: "Ashford", target: "Den", name: "hunt", troops });
  await shard.wait("1d");
  await shard.send({ command: "grant", lord: "alice", gold: 5, reason: "lost harvest" });
  const page = await visit(t, browser, `${shard.link}&tab=Battles`);
  const panel = page.getByRole("tabpanel");
  const battles = async () => (await panel.textContent()).match(/Battle \d/g);
  await becomes(battles, ["Battle 2", "Battle 1"]);
  await enter(page, "Army", "hunt");
  await becomes(battles, ["Battle 2"]);
  await press(panel, "Clear");
  await enter(page, "Lord", MARKUP);
  await becomes(battles, ["Battle 1"]);
  await becomes(() => page.url().includes("battles.lord="), true);
  await page.reload();
  await becomes(battles, ["Battle 1"]);
  await panel.getByLabel("Kind").selectOption("siege");
  await shows(panel, "Nothing matches");

  await openTab(page, "Feed");
  await enter(page, "Search for words", "HARVEST");
  await press(panel, "Everything");
  await shows(panel, "lost harvest");
  assert.equal(await panel.locator("ol > li").count(), 1);
  await enter(page, "Army", "vangaurd");
  await shows(panel, 'did you mean "vanguard"');
});

test("a lord's view in the past shows nothing that was not so, or not theirs to know", async (t) => {
  const shard = await startShard(t);
  await shard.wait("2d");
  await shard.send({ command: "join", lord: "dora" });
  const { seq } = await shard.send({ command: "grant", lord: "alice", renown: 90, gold: 50, reason: "a secret" });
  await shard.wait("1d");
  const page = await visit(t, browser, `${shard.link}&as=dora&tab=Standings`, {
    ...DESKTOP,
    timezoneId: "Asia/Kolkata",
  });
  const key = page.locator("figcaption");
  await shows(key, "alice 90");

  await enter(page, "Go to a moment", "1d 01:20");
  await shows(page, "Not joined yet");
  assert.equal(await page.getByLabel("World time").textContent(), "1d 01:20");
  assert.equal(await page.locator("canvas:visible, [role=tabpanel]:visible").count(), 0);
  await press(page, "Take the operator's view");
  await shows(key, "1d 01:20");
  assert.match(await key.textContent(), /alice 0/);
  assert.equal(await page.locator(".chart text").last().textContent(), "1d 01:20");

  await enter(page, "Go to a moment", "3,000");
  await shows(page, "there is no record 3000");
  assert.equal(await page.getByLabel("World time").textContent(), "1d 01:20");
  const asked = page.waitForRequest(/moment\?at=1999/);
  await enter(page, "Go to a moment", "Tue 1999-03-02 18:00");
  assert.equal(new URL((await asked).url()).searchParams.get("at"), "1999-03-02 18:00+0530");
  await shows(page, "is out of range");
  await enter(page, "Go to a moment", `Record ${seq} · 2d 00:00`);
  await shows(key, "alice 90");

  await page.getByLabel("View as").selectOption("dora");
  await openTab(page, "Inspect");
  await enter(page, "Path", "lords/alice/renown");
  await press(page, "Why?");
  const sheet = page.getByRole("dialog");
  await shows(sheet, "0 → 90");
  assert.match(await sheet.textContent(), /Only what dora knew/);
  assert.doesNotMatch(await sheet.textContent(), /a secret/);
  await press(sheet, "Show everything");
  await shows(sheet, "a secret");
  assert.match(await sheet.textContent(), /more than dora/);
});

test("a lord has the why, ledger and chart of their own numbers, and of nobody else's", async (t) => {
  const shard = await startShard(t);
  await shard.wait("1d");
  await shard.send({ command: "grant", lord: "alice", gold: 50, reason: "an outage" });
  const link = `${shard.url}#token=${await shard.tokenOf("alice")}&value=lords/alice/gold&at=1`;
  const page = await visit(t, browser, link, PHONE);
  const sheet = page.getByRole("dialog");
  await shows(page, "You are shown your own");
  await shows(sheet, "5,000 → 5,050");
  assert.equal(await sheet.getByRole("button", { name: /Story|Record/ }).count(), 0);
  await press(sheet, "Ledger");
  await becomes(() => ledgerRow(sheet, "Closing"), ["5,050"]);
  assert.deepEqual(await ledgerRow(sheet, "Grant"), ["+50"]);
  await press(sheet, "Chart");
  await shows(sheet.locator("figcaption"), "Gold 5,050");

  await page.goto(`${shard.url}#${new URLSearchParams({ value: `lords/${MARKUP}/gold`, view: "ledger" })}`);
  await shows(sheet, "a lord may ask about themselves");
  assert.doesNotMatch(await sheet.textContent(), /300/);
});

test("a long ledger and a long feed are paged both ways, and a redraw keeps the reader's place", async (t) => {
  const shard = await startShard(t);
  const grant = (reason) => shard.send({ command: "grant", lord: "alice", gold: 1, reason });
  await Promise.all(Array.from({ length: 230 }, (_, n) => grant(`gift ${n}`)));
  const page = await visit(t, browser, `${shard.link}&feed=everything&value=lords/alice/gold&view=ledger`);
  const lastBalance = () => page.locator(".movements td").last().textContent();
  await becomes(lastBalance, "5,200");
  await press(page, "30 later");
  await becomes(lastBalance, "5,230");
  await press(page.getByRole("dialog"), "Earlier");
  await becomes(lastBalance, "5,200");
  await press(page, "Close");

  const entries = page.locator(".feed ol > li");
  const [newest, words] = [
    await entries.first().textContent(),
    await entries.nth(20).locator("p").first().textContent(),
  ];
  await press(page, "Earlier");
  await press(page, "Later");
  await becomes(() => entries.first().textContent(), newest);
  const read = page.getByText(words, { exact: true });
  await read.scrollIntoViewIfNeeded();
  await read.selectText();
  const { y } = await read.boundingBox();
  await grant("the latest");
  await shows(page, "the latest");
  assert.ok(Math.abs((await read.boundingBox()).y - y) < 2);
  assert.equal(await page.evaluate(() => `${getSelection()}`), words);
});

test("the operator is still signed in after a new token and a reload", async (t) => {
  const shard = await startShard(t);
  const page = await visit(t, browser, `${shard.link}&tab=Orders`);
  await press(page, "New operator token");
  await give(page.getByRole("dialog"), "New operator token");
  await shows(page, "shown only once");
  await assert.rejects(shard.call("me"), /revoked|unknown/);
  await page.reload();
  await page.getByLabel("Timeline").waitFor();
});
