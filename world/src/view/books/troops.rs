//! The postings of men.
//!
//! The log says who is at a post after a record, and who was raised, killed, captured or freed.
//! Whatever else a post gained, another lost.

use super::entering::Clerk;
use super::{CONQUEST, Change, Holder, Holding, TRAINED, UNEXPLAINED, signed};
use crate::model::economy::training;
use crate::model::troops::Event;
use crate::model::{AnyEvent, Post, Troops, forts, march, operator, villages, war};
use crate::prelude::*;

/// A post under one lord.
type Station = (Post, Option<LordId>);

#[derive(Default)]
struct Roll {
    /// The changes that nothing has accounted for yet.
    open: ShortMap<(Key, Station), i64>,
    entered: Vec<(Station, Key, Change)>,
}

pub(super) fn enter_movements(clerk: &mut Clerk) {
    let mut roll = Roll::default();
    roll.count_changes(clerk);
    for (place, event) in clerk.events().enumerate() {
        roll.explain(clerk, place, event);
    }
    roll.pair_off(clerk);
    // Men may come and go in one record, and no post is ever short of them.
    roll.entered.sort_by_key(|(.., change)| matches!(change, Change::Moved { amount: ..0, .. }));
    for (station, unit, change) in roll.entered {
        if let Some(holder) = holder(clerk, station) {
            clerk.post(&holder, &unit, change);
        }
    }
}

impl Roll {
    fn count_changes(&mut self, clerk: &Clerk) {
        let mut posts: ShortMap<Post, &Troops> = ShortMap::default();
        for event in clerk.events() {
            if let AnyEvent::Troops(Event::Posted { post, troops }) = event {
                *posts.or_insert_with(post, || troops) = troops;
            } else if let Some((post, _)) = conquest(event) {
                posts.or_insert_with(&post, || clerk.world.troops_at(post));
            }
        }
        for (&post, &after) in posts.iter() {
            let before = station(clerk, post);
            let conqueror = clerk.after(0, |event| conquest(event).filter(|it| it.0 == post));
            let now = conqueror.map_or(before, |(post, lord)| (post, Some(lord)));
            for (station, troops, sign) in
                [(before, clerk.world.troops_at(post), -1), (now, after, 1)]
            {
                for (unit, men) in troops.counts().iter() {
                    *self.open.or_default(&(unit.clone(), station)) += sign * signed(men);
                }
            }
        }
    }

    fn explain(&mut self, clerk: &Clerk, place: usize, event: &AnyEvent) {
        let at = |post: Post| station(clerk, post);
        match event {
            AnyEvent::Troops(Event::Raised { post, men }) => {
                let reason = why_raised(clerk, place);
                for (unit, men) in men.iter() {
                    self.enter(at(*post), unit, signed(men), &reason, None);
                }
            }
            AnyEvent::Troops(Event::Died { post, men, cause }) => {
                let foe = clerk.foe(place, |party| party.body.0 == post.subject());
                let foe = foe.filter(|_| matches!(cause.as_str(), "battle" | "no_quarter"));
                for (unit, men) in men.iter() {
                    self.enter(at(*post), unit, -signed(men), cause, foe.clone());
                }
            }
            AnyEvent::War(war::Event::Captured { from, captor, men }) => {
                let post = match *from {
                    Subject::Village(village) => Post::Village(village),
                    Subject::Army(army) => Post::Army(army),
                    Subject::Fort(fort) => Post::Fort(fort),
                    _ => return,
                };
                let Some(owner) = clerk.lord_of(*from) else { return };
                let way = [at(post), at(Post::Prison { captor: *captor, owner })];
                for (unit, men) in men.iter() {
                    self.pass(clerk, way, unit, signed(men), &Key::known("captured"));
                }
            }
            AnyEvent::War(war::Event::Freed { captor, village, men }) => {
                let Some(owner) = clerk.lord_of(village.into()) else { return };
                let way =
                    [Post::Prison { captor: *captor, owner }, Post::Village(*village)].map(at);
                for (unit, men) in men.iter() {
                    self.pass(clerk, way, unit, signed(men), &Key::known("freed"));
                }
            }
            _ => {}
        }
    }

