//! The command line.
//!
//! Each command is one file here, with an `Args` and a `run`. The doc comment on its `Args` is its
//! help.

mod backup;
mod battle;
mod battles;
mod completions;
mod debug;
mod demo;
mod diff;
mod experiment;
mod export;
mod extract;
mod failure;
mod fight;
mod find;
mod follow;
mod fork;
mod import;
mod index;
mod init;
mod input;
mod invite;
mod ledger;
mod log;
mod matchups;
mod news;
mod opening;
mod output;
mod outside;
#[cfg(target_os = "linux")]
mod ownership;
mod past;
mod play;
mod progress;
mod rebalance;
mod recover;
mod replica;
mod restore;
mod rules;
mod run;
mod saving;
mod schema;
mod send;
mod series;
mod serving;
mod settings;
mod simulate;
mod soak;
mod state;
mod status;
mod summary;
mod tables;
mod test;
mod verify;
mod why;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::prelude::*;

use failure::{Failure, Result};
use output::{Output, note};

/// Runs one shard of a persistent medieval war game, and answers questions about its past.
#[derive(Parser)]
#[command(
    name = "holdfast",
    bin_name = "holdfast",
    version,
    after_help = "\
Examples:
  holdfast run                          a demo to watch, and to join
  holdfast init my-world --lords 50     a world of your own...
  holdfast run my-world                 ...and its shard

Exit codes: 0 success, 1 a failed test or check, 2 bad input or a world that cannot be opened.
RUST_LOG=debug shows more of what is going on."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

/// The options that every command takes.
#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Global options")]
struct Global {
    /// Print JSON instead of text for people
    #[arg(long, global = true)]
    json: bool,
    /// Rebuild the world from its first record
    #[arg(long, global = true)]
    no_snapshots: bool,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Follow(follow::Args),
    Init(init::Args),
    Simulate(simulate::Args),
    Send(send::Args),
    Invite(invite::Args),
    Status(status::Args),
    State(state::Args),
    Log(log::Args),
    Verify(verify::Args),
    Index(index::Args),
    Why(why::Args),
    Find(find::Args),
    Series(series::Args),
    Ledger(ledger::Args),
    Battles(battles::Args),
    Diff(diff::Args),
    Debug(debug::Args),
    Battle(battle::Args),
    Fork(fork::Args),
    Rebalance(rebalance::Args),
    Experiment(experiment::Args),
    Extract(extract::Args),
    Backup(backup::Args),
    Restore(restore::Args),
    Export(export::Args),
    Import(import::Args),
    Recover(recover::Args),
    Fight(fight::Args),
    Matchups(matchups::Args),
    Test(test::Args),
    Rules(rules::Args),
    Schema(schema::Args),
    Soak(soak::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self, global: Global, out: &mut Output) -> Result {
        match self {
            Command::Run(args) => run::run(args, global, out),
            Command::Follow(args) => follow::run(args, global, out),
            Command::Init(args) => init::run(args, global, out),
            Command::Simulate(args) => simulate::run(args, global, out),
            Command::Send(args) => send::run(args, global, out),
            Command::Invite(args) => invite::run(args, global, out),
            Command::Status(args) => status::run(args, global, out),
            Command::State(args) => state::run(args, global, out),
            Command::Log(args) => log::run(args, global, out),
            Command::Verify(args) => verify::run(args, global, out),
            Command::Index(args) => index::run(args, global, out),
            Command::Why(args) => why::run(args, global, out),
            Command::Find(args) => find::run(args, global, out),
            Command::Series(args) => series::run(args, global, out),
            Command::Ledger(args) => ledger::run(args, global, out),
            Command::Battles(args) => battles::run(args, global, out),
            Command::Diff(args) => diff::run(args, global, out),
            Command::Debug(args) => debug::run(args, global, out),
            Command::Battle(args) => battle::run(args, global, out),
            Command::Fork(args) => fork::run(args, global, out),
            Command::Rebalance(args) => rebalance::run(args, global, out),
            Command::Experiment(args) => experiment::run(args, global, out),
            Command::Extract(args) => extract::run(args, global, out),
            Command::Backup(args) => backup::run(args, global, out),
            Command::Restore(args) => restore::run(args, global, out),
            Command::Export(args) => export::run(args, global, out),
            Command::Import(args) => import::run(args, global, out),
            Command::Recover(args) => recover::run(args, global, out),
            Command::Fight(args) => fight::run(args, global, out),
            Command::Matchups(args) => matchups::run(args, global, out),
            Command::Test(args) => test::run(args, global, out),
            Command::Rules(args) => rules::run(args, global, out),
            Command::Schema(args) => schema::run(args, global, out),
            Command::Soak(args) => soak::run(args, global, out),
            Command::Completions(args) => completions::run(args, global, out),
        }
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let matches = settings::read(Cli::command());
    let Cli { command, global } = Cli::from_arg_matches(&matches).unwrap_or_else(|it| it.exit());
    start_tracing();
    #[cfg(target_os = "linux")]
    ownership::act_as_owner(&matches);
    crate::signals::survive_file_size_limit();
    let mut out = Output::new(global.json);
    let ran = command.run(global, &mut out);
    match ran.and(out.flush()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            note(&failure);
            failure.exit_code()
        }
    }
}

fn start_tracing() {
    // What `RUST_LOG` does not mention keeps its warnings.
    const USUAL: [&str; 2] = ["warn", "sled=off"];
    let filter = |more: &[&str]| [USUAL.as_slice(), more].concat().join(",").parse::<Targets>();
    let asked = std::env::var("RUST_LOG").unwrap_or_default();
    let asked: Vec<_> = asked.split(',').map(str::trim).filter(|part| !part.is_empty()).collect();
    let (filter, fault) = match filter(&asked) {
        Ok(filter) => (filter, None),
        Err(fault) => (filter(&[]).expect("the usual filter is sound"), Some(fault)),
    };
    // The HTTP client's own log would show the headers that carry credentials.
    let is_safe = filter_fn(|event| !event.target().starts_with("ureq"));
    tracing_subscriber::fmt()
        .with_max_level(tracing::Level::TRACE)
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .log_internal_errors(false)
        .finish()
        .with(is_safe)
        .with(filter)
        .init();
    if let Some(fault) = fault {
        tracing::warn!(
            "RUST_LOG is ignored: {fault}; give a list such as `holdfast=debug,sled=warn`"
        );
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::Cli;

    #[test]
    fn every_command_has_help_with_an_example() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains(&format!("holdfast {}", command.get_name())), "{command}");
        }
    }
}
