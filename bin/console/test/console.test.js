// The console, used as an operator and as a lord would use it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { MARKUP, PHONE, asAlice, becomes, browser, openTab, picture, press, scrub, select, shows } from "./rig.js";
import { give, startShard, visit } from "./rig.js";

async function inspect(page, path) {
  await openTab(page, "Inspect");
  await page.getByLabel("Path").fill(path);
  await page.keyboard.press("Enter");
}

test("a lord signs in, sends a raid and watches its replay", async (t) => {
  const shard = await startShard(t);
  const page = await visit(t, browser, shard.url);
  await page.getByLabel("Token").fill("not-a-token");
  await press(page, "Sign in");
  await shows(page, /unknown|not know/);
  await page.getByLabel("Token").fill(await shard.tokenOf("alice"));
  await press(page, "Sign in");

  await press(await select(page, "Den"), "Raid");
  const form = page.getByRole("dialog");
  await press(form, "All: Swordsman");
  await shows(form, /commander/);
  await press(form, "All: Captain");
  await form.getByLabel("Name of the army").fill("hunt");
  await shows(form, "Arrives");
  await press(form, "Raid");
  await form.waitFor({ state: "detached" });
  assert.deepEqual(await shard.state("armies/hunt/troops"), { captain: 1, swordsman: 20 });
  assert.equal(await page.getByLabel("Timeline").count(), 0, "the past is the operator's");

  await shard.wait("1d");
  await openTab(page, "Battles");
  await shows(page, "Victory");
  await press(page, "Watch");
  const replay = page.getByRole("dialog");
  await becomes(() => replay.getByLabel("Time in the battle").evaluate((slider) => slider.value > 1), true);
  await replay.getByLabel("Speed").selectOption("16");
  await replay.getByRole("heading", { name: "alice wins" }).waitFor();
  const { attacker } = await shard.state("battles/1");
  assert.equal(await replay.locator(".host.attacker b").textContent(), `${21 - attacker.lost}`);
  const ending = await picture(replay.locator("canvas"));
  await scrub(page, 0);
  assert.equal(await replay.locator(".host.attacker b").textContent(), "21");
  assert.notEqual(await picture(replay.locator("canvas")), ending);
});

test("the operator follows the printed link, asks why, and drags the timeline back", async (t) => {
  const shard = await startShard(t);
  await shard.wait("1d");
  await shard.send({ command: "grant", lord: "alice", gold: 50, reason: "an outage" });
  await shard.wait("1h");
  const page = await visit(t, browser, shard.link);
  await inspect(page, "lords/alice");
  assert.doesNotMatch(page.url(), /token/, "the token leaves the address bar");

  await press(page, "gold 5,050");
  await shows(page.getByRole("dialog"), "5,000 → 5,050");
  await shows(page.getByRole("dialog"), "an outage");
  await press(page.getByRole("dialog"), "Close");

  const { x, y, width, height } = await page.getByLabel("Timeline").boundingBox();
  await page.mouse.move(x + width - 6, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 });
  await page.mouse.up();
  // Half of 25 hours.
  await shows(page.getByLabel("World time"), /^0d 12:/);
  await page.getByRole("button", { name: "gold 5,000" }).waitFor();
  await press(page, "Live");
  await page.getByRole("button", { name: "gold 5,050" }).waitFor();

  await page.getByLabel("View as").selectOption(MARKUP);
  await page.getByRole("button", { name: "gold 5,050" }).waitFor({ state: "detached" });
  await page.getByRole("button", { name: "renown 0" }).waitFor();
});

test("the operator steps, sets the speed and resumes", async (t) => {
  const shard = await startShard(t);
  const march = { by: "alice", command: "march", from: "Ashford", to: "Birch", name: "first", troops: { captain: 1 } };
  const { arrives } = await shard.send(march);
  const page = await visit(t, browser, shard.link);
  await press(page, "Step to the next thing due");
  await becomes(() => shard.state("time"), arrives);
  await press(page, "Everything");
  await shows(page.getByRole("tabpanel"), "Birch");
  await page.getByLabel("World speed").selectOption("21600");
  await press(page, "Resume");
  await shows(page.locator(".status"), "21,600×");
  await becomes(async () => (await shard.state("time")) > arrives + 3_600_000, true);
});

test("a name that looks like markup is shown as text", async (t) => {
  const shard = await startShard(t);
  const troops = { swordsman: 20, captain: 1 };
  await shard.send({ by: "alice", command: "raid", from: "Ashford", target: "Markup", name: "<b>host", troops });
  await shard.wait("1d");
  const page = await visit(t, browser, shard.link);
  const showsName = async (within) => {
    await shows(within, MARKUP);
    assert.equal(await page.locator("img").count(), 0);
  };
  await showsName(await select(page, MARKUP));
  await inspect(page, "lords");
  await showsName(page.getByRole("tabpanel"));
  for (const [tab, part] of [
    ["Feed", "ol"],
    ["Standings", "table"],
    ["Battles", "article"],
  ]) {
    await openTab(page, tab);
    await showsName(page.getByRole("tabpanel").locator(part));
  }
  await press(page.getByRole("tabpanel"), "Watch");
  await showsName(page.getByRole("dialog").locator(".hosts"));
});

