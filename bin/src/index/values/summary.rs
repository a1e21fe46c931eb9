//! What a stretch's file can say. Where it cannot tell, it gives nothing, and the stretch is replayed.

use std::sync::{Arc, OnceLock};

use holdfast_world::{LordId, Name, Path, Renamings, World, WorldTime};
use serde_json::Value;

use super::stored::{
    COLLECTIONS, Changes, Lineage, Membership, Ranges, Roster, Samples, Stored, Tracks,
};
use super::{DEPTH, MAIN, TRACKED, lists};
use crate::index::Log;

#[derive(Debug)]
pub(crate) struct Summary {
    stored: Stored,
    range: (u64, u64),
    /// The file has the names of its own time.
    renamings: Arc<Renamings>,
    rosters: [OnceLock<Option<Roster>>; COLLECTIONS.len()],
}

/// A subject that existed at some point of a stretch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member<'a> {
    pub name: &'a str,
    /// Its place among those of its collection.
    pub place: usize,
    membership: Membership,
}

/// All that a value can have been, wherever there was one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bounds {
    pub numbers: Option<(f64, f64)>,
    /// The values other than numbers.
    pub others: Vec<Value>,
    /// Whether there may have been others than those.
    pub has_more: bool,
}

/// The numbers at one path, for each subject of a collection.
pub(crate) type ByMember<T> = Vec<Vec<T>>;

impl Member<'_> {
    /// Whether it existed throughout.
    pub fn is_constant(&self) -> bool {
        self.membership.is_constant
    }

    /// Whether it was `lord`'s for as long as it existed.
    pub fn is_of(&self, lord: LordId) -> bool {
        self.membership.lord == Some(lord)
    }
}

impl Summary {
    pub(super) fn open(
        log: &impl Log,
        range: (u64, u64),
        renamings: Arc<Renamings>,
    ) -> Option<Summary> {
        let stored = Stored::open(log, range)?;
        Some(Summary { stored, range, renamings, rosters: Default::default() })
    }

    pub(super) fn last(&self) -> u64 {
        self.range.1
    }

    pub(super) fn is_of(&self, log: &impl Log, lineage: &mut Lineage) -> bool {
        lineage.has(log, self.range, &self.stored.head)
    }

    /// The time of record `seq`, if it begins or ends there.
    pub fn time_of(&self, seq: u64) -> Option<WorldTime> {
        let end = [self.range.0, self.range.1].iter().position(|end| *end == seq)?;
        Some(self.stored.head.times[end])
    }

    /// Whether it has every key, and not only the main ones.
    pub fn is_full(&self) -> bool {
        self.stored.head.is_full
    }

    pub(super) fn until(&self) -> WorldTime {
        self.stored.head.until
    }

