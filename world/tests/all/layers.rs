//! The layers of `world/src`, and the floors of `rules/`. See `docs/architecture.md`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// Each may use only those before it.
const LAYERS: &[&str] = &[
    "base", "prelude", "text", "map", "ruleset", "model", "view", "rules", "founding", "bots",
    "play",
];

/// The same, for the modules of `rules/`.
const FLOORS: &[&str] = &[
    "reply", "decision", "naming", "waits", "standing", "season", "goods", "troops", "battles",
    "economy", "closing", "castles", "supply", "hunger", "sites", "march", "war", "raid",
    "villages", "siege", "forts", "scouting", "errands", "lords", "matches", "houses", "leave",
    "realm", "derived", "operator",
];

/// The types that many modules add methods to, which can be called without an import, each with
/// the name that a value of it goes by.
const SHARED: &[(&str, &str)] = &[("World", "world"), ("Decision", "d"), ("Ruleset", "rules")];

/// A file's module path, and its text without comments.
struct Source(Vec<String>, String);

impl Source {
    fn new(file: &str, text: &str) -> Source {
        let parts = file.trim_end_matches(".rs").split('/').filter(|part| *part != "mod");
        let code: Vec<_> = text.lines().filter(|line| !line.trim().starts_with("//")).collect();
        Source(parts.map(str::to_owned).collect(), code.join("\n"))
    }

    /// Every path into the crate that it spells, from the crate's root.
    fn paths(&self) -> Vec<Vec<String>> {
        let mut paths = Vec::new();
        for (root, start) in [("crate::", &[][..]), ("super::", &self.0[..self.0.len() - 1])] {
            for (at, _) in self.1.match_indices(root) {
                if !self.1[..at].ends_with("::") {
                    expand(&self.1[at + root.len()..], start.to_vec(), &mut paths);
                }
            }
        }
        paths
    }

    /// The methods that it adds to the type `owner`.
    fn methods_of(&self, owner: &str) -> Vec<&str> {
        let blocks = self.1.split("\nimpl").skip(1).filter_map(|rest| rest.split("\n}").next());
        let is_for_owner = |block: &&str| block.split([' ', '<']).take(3).any(|word| word == owner);
        let lines = blocks.filter(is_for_owner).flat_map(str::lines);
        let signatures = lines.filter(|line| line.starts_with("    pub"));
        signatures.filter_map(|line| line.split("fn ").nth(1)?.split(['(', '<']).next()).collect()
    }
}

/// Adds the paths that begin `text`, which may be a tree in braces, and returns what follows them.
fn expand<'a>(mut text: &'a str, mut path: Vec<String>, paths: &mut Vec<Vec<String>>) -> &'a str {
    loop {
        if let Some(mut group) = text.strip_prefix('{') {
            loop {
                group = group.trim_start_matches([' ', '\n', ',']);
                if let Some(rest) = group.strip_prefix('}') {
                    return rest;
                }
                let rest = expand(group, path.clone(), paths);
                group = &rest[rest.find([',', '}']).unwrap()..];
            }
        }
        let end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        match &text[..end] {
            "super" => drop(path.pop()),
            word => path.push(word.to_owned()),
        }
        let Some(rest) = text[end..].strip_prefix("::") else {
            paths.push(path);
            return &text[end..];
        };
        text = rest;
    }
}

/// The rule that `user` breaks by using something in `used`, if it breaks one.
fn broken_rule(user: &[String], used: &[String]) -> Option<String> {
    let place = |list: &[&str], path: &[String], depth: usize| {
        list.iter().position(|name| Some(*name) == path.get(depth).map(String::as_str))
    };
    if place(LAYERS, used, 0)? > place(LAYERS, user, 0)? {
        return Some(format!("a layer uses only those before it in {LAYERS:?}"));
    }
    if user[0] == "rules" && used[0] == "rules" && place(FLOORS, used, 1)? > place(FLOORS, user, 1)?
    {
        return Some(format!("move the caller up: a rule uses only those before it in {FLOORS:?}"));
    }
    let is_habit = user[0] == "bots" && user.get(1).is_none_or(|module| module != "known");
    (is_habit && used.last()? == "World").then(|| "a habit sees the world only as Known".to_owned())
}

fn breaches(sources: &[Source]) -> Vec<String> {
    let mut homes = BTreeMap::new();
    for source in sources {
        for (owner, _) in SHARED {
            homes.extend(source.methods_of(owner).into_iter().map(|m| ((*owner, m), &source.0)));
        }
    }
    let mut found = Vec::new();
    for source in sources {
        let mut used = source.paths();
        let dense = source.1.split_whitespace().collect::<Vec<_>>().join(" ").replace(" .", ".");
        for (owner, value) in SHARED {
            let is_self = source.1.contains(&format!("\nimpl {owner}"));
            for (at, call) in dense.match_indices('.') {
                let before = dense[..at].rsplit(|c: char| !c.is_alphanumeric() && c != '_').next();
                if before == Some(value) || (is_self && before == Some("self")) {
                    let method = dense[at + call.len()..].split('(').next().unwrap();
                    let home = homes.get(&(*owner, method));
                    used.extend(home.map(|home| [&home[..], &[method.to_owned()]].concat()));
                }
            }
        }
        for path in used {
            let (user, name) = (source.0.join("/"), path.join("::"));
            found.extend(
                broken_rule(&source.0, &path).map(|rule| format!("{user} uses {name}: {rule}")),
            );
        }
    }
    found
}

fn read(root: &Path, folder: &Path, sources: &mut Vec<Source>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let file = path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
        if path.is_dir() {
            read(root, &path, sources);
        } else if file != "lib.rs" {
            sources.push(Source::new(&file, &fs::read_to_string(&path).unwrap()));
        }
    }
}

#[test]
fn nothing_uses_what_stands_above_it() {
    let (root, mut sources) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new());
    read(&root, &root, &mut sources);
    for Source(module, _) in &sources {
        assert!(LAYERS.contains(&&*module[0]), "put {module:?} in one of the layers");
        let floor = module.get(1).filter(|_| module[0] == "rules");
        assert!(floor.is_none_or(|floor| FLOORS.contains(&&**floor)), "give {module:?} a floor");
    }
    let found = breaches(&sources);
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn each_way_of_reaching_upwards_is_found() {
    let war = "\nimpl Decision<'_> {\n    pub fn retreat(&mut self) {}\n}";
    for (file, text, rule) in [
        ("model/lords.rs", "use crate::{base::Name, rules::Decision};", "a layer uses only"),
        ("map/mod.rs", "fn f() { super::play::go() }", "a layer uses only"),
        ("rules/march/orders.rs", "use super::super::{goods, war::meet};", "move the caller up"),
        ("rules/goods.rs", "fn f(d: &mut Decision) { d\n    .retreat() }", "move the caller up"),
        ("bots/raiding.rs", "use crate::model::{Post, World};", "only as Known"),
    ] {
        let found = breaches(&[Source::new(file, text), Source::new("rules/war/mod.rs", war)]);
        assert!(found.len() == 1 && found[0].contains(rule), "{file}: {found:?}");
    }
}
