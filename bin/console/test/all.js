// Runs every test file in one process, so that they share one browser.

import { readdirSync } from "node:fs";

const files = readdirSync(new URL(".", import.meta.url)).filter((file) => file.endsWith(".test.js"));
// One module imports them all. Between separate imports the runner could find itself done, and close the browser.
const imports = files.sort().map((file) => `import ${JSON.stringify(import.meta.resolve(`./${file}`))};`);
await import(`data:text/javascript,${encodeURIComponent(imports.join(""))}`);
