// What a lord is told has happened, held to what did.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, asAlice, asLord, becomes, browser, openTab, picture, press, shows, startShard, visit } from "./rig.js";

const HOST = { swordsman: 40, captain: 1 };

test("both lords read that the last village fell, who was taken, and the eviction", async (t) => {
  const shard = await startShard(t, "war.toml");
  const siege = { command: "siege", from: "Ashford", target: "Bobton", goal: "capture", troops: HOST };
  await shard.send({ by: "alice", ...siege });
  await shard.wait("1d");
  const told = [
    "alice takes Bobton from bob",
    "bob is evicted from their last stronghold",
    "alice takes 4 archer of Bobton prisoner",
  ];
  for (const lord of ["alice", "bob"]) {
    const page = await asLord(t, shard, lord, lord === "bob" ? PHONE : undefined);
    if (lord === "bob") await shows(page.getByRole("tabpanel"), told[1]);
    await openTab(page, "Battles");
    await shows(page.getByRole("tabpanel"), "Battle 1");
    const aftermath = await page.locator(".reports .aftermath li").allTextContents();
    assert.deepEqual(
      aftermath.filter((sentence) => told.includes(sentence)),
      told,
    );
    const isOwnAffair = (sentence) => sentence.includes("the village is taken");
    assert.equal(aftermath.some(isOwnAffair), lord === "alice", "each reads only what they heard");

    await openTab(page, "Feed");
    const lines = page.locator(".feed li.battle p");
    await becomes(async () => (await lines.allTextContents()).slice(0, 2), told.slice(0, 2));
    assert.ok((await lines.allTextContents()).includes(told[2]));
  }
});

test("loot that finds no room is told as lost, and an open Cancel shows the refund now due", async (t) => {
  const shard = await startShard(t, "war.toml");
  const room = await shard.state("villages/Ashford/room/meat");
  await shard.send({ command: "grant", lord: "alice", goods: { meat: room - 10 } });
  await shard.send({ by: "alice", command: "raid", from: "Ashford", target: "Den", name: "hunt", troops: HOST });
  await shard.wait("1d");
  // It costs 400 gold and 400 bread, and takes eight hours.
  await shard.send({ by: "alice", command: "research", topic: "levy_drill" });
  const page = await asAlice(t, shard);
  await openTab(page, "Feed");
  const loot = await shard.state("battles/1/loot/meat");
  await shows(page.locator(".feed"), `hunt loses ${loot - 10} meat, for which the stores have no room`);
  await shows(page.locator(".feed"), /^Ashford will research levy drill by 1d 08:00$/);

  await openTab(page, "Realm");
  await press(page.getByRole("tabpanel"), "Cancel");
  const form = page.getByRole("dialog");
  await shows(form, "400 Gold");
  await shard.wait("2h");
  await shows(form, "300 Gold");
  await press(form, "Cancel the work");
  await becomes(() => shard.state("lords/alice/gold"), 4900);
});

test("a match that is called off says so, its moves take one line, and its last blow is drawn", async (t) => {
  const shard = await startShard(t, "war.toml");
  const begin = async () => {
    await shard.send({ by: "bob", command: "challenge", lord: "alice", stake: 10, name: "duel" });
    await shard.send({ by: "alice", command: "accept_challenge", match: "duel" });
  };
  await begin();
  const page = await asAlice(t, shard);
  const board = page.getByRole("dialog");
  await press(page, "Open the board");
  await shows(board, "bob to move");
  const opening = await picture(board.locator("canvas"));
  // The computer plays out both sides.
  await shard.wait("10d");
  await shows(board, "The match is over");
  const { attacker, defender } = await shard.state("battles/1");
  const left = async () => (await board.locator(".side b").allTextContents()).map((text) => parseInt(text));
  assert.deepEqual(await left(), [attacker.units, defender.units]);
  await becomes(async () => (await picture(board.locator("canvas"))) !== opening, true);
  await press(board, "Close");

  await begin();
  for (let move = 0; move < 50; move++) {
    const { turn, legal_moves } = await shard.state("matches/duel");
    const chosen = legal_moves.find((move) => move.hold) ?? "end_turn";
    await shard.send({ by: turn, command: "play", match: "duel", move: chosen });
  }
  await press(page, "Open the board");
  await shows(board, "Turn ");
  await shard.send({ command: "set_rules", rules: { market: { sells_for: 0.3 } } });
  await shows(board, "Called off, stakes returned");
  assert.equal(await board.getByText("Battle 1").count(), 0);
  await press(board, "Close");

  await openTab(page, "Feed");
  await shows(page.locator(".feed"), "in duel (and 49 earlier)");
  await shows(page.locator(".feed"), "Battle 1");
});

