//! Every battle as a row, and totals over them.

mod row;
mod totals;

use std::ops::RangeInclusive;

use holdfast_battle::{Invalid, Key};
use holdfast_world::battles::Engine;
use holdfast_world::{Name, OCCASIONS};

pub use self::row::{BattleRow, BattleSide};
pub use self::totals::{BattleTotal, BattleTotals, Grouping};
use super::{Error, History, Result};
use crate::index::{Book, Place, Score, Section};

/// Which battles are meant. The default is all of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BattleFilter {
    /// Those in these records.
    pub records: RangeInclusive<u64>,
    /// Those of a higher number than this.
    pub after: u64,
    /// Those that this lord fought.
    pub lord: Option<String>,
    /// Those that this lord may know of, which are their own.
    pub viewer: Option<String>,
    /// Those of this engine.
    pub engine: Option<Engine>,
    /// Those of this occasion, such as `raid`.
    pub occasion: Option<String>,
}

impl Default for BattleFilter {
    fn default() -> BattleFilter {
        let (lord, viewer, engine, occasion) = Default::default();
        BattleFilter { records: 1..=u64::MAX, after: 0, lord, viewer, engine, occasion }
    }
}

/// The engine of that name, in any letter case.
pub(crate) fn engine_named(name: &str) -> Result<Engine> {
    let found = Engine::ALL.iter().find(|engine| engine.name().eq_ignore_ascii_case(name.trim()));
    found.copied().ok_or_else(|| unknown("engine", name, Engine::ALL.iter().map(|it| it.name())))
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let known: Vec<_> = known.collect();
    Error::Invalid(format!(
        "{} (there are {})",
        Invalid::unknown("", what, name, &known),
        known.join(", ")
    ))
}

impl History {
    /// The battles that pass `filter`, in order. The log is read only as far as they are taken.
    pub fn battles(
        &self,
        filter: &BattleFilter,
    ) -> Result<impl Iterator<Item = Result<BattleRow>>> {
        let named = self.by_latest_names(filter)?;
        let rows = move |book: &Book| {
            let battles = book.battles.iter().zip(book.musters.iter());
            let passes = named.test(book);
            let wanted =
                battles.filter(|((number, place, score), _)| passes(*number, place, score));
            wanted.map(|(battle, rest)| BattleRow::of(book, battle, &rest)).collect::<Vec<_>>()
        };
        let books =
            self.books(filter.records.clone(), vec![Section::Battles, Section::Musters], rows);
        let each = |rows: Result<Vec<BattleRow>>| match rows {
            Ok(rows) => rows.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        };
        let mut battles = books.flat_map(each).peekable();
        if battles.peek().is_none() {
            self.refuse_slips(filter)?;
        }
        Ok(battles)
    }

    /// The same filter, with each lord under the name that books are read with.
    fn by_latest_names(&self, filter: &BattleFilter) -> Result<BattleFilter> {
        let (mut filter, renamings) = (filter.clone(), self.renamings()?);
        for lord in filter.lord.iter_mut().chain(&mut filter.viewer) {
            if let Some(latest) = renamings.latest("lords", lord) {
                *lord = latest.to_string();
            }
        }
        Ok(filter)
    }

    /// Refuses a filter that no battle could pass. It takes a seek, so it is left until none has.
    fn refuse_slips(&self, filter: &BattleFilter) -> Result<()> {
        if let Some(occasion) = &filter.occasion
            && !OCCASIONS.contains(&Key::new(occasion).as_str())
        {
            return Err(unknown("occasion", occasion, OCCASIONS.iter().copied()));
        }
        for lord in filter.lord.iter().chain(&filter.viewer) {
            self.seek(self.end()?)?.seen_by(lord)?;
        }
        Ok(())
    }
}

impl BattleFilter {
    /// Whether a battle of `book` passes.
    fn test(&self, book: &Book) -> impl Fn(u64, &Place, &Score) -> bool {
        let lords = self.lord.iter().chain(&self.viewer);
        let lords: Vec<_> =
            lords.map(|lord| book.battles.lords.passing(|it| Name::same(it, lord))).collect();
        let occasion = self.occasion.as_deref().map(Key::new);
        let occasions =
            book.battles.occasions.passing(|it| occasion.as_ref().is_none_or(|only| only == it));
        move |number, place, score| {
            number > self.after
                && self.records.contains(&place.seq)
                && self.engine.is_none_or(|engine| engine == score.engine)
                && occasions[score.occasion as usize]
                && lords
                    .iter()
                    .all(|is_named| score.lords.iter().any(|lord| is_named[*lord as usize]))
        }
    }
}
