//! What calls for a lord's attention: attacks, sieges, skirmishes, offers and battles.

use super::Whereabouts;
use super::wording::words;
use crate::model::march::Errand;
use crate::model::{Post, matches, siege, war};
use crate::prelude::*;
use crate::view::{Reported, View};

/// Each is a read of the log.
const MOST_BATTLES: usize = 5;

/// In order of how pressing they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = AlertKind)]
enum Kind {
    Siege,
    Attack,
    Turn,
    Challenge,
    Battle,
    Offer,
    Invitation,
}

/// Something that a lord should know of at once.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(super) struct Alert {
    /// The same for as long as it is the same matter.
    id: String,
    kind: Kind,
    /// A few words, such as "Raid on Ashford".
    title: String,
    /// Who does what, and where.
    text: String,
    /// The place that it concerns, or the match, lord or house.
    about: Whereabouts,
    /// What happens at `time`, such as "Arrives".
    timing: &'static str,
    #[schema(required)]
    time: Option<WorldTime>,
    /// The number of the battle that it tells of.
    #[schema(required)]
    battle: Option<u64>,
}

impl Alert {
    /// `matter` tells it from others of its kind about the same subject.
    fn new(kind: Kind, about: Whereabouts, matter: &str, title: String, text: String) -> Alert {
        let id = format!("{kind:?}/{}/{matter}", about.name);
        Alert { id, kind, title, text, about, timing: "", time: None, battle: None }
    }

    fn timed(self, timing: &'static str, time: Option<WorldTime>) -> Alert {
        Alert { timing, time, ..self }
    }
}

pub(super) fn of(view: &View, id: LordId, battles_after: u64) -> Vec<Alert> {
    let lord = &view.world.lords[id];
    let unread = lord.reports.iter().take(MOST_BATTLES).filter(|number| **number > battles_after);
    let mut alerts = Vec::new();
    alerts.extend(view.armies_seen().into_iter().filter_map(|army| threat(view, id, army)));
    alerts.extend(lord.matches.iter().filter_map(|it| skirmish(view, id, *it)));
    alerts.extend(lord.captivity.offered_by.iter().filter_map(|by| offer(view, *by, id)));
    alerts.extend(lord.invitations.iter().map(|house| {
        let text = format!("You are invited to join the house of {}.", view.called(house));
        Alert::new(Kind::Invitation, view.whereabouts(house), "", "Invitation".into(), text)
    }));
    alerts.sort_by_key(|alert| (alert.kind, alert.time.is_none(), alert.time));
    alerts.extend(unread.filter_map(|number| Some(fought(id, &(view.battles)(*number)?))));
    alerts.sort_by_key(|alert| alert.kind);
    alerts
}

/// An army that is coming against a village or fort of `lord`, or is camped before it.
fn threat(view: &View, lord: LordId, id: ArmyId) -> Option<Alert> {
    let (world, army) = (view.world, &view.world.armies[id]);
    let place = army.errand.target().filter(|_| army.errand.is_an_attack_on_a_lord())?;
    if world.owner_of(place) != Some(lord) {
        return None;
    }
    let (name, about) = (view.called(id), view.whereabouts(place));
    let mut who = match army.lord {
        Some(foe) => format!("{}'s army {name}", view.called(foe)),
        None => format!("The raiding band {name}"),
    };
    if view.sights(id) {
        who += &format!(", {} strong,", world.troops_at(Post::Army(id)).men());
    }
    let there = about.name.clone();
    if let Some(camp) = &army.camp {
        // The lord is not told whether the besieger means to hold, so this is when he could assault.
        // He keeps a shorter wait that he had when he made camp.
        let ready =
            army.errand.threatens().map(|village| camp.since + world.siege_wait(id, village));
        let due = world.timers.due(siege::Timer::Assault(id));
        let ready = ready.into_iter().chain(due).min().filter(|ready| *ready > view.now);
        let (title, text) = (format!("Siege of {there}"), format!("{who} is besieging {there}."));
        return Some(
            Alert::new(Kind::Siege, about, &name, title, text).timed("Can assault", ready),
        );
    }
    let (blow, verb) = match army.errand {
        Errand::Raid(_) => ("Raid", "raid"),
        Errand::Invest { storm: true, .. } => ("Attack", "storm"),
        _ => ("Attack", "besiege"),
    };
    let (title, text) =
        (format!("{blow} on {there}"), format!("{who} is coming to {verb} {there}."));
    let alert = Alert::new(Kind::Attack, about, &name, title, text);
    Some(alert.timed("Arrives", army.is_marching().then(|| world.arrival(id, view.now))))
}