    /// The subjects that the first two parts of `path` stand for. A name may have had several holders.
    pub fn members(&self, path: &Path) -> Option<Vec<Member<'_>>> {
        let [top, wanted, ..] = path.parts() else { return None };
        let collection = COLLECTIONS.iter().position(|own| own.eq_ignore_ascii_case(top))?;
        let read = || self.stored.section(COLLECTIONS[collection]);
        let Roster { names, members } = self.rosters[collection].get_or_init(read).as_ref()?;
        // A house's names are freed with it, so a name does not tell which house is meant.
        if COLLECTIONS[collection] == "houses" && self.renamings.has_any("houses") {
            return None;
        }
        let latest = |name: &str| self.renamings.latest(top, name).map(Name::as_str);
        let wanted = latest(wanted).unwrap_or(wanted);
        let all = names.split('\n').zip(members).enumerate();
        let all = all.map(|(place, (name, &membership))| Member {
            name: latest(name).unwrap_or(name),
            place,
            membership,
        });
        Some(all.filter(|member| wanted == "*" || Name::same(member.name, wanted)).collect())
    }

    /// Whether `word` may stand for something that the file has under another name.
    fn is_renamed(&self, word: &str) -> bool {
        self.renamings.holders_of(word).next().is_some()
    }

    /// Whether a record may have changed the value at `path`, which has no `*`, and whether time may.
    pub fn changes(&self, path: &Path) -> Option<[bool; 2]> {
        let member = match self.members(path)?[..] {
            [] => return Some([false; 2]),
            [member] if member.is_constant() => member,
            _ => return None,
        };
        if path.parts().len() == 2 {
            return self.stored.head.is_full.then_some(member.membership.changed);
        }
        let Changes { paths, of } = self.stored.section(&self.section(path, "changes")?)?;
        let wanted = &path.parts()[2..path.parts().len().min(2 + DEPTH)];
        let is_kin = |changed: &str| changed.split('/').zip(wanted).all(|(a, b)| is_same(a, b));
        let own = of.iter().find(|(place, _)| *place as usize == member.place);
        let mut changes = [false; 2];
        for change in own.into_iter().flat_map(|(_, changes)| changes) {
            changes[*change as usize % 2] |= is_kin(paths.get(*change as usize / 2)?);
        }
        Some(changes)
    }

    /// The bounds of all the values at `path`, of whichever subject. A count that a table leaves out
    /// is not among them.
    pub fn bounds(&self, path: &Path) -> Option<Bounds> {
        self.bounds_where(path, |_| true)
    }

    /// Whether there were numbers at `path` as it is spelt, and nothing else.
    pub fn has_only_numbers(&self, path: &Path) -> bool {
        let bounds = self.bounds_where(path, |part| part.parse::<usize>().is_ok());
        bounds.is_some_and(|it| {
            it.numbers.is_some() && !it.has_more && it.others.iter().all(Value::is_null)
        })
    }

    /// The bounds at `path`, in which a `*` of a shape matches only the parts that `is_any`.
    fn bounds_where(&self, path: &Path, is_any: impl Fn(&str) -> bool) -> Option<Bounds> {
        let ranges: Ranges = self.stored.section(&self.section(path, "ranges")?)?;
        let (wanted, mut bounds) = (&path.parts()[2..], Bounds::default());
        for (shape, range) in ranges {
            let fits = |(own, part): (&str, &String)| {
                own == "*" && is_any(part) || part == "*" || is_same(own, part)
            };
            if shape.split('/').count() == wanted.len() && shape.split('/').zip(wanted).all(fits) {
                range.numbers.into_iter().for_each(|numbers| bounds.take_in(numbers));
                bounds.others.extend(range.words.iter().flat_map(|word| word.parse::<Value>()));
                bounds.has_more |= range.has_more;
            }
        }
        bounds.has_more |=
            bounds.others.iter().filter_map(Value::as_str).any(|it| self.is_renamed(it));
        Some(bounds)
    }

    /// For each subject of the collection of `path`, the least and greatest of each number there.
    /// A subject has none for a count that was 0 throughout.
    pub fn tracks(&self, path: &Path) -> Option<ByMember<(u64, u64)>> {
        let (tracks, is_wanted) = self.tracked(path)?;
        let mut by_member = vec![Vec::new(); self.roster_size(path)?];
        for (place, _, least, more) in tracks.of.into_iter().filter(|it| is_wanted[it.1 as usize]) {
            by_member.get_mut(place as usize)?.push((least, least + more));
        }
        Some(by_member)
    }

    /// The sum of the numbers at `path` for each of its [members](Summary::members), at each of
    /// `times` that was sampled. It is none for a subject that did not yet exist.
    pub fn samples(
        &self,
        path: &Path,
        times: &[WorldTime],
    ) -> Option<Vec<Option<Vec<Option<u64>>>>> {
        let (first, step, count) = self.stored.head.sampling;
        let number = |time: &WorldTime| {
            let since = time.millis().checked_sub(first)?;
            since.checked_div(step).filter(|number| number * step == since && *number < count)
        };
        times.iter().find_map(number)?;
        let (members, (tracks, is_wanted)) = (self.members(path)?, self.tracked(path)?);
        let samples: Samples = self.stored.section(&self.section(path, "samples")?)?;
        let mut sums = vec![vec![0u64; count as usize]; members.len()];
        for ((place, part, ..), steps) in tracks.of.into_iter().zip(samples) {
            let member = members.binary_search_by_key(&(place as usize), |member| member.place);
            let Some(member) = member.ok().filter(|_| is_wanted[part as usize]) else { continue };
            let (missed, mut now) = (members[member].membership.samples_missed as usize, 0u64);
            for (sum, step) in sums[member].iter_mut().skip(missed).zip(steps) {
                now = now.wrapping_add_signed(step);
                *sum = sum.saturating_add(now);
            }
        }
        let of_all = |number: u64| {
            let of = |(member, sums): (&Member, &Vec<u64>)| {
                (number >= member.membership.samples_missed).then(|| sums[number as usize])
            };
            members.iter().zip(&sums).map(of).collect()
        };
        Some(times.iter().map(|time| number(time).map(of_all)).collect())
    }

    /// The tracks under the key of `path`, and which of their parts it is about. A part that no
    /// subject has may be no count at all.
    fn tracked(&self, path: &Path) -> Option<(Tracks, Vec<bool>)> {
        let [top, _, key, below @ ..] = path.parts() else { return None };
        lists(&TRACKED, &top.to_ascii_lowercase(), &key.to_ascii_lowercase()).then_some(())?;
        let tracks: Tracks = self.stored.section(&self.section(path, "tracks")?)?;
        let is_wanted = |part: &String| match below {
            [] => part.is_empty(),
            [wanted] => !part.is_empty() && (wanted == "*" || Name::same(wanted, part)),
            _ => false,
        };
        let is_wanted: Vec<bool> = tracks.parts.iter().map(is_wanted).collect();
        is_wanted.contains(&true).then_some((tracks, is_wanted))
    }

    fn roster_size(&self, path: &Path) -> Option<usize> {
        Some(self.members(&Path::from_iter([path.parts()[0].as_str(), "*"]))?.len())
    }

    /// The name of one of the sections about the key of `path`, if the file has that key.
    fn section(&self, path: &Path, kind: &str) -> Option<String> {
        let [top, _, key, below @ ..] = path.parts() else { return None };
        below.iter().all(|part| !self.is_renamed(part)).then_some(())?;
        let (top, key) = (top.to_ascii_lowercase(), key.to_ascii_lowercase());
        let is_known = World::keys_of(&top).iter().flatten().any(|known| *known == key);
        let is_filed = is_known && self.stored.head.is_full || lists(&MAIN, &top, &key);
        is_filed.then(|| format!("{top}/{key}/{kind}"))
    }
}

impl Bounds {
    pub fn take_in(&mut self, (least, most): (f64, f64)) {
        let (own_least, own_most) = self.numbers.unwrap_or((least, most));
        self.numbers = Some((own_least.min(least), own_most.max(most)));
    }
}

/// Whether two parts of paths lead the same way. A place in a list may be written as `07`.
fn is_same(part: &str, other: &str) -> bool {
    Name::same(part, other) || part.parse::<usize>().is_ok_and(|place| other.parse() == Ok(place))
}
