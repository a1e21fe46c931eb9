//! Whose question it is, and how much of the answer they may have.

use holdfast_world::text::{Name, quoted};
use holdfast_world::{LordId, Path, PathError, Record, Subject, World, WorldTime};
use serde_json::Value;

use super::calendar::Calendar;
use super::{Error, History, Point, Result, Scene, Told};
use crate::index::values::{Member, Summary};

/// A timer that sets itself again each day has a cause for every day of the world.
const LONGEST_CHAIN: usize = 200;

/// A history as the operator knows it, or as one lord does.
///
/// A lord's answers hold only values that they could see at the time and records that they were
/// told of, so they can be passed on to that player.
#[derive(Clone, Debug)]
pub struct Viewpoint {
    pub(super) history: History,
    pub(super) lord: Option<LordId>,
}

impl History {
    /// This history as the lord of that name knows it; with none, as the operator does.
    pub fn seen_by(&self, lord: Option<&str>) -> Result<Viewpoint> {
        let find = |name| match self.holders("lords", name, u64::MAX).next().transpose()? {
            Some((_, Subject::Lord(lord))) => Ok(Some(lord)),
            _ => Ok::<_, Error>(self.seek(self.end()?)?.seen_by(name)?.viewer()),
        };
        Ok(self.through_eyes_of(lord.map(find).transpose()?.flatten()))
    }

    /// `record`, the record that set its timer, and so on.
    pub(super) fn causes(&self, record: Record) -> Result<Vec<Record>> {
        let mut chain = vec![record];
        while chain.len() < LONGEST_CHAIN
            && let Some(cause) = chain.last().and_then(Record::cause)
        {
            chain.push(self.record(cause)?);
        }
        Ok(chain)
    }

    pub(crate) fn through_eyes_of(&self, lord: Option<LordId>) -> Viewpoint {
        Viewpoint { history: self.reading_with_hindsight(true), lord }
    }
}

impl Viewpoint {
    pub(crate) fn lord(&self) -> Option<LordId> {
        self.lord
    }

    pub(super) fn seek(&self, point: Point) -> Result<Scene> {
        self.scene(self.history.seek(point)?.world().clone(), point.time)
    }

    pub(super) fn scene(&self, world: World, time: WorldTime) -> Result<Scene> {
        if self.lord.is_some_and(|lord| world.name_of(lord).is_none()) {
            return Err(Error::Invalid(format!("that lord had not yet joined at {time}")));
        }
        let world = world.with_hindsight(self.history.hindsight()?);
        Ok(self.history.scene(world, time).through_eyes_of(self.lord))
    }

    /// The value at `path`, which has no `*`, or none if none is seen then.
    pub(super) fn value(&self, world: &World, time: WorldTime, path: &Path) -> Option<Value> {
        let read =
            || self.history.viewing(world, time, |view| Ok(view.seen_by(self.lord).peek(path)));
        (world.seq() > 0).then(read)?.ok()?
    }

    /// Refuses a path that could never have a value. Deep in a subject, keys come and go, so there
    /// an unknown one is refused only if it looks like a slip.
    pub(super) fn refuse_slip(&self, world: &World, path: &Path) -> Result<()> {
        let (time, parts) = (world.time(), path.parts());
        self.refuse_other_key(path, world)?;
        let above: Path = parts.iter().take(3).collect();
        // A village may once have been the lord's own, and an army in sight.
        let may_be_hidden = parts.len() > 2 && Subject::is_collection(&parts[0]);
        let may_be_hidden = may_be_hidden && self.lord.is_some() && !Name::same(&parts[0], "lords");
        let is_fixed = !may_be_hidden && self.value(world, time, &above).is_none();
        self.history.viewing(world, time, |view| {
            let view = view.seen_by(self.lord);
            match view.get(path) {
                Err(slip @ PathError::Mistyped(_)) if is_fixed => Err(slip),
                Err(slip @ PathError::Mistyped(_))
                    if (!may_be_hidden || view.peek(&above).is_some())
                        && view.is_misspelt(path) =>
                {
                    Err(slip)
                }
                _ => Ok(()),
            }
        })
    }

