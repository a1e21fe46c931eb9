//! Runs the console's tests, in `bin/console/test`, in headless Chromium.

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::binary::{PROGRAM, in_repository};

/// The headless shell is first, since a whole browser spends much of its time on windows that nobody sees.
const BROWSERS: [&str; 5] = [
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
];

fn on_path(program: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    env::split_paths(&path).map(|folder| folder.join(program)).find(|file| file.is_file())
}

/// Node and a browser, or what is missing.
fn tools(console: &Path) -> Result<(PathBuf, PathBuf), &'static str> {
    let named = env::var_os("HOLDFAST_BROWSER").filter(|name| !name.is_empty()).map(PathBuf::from);
    let named = named.map(|name| name.to_str().and_then(on_path).unwrap_or(name));
    let browser = named.or_else(|| BROWSERS.into_iter().find_map(on_path));
    let browser = browser.ok_or("there is no chromium on PATH, and HOLDFAST_BROWSER is not set")?;
    let node = on_path("node").ok_or("there is no node on PATH")?;
    if !console.join("node_modules/playwright-core").is_dir() {
        return Err("its packages are not installed: run `npm --prefix bin/console ci`");
    }
    Ok((node, browser))
}

/// Says that `check` is skipped for what is `missing`, or fails where CI requires it.
pub fn skip(check: &str, missing: &str) {
    assert!(env::var_os("HOLDFAST_REQUIRE_BROWSER").is_none(), "{check} cannot run: {missing}");
    // The test harness hides what `eprintln!` prints, and not this.
    let _ = writeln!(io::stderr(), "\nSKIPPED {check}: {missing}");
}

#[test]
fn the_console_works_in_a_browser() {
    let console = PathBuf::from(in_repository("bin/console"));
    let (node, browser) = match tools(&console) {
        Ok(tools) => tools,
        Err(missing) => return skip("the browser test", missing),
    };
    let ran = Command::new(&node)
        .args(["--test-reporter=tap", "test/all.js"])
        .current_dir(&console)
        .env("HOLDFAST_BINARY", PROGRAM)
        .env("HOLDFAST_BROWSER", &browser)
        .env_remove("HOLDFAST_UNBUILT")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&ran.stdout) + String::from_utf8_lossy(&ran.stderr);
    assert!(ran.status.success() && said.contains("\nok 1 "), "{said}");
}
