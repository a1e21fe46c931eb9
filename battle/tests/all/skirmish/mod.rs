//! The hex skirmish. With the default units (hp, attack, defense): swordsman 10, 5, 1;
//! shieldbearer 13, 4, 2; archer 8, 5, 0; pyromancer 8, 5, 0; cleric 9, 3, 1; warlock 8, 4, 0.

mod abilities;
mod combat;
mod economy;
mod ground;
mod limits;
mod whole;

use holdfast_battle::skirmish::{
    Change, DEFAULT_RULES, Hex, Match, Move, Piece, Rules, Setup, Tuning, UnitId,
};
use holdfast_battle::{Invalid, Side};

/// Level grass, with the castles out of the way in the bottom corners.
const OPEN: [&str; 4] =
    ["g g g g g g g g", "g g g g g g g g", "g g g g g g g g", "a g g g g g g d"];

fn rules_with(old: &str, new: &str) -> Result<Rules, Invalid> {
    #[derive(serde::Deserialize)]
    struct File {
        skirmish: Tuning,
    }
    assert!(DEFAULT_RULES.contains(old), "{old}");
    Rules::new(toml::from_str::<File>(&DEFAULT_RULES.replacen(old, new, 1)).unwrap().skirmish)
}

fn rules() -> Rules {
    rules_with("", "").unwrap()
}

/// A match being played by a test.
#[derive(Clone)]
struct Table {
    rules: Rules,
    game: Match,
    seed: u64,
}

/// Units are written `kind column,row key=value...`, with `;` between them, and are numbered from
/// 1, the attacker's first.
fn table(map: &[&str], attackers: &str, defenders: &str) -> Table {
    let unit = |text: &str| {
        let words: Vec<&str> = text.split_whitespace().collect();
        let more: String = words[2..].iter().map(|word| format!(", {word}")).collect();
        format!("{{ unit = {:?}, at = [{}]{more} }}", words[0], words[1])
    };
    let army = |text: &str| text.split(';').map(unit).collect::<Vec<_>>().join(",");
    let (attackers, defenders) = (army(attackers), army(defenders));
    let text =
        format!("map = {map:?}\nattacker.units = [{attackers}]\ndefender.units = [{defenders}]");
    let (rules, setup) = (rules(), toml::from_str::<Setup>(&text).unwrap());
    Table { game: Match::new(&rules, &setup, 1).unwrap(), rules, seed: 1 }
}

/// [`OPEN`] with another top row.
fn along(row: &str, attackers: &str, defenders: &str) -> Table {
    table(&[row, OPEN[1], OPEN[2], OPEN[3]], attackers, defenders)
}

fn walk(unit: UnitId, column: i16, row: i16) -> Move {
    Move::Walk { unit, to: Hex(column, row) }
}

fn attack(unit: UnitId, column: i16, row: i16) -> Move {
    Move::Attack { unit, at: Hex(column, row) }
}

fn cast(unit: UnitId, ability: &str, column: i16, row: i16) -> Move {
    Move::Use { unit, ability: ability.into(), at: Hex(column, row) }
}

fn recruit(kind: &str) -> Move {
    Move::Recruit { kind: kind.into(), at: None }
}

fn build(kind: &str, column: i16, row: i16) -> Move {
    Move::Build { kind: kind.into(), at: Hex(column, row) }
}

impl Table {
    #[track_caller]
    fn play(&mut self, play: Move) -> Vec<Change> {
        self.game.play(&self.rules, self.seed, play).unwrap().changes
    }

    #[track_caller]
    fn pass(&mut self, turns: u32) {
        for _ in 0..turns {
            self.play(Move::EndTurn);
        }
    }

    fn allows(&self, play: Move) -> bool {
        self.game.check(&self.rules, &play).is_ok()
    }

    #[track_caller]
    fn refuses(&mut self, play: Move, reason: &str) {
        let before = self.game.clone();
        let refusal = self.game.play(&self.rules, self.seed, play).unwrap_err().to_string();
        assert!(refusal.contains(reason), "{refusal}");
        assert_eq!(self.game, before);
    }

    /// The first damage that a move does; 0 for a miss.
    #[track_caller]
    fn damage(&mut self, play: Move) -> u32 {
        let hurt =
            |change| if let Change::Hurt { damage, .. } = change { Some(damage) } else { None };
        self.play(play).into_iter().find_map(hurt).unwrap_or(0)
    }

    /// For how many of 2,000 seeds `happens` is true of this position.
    fn count(&self, happens: impl Fn(&mut Table) -> bool) -> usize {
        (0..2000).filter(|seed| happens(&mut Table { seed: *seed, ..self.clone() })).count()
    }

    #[track_caller]
    fn unit(&self, unit: UnitId) -> &Piece {
        self.game.unit(unit).unwrap()
    }

    fn purses(&self) -> [u32; 2] {
        Side::BOTH.map(|side| self.game.gold(side))
    }

    fn rich(mut self) -> Table {
        self.game.tallies.iter_mut().for_each(|tally| tally.gold = 100);
        self
    }
}

/// Checks a count out of 2,000 against its chance, to within four standard deviations.
#[track_caller]
fn assert_about(count: usize, chance: f64) {
    let spread = 4.0 * (2000.0 * chance * (1.0 - chance)).sqrt();
    assert!((count as f64 - 2000.0 * chance).abs() <= spread, "{count} in 2000, not {chance}");
}
