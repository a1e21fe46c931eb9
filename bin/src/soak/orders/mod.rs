//! Orders of every kind, sound and unsound.
//!
//! They are made from each command's schema, so a new command is covered without a line here. A
//! preview picks out, from several tries, one that the world would accept.

mod filling;
mod lore;
mod spoiling;

use holdfast_battle::Dice;
use holdfast_world::{Command, Order, Reply, World, WorldTime};
use serde_json::{Value, json};

use self::filling::Filling;
pub(super) use self::lore::Lore;
use super::{Result, insist};
use crate::shard::Turn;

/// How far the search for an order that would be accepted goes.
const COMMANDS_TRIED: usize = 5;
const TRIES_OF_EACH: usize = 4;

/// The commands that set armies moving, from which most else follows. A third of all orders are these.
const STIRRING: [&str; 3] = ["march", "raid", "siege"];

#[derive(Debug, Default)]
pub(super) struct Orders {
    made: u64,
    /// Orders that have an id, each with its first reply.
    answered: Vec<(Value, Reply)>,
    /// What the bots have ordered.
    overheard: Vec<Value>,
}

impl Orders {
    /// The next order, which need not even be well-formed.
    pub fn make(&mut self, world: &World, now: WorldTime, dice: &mut Dice) -> Value {
        let old = match dice.below(12) {
            0 => dice.pick(&self.answered).map(|(order, _)| order.clone()),
            1 => dice.pick(&self.overheard).cloned(),
            _ => None,
        };
        let mut order = old.unwrap_or_else(|| self.fresh(world, now, dice));
        if dice.below(6) == 0 {
            spoiling::spoil(&mut order, dice);
        }
        order
    }

    fn fresh(&mut self, world: &World, now: WorldTime, dice: &mut Dice) -> Value {
        if world.is_over() && dice.below(2) == 0 {
            return json!({ "command": "extend_season", "for": dice.between(1000, 200_000_000) });
        }
        let is_stirring = dice.below(3) == 0;
        let commands =
            Command::all().iter().filter(|c| !is_stirring || STIRRING.contains(&c.name()));
        let mut commands = Vec::from_iter(commands);
        dice.shuffle(&mut commands);
        // The operator's orders are nearly always accepted, and would crowd out the rest.
        let is_operators_turn = dice.below(4) == 0;
        commands.retain(|command| is_operators_turn || !command.is_for_operator());
        let tries =
            commands.iter().take(COMMANDS_TRIED).flat_map(|command| [command; TRIES_OF_EACH]);
        let tries = tries.take(if dice.below(5) == 0 { 1 } else { usize::MAX });
        let (mut filling, mut order) = (Filling::new(world, now, dice), Value::Null);
        for command in tries {
            order = filling.order(command);
            if Order::from_json(order.clone()).is_ok_and(|order| world.preview(now, &order).is_ok())
            {
                break;
            }
        }
        self.made += 1;
        if dice.below(2) == 0 {
            order["id"] = format!("soak-{}", self.made).into();
        }
        order
    }

    /// Notes what came of `orders`, and checks that one sent again under its id got its first reply.
    pub fn remember(&mut self, orders: &[Order], turn: &Turn) -> Result {
        for (order, outcome) in orders.iter().map(Order::to_json).zip(&turn.outcomes) {
            let reply = &outcome.reply;
            match self.answered.iter().find(|(earlier, _)| *earlier == order) {
                Some((_, first)) => insist(first == reply, || {
                    format!("{order} got {} at first, and now {}", json!(first), json!(reply))
                })?,
                None if !order["id"].is_null() && reply.seq().is_some() => {
                    self.answered.push((order, reply.clone()))
                }
                None => {}
            }
        }
        if orders.is_empty() {
            let given = turn.records.iter().filter_map(|record| record.order()?.ok());
            self.overheard.extend(given.map(|order| order.to_json()));
        }
        Ok(())
    }
}
