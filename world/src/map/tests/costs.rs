use super::*;
use Terrain::*;

const FOOT: &str = "map_move = 12";

/// Four plains in a row.
fn plains(enemy: &[u32]) -> Country {
    let map = Map::new(lands(&[Plains; 4], &[(0, 1), (1, 2), (2, 3)], &[]));
    Country { enemy: enemy.to_vec(), ..Country::new(map) }
}

/// The cost of one leg between two provinces of that terrain, which is the same both ways.
/// `conditions` may name a road, and snow or an enemy in both provinces.
fn leg(terrain: Terrain, conditions: &str, units: &[&str]) -> u32 {
    let roads: &[_] = if conditions.contains("road") { &[(0, 1)] } else { &[] };
    let both = |word| if conditions.contains(word) { vec![0, 1] } else { vec![] };
    let map = Map::new(lands(&[terrain; 2], &[(0, 1)], roads));
    let country = Country { enemy: both("enemy"), snow: both("snow"), ..Country::new(map) };
    country.ask(gait(units), |army| {
        let cost = army.leg_cost(ProvinceId(0), ProvinceId(1));
        assert_eq!(cost, army.leg_cost(ProvinceId(1), ProvinceId(0)));
        cost.unwrap()
    })
}

/// Checks that `map_move` is just enough for the way in one turn. Each leg may round up by 1 ms.
fn check_one_turn(country: &Country, way: &[u32], map_move: u32, traits: &str) {
    let millis = |map_move| {
        country.millis(gait(&[&format!("map_move = {map_move}; {traits}")]), way).unwrap()
    };
    assert!((TURN..TURN + way.len() as u64).contains(&millis(map_move)), "{}", millis(map_move));
    assert!(millis(map_move - 1) > TURN + MINUTE);
}

#[test]
fn twelve_crosses_two_friendly_plains() {
    check_one_turn(&plains(&[]), &[0, 1, 2], 12, ""); // 6 + 6
}

#[test]
fn sixteen_crosses_a_friendly_plain_to_attack() {
    check_one_turn(&plains(&[2]), &[0, 1, 2], 16, ""); // 6 + (3 + 7)
}

#[test]
fn eighteen_crosses_three_friendly_plains() {
    check_one_turn(&plains(&[]), &[0, 1, 2, 3], 18, ""); // 6 + 6 + 6
}

#[test]
fn twenty_one_sneaks_through_a_hostile_plain_into_another() {
    check_one_turn(&plains(&[1, 2]), &[0, 1, 2], 21, "stealth = true"); // (3 + 6) + (6 + 6)
}

#[test]
fn each_terrain_costs_its_own_on_foot_and_flyers_mind_only_caves() {
    let halves = [
        (Plains, 3, 3),
        (Forest, 5, 3),
        (Waste, 5, 3),
        (Sea, 5, 3),
        (Highlands, 6, 3),
        (Cave, 6, 5),
        (Swamp, 7, 3),
    ];
    for (terrain, on_foot, flying) in halves {
        assert_eq!(leg(terrain, "", &[FOOT]), 2 * on_foot, "{terrain}");
        assert_eq!(leg(terrain, "", &["map_move = 12; flying = true"]), 2 * flying, "{terrain}");
    }
}

#[test]
fn modifiers_change_both_halves() {
    assert_eq!(leg(Swamp, "enemy", &[FOOT]), 2 * (7 + 4));
    assert_eq!(leg(Swamp, "enemy", &["map_move = 12; stealth = true"]), 2 * (7 + 3));
    assert_eq!(leg(Swamp, "snow", &[FOOT]), 2 * (7 + 1));
    assert_eq!(leg(Swamp, "snow", &["map_move = 12; snow_move = true"]), 2 * 7);
    assert_eq!(leg(Swamp, "road", &[FOOT]), 2 * (7 - 2));
    assert_eq!(leg(Swamp, "", &["map_move = 12; survival = ['swamp']"]), 2 * (7 - 2));
    assert_eq!(leg(Swamp, "", &["map_move = 12; survival = ['forest']"]), 2 * 7);
    assert_eq!(
        leg(Swamp, "enemy snow road", &["map_move = 12; survival = ['swamp']"]),
        2 * (7 + 4 + 1 - 2 - 2)
    );
}

