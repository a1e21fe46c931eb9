//! The manual, held to the product.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::binary::{PROGRAM, Sandbox, in_repository};

/// Every page, with its text.
fn pages() -> BTreeMap<PathBuf, String> {
    let folders = ["", "docs", "docs/rules"].map(|it| fs::read_dir(in_repository(it)).unwrap());
    let files = folders.into_iter().flatten().map(|it| it.unwrap().path().canonicalize().unwrap());
    let pages = files.filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// What is outside the fences of `page`.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").step_by(2)
}

/// The language and the text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// What a link to each heading ends in.
fn anchors(page: &str) -> Vec<String> {
    let headings = prose(page).flat_map(str::lines).filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let (pages, mut broken, mut count) = (pages(), Vec::new(), 0);
    for (path, page) in &pages {
        let links = prose(page).flat_map(|text| text.split("](").skip(1));
        let links = links.filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = |page: &String| anchors(page).iter().any(|it| it == anchor);
            let leads = |to: PathBuf| anchor.is_empty() || pages.get(&to).is_some_and(has_anchor);
            if !target.canonicalize().is_ok_and(leads) {
                broken.push(format!("{}: {link}", path.display()));
            }
            count += 1;
        }
    }
    assert!(count > 100 && broken.is_empty(), "of {count} links: {broken:#?}");
}

/// The words after `holdfast` in each command of a shell line, but for those in single quotes.
fn commands_in(line: &str) -> Vec<Vec<String>> {
    let unquoted = String::from_iter(line.split('\'').step_by(2));
    let words = |command: &str| {
        let is_preamble = |word: &&str| ["$", "sudo"].contains(word) || word.contains('=');
        let mut words = command.split_whitespace().skip_while(is_preamble);
        (words.next()? == "holdfast").then(|| Vec::from_iter(words.map(String::from)))
    };
    unquoted.split(" #").take(1).flat_map(|it| it.split(['|', '&'])).filter_map(words).collect()
}

#[test]
fn every_command_line_has_a_real_command_and_real_flags() {
    let (sandbox, mut helps, mut wrong) = (Sandbox::new(), BTreeMap::new(), Vec::new());
    for (path, page) in pages() {
        let page = page.replace("\\\n", " ");
        let shown = blocks(&page).filter(|(kind, _)| ["sh", "console", "text"].contains(kind));
        let inline = prose(&page).flat_map(|text| text.split('`').skip(1).step_by(2));
        for words in shown.flat_map(|it| it.1.lines()).chain(inline).flat_map(commands_in) {
            let is_a_name = |word: &&String| word.starts_with(char::is_lowercase);
            let Some(name) = words.first().filter(is_a_name) else { continue };
            let help: &String = helps
                .entry(name.clone())
                .or_insert_with(|| sandbox.run(&[name.as_str(), "--help"]).stdout);
            let is_known = |flag: &str| help.split([' ', '\n', '[']).any(|word| word == flag);
            let flags = words.iter().filter(|word| word.starts_with("--"));
            if help.is_empty() || !flags.filter_map(|it| it.split('=').next()).all(is_known) {
                wrong.push(format!("{}: holdfast {}", path.display(), words.join(" ")));
            }
        }
    }
    assert!(helps.len() > 20 && wrong.is_empty(), "of {} commands: {wrong:#?}", helps.len());
}

/// `text` without what differs from run to run: real dates, and how long `simulate` took.
fn steady(text: &str) -> Vec<String> {
    let line = |line: &str| match (line.split_once(" [20"), line.strip_prefix("Played ")) {
        (Some((undated, _)), _) => undated.to_owned(),
        (_, Some(played)) => {
            let (span, rest) = played.split_once(" in ").unwrap();
            format!("Played {span}: {}", rest.split_once(": ").unwrap().1)
        }
        _ => line.trim_end().to_owned(),
    };
    text.trim_end().lines().map(line).collect()
}

/// A TOML block is a file, named in its first line. A `console` block is typed into a shell.
#[test]
fn the_tutorial_prints_exactly_what_it_shows() {
    let (sandbox, mut count) = (Sandbox::new(), 0);
    let page = fs::read_to_string(in_repository("docs/tutorial.md")).unwrap();
    for (kind, block) in blocks(&page) {
        if kind == "toml" {
            sandbox.write(block.lines().next().unwrap().strip_prefix("# ").unwrap(), block);
        } else if kind == "console" {
            for step in format!("\n{block}").split("\n$ ").skip(1) {
                let (typed, shown) = step.split_once('\n').unwrap_or((step, ""));
                let mut shell = Command::new("/bin/sh");
                shell.args(["-c", &format!("{typed} 2>&1")]).current_dir(sandbox.path(""));
                shell.env_clear().env("PATH", Path::new(PROGRAM).parent().unwrap());
                let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
                assert!(steady(&printed) == steady(shown), "$ {typed}\nnow prints:\n{printed}");
                count += 1;
            }
        }
    }
    assert!(count >= 10, "only {count} commands were found");
}
