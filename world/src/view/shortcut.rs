//! The values that are searched for over a whole log, without the rest of their subject.

use super::View;
use crate::model::{Post, Purse};
use crate::prelude::*;
use crate::ruleset::GOLD;

impl View<'_> {
    /// What [`View::subject`] has under `key`, if it is one of those and the operator is looking.
    pub(crate) fn shortcut(&self, collection: &str, name: &str, key: &str) -> Option<Value> {
        let (world, now) = (self.world, self.now);
        let subject = world.subject(collection, name).filter(|_| self.viewer.is_none())?;
        Some(match (subject, key) {
            (Subject::Lord(id), "gold") => world.held(Purse::Treasury(id), &GOLD, now).into(),
            (Subject::Lord(id), "renown") => world.lords[id].renown.into(),
            (Subject::Village(id), "lord") => self.name(world.villages[id].lord),
            (Subject::Village(id), "troops") => json!(world.garrison(id, now).counts()),
            (Subject::Village(id), "stores") => json!(world.contents(Purse::Village(id), now)),
            (Subject::Army(id), "province") => self.name(world.armies[id].province),
            (Subject::Army(id), "troops") => json!(world.troops_at(Post::Army(id)).counts()),
            (Subject::Province(id), "owner") => self.name_or_null(world.provinces[id].owner),
            _ => return None,
        })
    }
}
