//! What is seen of scout reports.

use holdfast_battle::castle::{self, Placement};

use crate::model::march::Target;
use crate::model::scouting::Report;
use crate::prelude::*;
use crate::ruleset::Ruleset;
use crate::view::View;

/// A lord's reports, by the name of the place.
pub(super) fn describe_all(view: &View, lord: LordId) -> Value {
    let reports = view.world.scouted.get(lord).into_iter().flatten();
    reports.map(|report| (report.name.as_str(), report.describe(&view.world.rules))).collect()
}

/// The viewer's report on a place, or null.
pub(super) fn describe(view: &View, target: Target) -> Value {
    let report = view.viewer.and_then(|lord| view.world.scout_report(lord, target));
    report.map_or(Value::Null, |report| report.describe(&view.world.rules))
}

impl Report {
    fn describe(&self, rules: &Ruleset) -> Value {
        let pieces = castle::lay_out(&rules.castle, self.size, &self.pieces).unwrap_or_default();
        let piece = |Placement { kind, at, hp, .. }| {
            let full = rules.full_hp(&kind);
            json!({ "kind": kind, "at": at, "hp": hp.unwrap_or(full), "max_hp": full })
        };
        json!({
            "time": self.time,
            "troops": self.troops,
            "stores": self.stores,
            "size": self.size,
            "pieces": pieces.into_iter().map(piece).collect::<Value>(),
            "stations": self.groups.iter().filter(|group| group.at.is_some()).collect::<Vec<_>>(),
        })
    }
}
