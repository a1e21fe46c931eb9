//! A battle with one thing changed at a time, to find out what decided it.

use std::collections::BTreeSet;

use holdfast_battle::castle::{self, PieceKind};
use holdfast_battle::{field, fort, skirmish};

use crate::model::battles::{Battle, Outcome, Setup};
use crate::prelude::*;
use crate::ruleset::Ruleset;

/// A battle without one thing that its winner had, or its loser suffered.
#[derive(Clone, Debug)]
pub struct WhatIf {
    /// The sort of thing, such as `unit` or `terrain`.
    pub kind: &'static str,
    /// The change, as the start of a sentence: "Without the defender's 12 knight".
    pub text: String,
    /// The battle with that change. Its engine may refuse it.
    pub setup: Setup,
}

impl Battle {
    /// Its set-up, fit to be fought with other dice, as far as `viewer` may know it: without a
    /// rival's bonuses or the traps that never sprang. A skirmish is left to the computer, since
    /// its moves fit only its own map and dice.
    #[doc(hidden)]
    pub fn setup_known_to(&self, viewer: Option<LordId>, rules: &Ruleset) -> Setup {
        let [hides_attacker, hides_defender] =
            self.lords().map(|lord| viewer.is_some() && viewer != lord);
        match (self.setup(), self.outcome()) {
            (Setup::Castle(mut setup), Outcome::Castle(outcome)) => {
                if hides_attacker {
                    setup.attacker.bonuses = castle::Bonuses::default();
                }
                if hides_defender {
                    setup.defender.bonuses = castle::Bonuses::default();
                    let laid = castle::lay_out(&rules.castle, setup.size, &setup.pieces);
                    let sprang = |place| outcome.damage.iter().any(|hurt| hurt.piece == place);
                    let seen = (0..).zip(laid.unwrap_or_default()).filter(|(place, piece)| {
                        kind_of(rules, &piece.kind) != Some(PieceKind::Trap) || sprang(*place)
                    });
                    setup.pieces = seen.map(|(_, piece)| piece).collect();
                }
                Setup::Castle(setup)
            }
            (Setup::Skirmish(_), _) => Setup::Skirmish(skirmish::Setup::default()),
            (setup, _) => setup,
        }
    }
}

impl Setup {
    /// This battle without each thing that may have helped `winner`.
    #[doc(hidden)]
    pub fn what_ifs(&self, winner: Side, rules: &Ruleset) -> Vec<WhatIf> {
        match self {
            Setup::Castle(setup) => of_castle(Trials::of(setup, Setup::Castle), winner, rules),
            Setup::Field(setup) => of_field(Trials::of(setup, Setup::Field), winner, rules),
            Setup::Fort(setup) => of_fort(Trials::of(setup, Setup::Fort), winner),
            Setup::Skirmish(_) => Vec::new(),
        }
    }

    /// This battle with `percent` of each unit on `side`, unless it is fought without men.
    #[doc(hidden)]
    pub fn reinforced(&self, side: Side, percent: u32, rules: &Ruleset) -> Option<Setup> {
        let more = |men: u64| (men * u64::from(percent) + 50) / 100;
        let mut setup = self.clone();
        match &mut setup {
            Setup::Castle(setup) => {
                let groups = side.pick(&mut setup.attacker.troops, &mut setup.defender.troops);
                groups.iter_mut().for_each(|group| group.count = more(group.count));
            }
            Setup::Field(setup) => {
                let size = rules.field.company_size();
                let army = side.pick(&mut setup.attacker, &mut setup.defender);
                let mut added = Vec::new();
                for company in &mut army.companies {
                    let men = more(company.men.unwrap_or(size).into()) as u32;
                    company.men = Some(men.min(size));
                    let rest = (size..men).step_by(size as usize).map(|from| size.min(men - from));
                    added.extend(
                        rest.map(|men| field::Company { men: Some(men), ..company.clone() }),
                    );
                }
                army.companies.append(&mut added);
            }
            Setup::Fort(setup) => {
                let garrison = setup.fort.iter_mut().flat_map(|fort| &mut fort.garrison);
                let open = &mut side.pick(&mut setup.attacker, &mut setup.defender).units;
                for body in open.iter_mut().chain(garrison.filter(|_| side == Side::Defender)) {
                    body.men = body.men.map(|men| more(men.into()) as u32);
                }
            }
            Setup::Skirmish(_) => {}
        }
        (setup != *self).then_some(setup)
    }
}

/// The changes that are tried on one engine's set-up.
struct Trials<'a, S> {
    setup: &'a S,
    wrap: fn(S) -> Setup,
    tried: Vec<WhatIf>,
}

