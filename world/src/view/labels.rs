//! The names by which a lord knows armies and matches. Two can share one, since a lord may choose
//! any name that they cannot see in use.

use std::borrow::Cow;

use super::View;
use crate::model::names::{Space, untagged};
use crate::prelude::*;

impl<'a> View<'a> {
    /// What the viewer calls a subject that exists. Of namesakes that are both in sight, another
    /// lord's is followed by that lord's name.
    pub(crate) fn label(&self, subject: Subject) -> Option<Cow<'a, str>> {
        let (world, space) = (self.world, Space::of(subject));
        let name = world.name_of(subject)?.as_str();
        if self.viewer.is_none() || !matches!(space, Space::Armies | Space::Matches) {
            return Some(name.into());
        }
        let mut namesakes = self.namesakes(space, name);
        namesakes.retain(|other| *other != subject);
        let owner = world.owner_of(subject);
        Some(if namesakes.iter().any(|other| world.owner_of(*other) == owner) {
            name.into()
        } else if namesakes.is_empty() || owner == self.viewer {
            untagged(name).into()
        } else {
            let owner = owner.and_then(|lord| world.name_of(lord)).map_or("raiders", Name::as_str);
            format!("{} ({owner})", untagged(name)).into()
        })
    }

    /// All that have `name`, and that the viewer sees.
    pub(crate) fn namesakes(&self, space: Space, name: &str) -> Vec<Subject> {
        let mut namesakes = self.world.names.namesakes(space, name);
        namesakes.retain(|subject| self.sees(*subject));
        namesakes
    }

    /// The subject in `collection` that the viewer sees, and calls `label`.
    pub(crate) fn labelled(&self, collection: &str, label: &str) -> Option<Subject> {
        let space = match &*Name::fold(collection) {
            "armies" if self.viewer.is_some() => Space::Armies,
            "matches" if self.viewer.is_some() => Space::Matches,
            _ => return self.world.subject(collection, label),
        };
        let stems = label.match_indices(" (").map(|(end, _)| &label[..end]);
        let mut seen =
            [label].into_iter().chain(stems).flat_map(|stem| self.namesakes(space, stem));
        seen.find(|subject| self.label(*subject).is_some_and(|own| Name::same(&own, label)))
    }
}
