//! From a name to its present holder.

use std::collections::BTreeSet;

use imbl::OrdMap;
use smol_str::SmolStr;

use crate::base::spelling;
use crate::base::trace::{self, Access, Row};
use crate::model::World;
use crate::prelude::*;

/// A set of things whose names must differ, in more than letter case or Unicode form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Space {
    Lords,
    /// Provinces, villages, sites and forts.
    Places,
    Armies,
    Houses,
    Matches,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Names(#[serde(with = "crate::base::listed")] OrdMap<(Space, SmolStr), Subject>);

/// How many names on each side of an unknown one are tried as suggestions. It is bounded so that
/// a refusal costs the same in any size of world.
const NEIGHBOURS: usize = 40;

/// A name and then a short `suffix`, with the name cut to make room.
pub(crate) fn suffixed(name: &str, suffix: &str) -> Name {
    let room = Name::MAX_CHARS.saturating_sub(suffix.chars().count() + 1);
    let stem: String = name.chars().take(room).collect();
    let spelled = Name::new(&spelling::plain(&format!("{} {suffix}", stem.trim_end())));
    spelled.or_else(|_| Name::new(suffix)).expect("a suffix is a name in itself")
}

/// Stands between the name of an army or a match and a number, if it was given the name of one that
/// its lord could not see. The operator sees the whole, and lords only the name.
pub(crate) const TAG: char = '~';

/// The name of an army or a match, without any [`TAG`].
pub(crate) fn untagged(name: &str) -> &str {
    match name.rsplit_once(TAG) {
        Some((stem, number)) if !stem.is_empty() && number.parse::<u32>().is_ok() => stem,
        _ => name,
    }
}

/// The name of any subject as lords are told it.
pub(crate) fn as_told(subject: Subject, name: &str) -> &str {
    if matches!(subject, Subject::Army(_) | Subject::Match(_)) { untagged(name) } else { name }
}

impl Space {
    pub const ALL: [Space; 5] =
        [Space::Lords, Space::Places, Space::Armies, Space::Houses, Space::Matches];

    pub fn of(subject: Subject) -> Space {
        match subject {
            Subject::Lord(_) => Space::Lords,
            Subject::Army(_) => Space::Armies,
            Subject::House(_) => Space::Houses,
            Subject::Match(_) => Space::Matches,
            Subject::Province(_) | Subject::Village(_) | Subject::Site(_) | Subject::Fort(_) => {
                Space::Places
            }
        }
    }
}

/// Whoever looks for a name's namesakes has looked for it without its tag.
fn note_change(name: &Name) {
    let rows = || [name.as_str(), untagged(name)].map(|name| Row::at(Name::fold(name)));
    trace::note(Access::Write, rows);
}

impl Names {
    pub fn insert(&mut self, name: &Name, subject: impl Into<Subject>) {
        let subject = subject.into();
        note_change(name);
        self.0.insert((Space::of(subject), name.folded()), subject);
    }

    pub fn remove(&mut self, space: Space, name: &Name) {
        note_change(name);
        self.0.remove(&(space, name.folded()));
    }

    pub fn find(&self, space: Space, name: &str) -> Option<Subject> {
        let key = (space, Name::fold(name));
        trace::note(Access::Read, || [Row::at(&key.1)]);
        self.0.get(&key).copied()
    }

    /// All that have `name`, with any [`TAG`] or none.
    pub fn namesakes(&self, space: Space, name: &str) -> Vec<Subject> {
        let stem = Name::fold(untagged(name));
        let prefix = format!("{stem}{TAG}");
        let after = self.0.range((space, SmolStr::new(&prefix))..);
        let tagged =
            after.take_while(|((found, key), _)| *found == space && key.starts_with(&prefix));
        let tagged = tagged.filter(|((_, key), _)| untagged(key) == stem.as_str());
        self.find(space, &stem).into_iter().chain(tagged.map(|(_, subject)| *subject)).collect()
    }

    /// The holders of the names that could look like `wanted`, which is one of a name's
    /// [looks](spelling::looks). It walks the sorted names as a trie, so it needs no index.
    fn resembling(&self, space: Space, wanted: &str) -> Vec<Subject> {
        // Each prefix of some name, with the lengths of `wanted` that it can look like.
        let (mut found, mut open) = (Vec::new(), vec![(String::new(), BTreeSet::from([0]))]);
        while let Some((prefix, lengths)) = open.pop() {
            let whole = self.0.get(&(space, prefix.as_str().into()));
            found.extend(whole.filter(|_| lengths.contains(&wanted.len())));
            let mut least = Some('\0');
            while let Some(next) = least.and_then(|least| self.next_char(space, &prefix, least)) {
                let parts = spelling::looks_of(next);
                let further = lengths.iter().flat_map(|at| {
                    parts
                        .iter()
                        .filter(|part| wanted[*at..].starts_with(*part))
                        .map(move |part| at + part.len())
                });
                let further: BTreeSet<usize> = further.collect();
                open.extend((!further.is_empty()).then(|| (format!("{prefix}{next}"), further)));
                least = (next..=char::MAX).nth(1);
            }
        }
        found
    }

    /// The lowest character, from `least` on, that follows `prefix` in some name.
    fn next_char(&self, space: Space, prefix: &str, least: char) -> Option<char> {
        let ((found, name), _) =
            self.0.range((space, SmolStr::new(format!("{prefix}{least}")))..).next()?;
        name.strip_prefix(prefix).filter(|_| *found == space)?.chars().next()
    }

    pub fn holders(&self) -> impl Iterator<Item = Subject> {
        self.0.values().copied()
    }

    /// The holders of the names that sort closest to `name`.
    pub fn around(&self, space: Space, name: &str) -> impl Iterator<Item = Subject> {
        let key = (space, Name::fold(name));
        let before = self.0.range(..key.clone()).rev().take(NEIGHBOURS);
        let near = before.chain(self.0.range(key..).take(NEIGHBOURS));
        near.filter(move |((found, _), _)| *found == space).map(|(_, subject)| *subject)
    }
}

/// `wanted`, and then `wanted 2`, `wanted 3`...
pub(crate) fn names_like(wanted: &Name) -> impl Iterator<Item = Name> {
    let numbered = (2u64..).map(|number| suffixed(wanted, &number.to_string()));
    std::iter::once(wanted.clone()).chain(numbered)
}

impl World {
    /// Everything that has a name now, each kind in the order it came to be.
    #[doc(hidden)]
    pub fn subjects(&self) -> impl Iterator<Item = Subject> {
        self.names.holders().collect::<BTreeSet<_>>().into_iter()
    }

    /// What `name` means now in `collection`, the first part of a path.
    #[doc(hidden)]
    pub fn subject(&self, collection: &str, name: &str) -> Option<Subject> {
        let is = |known: &str| known.eq_ignore_ascii_case(collection);
        let own = [
            ("lords", Space::Lords),
            ("armies", Space::Armies),
            ("houses", Space::Houses),
            ("matches", Space::Matches),
        ];
        let space = own.into_iter().find(|(known, _)| is(known)).map_or(Space::Places, |it| it.1);
        let renamed = self.hindsight.as_ref().and_then(|later| later.find(collection, name));
        let renamed = renamed.filter(|subject| self.name_of(*subject).is_some());
        renamed.or_else(|| self.names.find(space, name).filter(|subject| is(subject.collection())))
    }

    /// The name of a subject that exists now.
    pub fn name_of(&self, subject: impl Into<Subject>) -> Option<&Name> {
        // Whoever follows a value reads with hindsight, in which a name never changes.
        let subject = subject.into();
        let name = match subject {
            Subject::Lord(id) => self.lords.get_fixed(id).map(|lord| &lord.name),
            Subject::Province(id) => self.provinces.get_fixed(id).map(|_| &self.map.land(id).name),
            Subject::Village(id) => self.villages.get_fixed(id).map(|village| &village.name),
            Subject::Site(id) => self.sites.get_fixed(id).map(|site| &site.name),
            Subject::Army(id) => self.armies.get_fixed(id).map(|army| &army.name),
            Subject::House(id) => self.houses.get_fixed(id).map(|house| &house.name),
            Subject::Match(id) => self.matches.get_fixed(id).map(|played| &played.terms.name),
            Subject::Fort(id) => self.forts.get_fixed(id).map(|fort| &fort.name),
        }?;
        self.hindsight.as_ref().and_then(|later| later.names_of(subject).last()).or(Some(name))
    }

    /// A name in `space` that `name` could be taken for, other than those of `own`.
    pub(crate) fn look_alike(
        &self,
        space: Space,
        name: &Name,
        own: Option<Subject>,
    ) -> Option<&Name> {
        let looks = spelling::looks(name);
        let near = looks.iter().flat_map(|look| self.names.resembling(space, look));
        let others = near.filter(|subject| Some(*subject) != own);
        let mut names = others.flat_map(|it| self.name_of(it).into_iter().chain(self.formerly(it)));
        names.find(|other| spelling::looks(other).iter().any(|look| looks.contains(look)))
    }

    /// The lord whose village or army this is.
    pub(crate) fn owner_of(&self, subject: Subject) -> Option<LordId> {
        match subject {
            Subject::Village(id) => self.villages.get(id).map(|village| village.lord),
            Subject::Fort(id) => self.forts.get(id).map(|fort| fort.lord),
            Subject::Army(id) => self.armies.get(id)?.lord,
            _ => None,
        }
    }

    /// The first of the [names like](names_like) `wanted` that is free in `space`.
    pub(crate) fn free_name(&self, space: Space, wanted: &Name) -> Name {
        names_like(wanted)
            .find(|name| self.names.find(space, name).is_none())
            .expect("numbers do not run out")
    }
}
