// Checks the OpenAPI document against real shards. `cargo test client` runs it.

import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { Contract, hasBarePart } from "./contract.js";
import { run, serve } from "./shard.js";

const GOLDEN = "../../../tests/golden";

test("the document", { concurrency: 2 }, async (test) => {
  const shard = await serve(test, "init", "--from", "world.toml");
  const contract = new Contract(await (await fetch(`${shard.url}/v1/openapi.json`)).json());
  await Promise.all([
    test.test("makes a client that compiles strictly and plays", playsTheExample),
    test.test("is whole, and leaves nothing untyped", () => isWhole(contract)),
    test.test("refuses a reply that has drifted", () => refusesDrift(contract)),
    test.test("describes the golden worlds, which have every order, event and engine", (test) =>
      describesGoldenWorlds(test, contract),
    ),
    test.test("gives the bounds that the shard holds to", () => givesBounds(contract, shard)),
    test.test("describes every other route", () => describesTheRest(contract, shard)),
  ]);
  assert.deepEqual([...contract.untried], [], "these routes are not checked");
});

async function playsTheExample(test) {
  const { url, token } = await serve(test, "init", "--from", "world.toml");
  await run("node_modules/.bin/openapi-typescript", [`${url}/v1/openapi.json`, "--output", "holdfast.d.ts"]);
  await run("node_modules/.bin/tsc", []);
  const [wall, march, battle] = (await run("node", ["built/example.js", url, token])).split("\n");
  // Five tiles, at 10 each.
  assert.equal(wall, "The palisade costs 50 wood.");
  assert.match(march, /^The host goes by Birch, and arrives after [1-9][\d.]* minutes\.$/);
  // Fifty swordsmen and two rams, against eight militia.
  assert.equal(battle, "The winner is the attacker.");
}

function isWhole({ document, operations }) {
  assert.equal(document.servers[0].url, "/");
  const ids = [...operations.values()].map((operation) => operation.operationId);
  assert.deepEqual(ids, [...new Set(ids)]);

  const schemas = Object.entries(document.components.schemas);
  for (const [route, { requestBody, responses }] of operations) {
    for (const { content, description } of [...Object.values(responses), requestBody ?? { content: {} }]) {
      schemas.push(...Object.values(content).map(({ schema }) => [route, { description, ...schema }]));
    }
  }
  const bare = schemas.filter(([, schema]) => hasBarePart(schema)).map(([name]) => name);
  assert.deepEqual(bare, ["GET /v1/openapi.json"]);
}

function refusesDrift(contract) {
  const page = { time: 0, total: 0, lords: [] };
  contract.check("Standings", page, "a good page");
  for (const drift of [{ more: 1 }, { time: "1h" }, { total: null }, { lords: undefined }]) {
    assert.throws(() => contract.check("Standings", { ...page, ...drift }), assert.AssertionError);
  }
  const drifted = { lord: "alice", operator: false, banned: { message: "", more: 1 } };
  assert.throws(() => contract.check("Holder", drifted), /more/);
}

async function describesGoldenWorlds(test, contract) {
  const unseen = new Set(Object.keys(contract.document.components.schemas.Order.discriminator.mapping));
  for (const name of readdirSync(GOLDEN)) {
    const log = `${GOLDEN}/${name}/export.jsonl`;
    if (!existsSync(log)) continue;
    const { url, token } = await serve(test, "import", log);
    const ask = contract.client(url, token);
    for (const { order, reply } of (await ask("GET /v1/log", { limit: 10_000 })).records) {
      if (!reply?.ok) continue;
      contract.check(`reply.${order.command}`, reply, `the reply to ${order.command}`);
      unseen.delete(order.command);
    }
    await ask("GET /v1/realm");
    await ask("GET /v1/standings");
    if (name === "stated") await describesWar(ask);
  }
  assert.deepEqual([...unseen], []);
}

/** Alice and Bob have fought in every engine. */
async function describesWar(ask) {
  for (const eyes of [{}, { as: "alice" }, { as: "bob" }]) {
    const { reports } = await ask("GET /v1/reports", eyes);
    const battles = new Map(reports.map(({ engine, number }) => [engine, number]));
    assert.equal(battles.size, 4);
    for (const number of battles.values()) await ask("GET /v1/battles/{number}/replay", { ...eyes, number });
    await ask("GET /v1/battles", eyes);
    await ask("GET /v1/feed", { ...eyes, limit: 500 });
    await ask("GET /v1/realm", { ...eyes, at: "1h" });
    await ask("GET /v1/story/{path}", { ...eyes, path: "lords/bob" });
    if (eyes.as) await ask("GET /v1/counsel", { ...eyes, battles_after: 0 });
  }
  for (const route of ["map", "rules", "renown"]) await ask(`GET /v1/${route}`);
}

