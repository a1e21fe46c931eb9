//! The battle as told to people.

use super::play;

#[test]
fn the_report_shows_every_term_and_roll() {
    let rest = "rounds=1; terrain='hills'; river=true; defender.fortification=1; \
                attacker.leader={name=\"Ser\\u001bOdo\", attributes=['tactician']}";
    let replay = play("knight", "militia morale_lost=50", rest);
    let roll = super::attacks(&replay, holdfast_battle::Side::Attacker)[0].check.unwrap().roll;
    // (0.85 x 1200 - 1.3 x 300) / 6 = 105 hp, or 17 men; then (0.75 x 8 x 83 - 500) < 0.
    let expected = format!(
        "\
Field battle: hills, clear, across a river

The attacker's company: 100 men, C&C 24
  Led by Ser Odo (novice, rally points 1)
  1A knight        100 men, levy, morale 50

The defender's company: 100 men, C&C 18, fortification 1
  1A militia       100 men, levy, morale 0

Round 1
  Initiative 7
    The attacker's 1A knight strikes 1A militia: 13 killed, 4 captured; 83 left, morale 0, disrupted
      damage 12 x 100 men x 0.85 (river -25%, tactician +10%) against armour 3 x 100 men x 1.3 (terrain +25%, fortification +5%): 105 hp
      morale check (charged): rolls {roll} against 0, fails
  Initiative 9
    The defender's 1A militia strikes 1A knight: 0 killed, 0 captured; 100 left, morale 47, ready
      damage 8 x 83 men x 0.75 (condition -25%) against armour 5 x 100 men: 0 hp

The defender wins when round 1 ends.
The attacker lost 0: 0 killed, 0 captured.
The defender lost 17: 13 killed, 4 captured.
"
    );
    assert_eq!(replay.report(), expected);
}
