//! `holdfast extract`

use std::path::PathBuf;

use holdfast_world::Path;
use holdfast_world::text::Document;

use super::past::Dir;
use super::{Global, Output, Result, note, saving};
use crate::extract::{Extract, Strictness};
use crate::history::Moment;

/// Turn what became of one path into a small scenario that passes under `test`
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holdfast extract my-world armies/first > vanished.toml
  holdfast extract my-world villages/Ashford/troops --from 3d --to 3d6h --out raid.toml")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    /// What the scenario is about, such as armies/first or battles/12
    #[arg(required_unless_present = "about")]
    path: Option<Path>,
    /// The same as PATH
    #[arg(long, value_name = "PATH", conflicts_with = "path")]
    about: Option<Path>,
    /// Where it begins [default: when its subject began, at most a day back; or, if that is long, at its last battle]
    #[arg(long, value_name = "MOMENT", allow_hyphen_values = true)]
    from: Option<Moment>,
    /// Where it ends [default: now, or when its subject ended]
    #[arg(long, value_name = "MOMENT", allow_hyphen_values = true)]
    to: Option<Moment>,
    /// Expect only what holds over many seeds, with ranges for the numbers that vary
    #[arg(long)]
    loose: bool,
    /// Write it to this new file, and not to stdout: TOML, or JSON by extension
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    // The search can be long, so this is not left until its end.
    if let Some(file) = args.out.as_ref().filter(|file| file.exists()) {
        return Err(saving::unwritable(file, "it exists; give --out another name"));
    }
    let history = args.world.open(global)?;
    let strictness = if args.loose { Strictness::Loose } else { Strictness::Exact };
    let extract = history.extract(
        &args.path.or(args.about).unwrap_or_default(),
        args.from,
        args.to,
        strictness,
    )?;
    let Extract { scenario, orders, lords } = &extract;
    let kept = format!(
        "It keeps {} of {} lords and {} of {} orders.",
        lords.kept, lords.total, orders.kept, orders.total
    );
    let Some(file) = &args.out else {
        note(kept);
        return out.result(&extract, || scenario.clone());
    };
    if saving::is_json(file) {
        let document = Document::parse(scenario.as_bytes(), "the scenario")?;
        saving::create(file, &format!("{:#}\n", document.value()))?;
    } else {
        saving::create(file, scenario)?;
    }
    out.result(&extract, || format!("Wrote {}. {kept}", file.display()))
}
