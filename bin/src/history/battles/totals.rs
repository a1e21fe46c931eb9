//! Sums over battles.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;

use holdfast_battle::{Key, Side};
use holdfast_world::{Name, Span, WorldTime};
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;
use utoipa::openapi::schema::{ObjectBuilder, SchemaType, Type};

use super::{BattleFilter, unknown};
use crate::history::{Error, History, Result};
use crate::index::{Book, Score, Section};
use crate::table;

/// What battles are summed by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grouping {
    /// Each side counts for its lord.
    Lord,
    /// Each battle counts for its engine.
    Engine,
    /// Each battle counts for its occasion.
    Occasion,
    /// Each battle counts for the stretch of this length that it falls in, from the founding on.
    Time(Span),
    /// Each side counts for every unit that it had.
    Unit,
}

impl Grouping {
    /// The grouping called `by`, if any is. By time, a stretch is `every` or else a day.
    pub(crate) fn named(by: Option<&str>, every: Option<Span>) -> Result<Option<Grouping>> {
        use Grouping::*;
        let all = [Lord, Engine, Occasion, Time(every.unwrap_or(Span::DAY)), Unit];
        let named = |by: &str| {
            let found = all.into_iter().find(|it| it.name().eq_ignore_ascii_case(by.trim()));
            found.ok_or_else(|| unknown("total by", by, all.into_iter().map(Grouping::name)))
        };
        match by.map(named).transpose()? {
            grouping @ Some(Time(_)) => Ok(grouping),
            _ if every.is_some() => Err(Error::Invalid("`every` goes with totals by time".into())),
            grouping => Ok(grouping),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Grouping::Lord => "lord",
            Grouping::Engine => "engine",
            Grouping::Occasion => "occasion",
            Grouping::Time(_) => "time",
            Grouping::Unit => "unit",
        }
    }
}

/// Totals over battles. By engine, occasion or time they are those of the attacker. If the battles
/// are one lord's, all but the totals by lord are those of that lord's side.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct BattleTotals {
    /// What they are summed by.
    pub by: String,
    /// How many battles passed the filter.
    pub battles: u64,
    /// By time, in order; by lord, whoever lost most loot first; otherwise the most fought first.
    pub totals: Vec<BattleTotal>,
}

/// The sums of one lord, engine, occasion, stretch of time or unit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct BattleTotal {
    /// Its name, or the time at which it starts. It is null for raiders and sites.
    #[schema(schema_with = key_schema)]
    pub key: Value,
    /// How many battles its side fought.
    pub battles: u64,
    /// How many of them it won.
    pub won: u64,
    /// In how many of them it attacked.
    pub attacks: u64,
    /// The men that it brought. By unit, these are only that unit's.
    pub men: u64,
    /// Those of them who were killed or captured.
    pub men_lost: u64,
    /// The men that the other side lost.
    pub enemy_lost: u64,
    /// The goods that it carried off as the attacker.
    pub loot_taken: u64,
    /// The goods that it lost as the defender.
    pub loot_lost: u64,
    /// The Renown that it won, less what it lost.
    pub renown: i64,
}

