// A lord's holdings, and the screens from which they are ordered.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { asAlice, asLord, becomes, beside, give, openTab, press, select, shows, startShard } from "./rig.js";

/** Alice's console, with the sheet that is on top. */
async function play(t) {
  const shard = await startShard(t, "lords.toml");
  const page = await asAlice(t, shard);
  const form = page.getByRole("dialog").last();
  const choose = (name) => form.getByRole("button", { name }).click();
  const type = (label, text) => form.getByLabel(label, { exact: true }).fill(text);
  /** Sends the top sheet's order. Nothing that the console wrote on it may be a raw key. */
  const send = async (verb) => {
    assert.doesNotMatch(await form.locator(".fields").textContent(), /[a-z]_[a-z]|\dms|undefined|null|NaN/);
    await give(form, verb);
  };
  return { shard, page, form, panel: page.getByRole("tabpanel"), choose, type, send };
}

test("a lord runs a village: its estate, the market, carts and cards", async (t) => {
  const { shard, page, form, panel, choose, type, send } = await play(t);
  await press(panel, "Estate");
  // The land's 120 and two woodcutters' 400; 10,000 of room and a storehouse's 5,000.
  await form.getByRole("row", { name: "Wood 5,000 15,000 520 0" }).waitFor();
  await press(form, "Demolish: Woodcutter");
  await shows(form, "Nothing is refunded");
  await send("Demolish");
  await form.getByRole("row", { name: "Wood 5,000 15,000 320 0" }).waitFor();
  await press(form, "Close");

  await openTab(page, "Orders");
  await press(panel, "Trade");
  await type("Wood", "400");
  await send("Trade");
  await press(panel, "Play a card");
  await choose(/^War drums 600 gold/);
  await send("Play");
  await press(panel, "Send a cart");
  await type("Stone", "-7");
  await shows(form.locator(".preview .quiet"), "greater than or equal to 0");
  await type("Stone", "70");
  await send("Send");
  await openTab(page, "Realm");
  await shows(panel.getByRole("article").filter({ hasText: "Ashford → Fenby" }), "70 Stone");
  await shows(panel, "war drums for 8h");

  // 9,000, and a quarter of 400 for the wood, less the card.
  await press(panel, "8,500");
  await press(form, "Ledger");
  await shows(form, /card/i);
  assert.equal(await shard.state("villages/Ashford/stores/wood"), 4600);
});

test("a lord orders an army, its commanders and a fort", async (t) => {
  const { shard, page, form, choose, type, send } = await play(t);
  const card = await select(page, "first");
  await press(card, "Troops");
  // 80, less 5 for pride.
  await shows(form.getByRole("article").filter({ hasText: "Odo" }), "75 in 100");
  await press(form, "Grant a title");
  await choose(/^Constable 100 gold/);
  await send("Grant");
  await shows(form, "90 in 100");
  await press(form, "Put in command");
  await send("Appoint");
  await press(form, "Promote");
  await choose(/^Bodkins/);
  await send("Promote");
  await press(form, "Form regiments");
  await form.getByRole("heading", { name: "Form regiments" }).waitFor();
  for (const left of [1, 0]) {
    await page.goBack();
    await becomes(() => page.getByRole("dialog").count(), left);
  }
  const { leaders, companies } = await shard.state("armies/first");
  assert.deepEqual([leaders[0].name, companies[1].promotions], ["Wat", ["bodkins"]]);

  await press(card, "More");
  await press(form, "Form up");
  await form.getByLabel("Pikeman").selectOption("pike_square");
  await choose(/^Press/);
  await send("Form up");
  const { by_unit, tactics } = await shard.state("armies/first/formations");
  assert.deepEqual([by_unit, tactics.when_spent], [{ pikeman: "pike_square" }, "press"]);

  await press(card, "Split");
  await type("Captain", "1");
  await press(form, "All: Archer");
  await type("Name of the new army", "wing");
  await send("Split");
  assert.deepEqual(await shard.state("armies/wing/troops"), { archer: 30, captain: 1 });
  await page.getByRole("tabpanel").getByRole("button", { name: "wing" }).click();
  await card.getByRole("heading", { name: "wing" }).waitFor();
  await press(card, "Merge");
  await send("Merge");

  await press(await select(page, "Tor"), "Arm");
  await choose(/^Ballista/);
  await send("Arm");
  await press(card, "Withdraw");
  await send("Withdraw");
  assert.deepEqual(await shard.state("armies/first/troops"), { archer: 30, captain: 2, pikeman: 50 });

  await press(await select(page, "Dell"), "Build a fort");
  const kinds = await form
    .locator(".priced button")
    .evaluateAll((all) => all.map((it) => it.innerText.split("\n")[0] + it.ariaPressed));
  assert.deepEqual(
    kinds,
    ["Stockadefalse", "Stone fortfalse", "Citadelfalse"],
    "the cheapest is first, and none is chosen",
  );
  await choose(/^Stockade/);
  await form.getByLabel("Paid for by").selectOption("Ashford");
  await send("Build");
  assert.equal((await shard.state("lords/alice/forts")).length, 2);
});

