//! Questions over a long history, each from a fresh process, against rebuilding the world.

use std::path::Path;
use std::process::Stdio;

use holdfast::folder::Archive;
use holdfast::history::History;
use holdfast_world::Span;
use serde_json::Value;

use crate::{found, holdfast, play, row, seconds};

const LORDS: u32 = 500;
const EVENTS: u64 = 1_000_000;
const WHYS: usize = 1000;

/// None of them ever holds. The first four are of main values.
const CONDITIONS: [&str; 9] = [
    "lords/*/gold > 1000000000",
    "lords/*/renown < 0",
    "villages/*/stores/wood > 1000000000",
    "armies/*/troops/knight > 1000000",
    "lords/*/rates/gold > 1000000000",
    "villages/*/pieces/*/hp > 1000000000",
    "villages/*/companies/*/xp > 1000000000",
    "villages/*/free_plots > 1000",
    "armies/*/leg/length > 1000d",
];

pub fn measure(folder: &Path) {
    let mut shard = found(folder, LORDS);
    while shard.world().event_count() < EVENTS {
        play(&mut shard, Span::HOUR.times(6));
    }
    shard.close().unwrap();
    ask(folder, "10x");
}

/// Indexes a world, and asks. A search should be `target` times quicker than a rebuild.
pub fn ask(folder: &Path, target: &str) {
    let run = |args: &[&str], code| {
        let mut command = holdfast(folder, args);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        seconds(|| assert_eq!(command.status().unwrap().code(), Some(code), "{args:?}"))
    };
    let best = |args: &[&str], code| (0..3).map(|_| run(args, code)).fold(f64::MAX, f64::min);
    let rebuild =
        seconds(|| Archive::open(folder).unwrap().using_snapshots(false).world().unwrap());
    let history = History::open(folder).unwrap();
    let scene = history.seek(history.end().unwrap()).unwrap();
    let events = scene.world().event_count();
    let row = |work: &str, took: f64, target: &str| {
        let work = format!("{work}, at {:.1} million events", events as f64 / 1e6);
        row(
            &work,
            format!("{took:.3} s"),
            format!("The full rebuild: {rebuild:.2}"),
            rebuild / took,
            target,
        );
    };

    row("`index --main`", run(&["index", ".", "--main"], 0), "None");
    row("`index`, after that", run(&["index", "."], 0), "None");
    let files = folder.join("index").read_dir().unwrap().map(|file| file.unwrap().path());
    let own =
        files.filter(|file| file.extension().is_some_and(|it| it == "values" || it == "topics"));
    let bytes = own.map(|file| file.metadata().unwrap().len()).sum::<u64>() as f64 / events as f64;
    crate::row(
        "Topics and values, for each event",
        format!("{bytes:.1} bytes"),
        "Their share: 10".into(),
        bytes / 10.0,
        "At most 1x",
    );

    let slowest = CONDITIONS.iter().map(|it| best(&["find", ".", it], 1)).fold(0.0, f64::max);
    row("Slowest `find` over `*`, never true", slowest, target);
    let whole = scene.get(&Default::default()).unwrap();
    let lord = whole["lords"].as_object().unwrap().keys().next().unwrap();
    let series = |key| best(&["series", ".", &format!("lords/{lord}/{key}"), "--every", "1h"], 0);
    row("One lord's hourly `series`", series("gold").max(series("renown")), target);

    crate::books::measure(folder, rebuild, target);

    let mut paths = Vec::new();
    list_paths(String::new(), &whole, &mut paths);
    // A prime stride that is no list's length draws from everywhere alike.
    let drawn = (0..WHYS).map(|turn| &paths[turn * 1_000_003 % paths.len()]);
    let mut times: Vec<(f64, &String)> =
        drawn.map(|path| (run(&["why", ".", path], 0), path)).collect();
    times.sort_by(|a, b| a.0.total_cmp(&b.0));
    row(&format!("Median of {WHYS} `why`s"), times[WHYS / 2].0, "None");
    // The slowest few are timed again, since one hiccup of the machine in so many is no measure.
    let again = times.iter().rev().take(10).map(|(_, path)| (best(&["why", ".", path], 0), path));
    let (took, path) = again.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    row(&format!("Slowest of {WHYS} `why`s (`{path}`)"), took, "50x");
}

/// Adds the path of each single value at or under `path`.
fn list_paths(path: String, value: &Value, paths: &mut Vec<String>) {
    match value {
        Value::Object(table) => {
            table.iter().for_each(|(key, it)| list_paths(format!("{path}/{key}"), it, paths))
        }
        Value::Array(items) => {
            items.iter().zip(0..).for_each(|(it, n)| list_paths(format!("{path}/{n}"), it, paths))
        }
        _ => paths.push(path[1..].into()),
    }
}
