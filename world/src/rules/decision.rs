//! The working space of one decision: it reads the world and collects events.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fmt::Debug;

use crate::model::economy::job::Queue;
use crate::model::economy::works;
use crate::model::log::record::Logged;
use crate::model::march;
use crate::model::timers::Event;
use crate::model::{AnyEvent, AnyTimer, Audience, Force, Post, Purse, Refusal, Troops, World};
use crate::prelude::*;
use crate::ruleset::Ruleset;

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
    /// The name made up for an order that gave none.
    pub made_up_name: Option<Name>,
    pub posted: ShortMap<Post, Troops>,
    pub garrisons: Garrisons,
    pub moved: ShortMap<(Purse, Key), i128>,
    /// The queues whose finished work has been booked.
    collected: BTreeSet<(VillageId, Queue)>,
    /// The lords whose accounts are to be drawn up again.
    pub reviews: BTreeSet<LordId>,
    pub battles_fought: u64,
    /// What the order asks of a leader, who may yet disobey it.
    pub demanded: Option<Demand>,
    pub(super) last_id: u32,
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
        self.events.push(Logged { audience: audience.into(), event: event.into().into() });
    }

    /// Emits bookkeeping, which only the operator sees.
    pub fn book(&mut self, event: impl Into<AnyEvent>) {
        self.emit(Audience::Operator, event);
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

    /// Sets `timer` to fire after `delay`, or moves it if it is pending.
    pub fn after(&mut self, delay: Span, timer: impl Into<AnyTimer>) {
        self.book(Event::Set { timer: timer.into(), due: self.now + delay });
    }

    /// Fires `timer` straight after this record, when it will see this record's events.
    pub fn then(&mut self, timer: impl Into<AnyTimer>) {
        self.book(Event::FollowUp { timer: timer.into() });
    }

    /// Cancels `timer`, if it was pending when this decision began and is not the one firing.
    pub fn cancel(&mut self, timer: impl Into<AnyTimer>) {
        let timer = timer.into();
        if self.world.timers.set_by(&timer).is_some() && self.firing != Some(&timer) {
            self.book(Event::Cancelled { timer });
        }
    }

    /// Books how far the jobs of one queue have got by now, and returns what is newly done. A
    /// second call in one decision finds nothing.
    pub fn book_progress(&mut self, village: VillageId, queue: Queue) -> Option<Counts> {
        let (world, now) = (self.world, self.now);
        let advanced = || world.jobs(village, queue).filter(|job| job.fresh(now) > 0);
        if advanced().next().is_none() || !self.collected.insert((village, queue)) {
            return None;
        }
        let mut done = Counts::default();
        for job in advanced() {
            self.book(works::Event::Progressed {
                village,
                job: job.number,
                booked: job.done_by(now),
            });
            done.add(&job.kind, job.fresh(now));
        }
        Some(done)
    }

    /// Has `lord`'s rates and room worked out again, straight after this record.
    pub fn review_accounts(&mut self, lord: LordId) {
        self.reviews.insert(lord);
    }

    /// The same, for a change that matters only where troops cost something.
    pub fn review_upkeep(&mut self, lord: LordId) {
        if self.has(Force::Upkeep) {
            self.review_accounts(lord);
        }
    }

    /// Has an army take stock straight after this record: it is disbanded if nobody is left, goes
    /// home if it has no commander or no errand any more, and otherwise does what comes next.
    pub fn carry_on(&mut self, army: ArmyId) {
        self.then(march::Timer::CarriesOn(army));
    }
}

/// The garrisons with unbooked recruits that a decision has read. It only grows, so that it can
/// lend them out while the decision is shared.
#[derive(Default)]
pub(crate) struct Garrisons(OnceCell<Box<(VillageId, Troops, Garrisons)>>);

impl Garrisons {
    pub fn get<'a>(&'a self, world: &'a World, village: VillageId, now: WorldTime) -> &'a Troops {
        if world.jobs(village, Queue::Training).all(|job| job.fresh(now) == 0) {
            return world.troops_at(Post::Village(village));
        }
        let read = || (village, world.garrison(village, now).into_owned(), Garrisons::default());
        match &**self.0.get_or_init(|| Box::new(read())) {
            (held, troops, _) if *held == village => troops,
            (.., others) => others.get(world, village, now),
        }
    }
}

/// An order that a lord gives, and that adds the [fields](super::reply) `R` to its reply. On a
/// refusal, whatever it had emitted is dropped.
pub(crate) trait LordOrder<R = ()>: Debug + Send + Sync {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<R, Refusal>;

    /// Whether a lord who is on leave may give it.
    fn is_open_on_leave(&self) -> bool {
        false
    }
}

/// An order that only the operator gives.
pub(crate) trait OperatorOrder<R = ()>: Debug + Send + Sync {
    fn decide(&self, d: &mut Decision) -> Result<R, Refusal>;

    /// Whether it is a move in the game, and so is refused once the season is over.
    fn is_play(&self) -> bool {
        false
    }
}

/// What an order asks of the leader of an army.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    pub army: ArmyId,
    /// The men that he is known to face, if any.
    pub foe: Option<u64>,
}
