//! Durable orders, JSON in and out.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::{best_in_turns, holdfast, row, seconds};

const ORDERS: usize = 500_000;
const PER_COMMIT: usize = 1000;

/// Takes the orders in a folder, and returns the seconds taken.
type Take<'a> = dyn Fn(&Path, &[String]) -> f64 + 'a;

pub fn measure(folder: &Path) {
    for (work, has_ids) in [("`send`", false), ("`send`, each order with an id", true)] {
        let line = |id| {
            let id = if has_ids { format!(r#","id":"g-{id}""#) } else { String::new() };
            format!("{{\"command\":\"grant\",\"lord\":\"alice\",\"gold\":1{id}}}\n")
        };
        let lines: Vec<_> = (0..ORDERS).map(line).collect();
        let takes: [&Take; 3] = [&send, &|at, lines| sqlite(at, lines, has_ids), &plain];
        let best =
            best_in_turns(takes, |take| take(tempfile::tempdir_in(folder).unwrap().path(), &lines));
        let [ours, sqlite, plain] = best.map(|took| ORDERS as f64 / took);
        let measured = format!("{ours:.0} orders/s");
        row(work, measured.clone(), format!("SQLite: {sqlite:.0}"), ours / sqlite, "2x");
        row(work, measured, format!("A plain file: {plain:.0}"), ours / plain, "The limit");
    }
}

/// The whole process, from its start to its exit.
fn send(folder: &Path, lines: &[String]) -> f64 {
    fs::write(folder.join("orders"), lines.concat()).unwrap();
    fs::write(folder.join("alice.toml"), "lords = { alice = {} }").unwrap();
    let run = |args: &[&str], stdout: Stdio| {
        assert!(holdfast(folder, args).stdout(stdout).status().unwrap().success());
    };
    run(&["init", "w", "--from", "alice.toml"], Stdio::null());
    let replies = File::create(folder.join("replies")).unwrap();
    let took = seconds(|| run(&["send", "w", "orders"], replies.into()));
    let replies = fs::read_to_string(folder.join("replies")).unwrap();
    assert_eq!(replies.matches(r#""ok":true"#).count(), lines.len());
    took
}

/// Parses each order, stores it, updates one row and writes a reply. Ids are a unique column.
fn sqlite(folder: &Path, lines: &[String], has_ids: bool) -> f64 {
    let mut db = rusqlite::Connection::open(folder.join("db")).unwrap();
    let unique = if has_ids { "UNIQUE" } else { "" };
    let schema = format!(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
         CREATE TABLE orders (seq INTEGER PRIMARY KEY, id TEXT {unique}, body TEXT);
         CREATE TABLE lords (name TEXT PRIMARY KEY, gold INTEGER);
         INSERT INTO lords VALUES ('alice', 0);"
    );
    db.execute_batch(&schema).unwrap();
    let mut replies = BufWriter::new(File::create(folder.join("replies")).unwrap());
    let mut commit = |lines: &[String]| -> rusqlite::Result<()> {
        let (batch, mut seqs) = (db.transaction()?, Vec::new());
        let mut store = batch.prepare_cached("INSERT INTO orders (id, body) VALUES (?, ?)")?;
        let mut give = batch.prepare_cached("UPDATE lords SET gold = gold + ? WHERE name = ?")?;
        for line in lines {
            let order: Value = serde_json::from_str(line).unwrap();
            seqs.push(store.insert((order["id"].as_str(), line))?);
            give.execute((order["gold"].as_i64(), order["lord"].as_str()))?;
        }
        drop((store, give));
        batch.commit()?;
        seqs.iter()
            .for_each(|seq| writeln!(replies, "{}", json!({ "ok": true, "seq": seq })).unwrap());
        Ok(())
    };
    seconds(|| lines.chunks(PER_COMMIT).try_for_each(&mut commit).unwrap())
}

/// Only appends and syncs.
fn plain(folder: &Path, lines: &[String]) -> f64 {
    let mut file = File::create(folder.join("log")).unwrap();
    seconds(|| {
        for lines in lines.chunks(PER_COMMIT) {
            file.write_all(lines.concat().as_bytes()).and_then(|()| file.sync_data()).unwrap();
        }
    })
}
