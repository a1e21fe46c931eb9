// A shard that hangs or comes back, and a browser with many tabs.

import { test } from "node:test";
import { browser, openTab, press, shows, startShard, visit } from "./rig.js";

test("a shard that hangs is warned of, and the console recovers by itself", async (t) => {
  const shard = await startShard(t);
  const page = await visit(t, browser, shard.link);
  const [warning, panel] = [page.locator(".outage"), page.getByRole("tabpanel")];
  await openTab(page, "Battles");
  await shows(panel, "No battles");
  shard.signal("SIGSTOP");
  await openTab(page, "Orders");
  await shows(warning, "The shard is not answering");
  await shows(panel, "The shard is not answering");
  shard.signal("SIGCONT");
  await warning.waitFor({ state: "hidden" });
  await panel.getByRole("button", { name: /^Grant/ }).waitFor();

  // A shard whose loop alone is stuck still answers, with a clock that runs and does not move.
  let real = Date.now();
  await page.route("**/v1/{time,realm?*}", async (route) => {
    const json = await (await route.fetch()).json();
    Object.assign(json.clock ?? json, { paused: false, real: new Date((real += 60_000)).toISOString() });
    await route.fulfill({ json });
  });
  await shows(warning, "The shard's clock has stopped");
  await page.unrouteAll({ behavior: "wait" });
  await warning.waitFor({ state: "hidden" });

  const held = new Promise((resolve) => page.route("**/v1/commands", resolve));
  await press(page, "Resume");
  await shows(warning, "The shard has not answered your order");
  await (await held).continue();
  await warning.waitFor({ state: "hidden" });
});

test("six tabs of one browser all hear the news", async (t) => {
  const shard = await startShard(t);
  const window = await browser.newContext({ viewport: { width: 360, height: 480 } });
  t.after(() => window.close());
  const [link, tabs] = [`${shard.url}#token=${await shard.tokenOf("alice")}`, []];
  while (tabs.length < 6) {
    tabs.push(await visit(t, window, link));
    await openTab(tabs.at(-1), "Feed");
  }
  await shard.send({ command: "grant", lord: "alice", gold: 7, reason: "patience" });
  for (const tab of tabs) await shows(tab.locator(".feed"), "alice is granted 7 gold (patience)");
});
