// A shard and a browser for the tests. `cargo test` names both programs in the environment.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const { HOLDFAST_BINARY, HOLDFAST_BROWSER, HOLDFAST_UNBUILT } = process.env;
/** Nothing waits this long unless it has failed, even on a busy machine. */
const PATIENCE = 120_000;

/** The other lord of `world.toml`. */
export const MARKUP = "<img src=x onerror=alert(1)>";

export const DESKTOP = { viewport: { width: 1100, height: 700 } };
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** A file of the repository, by its path from this folder. */
export const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

export const holdfast = (...args) => execFileSync(HOLDFAST_BINARY, args, { encoding: "utf8", stdio: "pipe" });

/** The one browser that all the tests share. */
export const browser = await chromium.launch({
  executablePath: HOLDFAST_BROWSER,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  timeout: PATIENCE,
});
after(() => browser.close());

const scratches = mkdtempSync(join(tmpdir(), "holdfast-"));
process.on("exit", () => rmSync(scratches, { recursive: true, force: true }));

/** A folder that goes when the tests end. */
export const scratch = () => mkdtempSync(join(scratches, "test-"));

/** The pages that each test has open. */
const pagesOf = new WeakMap();

/** What a page does while it is being closed is no fault of its own. */
function closePages(test) {
  return Promise.all((pagesOf.get(test) ?? []).map((page) => page.removeAllListeners().close()));
}

/** Runs a world of this folder, paused, until the test ends. */
export async function startShard(test, world = "world.toml") {
  const folder = join(scratch(), "world");
  holdfast("init", folder, "--from", beside(world));
  const shard = spawn(HOLDFAST_BINARY, ["run", folder, "--listen", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(shard, "exit");
  // Pages go first, or one that is still reading would find its shard gone.
  test.after(() => closePages(test).then(() => shard.kill("SIGKILL") && exited));
  const link = await new Promise((resolve, reject) => {
    exited.then(() => reject(new Error("the shard stopped before it printed a sign-in link")));
    createInterface(shard.stdout).on("line", (line) => line.includes("#token=") && resolve(line.match(/http:\S+/)[0]));
  });
  const [url, token] = link.split("#token=");
  const call = async (route, body) => {
    const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
    const response = await fetch(`${url}v1/${route}`, {
      method: body ? "POST" : "GET",
      body: JSON.stringify(body),
      headers,
    });
    const answer = await response.json();
    assert.ok(response.ok, `${route}: ${answer?.message}`);
    return answer;
  };
  const send = (order) => call("commands", order);
  await send({ command: "pause" });
  return {
    url,
    link,
    send,
    call,
    signal: (name) => shard.kill(name),
    state: (path) => call(`state/${path}`),
    wait: (span) => call("step", { for: span }),
    tokenOf: async (lord) => (await send({ command: "new_token", lord })).token,
  };
}

/**
 * Opens a page. The test fails if it throws, opens an alert, breaks its content security policy or
 * asks anything of another host. Pages that are opened in one context are tabs of one window.
 */
export async function visit(test, within, url, device = DESKTOP) {
  const page = await within.newPage(device);
  const faults = [];
  const isOwn = (asked) => asked.startsWith("data:") || new URL(asked).host === new URL(url).host;
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(`an alert: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => isOwn(request.url()) || faults.push(`a request for ${request.url()}`));
  page.on("console", (message) => /Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
  pagesOf.set(test, [...(pagesOf.get(test) ?? []), page]);
  test.after(async () => {
    await closePages(test);
    assert.deepEqual(faults, []);
  });
  if (HOLDFAST_UNBUILT) await page.route(/:\d+\/($|[?#]|console\/)/, fromSource);
  await page.goto(url);
  return page;
}

/** Serves a file of the console as it is now, and not as it was built. */
function fromSource(route) {
  const file = new URL(route.request().url()).pathname.replace(/^\/(console\/)?/, "") || "index.html";
  return route.fulfill({ path: beside(`../src/${file}`) });
}

/** Opens the console as a lord. */
export const asLord = async (test, shard, lord, device) =>
  visit(test, browser, `${shard.url}#token=${await shard.tokenOf(lord)}`, device);

export const asAlice = (test, shard, device) => asLord(test, shard, "alice", device);

export const openTab = (page, name) => page.getByRole("tab", { name }).click();

/** Finds something on the map, and gives its card. */
export async function select(page, name) {
  await page.getByLabel("Find on the map").fill(name);
  await page.keyboard.press("Enter");
  const card = page.getByRole("region", { name: "Selected" });
  await card.getByRole("heading", { name, exact: true }).waitFor();
  return card;
}

/** Presses the first button of exactly that name. */
export const press = (within, name) => within.getByRole("button", { name, exact: true }).first().click();

/** Sends the order of a sheet once the shard would accept it, and waits until the sheet has closed. */
export async function give(sheet, verb) {
  await sheet.locator(".preview :is(.facts, .good, .warning):visible").first().waitFor();
  const dialog = await sheet.elementHandle();
  await press(sheet.locator("footer"), verb);
  await dialog.waitForElementState("hidden");
}

/** Waits for some text to show. */
export const shows = (within, text) => within.getByText(text).first().waitFor();

/** Waits until `read` gives `expected`. */
export async function becomes(read, expected) {
  for (const deadline = Date.now() + PATIENCE; ; await setTimeout(50)) {
    try {
      return assert.deepEqual(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** What a canvas shows, to compare with what it shows at another time. */
export const picture = (canvas) => canvas.evaluate((element) => element.toDataURL());

/** Moves a replay to a share of its length, and waits until that is drawn. */
export function scrub(page, share) {
  return page.getByLabel("Time in the battle").evaluate((slider, share) => {
    slider.value = slider.max * share;
    slider.dispatchEvent(new Event("input"));
    return new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  }, share);
}
