//! `holdfast fight --play`

use std::io::{self, IsTerminal};

use holdfast_battle::Side;
use holdfast_world::battles::{Replay, Setup};
use rustyline::DefaultEditor;

use super::{Failure, Global, Output, Result, note};
use crate::duel::{Answer, Duel};
use crate::fight::SetupFile;
use crate::lines::Lines;

/// The most bytes in a typed line.
const LONGEST_LINE: usize = 1000;

/// The side that the person plays.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Seat {
    Attacker,
    Defender,
}

/// Plays the match, and gives its replay unless it was left unfinished. Under `--json` the play goes
/// to stderr, and stdout has only the result.
pub(super) fn run(
    file: &SetupFile,
    seed: u64,
    seat: Seat,
    global: Global,
    out: &mut Output,
) -> Result<Option<Replay>> {
    let Setup::Skirmish(setup) = &file.setup else {
        return Err(Failure::unusable(format!(
            "only a skirmish can be played, and this is a {} battle; --html OUT lets you watch it",
            file.setup.engine()
        )));
    };
    let person = Side::BOTH[seat as usize];
    let mut duel = Duel::new(file.rules.skirmish(), setup, seed, person)
        .map_err(|fault| file.locate(fault))?;
    let mut typed = keyboard()?;
    let mut answer = duel.begin();
    loop {
        show(&duel, &answer, global, out)?;
        if duel.is_over() {
            let replay = duel.replay().map_err(|fault| file.locate(fault))?;
            out.result(&crate::fight::skirmish_result(&replay, setup.moves.len()), || {
                format!("You {}.", if replay.outcome.winner == person { "win" } else { "lose" })
            })?;
            return Ok(Some(Replay::Skirmish(Box::new(replay))));
        }
        answer = match if answer.quit { None } else { typed.next() } {
            Some(Ok(line)) => duel.answer(&line),
            Some(Err(why)) => Answer { lines: vec![why], ..Answer::default() },
            None => {
                note("The match is left unfinished.");
                return Ok(None);
            }
        };
    }
}

fn show(duel: &Duel, answer: &Answer, global: Global, out: &mut Output) -> Result {
    if global.json {
        answer.lines.iter().for_each(note);
        answer.redraw.then(|| note(duel.board(false) + "\n" + &duel.roll()));
        return Ok(());
    }
    if answer.redraw {
        out.picture(|in_colour| duel.board(in_colour))?;
        out.line(duel.roll() + "\n")?;
    }
    answer.lines.iter().try_for_each(|line| out.line(line))?;
    out.flush()
}

/// Each line that is typed or piped in, or why it cannot be read.
fn keyboard() -> Result<Box<dyn Iterator<Item = std::result::Result<String, String>>>> {
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        let mut editor = DefaultEditor::with_config(
            rustyline::Config::builder().auto_add_history(true).build(),
        )?;
        return Ok(Box::new(std::iter::from_fn(move || editor.readline("> ").ok().map(Ok))));
    }
    let mut lines = Lines::new(io::stdin(), LONGEST_LINE);
    let batches =
        std::iter::from_fn(move || lines.next_batch().ok().filter(|batch| !batch.is_empty()));
    Ok(Box::new(batches.flatten().map(|line| line.text)))
}
