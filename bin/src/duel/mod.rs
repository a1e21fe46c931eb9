//! A skirmish between a person who types and the computer.

mod board;
mod lists;
mod typed;

use holdfast_battle::skirmish::{self, Match, Move, Replay, Rules, Setup};
use holdfast_battle::{Invalid, Side};

use typed::Typed;

/// A match under way.
pub(crate) struct Duel<'a> {
    rules: &'a Rules,
    /// Its `moves` are all those made so far.
    setup: Setup,
    seed: u64,
    person: Side,
    game: Match,
}

/// What to show after a line is typed.
#[derive(Default)]
pub(crate) struct Answer {
    pub lines: Vec<String>,
    /// Whether the board is worth drawing after them.
    pub redraw: bool,
    pub quit: bool,
}

impl<'a> Duel<'a> {
    /// Sets the match up, and makes the set-up's `moves`.
    pub fn new(
        rules: &'a Rules,
        setup: &Setup,
        seed: u64,
        person: Side,
    ) -> Result<Duel<'a>, Invalid> {
        let mut game = Match::new(rules, setup, seed)?;
        for (place, play) in setup.moves.iter().enumerate() {
            let refused =
                |why: skirmish::Illegal| Invalid::new(format!("moves.{place}"), why.to_string());
            game.play(rules, seed, play.clone()).map_err(refused)?;
        }
        Ok(Duel { rules, setup: setup.clone(), seed, person, game })
    }

    /// The greeting, and the computer's first turn if it moves first.
    pub fn begin(&mut self) -> Answer {
        let mut lines = vec![format!(
            "You are the {}. End a turn in the other castle with no enemy beside it, or kill every \
             enemy. Type `help` for the orders.",
            self.person
        )];
        self.play_out(self.person.other(), &mut lines);
        Answer { lines, redraw: true, quit: false }
    }

    /// Does what `line` says. A line that is not understood, or an illegal move, changes nothing.
    pub fn answer(&mut self, line: &str) -> Answer {
        let (game, rules) = (&self.game, self.rules);
        let mut answer = Answer::default();
        match typed::read(line, game, self.person) {
            Err(why) => answer.lines.push(why),
            Ok(Typed::Help) => answer.lines.push(format!("{}\n\n{}", typed::help(), board::LEGEND)),
            Ok(Typed::Board) => answer.redraw = true,
            Ok(Typed::Quit) => answer.quit = true,
            Ok(Typed::Moves(unit)) => answer.lines = lists::moves(game, rules, unit),
            Ok(Typed::Hint) => {
                answer.lines.push(format!("Try: {}", typed::spell(&game.computer_move(rules))))
            }
            Ok(Typed::Auto) => {
                self.play_out(self.person, &mut answer.lines);
                answer.redraw = true;
            }
            Ok(Typed::Play(play)) => answer.redraw = self.play(play, &mut answer.lines),
        }
        self.play_out(self.person.other(), &mut answer.lines);
        answer
    }

    /// The board, which holds no text of the rules' or the player's but letters and digits.
    pub fn board(&self, in_colour: bool) -> String {
        board::draw(&self.game, self.person, in_colour)
    }

    /// The turn, the purses and every unit.
    pub fn roll(&self) -> String {
        lists::roll(&self.game, self.rules, self.person)
    }

    pub fn is_over(&self) -> bool {
        self.game.result.is_some()
    }

    /// The whole match, once it is over.
    pub fn replay(&self) -> Result<Replay, Invalid> {
        skirmish::replay(self.rules, &self.setup, self.seed)
    }

    /// Has the computer move for `side`, for as long as it is that side's turn.
    fn play_out(&mut self, side: Side, told: &mut Vec<String>) {
        while self.game.side == side && !self.is_over() {
            let play = self.setup.army(side).player.choose(&self.game, self.rules, self.seed);
            if !self.play(play, told) {
                break;
            }
        }
    }

    /// Tells what came of a move, and says whether it was legal.
    fn play(&mut self, play: Move, told: &mut Vec<String>) -> bool {
        let before = self.game.clone();
        let played = self.game.play(self.rules, self.seed, play.clone());
        match &played {
            Ok(step) => {
                self.setup.moves.push(play);
                told.extend(before.describe(step));
            }
            Err(illegal) => told.push(illegal.to_string()),
        }
        played.is_ok()
    }
}
