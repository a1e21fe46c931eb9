//! A world in memory, with a virtual clock and its whole log.

use holdfast_battle::{Invalid, nearest};
use holdfast_world::text::Name;
use holdfast_world::{Founding, Game, Order, PathError, Record, Reply, Span, World, WorldTime};
use serde_json::Value;

use super::{Audit, Problem};
use crate::expect::Expectation;
use crate::history::brief;

/// The most records that one scenario may make. All are kept in memory.
const MAX_RECORDS: usize = 1_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub game: Game,
    pub records: Vec<Record>,
    audit: Audit,
}

impl Stage {
    pub fn found(founding: &Founding) -> Result<Stage, Invalid> {
        let mut records = Vec::new();
        let game = Game::found(founding, &mut records)?;
        Ok(Stage { game, records, audit: Audit::default() })
    }

    pub fn send(&mut self, order: Value) -> Reply {
        match Order::from_json(order) {
            Ok(order) => self.game.send(&order, &mut self.records),
            Err(refusal) => refusal.into(),
        }
    }

    pub fn wait(&mut self, span: Span) -> Result<(), Invalid> {
        self.wait_until(self.game.now() + span)
    }

    pub fn wait_until(&mut self, until: WorldTime) -> Result<(), Invalid> {
        // An instant at which bots wake and do nothing makes no record, but takes time all the same.
        for _ in 0..MAX_RECORDS {
            if !self.game.step(until, &mut self.records) {
                return Ok(());
            } else if self.records.len() > MAX_RECORDS {
                break;
            }
        }
        let now = self.game.now();
        let message =
            format!("by {now} this is over the limit of {MAX_RECORDS} records; wait less");
        Err(Invalid::new("", message))
    }

    /// Audits the records that are new since the last audit.
    pub fn audit(&mut self) -> Result<(), Box<Problem>> {
        let new = &self.records[self.audit.world().seq() as usize..];
        if new.is_empty() {
            return Ok(());
        }
        let followed = new.iter().try_for_each(|record| self.audit.follow(record));
        followed.and_then(|()| self.audit.restart_as(self.game.world())).map_err(|fault| {
            Problem::new("the log", "a world that replays, and keeps its invariants", fault).into()
        })
    }

    /// Checks the invariants after each record, which takes less than an audit.
    pub fn keeps_invariants(&self) -> Result<(), String> {
        let mut world = World::default();
        self.records.iter().try_for_each(|record| {
            world.apply(record);
            world.check_invariants()
        })
    }

    /// The value at `path` now, as `viewer` or the operator sees it, or why there is none.
    pub fn look(
        &self,
        path: &str,
        viewer: Option<&Name>,
    ) -> Result<Result<Value, String>, Invalid> {
        let world = self.game.world();
        let lord = viewer.map(|name| world.lord_named(name)).transpose();
        let lord = lord.map_err(|refusal| Invalid::new("", refusal.message()))?;
        let battles = |number| battle_in(&self.records, number);
        let view = world.view(self.game.now()).seen_by(lord).with_battles(&battles);
        match path.parse().and_then(|path| view.get(&path)) {
            Ok(value) => Ok(Ok(value)),
            Err(PathError::Absent(why)) => Ok(Err(why)),
            // A key that the operator has and a lord has not is hidden, and no slip.
            Err(_) if viewer.is_some() => {
                Ok(self.look(path, None)?.and(Err("that lord cannot see it".to_owned())))
            }
            Err(mistyped) => Err(Invalid::new("", mistyped.to_string())),
        }
    }

    /// What is wrong, if `expectation` is not met.
    pub fn check(
        &self,
        expectation: &Expectation,
        viewer: Option<&Name>,
    ) -> Result<Option<Problem>, Invalid> {
        let path = &expectation.path;
        let found = self.look(path, viewer).map_err(|invalid| invalid.under(path))?;
        if expectation.is_met_by(found.as_ref().ok())? {
            return Ok(None);
        }
        if found.is_err() && expectation.needs_a_value() {
            self.refuse_slip(path).map_err(|invalid| invalid.under(path))?;
        }
        let hidden = viewer.and_then(|lord| self.kept_from(lord, path, found.as_ref().ok()));
        let why = hidden.or_else(|| self.explain(path, found.clone().err()));
        Ok(Some(Problem { why, ..Problem::unmet(expectation, found.ok()) }))
    }

    /// Refuses a name that nothing has ever had, if something has had one much like it.
    fn refuse_slip(&self, path: &str) -> Result<(), Invalid> {
        let mut parts = path.split('/').filter(|part| !part.is_empty());
        let (Some(collection), Some(name)) = (parts.next(), parts.next()) else { return Ok(()) };
        let subjects = self.records.iter().flat_map(Record::subjects);
        let kin = subjects.filter(|(subject, _)| Name::same(subject.collection(), collection));
        let known: Vec<&Name> = kin.map(|(_, name)| name).collect();
        match nearest(name, &known) {
            Some(near) if !known.iter().any(|known| Name::same(known, name)) => {
                let message =
                    format!("{collection} has never held {name:?}; did you mean {near:?}?");
                Err(Invalid::new("", message))
            }
            _ => Ok(()),
        }
    }

    /// What `lord` is not shown of `path`, if that is why they have `seen` what they have. The
    /// history of the whole value would not explain it.
    fn kept_from(&self, lord: &Name, path: &str, seen: Option<&Value>) -> Option<String> {
        let whole = self.look(path, None).ok()?.ok()?;
        let part = match seen {
            Some(seen) if *seen == whole => return None,
            None | Some(Value::Null) => "it",
            Some(_) => "part of it",
        };
        Some(format!("{part} is hidden from {lord}; the operator sees {}", brief(Some(&whole))))
    }
}

/// The battle of that number, if it was fought in one of `records`.
pub(crate) fn battle_in(records: &[Record], number: u64) -> Option<holdfast_world::Reported> {
    records.iter().rev().find_map(|record| record.reported(number))
}
