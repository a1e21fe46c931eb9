//! Small battles, staged in a line each, and what to read from them.

use holdfast_battle::castle::*;
use holdfast_battle::{Fixed, Side};

use super::cases::rules_with;
use super::equivalence::agreed_replay;

pub const EVERY_SHOT_HITS: &str =
    "castle.hit_chance = { ground = 1, elevated = 1, tower = 1, siege = 1 }";
pub const EVERY_SHOT_MISSES: &str =
    "castle.hit_chance = { ground = 0, elevated = 0, tower = 0, siege = 0 }";

/// A `dummy` and a `post`, its commander, stand still, do no harm and take a long time to die.
const DUMMIES: &str = r#"
units.dummy.castle = { role = "siege", hp = 100000, attack = 0, seconds = 1, speed = 0.001, mans_walls = true }
units.post.castle = { role = "commander", hp = 100000, attack = 0, seconds = 1, speed = 0.001 }
"#;

/// A 20 by 20 grid with the keep at `[12, 8]`, so that `x = 11` is the goal for those from the west.
/// Attackers may start anywhere.
pub struct Scene {
    pub setup: Setup,
    changes: Vec<String>,
}

pub fn scene() -> Scene {
    let pieces = vec![Placement::new("keep", Tile::new(12, 8))];
    let (defender, attacker) = Default::default();
    let changes = vec![DUMMIES.into(), "castle.deployment.depth = 64".into()];
    Scene { setup: Setup { size: 20, pieces, defender, attacker }, changes }
}

/// A number as a ruleset would write it.
pub fn number(number: f64) -> Fixed {
    Fixed::from_millionths((number * 1e6).round() as i64)
}

impl Scene {
    pub fn piece(mut self, kind: &str, [x, y]: [u8; 2]) -> Scene {
        self.setup.pieces.push(Placement::new(kind, Tile::new(x, y)));
        self
    }

    pub fn pieces(self, kind: &str, at: [u8; 2], [x, y]: [u8; 2]) -> Scene {
        self.piece(kind, at).last_piece(|piece| piece.to = Some(Tile::new(x, y)))
    }

    /// Gives the last piece that many stored hit points.
    pub fn hp(self, hp: u32) -> Scene {
        self.last_piece(|piece| piece.hp = Some(hp))
    }

    fn last_piece(mut self, change: impl FnOnce(&mut Placement)) -> Scene {
        change(self.setup.pieces.last_mut().unwrap());
        self
    }

    /// A line from the north edge to the south.
    pub fn barrier(self, kind: &str, x: u8) -> Scene {
        self.pieces(kind, [x, 0], [x, 19])
    }

    pub fn troops(mut self, side: Side, unit: &str, count: u64, at: Option<[u8; 2]>) -> Scene {
        let troops = Troops { unit: unit.into(), count, at: at.map(|[x, y]| Tile::new(x, y)) };
        match side {
            Side::Attacker => self.setup.attacker.troops.push(troops),
            Side::Defender => self.setup.defender.troops.push(troops),
        }
        self
    }

    pub fn attacker(self, unit: &str, at: [u8; 2]) -> Scene {
        self.troops(Side::Attacker, unit, 1, Some(at))
    }

    pub fn defender(self, unit: &str, at: [u8; 2]) -> Scene {
        self.troops(Side::Defender, unit, 1, Some(at))
    }

    /// Adds a commander who keeps the battle going from the far corner.
    pub fn led(self) -> Scene {
        self.attacker("post", [19, 19])
    }

    pub fn bonus(mut self, side: Side, name: &str, value: f64) -> Scene {
        let bonuses = match side {
            Side::Attacker => &mut self.setup.attacker.bonuses,
            Side::Defender => &mut self.setup.defender.bonuses,
        };
        bonuses.set(name, number(value)).unwrap();
        self
    }

    /// Changes the ruleset, in TOML.
    pub fn rule(mut self, change: &str) -> Scene {
        self.changes.push(change.into());
        self
    }

    /// Roots a unit to the spot: its first step outlasts any battle.
    pub fn still(self, unit: &str) -> Scene {
        self.rule(&format!("units.{unit}.castle.speed = 0.001"))
    }

    pub fn rules(&self) -> Rules {
        rules_with(&self.changes).unwrap()
    }

    #[track_caller]
    pub fn play(&self) -> Played {
        Played(agreed_replay(&self.rules(), &self.setup, 1))
    }

    #[track_caller]
    pub fn play_for(self, ticks: u32) -> Played {
        self.rule(&format!("castle.clock.limit_seconds = {}", f64::from(ticks) / 4.0)).play()
    }
}

/// Soldiers count from 0, defenders first; piece 0 is the keep.
pub struct Played(pub Replay);

impl Played {
    /// The ticks of the events that `wanted` accepts.
    pub fn when(&self, wanted: impl Fn(Event) -> bool) -> Vec<u32> {
        self.0.events.iter().filter(|(_, event)| wanted(*event)).map(|&(tick, _)| tick).collect()
    }

    /// The tick, tile and length of each of a soldier's steps.
    pub fn steps(&self, of: u32) -> Vec<(u32, [u8; 2], u32)> {
        let steps = self.0.events.iter().filter_map(|&(tick, event)| match event {
            Event::Move { soldier, to, ticks } if soldier == of => Some((tick, to.into(), ticks)),
            _ => None,
        });
        steps.collect()
    }

    pub fn path(&self, of: u32) -> Vec<[u8; 2]> {
        self.steps(of).into_iter().map(|(_, to, _)| to).collect()
    }

    /// The tick and target of each blow or shot.
    pub fn attacks(&self, of: Thing) -> Vec<(u32, Thing)> {
        let attacks = self.0.events.iter().filter_map(|&(tick, event)| {
            let (by, target) = match event {
                Event::Swing { soldier, target } => {
                    (Thing::Soldier(soldier), Thing::Soldier(target))
                }
                Event::WallHit { soldier, piece } => (Thing::Soldier(soldier), Thing::Piece(piece)),
                Event::Shot { by, target, .. } => (by, target),
                _ => return None,
            };
            (by == of).then_some((tick, target))
        });
        attacks.collect()
    }

    pub fn first_target(&self, of: Thing) -> Option<Thing> {
        self.attacks(of).first().map(|&(_, target)| target)
    }

    pub fn hp_lost(&self, soldier: usize) -> f64 {
        (self.0.soldiers[soldier].hp - self.0.soldiers[soldier].hp_left).to_f64()
    }

    pub fn starts(&self) -> Vec<[u8; 2]> {
        self.0.soldiers.iter().map(|soldier| soldier.at.into()).collect()
    }
}