fn key_schema() -> ObjectBuilder {
    let about = "Its name, or the time at which it starts. It is null for raiders and sites.";
    let types = SchemaType::from_iter([Type::String, Type::Integer, Type::Null]);
    ObjectBuilder::new().schema_type(types).description(Some(about))
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Group {
    Lord(Option<Name>),
    Word(Key),
    Time(WorldTime),
}

impl History {
    /// The totals of the battles that pass `filter`.
    pub fn battle_totals(&self, filter: &BattleFilter, by: Grouping) -> Result<BattleTotals> {
        if by == Grouping::Time(Span::ZERO) {
            return Err(Error::Invalid("`every` must be longer than nothing, such as 1d".into()));
        }
        let filter = &self.by_latest_names(filter)?;
        let mut wanted = vec![Section::Battles];
        wanted.extend((by == Grouping::Unit).then_some(Section::Musters));
        let (mut battles, mut groups) = (0, HashMap::<Group, BattleTotal>::new());
        for summed in self.books(filter.records.clone(), wanted, |book| sum(book, filter, by)) {
            let (count, sums) = summed?;
            battles += count;
            sums.into_iter().for_each(|(group, sum)| groups.entry(group).or_default().add(&sum));
        }
        if battles == 0 {
            self.refuse_slips(filter)?;
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_cached_key(|(group, total)| {
            let weight = match group {
                Group::Time(_) | Group::Lord(None) => (0, 0),
                Group::Lord(_) => (total.loot_lost, total.battles),
                _ => (0, total.battles),
            };
            (Reverse(weight), group.clone())
        });
        let keyed = |(group, total)| {
            let key = match group {
                Group::Lord(lord) => json!(lord),
                Group::Word(word) => json!(word),
                Group::Time(time) => json!(time),
            };
            BattleTotal { key, ..total }
        };
        Ok(BattleTotals {
            by: by.name().into(),
            battles,
            totals: groups.into_iter().map(keyed).collect(),
        })
    }
}

/// How many battles of `book` pass, and their sums.
fn sum(book: &Book, filter: &BattleFilter, by: Grouping) -> (u64, Vec<(Group, BattleTotal)>) {
    let (passes, lords) = (filter.test(book), &book.battles.lords);
    let own = filter.viewer.as_ref().or(filter.lord.as_ref());
    let is_own = lords.passing(|lord| own.is_some_and(|own| Name::same(own, lord)));
    let (mut count, mut groups) = (0, HashMap::<Group, BattleTotal>::new());
    // Lords are summed by their numbers in this book, which spares hashing their names.
    let mut by_lord = vec![BattleTotal::default(); is_own.len()];
    let mut musters = book.musters.iter();
    for (number, place, score) in book.battles.iter() {
        let rest = musters.next();
        if !passes(number, &place, &score) {
            continue;
        }
        count += 1;
        for side in Side::BOTH {
            let (lord, total) = (score.lords[side.index()] as usize, BattleTotal::of(&score, side));
            let counts = if own.is_some() { is_own[lord] } else { side == Side::Attacker };
            let mut add = |group, total: &BattleTotal| groups.entry(group).or_default().add(total);
            match (by, &rest) {
                (Grouping::Lord, _) => by_lord[lord].add(&total),
                (Grouping::Unit, Some(rest)) if counts || own.is_none() => {
                    for (unit, men) in rest.troops(side) {
                        let lost = rest.lost(side).find(|(fallen, _)| *fallen == unit);
                        let men_lost = lost.map_or(0, |(_, men)| men);
                        add(
                            Group::Word(unit.clone()),
                            &BattleTotal { men, men_lost, ..total.clone() },
                        );
                    }
                }
                (Grouping::Engine, _) if counts => {
                    add(Group::Word(score.engine.name().into()), &total)
                }
                (Grouping::Occasion, _) if counts => {
                    add(Group::Word(book.battles.occasions[score.occasion].clone()), &total)
                }
                (Grouping::Time(every), _) if counts => {
                    let start = place.millis - place.millis % every.millis();
                    add(Group::Time(WorldTime::from_millis(start)), &total)
                }
                _ => {}
            }
        }
    }
    let fought = (0..).zip(by_lord).filter(|(_, total)| total.battles > 0);
    let named = fought.map(|(lord, total)| (Group::Lord(lords.get(lord).cloned()), total));
    (count, named.chain(groups).collect())
}

impl BattleTotal {
    fn of(score: &Score, side: Side) -> BattleTotal {
        let (own, other) = (side.index(), side.other().index());
        BattleTotal {
            key: Value::Null,
            battles: 1,
            won: (score.winner == side).into(),
            attacks: (side == Side::Attacker).into(),
            men: score.men[own],
            men_lost: score.lost[own],
            enemy_lost: score.lost[other],
            loot_taken: side.pick(score.loot, 0),
            loot_lost: side.pick(0, score.loot),
            renown: score.renown[own],
        }
    }

    fn add(&mut self, more: &BattleTotal) {
        self.battles += more.battles;
        self.won += more.won;
        self.attacks += more.attacks;
        self.men += more.men;
        self.men_lost += more.men_lost;
        self.enemy_lost += more.enemy_lost;
        self.loot_taken = self.loot_taken.saturating_add(more.loot_taken);
        self.loot_lost = self.loot_lost.saturating_add(more.loot_lost);
        self.renown = self.renown.saturating_add(more.renown);
    }
}

impl BattleTotals {
    pub(crate) fn table(&self) -> (Vec<&str>, Vec<Vec<Value>>) {
        let sums = "battles won attacks men men_lost enemy_lost loot_taken loot_lost renown";
        let row = |it: &BattleTotal| {
            let BattleTotal { key, battles, won, attacks, men, men_lost, enemy_lost, .. } = it;
            let (taken, lost, renown) = (it.loot_taken, it.loot_lost, it.renown);
            table::row![key, battles, won, attacks, men, men_lost, enemy_lost, taken, lost, renown]
        };
        let header = [self.by.as_str()].into_iter().chain(sums.split(' '));
        (header.collect(), self.totals.iter().map(row).collect())
    }
}

impl fmt::Display for BattleTotals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHARE: usize = 3;
        if self.battles == 0 {
            return f.write_str("No such battle has been fought.");
        }
        let (header, rows) = self.table();
        let mut lines = vec![header.iter().map(|name| name.replace('_', " ")).collect::<Vec<_>>()];
        lines[0].insert(SHARE, "won %".into());
        for (row, total) in rows.iter().zip(&self.totals) {
            let mut line: Vec<_> = row.iter().map(Value::to_string).collect();
            line[0] = match (total.key.as_str(), total.key.as_u64()) {
                (Some(name), _) => name.to_owned(),
                (_, Some(start)) => WorldTime::from_millis(start).to_string(),
                _ => "(no lord)".into(),
            };
            line.insert(SHARE, format!("{:.0}", total.won as f64 * 100.0 / total.battles as f64));
            lines.push(line);
        }
        f.write_str(&table::aligned(&lines, |column| column == 0))
    }
}
