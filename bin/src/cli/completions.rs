//! `holdfast completions`

use clap::CommandFactory;

use super::{Cli, Global, Output, Result};

/// Print a script that completes commands and options in your shell
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  holdfast completions bash > ~/.local/share/bash-completion/completions/holdfast")]
pub(super) struct Args {
    /// The shell to write for
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub(super) fn run(args: Args, _: Global, out: &mut Output) -> Result {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "holdfast", &mut script);
    let script = String::from_utf8(script)?;
    out.result(&script, || script.clone())
}
