//! `holdfast rules`

use std::path::PathBuf;

use holdfast_battle::Invalid;
use holdfast_world::Ruleset;
use holdfast_world::text::{self, Name};
use serde_json::{Value, json};

use super::{Global, Output, Result};
use crate::files::{self, RuleFiles};

/// Print or check the rules: the default ones, with any files merged over them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holdfast rules --only units.knight > my-rules.toml
  holdfast rules --edition 1
  holdfast rules my-rules.toml --changed
  holdfast rules my-rules.toml --check")]
pub(super) struct Args {
    /// Rules to merge over the default, in order
    files: Vec<PathBuf>,
    /// The edition of the default rules [default: the latest; 1 under files that name none]
    #[arg(long, value_name = "N")]
    edition: Option<u32>,
    /// Print only this table or value, such as units.knight
    #[arg(long, value_name = "KEY")]
    only: Option<String>,
    /// Print only what differs from the default of its edition
    #[arg(long)]
    changed: bool,
    /// Print nothing but whether the rules can be used
    #[arg(long, conflicts_with_all = ["only", "changed"])]
    check: bool,
}

pub(super) fn run(args: Args, _: Global, out: &mut Output) -> Result {
    let mut changes = RuleFiles::default();
    for file in &args.files {
        changes = changes.then(&RuleFiles::load(file)?);
    }
    let usual = if args.files.is_empty() { Ruleset::LATEST_EDITION } else { 1 };
    let rules = changes.over(&Ruleset::of_edition(args.edition.unwrap_or(usual))?)?;
    if let Some(asked) = args.edition.filter(|asked| *asked != rules.edition()) {
        let message = format!("the files name edition {}, not {asked}", rules.edition());
        return Err(Invalid::new("--edition", message).into());
    }
    if args.check {
        return out.result(&json!({"ok": true}), || "The rules can be used.".to_owned());
    }
    let defaults = Ruleset::of_edition(rules.edition())?;
    let (mut part, mut removed) = (rules.to_json(), rules.lacking(&defaults));
    if let Some(key) = args.only.as_ref().map(|key| key.replace('/', ".")) {
        removed.retain(|gone| text::is_within(gone, &key) || text::is_within(&key, gone));
        part = match only(&part, &key.split('.').collect::<Vec<_>>()) {
            Err(_) if !removed.is_empty() => json!({}),
            part => part?,
        };
    }
    if args.changed {
        part = text::changes(&defaults.to_json(), &part);
    }
    let mut shown = json!({ "edition": rules.edition() });
    if !removed.is_empty() {
        shown["remove"] = removed.into();
    }
    text::merge(&mut shown, part);
    let is_default = args.files.is_empty() && args.only.is_none() && !args.changed;
    out.result(
        &shown,
        || if is_default { files::commented(&rules) } else { files::to_toml(&shown) },
    )
}

/// `table` with nothing left but what is under `key`.
fn only(table: &Value, key: &[&str]) -> std::result::Result<Value, Invalid> {
    let Some((first, rest)) = key.split_first() else { return Ok(table.clone()) };
    let entries = || table.as_object().into_iter().flatten();
    let (spelling, inner) = entries()
        .find(|(spelling, _)| Name::same(spelling, first))
        .ok_or_else(|| Invalid::unknown("", "key", first, entries().map(|(key, _)| key)))?;
    Ok(json!({ spelling: only(inner, rest).map_err(|invalid| invalid.under(spelling))? }))
}