impl<'a, S: Clone + PartialEq> Trials<'a, S> {
    fn of(setup: &'a S, wrap: fn(S) -> Setup) -> Trials<'a, S> {
        Trials { setup, wrap, tried: Vec::new() }
    }

    /// Adds a change, unless it changes nothing.
    fn add(&mut self, kind: &'static str, text: String, change: impl FnOnce(&mut S)) {
        let mut changed = self.setup.clone();
        change(&mut changed);
        if changed != *self.setup {
            self.tried.push(WhatIf { kind, text, setup: (self.wrap)(changed) });
        }
    }

    fn without_each_unit(&mut self, side: Side, men: &Counts, remove: impl Fn(&mut S, &Key)) {
        for (unit, men) in men.iter() {
            self.add("unit", format!("Without the {side}'s {men} {}", unit.words()), |it| {
                remove(it, unit)
            });
        }
    }
}

fn kind_of(rules: &Ruleset, piece: &Key) -> Option<PieceKind> {
    rules.castle.piece(piece).map(|piece| piece.kind)
}

fn of_castle(mut trials: Trials<castle::Setup>, winner: Side, rules: &Ruleset) -> Vec<WhatIf> {
    let setup = trials.setup;
    let leads =
        |group: &castle::Troops| rules.castle.role(&group.unit) == Some(castle::Role::Commander);
    // No attack is won without a commander, so that would explain nothing.
    let groups = winner.pick(&setup.attacker.troops, &setup.defender.troops).iter();
    let groups = groups.filter(|group| winner == Side::Defender || !leads(group));
    let men = groups.map(|group| (group.unit.clone(), group.count)).collect();
    trials.without_each_unit(winner, &men, |it, unit| {
        let groups = winner.pick(&mut it.attacker.troops, &mut it.defender.troops);
        groups.retain(|group| group.unit != *unit);
    });
    trials.add("bonuses", format!("Without the {winner}'s research and cards"), |it| {
        *winner.pick(&mut it.attacker.bonuses, &mut it.defender.bonuses) = Default::default();
    });
    if winner == Side::Defender {
        let pieces: BTreeSet<&Key> = setup.pieces.iter().map(|piece| &piece.kind).collect();
        for piece in pieces.into_iter().filter(|it| kind_of(rules, it) != Some(PieceKind::Keep)) {
            trials.add("piece", format!("Without any {} in the castle", piece.words()), |it| {
                it.pieces.retain(|placed| placed.kind != *piece);
            });
        }
        trials.add("commanders", "With two more attacking commanders".into(), |it| {
            let first = it.attacker.troops.iter_mut().find(|group| leads(group));
            first.into_iter().for_each(|group| group.count += 2);
        });
    } else {
        trials.add("damage", "With the castle in repair".into(), |it| {
            it.pieces.iter_mut().for_each(|piece| piece.hp = None);
        });
    }
    trials.tried
}

fn of_field(mut trials: Trials<field::Setup>, winner: Side, rules: &Ruleset) -> Vec<WhatIf> {
    fn army(setup: &mut field::Setup, side: Side) -> &mut field::Army {
        side.pick(&mut setup.attacker, &mut setup.defender)
    }
    let (setup, loser, size) = (trials.setup, winner.other(), rules.field.company_size());
    let men = |it: &field::Company| u64::from(it.men.unwrap_or(size)) * u64::from(it.count);
    let men = setup.army(winner).companies.iter().map(|it| (it.unit.clone(), men(it))).collect();
    trials.without_each_unit(winner, &men, |it, unit| {
        army(it, winner).companies.retain(|company| company.unit != *unit);
    });
    let (terrain, weather) = (setup.terrain, setup.weather);
    trials
        .add("terrain", format!("On plains, not {terrain}"), |it| it.terrain = Default::default());
    trials.add("weather", format!("In clear weather, not {weather}"), |it| {
        it.weather = Default::default();
    });
    trials.add("river", "With no river to cross".into(), |it| it.river = false);
    trials.add("fortification", "With the defender not dug in".into(), |it| {
        it.defender.fortification = 0;
    });
    trials.add("leader", format!("With an ordinary leader for the {winner}"), |it| {
        if let Some(leader) = &mut army(it, winner).leader {
            let (name, unit) = (leader.name.clone(), leader.unit.clone());
            *leader = field::Leader { name, unit, ..Default::default() };
        }
    });
    trials.add("experience", format!("Without the {winner}'s experience"), |it| {
        for company in &mut army(it, winner).companies {
            (company.xp, company.promotions) = (0, Vec::new());
        }
    });
    trials.add("morale", format!("With the {loser}'s morale unshaken"), |it| {
        army(it, loser).companies.iter_mut().for_each(|company| company.morale_lost = 0);
    });
    trials.tried
}

fn of_fort(mut trials: Trials<fort::Setup>, winner: Side) -> Vec<WhatIf> {
    fn army(setup: &mut fort::Setup, side: Side) -> &mut fort::Army {
        side.pick(&mut setup.attacker, &mut setup.defender)
    }
    let bodies = winner.pick(&trials.setup.attacker, &trials.setup.defender).units.iter();
    let men = bodies.filter_map(|body| body.unit.clone().zip(body.men.map(u64::from))).collect();
    trials.without_each_unit(winner, &men, |it, unit| {
        army(it, winner).units.retain(|body| body.unit.as_ref() != Some(unit));
    });
    trials.add("formations", format!("Without the {winner}'s formations"), |it| {
        army(it, winner).units.iter_mut().for_each(|body| body.formation = None);
    });
    if winner == Side::Attacker {
        trials.add("hunger", "With the garrison fed".into(), |it| {
            it.fort.iter_mut().for_each(|fort| fort.months_starved = 0);
        });
        return trials.tried;
    }
    trials.add("fort", "With the garrison in the open".into(), |it| {
        it.defender.units.extend(it.fort.take().and_then(|fort| fort.garrison));
    });
    trials.add("artillery", "Without the fort's artillery".into(), |it| {
        it.fort.iter_mut().for_each(|fort| fort.artillery.clear());
    });
    trials.add("upgrades", "Without the garrison's upgrades".into(), |it| {
        let garrison = it.fort.iter_mut().flat_map(|fort| &mut fort.garrison);
        garrison.for_each(|body| body.upgrades = Default::default());
    });
    trials.tried
}