/// A match that waits for `lord` to answer or to move.
fn skirmish(view: &View, lord: LordId, id: MatchId) -> Option<Alert> {
    let matches::Match { terms, game } = &view.world.matches[id];
    let side = terms.side_of(lord);
    let (rival, about) = (view.called(terms.lords[side.other().index()]), view.whereabouts(id));
    let prize = match terms.mine {
        Some(mine) => view.called(mine),
        None => format!("{} gold each", terms.stakes[0]),
    };
    let deadline = view.world.timers.due(matches::Timer::Deadline(id));
    match game {
        None if side == Side::Defender => {
            let text = format!("{rival} challenges you to a skirmish for {prize}.");
            let alert =
                Alert::new(Kind::Challenge, about, "", format!("Challenge from {rival}"), text);
            Some(alert.timed("Lapses", deadline))
        }
        Some(game) if game.position.side == side => {
            let text = format!("It is your move against {rival}, in the skirmish for {prize}.");
            let turn = game.position.turn.to_string();
            let alert = Alert::new(Kind::Turn, about, &turn, "Your move".into(), text);
            Some(alert.timed("The computer moves for you", deadline))
        }
        // A challenge for a mine that is held begins unanswered.
        Some(game) if side == Side::Defender && terms.stakes[1] == 0 && game.position.turn == 1 => {
            let text = format!("{rival} has begun a skirmish against you for {prize}.");
            let alert =
                Alert::new(Kind::Challenge, about, "", format!("Challenge from {rival}"), text);
            Some(alert.timed("Your move comes", deadline))
        }
        _ => None,
    }
}

fn offer(view: &View, by: LordId, to: LordId) -> Option<Alert> {
    let (name, number) = (view.called(by), view.world.offer(by, to)?.number.to_string());
    let (title, text) =
        (format!("Offer from {name}"), format!("{name} offers terms for prisoners."));
    let lapses = view.world.timers.due(war::Timer::OfferLapses { by, to });
    Some(
        Alert::new(Kind::Offer, view.whereabouts(by), &number, title, text).timed("Lapses", lapses),
    )
}

fn fought(lord: LordId, report: &Reported) -> Alert {
    let battle = &report.battle;
    let side = if battle.attacker.lord() == Some(lord) { Side::Attacker } else { Side::Defender };
    let sides = [&battle.attacker, &battle.defender];
    let (own, other) = (sides[side.index()], sides[side.other().index()]);
    let foe = other.lord.as_ref().map_or(&other.body.1, |(_, name)| name);
    let (verdict, verb) =
        if battle.winner() == side { ("Victory", "won") } else { ("Defeat", "lost") };
    let (place, name) = &battle.place;
    let mut text = match place {
        Subject::Lord(_) => format!("You {verb} the {} against {foe}", words(&battle.occasion)),
        _ if foe == name => format!("You {verb} the battle at {name}"),
        _ => format!("You {verb} the battle against {foe} at {name}"),
    };
    if !own.lost.is_empty() {
        text += &format!(". Your losses: {} of {}", own.lost.total(), own.troops.total());
    }
    if let Some(weightiest) = report.aftermath(Some(lord)).first() {
        text += &format!(". {weightiest}");
    }
    let title = match place {
        Subject::Lord(_) => format!("{verdict} against {foe}"),
        _ => format!("{verdict} at {name}"),
    };
    let about = Whereabouts { collection: place.collection(), name: name.to_string() };
    let alert = Alert::new(Kind::Battle, about, &battle.number.to_string(), title, text + ".");
    Alert { battle: Some(battle.number), ..alert.timed("Fought", Some(battle.time)) }
}