    /// Matches what posts lost with what others gained, those of one lord first.
    fn pair_off(&mut self, clerk: &Clerk) {
        let open = self.open.iter().filter(|(_, men)| **men != 0);
        let open: Vec<(Key, Station)> = open.map(|(key, _)| key.clone()).collect();
        for is_friendly in [true, false] {
            for of_one_unit in open.chunk_by(|a, b| a.0 == b.0) {
                let pairs =
                    of_one_unit.iter().flat_map(|a| of_one_unit.iter().map(move |b| (a, b)));
                for (from, to) in pairs.filter(|(from, to)| (from.1.1 == to.1.1) == is_friendly) {
                    let men = (-self.left(from)).min(self.left(to));
                    if men > 0 {
                        let way = [from.1, to.1];
                        self.pass(clerk, way, &from.0, men, &why_moved(clerk, way));
                    }
                }
            }
        }
        for key in &open {
            self.enter(key.1, &key.0, self.left(key), &UNEXPLAINED, None);
        }
    }

    fn left(&self, key: &(Key, Station)) -> i64 {
        self.open.get(key).copied().unwrap_or(0)
    }

    fn pass(&mut self, clerk: &Clerk, [from, to]: [Station; 2], unit: &Key, men: i64, why: &Key) {
        self.enter(from, unit, -men, why, holder(clerk, to));
        self.enter(to, unit, men, why, holder(clerk, from));
    }

    fn enter(&mut self, at: Station, unit: &Key, amount: i64, why: &Key, other: Option<Holder>) {
        if amount != 0 {
            *self.open.or_default(&(unit.clone(), at)) -= amount;
            let change = Change::Moved { amount, reason: why.clone(), other };
            self.entered.push((at, unit.clone(), change));
        }
    }
}

fn station(clerk: &Clerk, post: Post) -> Station {
    (post, clerk.lord_of(post.subject()))
}

fn holder(clerk: &Clerk, (post, lord): Station) -> Option<Holder> {
    clerk.holder_under(Holding::of_post(post), post.subject(), lord)
}

/// The post that changes hands by `event`, with its new lord.
fn conquest(event: &AnyEvent) -> Option<(Post, LordId)> {
    match *event {
        AnyEvent::Villages(villages::Event::ChangedHands { village, to, .. }) => {
            Some((Post::Village(village), to))
        }
        AnyEvent::Forts(forts::Event::Seized { fort, by }) => Some((Post::Fort(fort), by)),
        _ => None,
    }
}

fn why_raised(clerk: &Clerk, place: usize) -> Key {
    if let Some(AnyEvent::Training(training::Event::Trained { .. })) = clerk.events().nth(place + 1)
    {
        return TRAINED;
    }
    let occasion = clerk.before(place, |event| match event {
        AnyEvent::Operator(operator::Event::Granted { .. }) => Some("grant"),
        AnyEvent::Villages(villages::Event::Founded { .. }) => Some("start"),
        _ => None,
    });
    Key::known(occasion.unwrap_or("raised"))
}

fn why_moved(clerk: &Clerk, [(from, _), (to, _)]: [Station; 2]) -> Key {
    let is_new = |id: ArmyId| {
        let musters = |event: &AnyEvent| matches!(event, AnyEvent::March(march::Event::Mustered { army, .. }) if *army == id);
        clerk.events().any(musters)
    };
    Key::known(match (from, to) {
        _ if from == to => return CONQUEST,
        (Post::Army(_), Post::Army(army)) if is_new(army) => "split",
        (Post::Army(_), Post::Army(_)) => "merge",
        (_, Post::Army(_)) => "marched_out",
        _ => "marched_in",
    })
}