async function givesBounds(contract, { url, token }) {
  const ask = contract.client(url, token);
  const needs = {
    "GET /v1/names": { text: "a" },
    "GET /v1/story/{path}": { path: "lords/bob" },
    "GET /v1/ledger/{path}": { path: "lords/bob/gold", entries: true },
  };
  for (const [route, { parameters = [] }] of contract.operations) {
    for (const { schema } of parameters.filter(({ name }) => name === "limit")) {
      for (const limit of [schema.minimum, schema.maximum]) await ask(route, { ...needs[route], limit });
      for (const limit of [schema.minimum - 1, schema.maximum + 1]) {
        await ask(route, { ...needs[route], limit, status: 400 });
      }
    }
  }
}

async function describesTheRest(contract, { url, token }) {
  const [operator, stranger] = [contract.client(url, token), contract.client(url, "")];
  const issued = await operator("POST /v1/commands", { body: { command: "new_token", lord: "alice" } });
  contract.check("reply.new_token", issued, "the reply to new_token");
  const alice = contract.client(url, issued.token);

  const scout = { command: "scout", from: "Ashford", target: "Bobton" };
  const raid = { ...scout, command: "raid", name: "first", troops: { swordsman: 40, captain: 1 } };
  contract.check("reply.raid", await alice("POST /v1/preview", { body: raid }), "the preview of a raid");
  await alice("POST /v1/preview", { body: { ...raid, target: "Nowhere" } });
  await alice("POST /v1/commands", { body: { ...raid, target: "Nowhere" }, status: 422 });
  await alice("POST /v1/commands", { body: { command: "pause" }, status: 403 });
  await alice("POST /v1/commands", { body: { command: "nothing" }, status: 400 });
  await alice("POST /v1/commands", { body: scout });
  await operator("POST /v1/step", { body: { for: "1d" } });
  await alice("POST /v1/odds", { body: { target: "Bobton", troops: raid.troops, runs: 2 } });
  await operator("POST /v1/batch", { body: { ...raid, by: "alice" }, first_line: 7 });
  await alice("GET /v1/realm", { since: 1 });
  await operator("POST /v1/step", { body: { for: 3 * 86_400_000 } });
  for (const place of ["Ashford", "Bobton"]) await alice("POST /v1/positions", { body: { place } });

  for (const ask of [operator, alice]) {
    for (const route of ["me", "time", "kinds", "rules", "headlines", "rulebook"]) await ask(`GET /v1/${route}`);
    for (const brief of [false, true]) await ask("GET /v1/events", { after: 0, brief });
    for (const path of ["lords/alice/gold", "villages/Ashford/troops", "armies/first"]) {
      await ask("GET /v1/why/{path}", { path });
    }
    await ask("GET /v1/state/{path}", { path: "lords/alice" });
    await ask("GET /v1/series/{path}", { path: "lords/alice/gold" });
    await ask("GET /v1/ledger/{path}", { path: "villages/Ashford/troops", by: "counterparty", entries: true });
    for (const by of ["lord", "time", "unit"]) await ask("GET /v1/battles", { by });
  }
  for (const condition of ["lords/*/gold > 0", "lords/bob/gold < 0"]) {
    for (const all of [false, true]) await operator("GET /v1/find", { condition, all });
  }
  await operator("GET /v1/names", { text: "first" });
  await operator("GET /v1/story/{path}", { path: "armies/first" });
  await operator("GET /v1/moment", { at: "1h" });
  await operator("GET /v1/tables/{table}", { table: "orders" });
  await operator("GET /metrics");
  await stranger("GET /healthz");
  await stranger("GET /v1/openapi.json");
  await stranger("GET /v1/me", { status: 401 });

  const { invitation, id } = await operator("POST /v1/invitations", { body: { uses: 2, expires_in: "1h" } });
  await stranger("POST /v1/join/check", { body: { invitation } });
  await stranger("POST /v1/join", { body: { invitation, lord: "carol" } });
  await operator("POST /v1/invitations/{id}/revoke", { id });
  await operator("GET /v1/invitations");
  await stranger("POST /v1/join", { body: { invitation, lord: "dan" }, status: 410 });
  const { device } = await alice("POST /v1/devices/link");
  await stranger("POST /v1/devices/sign_in", { body: { device, label: "phone" } });
  const { tokens } = await alice("GET /v1/tokens");
  await alice("POST /v1/tokens/{id}/revoke", { id: tokens.find(({ current }) => !current).id });
  await operator("POST /v1/commands", { body: { command: "ban", lord: "alice" } });
  await alice("GET /v1/me");
}