    /// The error for a path that has had no value up to `scene`.
    pub(super) fn never_held(&self, path: &Path, scene: &Scene) -> Error {
        if self.lord.is_none() {
            return self.history.never_held(path, scene.point().seq);
        }
        let now = scene.get(path).err().map(|why| format!(": {why}")).unwrap_or_default();
        PathError::Absent(format!("{} was never in sight{now}", quoted(&path.to_string()))).into()
    }

    /// Whether the index, which has the operator's values, speaks for `member` at `path`.
    pub(super) fn is_indexed(&self, path: &Path, member: &Member) -> bool {
        let is =
            |place: usize, word| path.parts().get(place).is_some_and(|it| Name::same(it, word));
        let is_own = |lord| member.is_of(lord) && path.parts().len() > 2 && !is(2, "threats");
        self.lord.is_none_or(|lord| is_own(lord) && (is(0, "lords") || is(0, "villages")))
    }

    /// Whether a record may have changed the value at `path` in a stretch, and whether time may.
    pub(super) fn may_change(&self, path: &Path, summary: Option<&Summary>) -> [bool; 2] {
        let known = |summary: &Summary| {
            // A lord may know an army or a match by another name than the operator does.
            let members =
                summary.members(path).filter(|it| self.lord.is_none() || !it.is_empty())?;
            members.iter().all(|it| self.is_indexed(path, it)).then(|| summary.changes(path))?
        };
        summary.and_then(known).unwrap_or([true; 2])
    }

    /// Whether `path` is about the lord, or about a village, army or fort that is theirs,
    /// or an army or fort that was theirs to its end.
    pub(crate) fn is_own_affair(&self, path: &Path, world: &World) -> Result<bool> {
        let (Some(lord), [top, name, ..]) = (self.lord, path.parts()) else {
            return Ok(self.lord.is_none());
        };
        let seen = world.view(world.time()).seen_by(self.lord).find(top, name);
        if let Some(subject) = seen {
            return Ok(world.lord_of(subject) == self.lord);
        }
        let (history, mut tried) = (&self.history, None);
        for held in history.holders(top, name, world.seq()) {
            let (seq, subject) = held?;
            let names_lord = || -> Result<bool> {
                Ok(history.record(seq)?.subjects().any(|(it, _)| it == Subject::Lord(lord)))
            };
            if tried.replace(subject) != Some(subject)
                && names_lord()?
                && history.world_at(seq - 1)?.lord_of(subject) == self.lord
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `record`, the record that set its timer, and so on, as far as they are known. With them comes
    /// the record at which the chain goes on, if it is too long to give whole.
    pub(super) fn chain(
        &self,
        record: Record,
        calendar: &Calendar,
    ) -> Result<(Vec<Told>, Option<u64>)> {
        let chain = self.history.causes(record)?;
        let Some(lord) = self.lord else {
            let told = chain.iter().map(|link| Told::of(link, calendar)).collect();
            return Ok((told, chain.last().and_then(Record::cause)));
        };
        let mut told: Vec<Option<Told>> =
            chain.iter().map(|it| Told::to(lord, it, calendar)).collect();
        // What came of their own order is their own affair, though most of its steps are not news.
        let is_own =
            told.last().is_some_and(|root| root.as_ref().is_some_and(|it| it.order.is_some()));
        let follows_at_once =
            |place: usize| chain.get(place + 1).is_some_and(|it| it.time() == chain[place].time());
        let is_unknown =
            |place: &usize| told[*place].is_none() && !is_own && !follows_at_once(*place);
        let known = (0..told.len()).find(is_unknown).unwrap_or(told.len());
        told.truncate(known);
        let mut told: Vec<Told> = told.into_iter().flatten().collect();
        if told.first().is_none_or(|first| first.time != chain[0].time()) {
            told.insert(0, Told::untold(&chain[0], calendar));
        }
        Ok((told, None))
    }
}