test("every replay of a bot world ends as its report says", async (t) => {
  const shard = await startShard(t, "bots.toml");
  const { reports } = await shard.call("reports?limit=500");
  const page = await visit(t, browser, shard.url);
  const sum = (counts) => Object.values(counts).reduce((total, count) => total + count, 0);
  const seen = new Set();
  for (const report of reports) {
    const replay = await shard.call(`battles/${report.number}/replay`);
    const [opening, ending] = await page.evaluate(endsOfViewer, [report, replay]);
    const name = (side) => report[side].lord ?? report[side].name;
    assert.equal(ending.winner, `${name(report.winner)} wins`, report.text);
    for (const [n, side] of ["attacker", "defender"].entries()) {
      const { troops, lost_by_unit, companies = [], units } = report[side];
      const [men, lost, host] = [sum(troops), sum(lost_by_unit), ending.hosts[n]];
      assert.match(ending.losses[n], new RegExp(`^${name(side)} lost ${lost}(,|$)`), report.text);
      assert.equal(host.lost ?? 0, lost, report.text);
      seen.add(report.engine);
      if (report.engine === "skirmish") assert.equal(host.standing, units, report.text);
      if (!sum(report.attacker.troops)) continue;

      assert.deepEqual([sum(opening.hosts[n]), sum(host)], [men, men], `${report.text}: nobody goes unaccounted for`);
      const hasFled = ({ condition }) => condition === (report.engine === "fort" ? "routed" : "fled");
      const fled = sum((units ?? companies).filter(hasFled).map((body) => body.men));
      assert.equal(host.fled ?? 0, lost === men ? 0 : fled, report.text);
      // Only those who took no part can be lost beyond what the engine says.
      assert.equal(ending.losses[n].includes("after the fighting"), lost > report[side].lost, report.text);
      if (host.fled) seen.add("flight");
      if (lost > report[side].lost) seen.add(`${report.engine} train`);
    }
  }
  const wanted = ["castle", "field", "fort", "skirmish", "flight", "field train", "fort train"];
  assert.deepEqual(
    wanted.filter((kind) => !seen.has(kind)),
    [],
  );
});

/** What the viewer says round the picture at a battle's start and at its end. It runs in the page. */
async function endsOfViewer([report, replay]) {
  const viewer = (await import("/console/panels/reports.js")).viewerOf(report, replay);
  const texts = (within, part) => [...within.querySelectorAll(part)].map(({ textContent }) => textContent);
  const plain = (text) => text.replace(/(?<=\d),(?=\d)/g, "");
  const counters = (host) => {
    const parts = [`${texts(host, "b")} standing`, ...texts(host, "small")[0].split(" · ").filter(Boolean)];
    return Object.fromEntries(parts.map((part) => [part.replace(/^\S+ /, ""), parseInt(plain(part))]));
  };
  const slider = viewer.querySelector("input");
  return [0, slider.max].map((time) => {
    slider.value = time;
    slider.dispatchEvent(new Event("input"));
    return {
      hosts: [...viewer.querySelectorAll(".host")].map(counters),
      winner: texts(viewer, ".verdict:not([hidden]) h2")[0],
      losses: texts(viewer, ".verdict .loss").map(plain),
    };
  });
}
