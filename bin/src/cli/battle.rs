//! `holdfast battle`

use std::path::{Path, PathBuf};

use super::past::{self, Dir};
use super::{Global, Output, Result, note, saving};
use crate::{console, files};

/// Show any battle ever with its set-up, modifiers and seed, and fight it again
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holdfast battle my-world 12 --report
  holdfast battle my-world 12 --setup twelve.toml && holdfast fight twelve.toml --runs 1000")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    /// The battle's number, from 1
    number: u64,
    /// Tell it step by step; with --json, print its replay
    #[arg(long)]
    report: bool,
    /// Write it as a set-up file for `holdfast fight`: TOML, or JSON by extension
    #[arg(long, value_name = "FILE")]
    setup: Option<PathBuf>,
    /// Write it as one web page that plays it
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let past = args.world.open(global)?.refight(args.number)?;
    if let Some(path) = &args.setup {
        let text = match saving::is_json(path) {
            true => format!("{:#}\n", past.setup_file()),
            false => format!("# {}\n{}", past.battle, files::to_toml(&past.setup_file())),
        };
        write(path, &text)?;
    }
    if let Some(path) = &args.html {
        let label = past.label().map(|label| format!(". {label}")).unwrap_or_default();
        write(path, &console::replay_page(&format!("{}{label}", past.battle), past.replay()?))?;
    }
    if args.report {
        let label = past.label().map(|label| label + "\n").unwrap_or_default();
        let (replay, json) = (past.replay()?, past.replay_json()?);
        return out.result(&json, || format!("{}.\n{label}\n{}", past.battle, replay.report()));
    }
    past::answer(out, &past)
}

fn write(path: &Path, text: &str) -> Result {
    saving::replace(path, text)?;
    note(format!("Wrote {}.", path.display()));
    Ok(())
}
