//! The field rules. Each expected value is worked out beside it.

mod damage;
mod leaders;
mod limits;
mod morale;
mod order;
mod promotions;
mod regiments;
mod report;

use std::sync::LazyLock;

use holdfast_battle::field::{self, Attack, Event, Replay, Rules, Setup};
use holdfast_battle::{Invalid, Side};

const UNITS: &str = r#"
peasant = { class = "infantry", weapon = "spear", armour = "none" }
militia = { class = "infantry", weapon = "spear", armour = "leather", shield = true }
guard = { class = "infantry", weapon = "spear", armour = "plate", shield = true }
pikeman = { class = "infantry", weapon = "spear", armour = "chain", bonus = { attack_against = { cavalry = 0.5 } } }
archer = { class = "archer", weapon = "bow", armour = "leather" }
knight = { class = "cavalry", weapon = "lance", armour = "chain", shield = true }
"#;

static RULES: LazyLock<Rules> = LazyLock::new(|| rules_from(field::DEFAULT_RULES, UNITS).unwrap());

fn rules_from(tuning: &str, units: &str) -> Result<Rules, Invalid> {
    let mut table: toml::Table = toml::from_str(tuning).unwrap();
    Rules::new(table.remove("field").unwrap().try_into().unwrap(), toml::from_str(units).unwrap())
}

/// A set-up from each side's companies and any other keys, `;` between them. A company is its unit
/// and any other keys, as in `militia men=50 count=2`, with `|` between companies.
fn setup(attacker: &str, defender: &str, rest: &str) -> Setup {
    let company = |text: &str| {
        let mut words = text.split_whitespace();
        let unit = format!("unit={:?}", words.next().unwrap());
        format!("{{{}}}", [&*unit].into_iter().chain(words).collect::<Vec<_>>().join(","))
    };
    let list = |text: &str| text.split_terminator('|').map(company).collect::<Vec<_>>().join(",");
    let (attacker, defender, rest) = (list(attacker), list(defender), rest.replace(';', "\n"));
    let text = format!("attacker.companies=[{attacker}]\ndefender.companies=[{defender}]\n{rest}");
    toml::from_str(&text).unwrap()
}

fn play(attacker: &str, defender: &str, rest: &str) -> Replay {
    field::replay(&RULES, &setup(attacker, defender, rest), 1).unwrap()
}

/// The same battle over many seeds.
fn plays(attacker: &str, defender: &str, rest: &str) -> impl Iterator<Item = Replay> + use<> {
    let setup = setup(attacker, defender, rest);
    (0..300).map(move |seed| field::replay(&RULES, &setup, seed).unwrap())
}

/// The attacks that one side made, in order.
fn attacks(replay: &Replay, side: Side) -> Vec<&Attack> {
    let made = replay.events.iter().filter_map(|event| match event {
        Event::Attack(attack) if attack.side == side => Some(attack),
        _ => None,
    });
    made.collect()
}

/// The hit points of the first attack by the attacker, and of the first by the defender.
fn first_blows(attacker: &str, defender: &str, rest: &str) -> [u64; 2] {
    let replay = play(attacker, defender, rest);
    Side::BOTH.map(|side| attacks(&replay, side).first().map_or(0, |attack| attack.hp))
}

/// The hit points of the attacker's first attack.
fn first_blow(attacker: &str, defender: &str, rest: &str) -> u64 {
    first_blows(attacker, defender, rest)[0]
}
