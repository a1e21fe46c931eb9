//! What an order would cost that cannot be had back, read off the events that it would log.

use holdfast_battle::castle::Tile;

use crate::base::MOST;
use crate::model::economy::{buildings, training, works};
use crate::model::{AnyEvent, Post, castles, forts, houses, leave, lords, matches, villages, war};
use crate::prelude::*;
use crate::rules::{Decision, march};
use crate::view::wording::{listed, roughly, words};

/// The warnings of an order of `lord` that `d` has accepted.
pub(super) fn of(d: &Decision, lord: LordId, command: &str) -> Vec<String> {
    let of_events = d.events.iter().filter_map(|it| of_event(d, lord, command, &it.event));
    let emptied = d.posted.iter().filter_map(|(post, left)| match *post {
        Post::Village(village) if left.is_empty() && command != "sally" => {
            Some(format!("Nobody will be left to defend {}.", d.world.villages.get(village)?.name))
        }
        _ => None,
    });
    let objection = march::objection(d).map(|(leader, scruple)| {
        let (name, nature) = (&leader.name, words(&scruple));
        if leader.defiant_until > d.now {
            return format!(
                "{name} is {nature}, and will refuse this for {}.",
                roughly(leader.defiant_until.since(d.now))
            );
        }
        let loyalty = d.rules.standing(&leader).loyalty;
        format!("{name} is {nature}, and obeys such an order {loyalty} times in 100.")
    });
    of_events.chain(emptied).chain(objection).collect()
}

fn of_event(d: &Decision, lord: LordId, command: &str, event: &AnyEvent) -> Option<String> {
    let name = |subject: Subject| d.name_of(subject).map_or("", Name::as_str);
    Some(match event {
        AnyEvent::Lords(lords::Event::ProtectionForfeited { .. }) if command == "resettle" => {
            "You will not be protected, since you have been attacking other lords.".into()
        }
        AnyEvent::Lords(lords::Event::ProtectionForfeited { .. }) => format!(
            "This ends your protection, which has {} to run. Lords and raiders can then attack you.",
            roughly(d.world.lords[lord].protected_until.since(d.now))
        ),
        AnyEvent::Castles(castles::Event::Removed { village, tiles }) => {
            demolition(d, *village, tiles)
        }
        AnyEvent::Buildings(buildings::Event::Demolished { building, .. }) => format!(
            "This pulls down one {}. Nothing is refunded, and another would cost {}.",
            words(building),
            listed(&d.rules.buildings[building].build.as_ref()?.cost)
        ),
        AnyEvent::Works(works::Event::Cancelled { .. }) => {
            "Only the share of the price for the work still to do comes back.".into()
        }
        AnyEvent::Forts(forts::Event::Withdrawn { fort, .. }) => {
            format!("{} is left empty, and its garrison's drill is lost.", name(fort.into()))
        }
        AnyEvent::Leave(leave::Event::Announced { begins, .. }) => format!(
            "Everyone is told. You can send nothing out from now on, and can still be attacked for {}. \
            You must then stay away for at least {}.",
            begins.since(d.now),
            d.rules.leave.least
        ),
        AnyEvent::Leave(leave::Event::Ended { .. }) => format!(
            "You can be attacked again at once, and cannot give notice of another leave for {}.",
            d.rules.leave.between
        ),
        AnyEvent::Villages(villages::Event::Founded { .. }) if d.rules.lords.resettles.0 < MOST => {
            let (used, most) = (d.world.lords[lord].evictions.max(1), d.rules.lords.resettles.0);
            format!("This is new start {used} of the {most} that a lord may make.")
        }
        AnyEvent::Training(training::Event::Dismissed { men, .. }) => {
            format!("This sends away {} for good. Nothing is refunded.", listed(men))
        }
        AnyEvent::Matches(matches::Event::Offered { terms, .. }) => stake(d, terms, lord)?,
        AnyEvent::Matches(matches::Event::Begun { id, .. }) => {
            stake(d, &d.world.matches.get(*id)?.terms, lord)?
        }
        AnyEvent::Matches(matches::Event::Closed { id, .. }) if command == "resign" => {
            let terms = &d.world.matches[*id].terms;
            let side = terms.side_of(lord);
            let mine = terms.mine.map(|mine| format!(", and holds {}", name(mine.into())));
            format!(
                "You lose the match. {} takes your stake of {} gold{}.",
                name(terms.lords[side.other().index()].into()),
                terms.stakes[side.index()],
                mine.unwrap_or_default()
            )
        }
        AnyEvent::Houses(houses::Event::Left { lord: expelled, expelled: true, .. }) => {
            format!("{} becomes your enemy at once.", name(expelled.into()))
        }
        AnyEvent::Houses(houses::Event::Left { house, .. })
            if d.world.houses[*house].members.len() > 1 =>
        {
            "Its members become your enemies at once, and you need an invitation to return.".into()
        }
        AnyEvent::Houses(houses::Event::Dissolved { house }) => {
            format!("You are its last member, so {} comes to an end.", name(house.into()))
        }
        AnyEvent::War(war::Event::Freed { captor, men, .. }) if *captor == lord => {
            let price = if command == "release_prisoners" { ", for nothing" } else { "" };
            format!("This sets {} free at once{price}.", listed(men))
        }
        AnyEvent::War(war::Event::ForcedMarch { .. }) => {
            format!("Each company loses {} morale.", d.rules.war.forced_march_morale)
        }
        AnyEvent::War(war::Event::DugIn { army, level }) => {
            let hasty =
                level.checked_sub(d.world.fortification(*army, d.now)).filter(|it| *it > 0)?;
            format!("Each company loses {} morale.", hasty * d.rules.war.hasty_morale)
        }
        AnyEvent::War(war::Event::Promoted { .. }) => {
            "A promotion cannot be changed afterwards.".into()
        }
        _ => return None,
    })
}

fn demolition(d: &Decision, village: VillageId, tiles: &[Tile]) -> String {
    let pieces = d.world.castles[village].pieces.iter().filter(|piece| tiles.contains(&piece.at));
    let kinds = Counts::from_iter(pieces.map(|piece| (piece.kind.clone(), 1)));
    let mut cost = Counts::default();
    kinds
        .iter()
        .for_each(|(kind, count)| cost.add_all(&d.rules.masonry.price(kind).cost.times(count)));
    let all =
        if kinds.iter().count() > 1 { format!("{} pieces: ", tiles.len()) } else { String::new() };
    format!(
        "This pulls down {all}{}. Nothing is refunded, and building anew would cost {}.",
        listed(&kinds),
        listed(&cost)
    )
}

fn stake(d: &Decision, terms: &matches::Terms, lord: LordId) -> Option<String> {
    let side = terms.side_of(lord);
    let (gold, rival) =
        (terms.stakes[side.index()], &d.world.lords[terms.lords[side.other().index()]]);
    (gold > 0).then(|| format!("You stake {gold} gold, which goes to {} if you lose.", rival.name))
}