test("a lord deals with others: prisoners, a house, the tournament and leave", async (t) => {
  const { shard, page, form, panel, type, send } = await play(t);
  await press(panel, "Offer terms");
  await type("Gold that they pay", "40");
  await send("Offer");
  await shows(panel, "You give 20 militia, and get 5 archers, 40 gold");
  await shard.send({ by: "bob", command: "offer_ransom", to: "alice", receive: { militia: 8 }, pay: 60 });
  await shows(panel, "You give 8 militia, and get 60 gold");
  await press(panel, "Accept");
  await shows(form, "This sets 8 militia free");
  await send("Accept");
  await shows(panel, "12 Militia");
  await press(panel, "Free");
  await send("Free");
  assert.deepEqual(await shard.state("lords/alice/prisoners"), {});

  await shard.send({ command: "realm_event", event: "tournament" });
  await press(panel, "Enter");
  await send("Enter");
  await shows(panel, "you among them");

  await openTab(page, "Orders");
  await press(panel, "Found a house");
  await type("Name of the house", "Ash Hall");
  await send("Found");
  await press(panel, "Invite");
  await form.getByLabel("Lord").selectOption("bob");
  await send("Invite");
  await shard.send({ by: "bob", command: "join_house", house: "Ash Hall" });
  await openTab(page, "Realm");
  await press(panel, "Expel");
  await shows(form, "bob becomes your enemy");
  await send("Expel");
  await becomes(() => shard.state("houses/Ash Hall/members"), ["alice"]);

  const carol = await asLord(t, shard, "carol");
  await openTab(carol, "Orders");
  await press(carol, "Take leave");
  await carol.getByLabel("Days away").fill("7");
  await shows(carol.getByRole("dialog"), "You must then stay away for at least 3d");
  await give(carol.getByRole("dialog"), "Take leave");
  await openTab(carol, "Realm");
  // Two days of notice, and seven away.
  await shows(carol.getByRole("article").filter({ hasText: "notice of leave" }), "in 9d");
  await press(carol, "Withdraw the notice");
  await give(carol.getByRole("dialog"), "Withdraw the notice");
  assert.equal(await shard.state("lords/carol/leave"), null);
});

test("some screen gives each of a lord's orders", async (t) => {
  const { schemas } = (await (await startShard(t)).call("openapi.json")).components;
  const files = readdirSync(beside("../src"), { recursive: true }).filter((file) => file.endsWith(".js"));
  const source = files.map((file) => readFileSync(beside(`../src/${file}`), "utf8")).join();
  const orders = Object.values(schemas).filter((schema) => schema["x-given-by"] === "lord");
  const commands = orders.map(({ properties }) => properties.command.enum[0]);
  assert.ok(commands.includes("raid"));
  assert.deepEqual(
    commands.filter((command) => !source.includes(`"${command}"`)),
    [],
  );
});
