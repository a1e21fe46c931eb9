//! One battle of a table.

use std::collections::BTreeMap;
use std::fmt;

use holdfast_battle::{Key, Side};
use holdfast_world::WorldTime;
use holdfast_world::battles::Engine;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::history::telling::clock;
use crate::index::{Book, Particulars, Place, Score};
use crate::table::{self, Column, Kind};

/// A battle, in the same shape for every engine.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct BattleRow {
    /// Its number.
    pub number: u64,
    /// Its record.
    pub seq: u64,
    /// When it was fought.
    pub time: WorldTime,
    /// The engine that fought it.
    pub engine: Engine,
    /// What brought it about, such as `raid`.
    pub occasion: String,
    /// Where it was fought.
    pub place: String,
    /// Which side won.
    pub winner: Side,
    /// How, in its engine's word.
    pub ending: String,
    /// The side that started it.
    pub attacker: BattleSide,
    /// The other side.
    pub defender: BattleSide,
    /// What the attacker carried off.
    pub loot: BTreeMap<String, u64>,
}

/// One side of a battle. No soldier of the world fights in a skirmish or a tournament.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct BattleSide {
    /// Its army, village, fort, site or lord.
    pub name: String,
    /// Its lord. Raiders and sites have none.
    #[schema(required)]
    pub lord: Option<String>,
    /// How many men it had.
    pub men: u64,
    /// How many of them were killed or captured.
    pub lost: u64,
    /// Its men by unit.
    pub troops: BTreeMap<String, u64>,
    /// Its losses by unit.
    pub lost_by_unit: BTreeMap<String, u64>,
    /// The Renown that it won or lost.
    pub renown: i64,
}

impl BattleRow {
    pub(crate) const COLUMNS: &[Column] = &[
        ("number", Kind::Whole),
        ("seq", Kind::Whole),
        ("time", Kind::Whole),
        ("engine", Kind::Text),
        ("occasion", Kind::Text),
        ("place", Kind::Text),
        ("winner", Kind::Text),
        ("ending", Kind::Text),
        ("loot", Kind::Whole),
        ("loot_by_good", Kind::Json),
        ("attacker", Kind::Text),
        ("attacker_lord", Kind::Text),
        ("attacker_men", Kind::Whole),
        ("attacker_lost", Kind::Whole),
        ("attacker_renown", Kind::Whole),
        ("attacker_troops", Kind::Json),
        ("attacker_lost_by_unit", Kind::Json),
        ("defender", Kind::Text),
        ("defender_lord", Kind::Text),
        ("defender_men", Kind::Whole),
        ("defender_lost", Kind::Whole),
        ("defender_renown", Kind::Whole),
        ("defender_troops", Kind::Json),
        ("defender_lost_by_unit", Kind::Json),
    ];

    pub(super) fn of(
        book: &Book,
        (number, place, score): (u64, Place, Score),
        rest: &Particulars,
    ) -> BattleRow {
        let [attacker, defender] = Side::BOTH.map(|side| BattleSide {
            name: rest.name(side).to_string(),
            lord: book.battles.lords.get(score.lords[side.index()]).map(ToString::to_string),
            men: score.men[side.index()],
            lost: score.lost[side.index()],
            troops: by_name(rest.troops(side)),
            lost_by_unit: by_name(rest.lost(side)),
            renown: score.renown[side.index()],
        });
        BattleRow {
            number,
            seq: place.seq,
            time: WorldTime::from_millis(place.millis),
            engine: score.engine,
            occasion: book.battles.occasions[score.occasion].to_string(),
            place: rest.place().to_string(),
            winner: score.winner,
            ending: rest.ending().to_string(),
            attacker,
            defender,
            loot: by_name(rest.loot()),
        }
    }

    /// Its cell in each of the [`COLUMNS`](Self::COLUMNS).
    pub(crate) fn cells(&self) -> Vec<Value> {
        let BattleRow { number, seq, time, engine, occasion, place, winner, ending, loot, .. } =
            self;
        let total: u64 = loot.values().sum();
        let mut cells =
            table::row![number, seq, time, engine, occasion, place, winner, ending, total, loot];
        for BattleSide { name, lord, men, lost, troops, lost_by_unit, renown } in
            [&self.attacker, &self.defender]
        {
            cells.extend(table::row![name, lord, men, lost, renown, troops, lost_by_unit]);
        }
        cells
    }

    /// The line that stands over rows for people.
    pub(crate) fn heading() -> String {
        line([
            "battle", "time", "occasion", "attacker", "lost", "defender", "lost", "winner", "loot",
        ])
    }
}

fn by_name<'a>(amounts: impl Iterator<Item = (&'a Key, u64)>) -> BTreeMap<String, u64> {
    amounts.map(|(name, amount)| (name.to_string(), amount)).collect()
}

/// Rows are printed as they are found, so the widths are fixed.
fn line(cells: [&str; 9]) -> String {
    let [number, time, occasion, attacker, own, defender, theirs, winner, loot] = cells;
    let sides = format!("{attacker:24} {own:>9}  {defender:24} {theirs:>9}");
    format!("{number:>6} {time:>13}  {occasion:10}  {sides}  {winner:8} {loot:>6}")
}

impl fmt::Display for BattleRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides = [&self.attacker, &self.defender];
        let [attacker, defender] = sides.map(|side| match &side.lord {
            Some(lord) => lord.clone(),
            None => format!("({})", side.name),
        });
        let [own, theirs] = sides.map(|side| format!("{}/{}", side.lost, side.men));
        let (number, time) = (self.number.to_string(), clock(self.time));
        let (winner, loot) = (self.winner.to_string(), self.loot.values().sum::<u64>().to_string());
        let cells =
            [&number, &time, &self.occasion, &attacker, &own, &defender, &theirs, &winner, &loot];
        f.write_str(&line(cells.map(String::as_str)))
    }
}