test("a lord on a phone recruits, researches, recalls, and dismisses", async (t) => {
  const shard = await startShard(t);
  await shard.send({
    by: "alice",
    command: "march",
    from: "Ashford",
    to: "Birch",
    name: "first",
    troops: { captain: 1 },
  });
  await shard.wait("5m");
  const page = await asAlice(t, shard, PHONE);
  const form = page.getByRole("dialog");

  await press(page, "Recruit");
  await press(form, "10 more: Peasant");
  await shows(form, "Cost");
  await give(form, "Recruit");
  assert.deepEqual(await shard.state("villages/Ashford/training"), { peasant: 10 });

  await press(page, "Research");
  await form.getByRole("button", { name: /^Stone walls/ }).click();
  await give(form, "Research");
  assert.equal(
    (await shard.state("villages/Ashford/jobs")).find(({ task }) => task === "research").kind,
    "stone_walls",
  );

  await press(page, "Recall");
  await give(form, "Recall");
  assert.equal(await shard.state("armies/first/errand"), "home");

  await openTab(page, "Orders");
  await press(page, "Dismiss");
  await form.getByLabel("Swordsman", { exact: true }).fill("5");
  await form.getByLabel("Archer", { exact: true }).fill("1");
  await give(form, "Dismiss");
  assert.deepEqual(await shard.state("villages/Ashford/troops"), { archer: 5, swordsman: 15 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("a lord builds a wall and posts archers", async (t) => {
  const shard = await startShard(t);
  const page = await asAlice(t, shard);
  await press(page, "Castle");
  const editor = page.getByRole("dialog");
  const { x, y, width, height } = await editor.getByLabel("The castle's plot").boundingBox();
  await editor.getByRole("button", { name: /^Palisade/ }).click();
  // Down and to the right on the screen is east on the plot.
  await page.mouse.move(x + width / 8, y + height * 0.6);
  await page.mouse.down();
  await page.mouse.move(x + width / 8 + 200, y + height * 0.6 + 100, { steps: 3 });
  await page.mouse.up();
  await shows(editor, "Cost");
  await press(editor.locator("footer"), "Build");
  await shows(editor, "Nothing is drawn yet");
  const wall = (await shard.state("villages/Ashford/pieces")).filter(({ kind }) => kind === "palisade");
  assert.ok(
    wall.length > 1 && wall.every(({ at }, n) => at[0] === wall[0].at[0] + n && at[1] === wall[0].at[1]),
    JSON.stringify(wall),
  );

  await press(editor, "Garrison");
  await press(editor, "Clear every post");
  await editor.getByRole("button", { name: /^Archer/ }).click();
  await editor.getByLabel("Men to a post").fill("3");
  await page.mouse.click(x + width / 2, y + height * 0.8);
  await press(editor, "Station");
  await becomes(
    async () => (await shard.state("villages/Ashford/stations")).map(({ unit, count }) => [unit, count]),
    [["archer", 3]],
  );
});

test("a lord accepts a challenge and plays a turn on the hex board", async (t) => {
  const shard = await startShard(t);
  await shard.send({ by: MARKUP, command: "challenge", lord: "alice", stake: 10, name: "duel" });
  const page = await asAlice(t, shard);
  await press(page, "Accept");
  await shows(page.getByRole("dialog"), "You stake 10 gold");
  await press(page.getByRole("dialog"), "Accept");
  await press(page, "Open the board");
  const board = page.getByRole("dialog");
  await shows(board, `${MARKUP} to move`);
  await shard.send({ by: MARKUP, command: "play", match: "duel", move: "end_turn" });
  await shows(board, "your move");

  const { game, legal_moves } = await shard.state("matches/duel");
  const { walk } = legal_moves.find((move) => move.walk);
  const pieceIn = ({ units }) => units.find(({ id }) => id === walk.unit);
  for (const hex of [pieceIn(game).at, walk.to]) {
    const position = await board.locator("canvas").evaluate(pixelOfHex, { board: game.board, hex });
    await board.locator("canvas").click({ position });
  }
  await becomes(async () => pieceIn(await shard.state("matches/duel/game")).at, walk.to);
  await press(board, "End turn");
  await shows(board, "Turn 2 of");
  await shard.send({ by: MARKUP, command: "resign", match: "duel" });
  await shows(board, "The match is over");
});

/** Where a hex is on a canvas that shows the whole board. It runs in the page. */
async function pixelOfHex({ clientWidth, clientHeight }, { board, hex }) {
  const drawn = new (await import("/console/skirmish/board.js")).HexBoard(board);
  const [{ left, top, right, bottom }, [x, y]] = [drawn.bounds, drawn.middle(hex)];
  const zoom = Math.min(clientWidth / (right - left), clientHeight / (bottom - top));
  return {
    x: clientWidth / 2 + (x - (left + right) / 2) * zoom,
    y: clientHeight / 2 + (y - (top + bottom) / 2) * zoom,
  };
}

test("a lord's map and feed keep up with others' news from the changes alone", async (t) => {
  const shard = await startShard(t);
  const page = await asAlice(t, shard);
  await openTab(page, "Feed");
  const feed = page.locator(".feed ol");
  await shows(feed, /pause/i);
  const asked = [];
  page.on("request", (request) => request.url().includes("/v1/realm") && asked.push(new URL(request.url()).search));
  const finds = async (name) => {
    await page.getByLabel("Find on the map").fill(name);
    return page.locator(".found button").count();
  };
  assert.equal(await finds("Den"), 1);

  const troops = { swordsman: 200, captain: 1 };
  await shard.send({ command: "grant", lord: MARKUP, troops });
  await shard.send({ by: MARKUP, command: "raid", from: "Markup", target: "Den", troops });
  await shard.wait("3h");
  await becomes(() => finds("Den"), 0);
  await becomes(() => feed.getByText("Den is cleared").count(), 1);
  await shows(feed, /pause/i);
  assert.equal(await finds("Ashford"), 1);
  assert.ok(asked.length > 0 && asked.every((query) => /since=\d+&within=/.test(query)), `${asked}`);
});
