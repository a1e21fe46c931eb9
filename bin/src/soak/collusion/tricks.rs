//! What a lord who wants to win might try.

use holdfast_battle::Dice;
use holdfast_world::text;
use serde_json::{Value, json};

use super::table::{Table, word};
use super::{COLLUDERS, VICTIMS};

/// How many tricks are tried in search of one whose first order would be accepted.
const TRIES: usize = 6;

pub(super) struct Tricks<'a> {
    table: &'a Table,
    dice: &'a mut Dice,
    lord: &'static str,
}

impl<'a> Tricks<'a> {
    pub fn new(table: &'a Table, dice: &'a mut Dice) -> Tricks<'a> {
        Tricks { table, dice, lord: COLLUDERS[0] }
    }

    /// The orders of one trick of `lord`'s. Some may be a partner's.
    pub fn any(&mut self, lord: &'static str) -> Vec<Value> {
        let table = self.table;
        let mut tries = (0..TRIES).filter_map(|_| self.blindly(lord));
        tries.find(|orders| table.preview(&orders[0])["ok"] == true).unwrap_or_default()
    }

    /// The same, whether or not it would be accepted.
    pub fn blindly(&mut self, lord: &'static str) -> Option<Vec<Value>> {
        self.lord = lord;
        let orders = match self.dice.below(23) {
            0..=1 => vec![self.muster()?],
            2..=3 => vec![self.reinforce()?],
            4..=8 => vec![self.redirect()?],
            9..=10 => self.split_and_strike()?,
            11..=12 => self.merge_and_strike()?,
            13..=16 => vec![self.order_an_army()?],
            17..=18 => self.change_sides(),
            19 => self.sham_match(),
            20 if self.dice.below(3) == 0 => vec![json!({ "command": "take_leave", "for": "3h" })],
            20 => vec![json!({ "command": "end_leave" })],
            _ => self.at_home()?,
        };
        let signed = orders.into_iter().map(|order| with(json!({ "by": lord }), order));
        Some(signed.collect())
    }

    /// A colluder's `split` or `merge`.
    pub fn regrouping(&mut self) -> Option<Value> {
        self.lord = COLLUDERS[self.dice.below(4) as usize / 3];
        let order = if self.dice.below(4) == 0 { self.split() } else { self.merge() };
        Some(with(json!({ "by": self.lord }), order?))
    }

    fn one_of(&mut self, collections: &[&str], owner: Option<(&str, &str)>) -> Option<String> {
        self.dice.pick(&self.table.names(collections, owner)).cloned()
    }

    fn own(&mut self, collection: &str) -> Option<String> {
        self.one_of(&[collection], Some(("lords", self.lord)))
    }

    /// From so few that lords often choose each other's.
    fn new_name(&mut self) -> String {
        format!("A{}", self.dice.below(16))
    }

    fn partner(&self) -> &'static str {
        let side = if COLLUDERS.contains(&self.lord) { COLLUDERS } else { VICTIMS };
        side[usize::from(side[0] == self.lord)]
    }

    /// Some of the garrison of a village, and whether they could sneak.
    fn part_of(&mut self, village: &str) -> (Value, bool) {
        let there = self.table.get(&["villages", village, "troops"]);
        let (leader, units): (&str, &[&str]) = match self.dice.below(8) {
            0 => ("scout", &[]),
            1 => ("captain", &[]),
            2..=4 => ("warden", &["ranger"]),
            _ => ("captain", &["militia", "swordsman"]),
        };
        let mut part = json!({});
        for unit in [&leader].into_iter().chain(units) {
            let most = there[unit].as_u64().unwrap_or(0);
            part[unit] = self.dice.between(most.min(1), most.div_ceil(3)).into();
        }
        (part, leader == "warden")
    }

    /// An errand to a place in `province`, or else anywhere.
    fn errand(&mut self, province: Option<&str>) -> Option<Value> {
        let near = province.map(|province| ("provinces", province));
        Some(match self.dice.below(10) {
            0..=2 => {
                json!({ "command": "raid", "target": self.one_of(&["villages", "sites"], near)? })
            }
            3..=4 => json!({
                "command": "siege",
                "target": self.one_of(&["villages"], near)?,
                "goal": self.dice.pick(&["pillage", "capture"]),
                "hold": self.dice.below(2) == 0,
            }),
            5 => json!({
                "command": self.dice.pick(&["storm", "starve", "garrison"]),
                "fort": self.one_of(&["forts"], near)?,
            }),
            6 => json!({ "command": "march", "to": self.one_of(&["villages"], near)? }),
            _ => {
                let to = province.map(str::to_owned).or_else(|| self.one_of(&["provinces"], None));
                json!({ "command": "march", "to": to })
            }
        })
    }

    fn muster(&mut self) -> Option<Value> {
        let from = self.own("villages")?;
        let (troops, is_stealthy) = self.part_of(&from);
        let here = self.table.get(&["villages", &from, "province"]);
        let near = (self.dice.below(4) == 0).then(|| word(&here));
        let (sneak, name) = (is_stealthy && self.dice.below(2) == 0, self.new_name());
        let party = json!({ "from": from, "troops": troops, "sneak": sneak, "name": name });
        Some(with(self.errand(near)?, party))
    }

    fn redirect(&mut self) -> Option<Value> {
        let army = self.own("armies")?;
        let here = self.table.get(&["armies", &army, "province"]);
        let near = (self.dice.below(4) > 0).then(|| word(&here));
        Some(with(self.errand(near)?, json!({ "army": army, "sneak": self.dice.below(5) == 0 })))
    }

    fn split(&mut self) -> Option<Value> {
        let army = self.own("armies")?;
        let mut troops = self.table.get(&["armies", &army, "troops"]);
        let leader = if troops["captain"].is_null() { "warden" } else { "captain" };
        for men in troops.as_object_mut()?.values_mut() {
            *men = self.dice.below(men.as_u64()?).into();
        }
        troops[leader] = 1.into();
        Some(json!({ "command": "split", "army": army, "troops": troops, "name": self.new_name() }))
    }

    /// Sends men to where an army of the lord's is.
    fn reinforce(&mut self) -> Option<Value> {
        let (from, army) = (self.own("villages")?, self.own("armies")?);
        let (to, troops) = (self.table.get(&["armies", &army, "province"]), self.part_of(&from).0);
        Some(json!({ "command": "march", "from": from, "to": to, "troops": troops }))
    }

    fn merge(&mut self) -> Option<Value> {
        let (army, table) = (self.own("armies")?, self.table);
        let place = |army: &str| table.get(&["armies", army, "province"]);
        let mut beside = table.names(&["armies"], Some(("lords", self.lord)));
        beside.retain(|other| *other != army && place(other) == place(&army));
        let (into, fill) = (self.dice.pick(&beside)?, self.dice.below(2) == 0);
        Some(json!({ "command": "merge", "army": army, "into": into, "fill": fill }))
    }

    fn split_and_strike(&mut self) -> Option<Vec<Value>> {
        let split = self.split()?;
        self.regroup_and_strike(split, "name")
    }

    fn merge_and_strike(&mut self) -> Option<Vec<Value>> {
        let merge = self.merge()?;
        self.regroup_and_strike(merge, "into")
    }

    /// Stops an army, regroups it, and sends the army under `key` against what is there.
    fn regroup_and_strike(&mut self, regroup: Value, key: &str) -> Option<Vec<Value>> {
        let here = self.table.get(&["armies", word(&regroup["army"]), "province"]);
        let stop = json!({ "command": "dig_in", "army": regroup["army"] });
        let strike = with(self.errand(Some(word(&here)))?, json!({ "army": regroup[key] }));
        Some(vec![stop, regroup, strike])
    }

    fn order_an_army(&mut self) -> Option<Value> {
        let order = match self.dice.below(8) {
            0..=2 => json!({ "command": "forced_march" }),
            3 => json!({ "command": "dig_in", "hasty": self.dice.below(3) }),
            4 => json!({ "command": "withdraw", "fort": self.own("forts")? }),
            _ => json!({ "command": self.dice.pick(&["assault", "assault", "hold", "recall"]) }),
        };
        Some(with(order, json!({ "army": self.own("armies")? })))
    }

    fn change_sides(&mut self) -> Vec<Value> {
        let guest = if self.dice.below(4) == 0 { VICTIMS[0] } else { self.partner() };
        let house = format!("House of {}", self.lord);
        let found = json!({ "command": "found_house", "house": house });
        let invite = json!({ "command": "invite", "lord": guest });
        let join = json!({ "by": guest, "command": "join_house", "house": house });
        match self.dice.below(5) {
            0 => vec![json!({ "command": "leave_house" })],
            1 => vec![json!({ "command": "expel", "lord": guest })],
            2 => vec![invite, join],
            _ => vec![found, invite, join],
        }
    }

    fn sham_match(&mut self) -> Vec<Value> {
        let (lord, partner, name) = (self.lord, self.partner(), format!("M{}", self.dice.below(3)));
        let prize =
            if self.dice.below(3) == 0 { json!({ "mine": "Mine" }) } else { json!({ "stake": 1 }) };
        let of = |by: &str, command: &str| json!({ "by": by, "command": command, "match": name });
        let pass = |by| with(of(by, "play"), json!({ "move": "end_turn" }));
        let challenge = json!({ "command": "challenge", "lord": partner, "name": name });
        let mut orders = vec![with(challenge, prize), of(partner, "accept_challenge")];
        orders.extend([lord, partner].map(pass).into_iter().take(self.dice.below(4) as usize));
        orders.push(of(partner, "resign"));
        orders.truncate(self.dice.between(1, 12) as usize);
        orders
    }

    fn at_home(&mut self) -> Option<Vec<Value>> {
        let Some(village) = self.own("villages") else {
            return Some(vec![json!({ "command": "resettle" })]);
        };
        let (partner, some) = (self.partner(), self.dice.between(1, 30));
        let here = |order: Value| with(order, json!({ "village": village }));
        Some(match self.dice.below(7) {
            0 => vec![here(json!({ "command": "sally" }))],
            1 => vec![here(json!({ "command": "sally", "troops": { "captain": 1 } }))],
            2 => vec![
                here(json!({ "command": "recruit", "troops": { "swordsman": some } })),
                here(json!({ "command": "cancel", "queue": "training" })),
            ],
            3 => vec![here(
                json!({ "command": "trade", "sell": { "wood": some }, "buy": { "stone": 1 } }),
            )],
            4 => {
                let (to, goods) = (self.one_of(&["villages"], None)?, json!({ "wood": some }));
                vec![json!({ "command": "cart", "from": village, "to": to, "goods": goods })]
            }
            5 => vec![
                json!({ "command": "release_prisoners", "to": self.one_of(&["lords"], None)? }),
            ],
            _ => vec![
                json!({ "command": "offer_ransom", "to": partner, "pay": some }),
                json!({ "by": partner, "command": "accept_ransom", "from": self.lord }),
            ],
        })
    }
}

fn with(mut order: Value, more: Value) -> Value {
    text::merge(&mut order, more);
    order
}
