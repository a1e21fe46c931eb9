//! The working space of one decision: it reads the world and collects events.

use std::collections::BTreeSet;

use crate::economy::training::Garrisons;
use crate::economy::works::Queue;
use crate::log::record::{Input, Logged, Record};
use crate::order::reply::Detail;
use crate::prelude::*;

/// Few records have more events than this.
const USUAL_EVENTS: usize = 8;

/// One input being decided.
///
/// `world` is the world as it was before the input, whatever has been emitted since. Only troops
/// and goods are tracked, by [`Decision::troops`] and [`Decision::held`]. Anything else that must
/// see this decision's events goes in a follow-up: [`Decision::then`].
pub(crate) struct Decision<'w> {
    pub world: &'w World,
    pub rules: &'w Ruleset,
    pub now: WorldTime,
    pub firing: Option<&'w AnyTimer>,
    /// A preview's dice must say nothing of the real ones, so this is 0 in one.
    pub seed: u64,
    pub events: Vec<Logged>,
    pub details: Vec<(Key, Detail)>,
    /// The name made up for an order that gave none.
    pub made_up_name: Option<Name>,
    pub posted: ShortMap<Post, Troops>,
    pub garrisons: Garrisons,
    pub moved: ShortMap<(Purse, Key), i128>,
    /// The queues whose finished work has been booked.
    pub collected: BTreeSet<(VillageId, Queue)>,
    /// The lords whose accounts are to be drawn up again.
    pub reviews: BTreeSet<LordId>,
    pub battles_fought: u64,
    /// What the order asks of a leader, who may yet disobey it.
    pub demanded: Option<crate::war::Demand>,
    last_id: u32,
    introduced: ShortMap<Subject, Name>,
}

impl<'w> Decision<'w> {
    pub fn new(world: &'w World, rules: &'w Ruleset, now: WorldTime) -> Decision<'w> {
        Decision {
            world,
            rules,
            now,
            firing: None,
            seed: world.seed,
            events: Vec::with_capacity(USUAL_EVENTS),
            details: Vec::new(),
            made_up_name: None,
            posted: ShortMap::default(),
            garrisons: Garrisons::default(),
            moved: ShortMap::default(),
            collected: BTreeSet::new(),
            reviews: BTreeSet::new(),
            battles_fought: 0,
            demanded: None,
            last_id: world.last_id,
            introduced: ShortMap::default(),
        }
    }

    /// Emits an event whose sentence `audience` may read.
    pub fn emit(&mut self, audience: impl Into<Audience>, event: impl Into<AnyEvent>) {
        self.events.push(Logged { audience: audience.into(), event: event.into() });
    }

    /// Emits bookkeeping, which only the operator sees.
    pub fn book(&mut self, event: impl Into<AnyEvent>) {
        self.emit(Audience::Operator, event);
    }

    /// Adds a field to the reply. An order that costs something gives `cost`, and one that takes
    /// time gives `arrives` or `done`, so that a preview can show them.
    pub fn reply(&mut self, field: &'static str, detail: impl Into<Detail>) {
        self.details.push((Key::new(field), detail.into()));
    }

    /// The seed of the stream for `purpose` among `names` at this moment.
    pub fn seed_for(&self, purpose: &str, names: &[&str]) -> u64 {
        Dice::derive_seed(self.seed, purpose, self.now.millis(), names)
    }

    pub fn dice(&self, purpose: &str, names: &[&str]) -> Dice {
        Dice::new(self.seed_for(purpose, names))
    }

    /// Whether a background force is at work in this world.
    pub fn has(&self, force: Force) -> bool {
        self.world.forces.contains(&force)
    }

    /// A number that nothing has had for an id.
    pub fn fresh_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    /// A fresh id for a subject that this decision creates, as in `d.introduce(ArmyId, &name)`.
    pub fn introduce<I: Copy + Into<Subject>>(&mut self, id: fn(u32) -> I, name: &Name) -> I {
        let id = id(self.fresh_id());
        self.introduce_as(id, name);
        id
    }

    /// Gives the name of a subject that this decision creates with an id of its own.
    pub fn introduce_as(&mut self, id: impl Into<Subject>, name: &Name) {
        self.introduced.or_insert_with(&id.into(), || name.clone());
    }

    /// The name of a subject, even of one that this decision creates.
    pub fn name_of(&self, subject: impl Into<Subject>) -> Option<&Name> {
        let subject = subject.into();
        self.introduced.get(&subject).or_else(|| self.world.name_of(subject))
    }

    /// Books what has been tracked, and gives up all the events.
    pub fn close(&mut self) -> Vec<Logged> {
        self.book_reviews();
        self.book_troops();
        if self.last_id != self.world.last_id {
            self.book(crate::founding::Event::IdsUsed { up_to: self.last_id });
        }
        std::mem::take(&mut self.events)
    }

    /// Closes the decision as a record that is also about `subjects`.
    pub fn into_record(mut self, input: Input, subjects: Vec<Subject>) -> Record {
        let events = self.close();
        let name_of = |subject| self.name_of(subject).cloned();
        let cast = Cast::gather(self.world, &(self.firing, &events), subjects, name_of);
        let cause = self.firing.and_then(|timer| self.world.timers.set_by(timer));
        Record { seq: self.world.seq + 1, time: self.now, input, cause, events, cast }
    }
}
