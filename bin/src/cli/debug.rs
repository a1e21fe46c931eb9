//! `holdfast debug`

use std::io::{self, BufRead, IsTerminal};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Context, Editor};
use serde_json::json;

use super::past::Dir;
use super::{Failure, Global, Output, Result, note};
use crate::history::{Answer, Debugger, Moment};

/// Walk through a world's past: step, back, goto, watch, continue, print, why
#[derive(clap::Args)]
#[command(after_help = "\
`help` lists the commands. Tab completes them and paths, and an empty line repeats the last.
Piped commands work too, and the exit code is 2 if any of them failed.

Examples:
  holdfast debug my-world
  printf 'watch armies/first\\ncontinue back\\n' | holdfast debug my-world")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    /// Where to start: a record, a world time or a real date
    #[arg(long, value_name = "MOMENT", default_value = "now", allow_hyphen_values = true)]
    at: Moment,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let debugger = Debugger::new(args.world.open(global)?, &args.at)?;
    let session = Session { debugger, wants_json: global.json };
    if io::stdin().is_terminal() { session.converse(out) } else { session.run_script(out) }
}

struct Session {
    debugger: Debugger,
    wants_json: bool,
}

impl Session {
    /// Carries out a line and prints what came of it. It says whether that was an answer.
    fn run(&mut self, line: &str, out: &mut Output) -> Result<bool> {
        let answer = self.debugger.run(line);
        match &answer {
            Ok(_) if self.debugger.has_quit() => {}
            Ok(Answer { text, .. }) if text.is_empty() && !self.wants_json => {}
            Ok(Answer { json, text }) => out.result(json, || text.clone())?,
            Err(error) if self.wants_json => out.json(&json!({ "error": error.to_string() }))?,
            Err(error) => note(format!("error: {error}")),
        }
        out.flush().map(|()| answer.is_ok())
    }

    fn run_script(mut self, out: &mut Output) -> Result {
        let mut failed = 0;
        for line in io::stdin().lock().split(b'\n') {
            let line = String::from_utf8_lossy(&line?).into_owned();
            let line = line.trim_start_matches('\u{feff}').trim();
            if !line.is_empty() && !line.starts_with('#') {
                failed += u32::from(!self.run(line, out)?);
            }
            if self.debugger.has_quit() || out.is_closed() {
                break;
            }
        }
        if failed == 0 {
            Ok(())
        } else {
            Err(Failure::unusable(format!("{failed} of the commands failed")))
        }
    }

    fn converse(self, out: &mut Output) -> Result {
        let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List);
        let mut editor = Editor::<Session, FileHistory>::with_config(config.build())?;
        note(format!("At {}. `help` lists the commands.", self.debugger.scene().point()));
        editor.set_helper(Some(self));
        // The session works as well without a file of earlier lines.
        let recalled = std::env::home_dir().unwrap_or_default().join(".holdfast_history");
        let _ = editor.load_history(&recalled);
        let mut last = String::new();
        while let Some(session) = editor.helper().filter(|session| !session.debugger.has_quit()) {
            let point = session.debugger.scene().point();
            match editor.readline(&format!("{} {}> ", point.seq, point.time)) {
                Ok(line) if line.trim().is_empty() => {}
                Ok(line) => last = line,
                Err(ReadlineError::Interrupted) => continue,
                Err(ReadlineError::Eof) => break,
                Err(error) => return Err(error.into()),
            }
            let _ = editor.append_history(&recalled);
            if let Some(session) = editor.helper_mut().filter(|_| !last.is_empty()) {
                session.run(&last, out)?;
            }
        }
        Ok(())
    }
}

impl Completer for Session {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.debugger.complete(&line[..cursor]))
    }
}

impl rustyline::hint::Hinter for Session {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Session {}

impl rustyline::validate::Validator for Session {}

impl rustyline::Helper for Session {}
