// Runs every test file in one process, so that they share one browser.

import { readdirSync } from "node:fs";

const files = readdirSync(new URL(".", import.meta.url)).filter((file) => file.endsWith(".test.js"));
for (const file of files.sort()) await import(`./${file}`);
