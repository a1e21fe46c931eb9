// A shard for the checks. `cargo test` names the binary in the environment.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

const { HOLDFAST_BINARY } = process.env;

/** Runs a program to its end, and gives its output. */
export async function run(program, args, input = "") {
  const running = promisify(execFile)(program, args);
  running.child.stdin.on("error", () => {}).end(input);
  const fail = (error) => Promise.reject(new Error(error.message + error.stdout));
  return (await running.catch(fail)).stdout;
}

/** Makes a world with `holdfast COMMAND DIR ...args`, and serves it, paused, until `test` ends. */
export async function serve(test, command, ...args) {
  const scratch = mkdtempSync(join(tmpdir(), "holdfast-"));
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  const folder = join(scratch, "world");
  await run(HOLDFAST_BINARY, [command, folder, ...args]);
  // This is refused if the season is over, and then the clock stands anyway.
  await run(HOLDFAST_BINARY, ["send", folder], '{"command":"pause"}').catch(() => {});
  const options = ["--listen", "127.0.0.1:0", "--quiet", "--reading-limit", "0"];
  const shard = spawn(HOLDFAST_BINARY, ["run", folder, ...options], { stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(shard, "exit");
  test.after(() => shard.kill("SIGKILL") && exited);
  const stopped = exited.then(() => Promise.reject(new Error("the shard stopped before it listened")));
  const [url] = await Promise.race([once(createInterface(shard.stdout), "line"), stopped]);
  return { url, token: readFileSync(join(folder, "operator.token"), "utf8").trim() };
}