#[test]
fn the_least_cost_applies_after_every_modifier() {
    let plainsman = "map_move = 12; survival = ['plains']";
    assert_eq!(leg(Plains, "road", &[plainsman]), 2 * 2); // 3 - 2 - 2
    assert_eq!(leg(Plains, "road snow", &[FOOT]), 2 * 2); // 3 + 1 - 2, not 2 + 1
    assert_eq!(leg(Plains, "road enemy", &[plainsman]), 2 * (3 + 4 - 2 - 2));
}

#[test]
fn flyers_pay_surcharges_and_get_no_discounts() {
    let flyer = "map_move = 12; flying = true; survival = ['cave']";
    assert_eq!(leg(Cave, "road", &[flyer]), 2 * 5);
    assert_eq!(leg(Forest, "enemy snow", &[flyer]), 2 * (3 + 4 + 1));
}

#[test]
fn a_trait_counts_only_if_everyone_has_it() {
    for special in ["stealth = true", "flying = true", "snow_move = true", "survival = ['swamp']"] {
        let special = &format!("{FOOT}; {special}");
        assert!(leg(Swamp, "enemy snow", &[special, special]) < 2 * (7 + 4 + 1), "{special}");
        assert_eq!(
            leg(Swamp, "enemy snow", &[special, FOOT, special]),
            2 * (7 + 4 + 1),
            "{special}"
        );
    }
    let rangers = [
        "map_move = 12; survival = ['forest', 'swamp']",
        "map_move = 12; survival = ['forest', 'waste']",
    ];
    assert_eq!(
        [Forest, Swamp, Waste].map(|terrain| leg(terrain, "", &rangers)),
        [2 * 3, 2 * 7, 2 * 5]
    );
}

#[test]
fn woodsmen_and_riders_are_slower_together_than_either_alone() {
    let forest = Country::new(Map::new(lands(&[Forest; 3], &[(0, 1), (1, 2)], &[])));
    let (woodsmen, riders) = ("map_move = 12; survival = ['forest']", "map_move = 20");
    assert_eq!(forest.millis(gait(&[woodsmen]), &[0, 1, 2]), Some(TURN)); // 12 of 12
    assert_eq!(forest.millis(gait(&[riders]), &[0, 1, 2]), Some(TURN)); // 20 of 20
    assert_eq!(forest.millis(gait(&[woodsmen, riders]), &[0, 1, 2]), Some(100 * MINUTE)); // 20 of 12
}

#[test]
fn a_leg_rounds_up_and_never_takes_more_than_a_turn() {
    // 3,600,000 x 6 / 7 = 3,085,714.3
    assert_eq!(plains(&[]).millis(gait(&["map_move = 7"]), &[0, 1]), Some(3_085_715));
    assert_eq!(plains(&[]).millis(gait(&["map_move = 1"]), &[0, 1]), Some(TURN));
    assert_eq!(plains(&[]).millis(gait(&["map_move = 4294967295"]), &[0, 1]), Some(1));
}

#[test]
fn an_enormous_turn_does_not_overflow() {
    plains(&[]).ask(gait(&[FOOT]), |army| {
        let army = Traveller { turn_millis: u64::MAX, ..*army };
        assert_eq!(army.leg_millis(ProvinceId(0), ProvinceId(1)), Some(1 << 63));
        assert_eq!(army.route(ProvinceId(0), ProvinceId(3)).unwrap().len(), 3);
    });
}

#[test]
fn there_is_no_leg_without_a_link_or_for_the_immobile() {
    assert_eq!(plains(&[]).millis(gait(&[FOOT]), &[0, 2]), None);
    assert_eq!(plains(&[]).millis(gait(&[FOOT, "map_move = 0"]), &[0, 1]), None);
    assert_eq!(plains(&[]).millis(gait(&[]), &[0, 1]), None);
}
