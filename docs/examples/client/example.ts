// Plays a siege in `world.toml`, through types generated from the shard's own document.
// Usage: node built/example.js URL OPERATOR_TOKEN

import createClient from "openapi-fetch";
import type { components, paths } from "./holdfast.js";

type Schemas = components["schemas"];

const [baseUrl, operatorToken] = process.argv.slice(2);

function connect(token?: string) {
  const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
  const send = (order: Schemas["Order"]) => ok(api.POST("/v1/commands", { body: order }));
  return { ...api, send };
}

/** The reply, unless it is a refusal or a failure. */
async function ok<T>(asked: Promise<{ data?: T; error?: Schemas["Fault"] }>): Promise<T> {
  const { data, error } = await asked;
  if (data === undefined) throw new Error(`${error?.code}: ${error?.message}`);
  return data;
}

const operator = connect(operatorToken);
await operator.send({ command: "pause" });
await operator.send({ command: "set_rules", rules: { units: { swordsman: { castle: { hp: 150 } } } } });
await operator.send({ command: "skip_timer", timer: { realm: { next: "tournament" } }, again_in: "1d" });

const alice = connect((await operator.send({ command: "new_token", lord: "alice" })).token);
const wall = await alice.send({
  command: "place",
  village: "Ashford",
  pieces: [{ kind: "palisade", at: [5, 5], to: [9, 5] }],
});
console.log(`The palisade costs ${wall.cost?.["wood"]} wood.`);
await alice.send({ command: "station", village: "Ashford", troops: [{ unit: "archer", count: 4, at: [15, 15] }] });

const troops = { swordsman: 50, ram: 2, captain: 1 };
const siege = await alice.send({ command: "siege", from: "Ashford", target: "Bobton", name: "host", troops });
const march = (siege.arrives ?? 0) - (siege.time ?? 0);
console.log(`The host goes by ${siege.route?.join(", ")}, and arrives after ${march / 60_000} minutes.`);

await ok(operator.POST("/v1/step", { body: { for: march } }));
await alice.send({ command: "deploy", army: "host", troops: [{ unit: "ram", count: 2, at: [0, 15] }] });
await alice.send({ command: "form_up", army: "host", formations: { swordsman: "spearhead" } });

await ok(operator.POST("/v1/step", { body: { for: "2d" } }));
const { reports } = await ok(alice.GET("/v1/reports", { params: { query: { limit: 1 } } }));
for (const report of reports) {
  if (report.engine === "castle") console.log(`The winner is the ${report.winner}.`);
}
