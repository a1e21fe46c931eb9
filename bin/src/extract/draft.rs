//! A scenario in the making.

use std::collections::BTreeSet;

use holdfast_world::{Founding, Record, Reply, Ruleset, Subject, WorldTime, text};
use serde_json::{Value, json};

use super::Stretch;
use crate::panics;
use crate::scenario::Stage;

#[derive(Clone, Debug)]
pub(super) struct Draft {
    pub rules: Ruleset,
    /// What it keeps of the world at the start.
    pub subjects: BTreeSet<Subject>,
    /// The keys that state its world.
    pub keys: Value,
    pub orders: Vec<(WorldTime, Value)>,
    pub start: WorldTime,
    pub end: WorldTime,
}

pub(super) struct Played {
    pub stage: Stage,
    /// To each of the draft's orders.
    pub replies: Vec<Reply>,
}

impl Draft {
    /// `subjects` as they stand at the start of `stretch`, and the orders among `records`.
    pub fn of<'a>(
        stretch: &Stretch,
        subjects: BTreeSet<Subject>,
        records: impl Iterator<Item = &'a Record>,
    ) -> Result<Draft, String> {
        let orders = records.filter_map(|record| {
            let mut order = record.order()?.ok()?.to_json();
            text::take(&mut order, "id");
            Some((record.time(), order))
        });
        let (rules, start, end) = (stretch.world.rules().clone(), stretch.start, stretch.end);
        let draft = Draft {
            rules,
            subjects: BTreeSet::new(),
            keys: json!({}),
            orders: orders.collect(),
            start,
            end,
        };
        draft.keeping(stretch, subjects)
    }

    /// A world of `subjects`, with the orders of all but the lords whom that leaves out.
    pub fn keeping(&self, stretch: &Stretch, subjects: BTreeSet<Subject>) -> Result<Draft, String> {
        let excerpt = panics::catch(|| stretch.world.excerpt(self.start, &subjects))?;
        let keys = excerpt.map_err(|invalid| invalid.to_string())?;
        let sender = |order: &Value| stretch.world.subject("lords", order["by"].as_str()?);
        let is_left_out = |order| sender(order).is_some_and(|lord| !subjects.contains(&lord));
        let orders = self.orders.iter().filter(|(_, order)| !is_left_out(order)).cloned().collect();
        Ok(Draft { rules: self.rules.clone(), subjects, keys, orders, ..*self })
    }

    pub fn add_orders(&mut self, orders: &[Value]) {
        self.orders.extend(orders.iter().map(|order| (self.end, order.clone())));
    }

    /// Its world at the start, with its own seed unless another is given.
    pub fn found(&self, seed: Option<u64>) -> Result<Stage, String> {
        let mut world = self.keys.clone();
        let own = text::take(&mut world, "seed").and_then(|seed| seed.as_u64());
        let founding = Founding::stated(seed.or(own).unwrap_or(1), self.rules.clone(), &world);
        panics::catch(|| Stage::found(&founding))?.map_err(|invalid| invalid.to_string())
    }

    pub fn play(&self) -> Result<Played, String> {
        self.play_watched(|_| Ok(()))
    }

    /// Plays it, unless `watch` objects to the stage as it stands after some instant.
    pub fn play_watched(
        &self,
        mut watch: impl FnMut(&Stage) -> Result<(), String>,
    ) -> Result<Played, String> {
        let mut stage = self.found(None)?;
        watch(&stage)?;
        let mut wait_until = |stage: &mut Stage, time| {
            while let Some(due) = stage.game.next_due().filter(|due| *due < time) {
                stage.wait_until(due).map_err(|invalid| invalid.to_string())?;
                watch(stage)?;
            }
            stage.wait_until(time).map_err(|invalid| invalid.to_string())?;
            watch(stage)
        };
        let mut replies = Vec::new();
        for (time, order) in &self.orders {
            wait_until(&mut stage, *time)?;
            replies.push(stage.send(order.clone()));
        }
        wait_until(&mut stage, self.end)?;
        Ok(Played { stage, replies })
    }
}
