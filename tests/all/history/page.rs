//! The commands in `docs/time-travel.md` and `docs/ledgers.md` work, and print what they show.

use super::*;

/// A line without what differs from run to run, or as subjects are added: dates and record numbers.
fn steady(line: &str) -> String {
    let dated =
        line.split_once(" [20").and_then(|(head, rest)| Some((head, rest.split_once(']')?.1)));
    let undated = dated.map_or(line.to_owned(), |(head, tail)| format!("{head}{tail}"));
    let mut words: Vec<&str> = undated.split_whitespace().collect();
    for place in 0..words.len() {
        let is_stamp =
            place == 0 && words.get(1).is_some_and(|time| time.len() >= 11 && time.ends_with('s'));
        let is_cited = place > 0 && words[place - 1].to_lowercase().ends_with("record");
        if (is_stamp || is_cited) && words[place].starts_with(|c: char| c.is_ascii_digit()) {
            words[place] = "N";
        }
    }
    words.join(" ")
}

/// The words of a command, of which one may be in single quotes.
fn arguments(command: &str) -> Vec<&str> {
    let parts = command.split('\'').zip([false, true].into_iter().cycle());
    parts
        .flat_map(
            |(part, is_quoted)| {
                if is_quoted { vec![part] } else { part.split_whitespace().collect() }
            },
        )
        .collect()
}

#[test]
fn the_walk_throughs_run_as_shown() {
    let sandbox = Sandbox::new();
    let read = |path: &str| std::fs::read_to_string(in_repository(path)).unwrap();
    for example in
        ["tuesday", "knight", "wood", "farming"].map(|name| format!("docs/examples/{name}.toml"))
    {
        sandbox.write(&example, read(&example));
    }
    let page = read("docs/time-travel.md") + &read("docs/ledgers.md");
    let blocks = page.split("```console").skip(1).map(|block| block.split("```").next().unwrap());
    let steps: Vec<_> = blocks.flat_map(|block| block.split("\n$ holdfast ").skip(1)).collect();
    assert!(steps.len() >= 10);
    for step in steps {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let (typed, shown): (Vec<_>, Vec<_>) =
            shown.lines().partition(|line| line.starts_with("> "));
        let input: String = typed.iter().map(|line| format!("{}\n", &line[2..])).collect();
        let printed = sandbox.feed(&arguments(command), input).ok();
        let mut lines = printed.lines().map(steady);
        for line in shown.into_iter().map(steady).filter(|line| !line.is_empty() && line != "...") {
            assert!(lines.any(|said| said == line), "{command} should say {line:?}:\n{printed}");
        }
    }
}
