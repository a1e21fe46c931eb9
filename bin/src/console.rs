//! The console's files, and its replay viewer as one page.

use std::collections::BTreeMap;
use std::fmt::Write;

use holdfast_world::battles::Replay;
use serde_json::{Value, json};

/// Each file under `console/src`, by its path there.
pub(crate) const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/console.rs"));

/// The module that shows a replay on a page of its own.
const VIEWER: &str = "replay/alone.js";

/// The text of the console's file at `path`.
fn file(path: &str) -> Option<&'static str> {
    FILES.iter().find(|(name, _)| *name == path).map(|(_, text)| *text)
}

/// A page that plays `replay`, and needs no other file and no network.
pub(crate) fn replay_page(title: &str, replay: &Replay) -> String {
    let mut modules = BTreeMap::new();
    gather(VIEWER, &mut modules);
    let imports = embedded(&json!({ "imports": modules }));
    let battle = embedded(&json!({ "title": title, "replay": replay, "report": replay.report() }));
    let styles: String =
        ["styles/base.css", "styles/replay.css"].into_iter().filter_map(file).collect();
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Holdfast</title>
<link rel="icon" href="data:,">
<style>{styles}</style>
<script type="importmap">{imports}</script>
<script type="application/json" id="battle">{battle}</script>
<script type="module">import "{VIEWER}";</script>
<body><noscript>This replay needs JavaScript.</noscript></body>
</html>
"#
    )
}

/// JSON that cannot end the `script` element that holds it.
fn embedded(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

/// Adds the module at `path` and all that it imports, each as a `data:` URL. Nothing is relative to
/// such a URL, so their imports are rewritten to whole paths, which the import map resolves.
fn gather(path: &str, modules: &mut BTreeMap<String, String>) {
    let Some(source) = file(path).filter(|_| !modules.contains_key(path)) else { return };
    let (mut url, mut imported) = (String::from("data:text/javascript;charset=utf-8,"), Vec::new());
    for line in source.lines() {
        let import = line.strip_suffix("\";").and_then(|line| line.rsplit_once(" from \""));
        if let Some((names, relative)) = import {
            let whole = resolve(path, relative);
            encode(&format!("{names} from \"{whole}\";"), &mut url);
            imported.push(whole);
        } else {
            encode(line, &mut url);
        }
        url += "%0A";
    }
    modules.insert(path.to_string(), url);
    imported.iter().for_each(|path| gather(path, modules));
}

fn resolve(importer: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = importer.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

fn encode(text: &str, url: &mut String) {
    for byte in text.bytes() {
        if matches!(byte, b' '..=b'~') && !matches!(byte, b'%' | b'#') {
            url.push(byte.into());
        } else {
            let _ = write!(url, "%{byte:02X}");
        }
    }
}
