//! What every generated map must be.

use std::collections::{BTreeMap, BTreeSet};

use holdfast_battle::Fixed;

use super::*;
use crate::map::tests::{Defaults, defaults};
use crate::map::{DEFAULT_RULES, Terrain};

/// The default rules, with some of their text replaced.
fn rules_with(changes: &[(&str, &str)]) -> GeneratorRules {
    let text = changes.iter().fold(DEFAULT_RULES.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    });
    toml::from_str::<Defaults>(&text).unwrap().generator
}

fn check(rules: &GeneratorRules, seed: u64, lords: u32) -> Generated {
    let world = generate(rules, seed, lords).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
    assert_eq!(world.seats.len(), rules.seats_for(lords) as usize);
    assert_eq!(
        world.map.nearby(ProvinceId(0), u32::MAX).len(),
        world.map.len(),
        "seed {seed} is cut in two"
    );
    check_names(&world);
    check_tenants(&world);
    check_seats(&world, rules);
    world
}

fn check_names(Generated { map, seats, sites }: &Generated) {
    let provinces = map.ids().map(|id| &map.land(id).name);
    let names = provinces
        .chain(seats.iter().map(|seat| &seat.village))
        .chain(sites.iter().map(|site| &site.name));
    assert_eq!(
        names.map(Name::folded).collect::<BTreeSet<_>>().len(),
        map.len() + seats.len() + sites.len()
    );
}

fn check_tenants(Generated { map, seats, sites }: &Generated) {
    let mut taken = BTreeSet::new();
    for province in
        seats.iter().map(|seat| seat.province).chain(sites.iter().map(|site| site.province))
    {
        assert!(taken.insert(province) && map.land(province).terrain != Terrain::Sea);
    }
}

fn check_seats(Generated { map, seats, sites }: &Generated, rules: &GeneratorRules) {
    let kinds: BTreeMap<_, _> =
        sites.iter().map(|site| (site.province, site.kind.as_str())).collect();
    let mut earlier = BTreeSet::new();
    for seat in seats {
        let land = map.land(seat.province);
        assert!(rules.seat_terrains.contains(&land.terrain));
        let next_door = || land.links.iter().filter_map(|link| kinds.get(&link.to));
        assert!(
            next_door().any(|kind| *kind == "wolf_den")
                && next_door().any(|kind| kind.ends_with("_camp"))
        );
        let rival = map
            .nearby(seat.province, rules.rival_steps)
            .into_iter()
            .find(|(id, _)| earlier.contains(id));
        assert!(
            earlier.is_empty() || rival.is_some_and(|(_, steps)| steps >= 2),
            "{seat:?}: {rival:?}"
        );
        earlier.insert(seat.province);
    }
    assert_eq!(kinds.values().filter(|kind| **kind == "wolf_den").count(), seats.len());
}

fn borders(map: &Map) -> impl Iterator<Item = (ProvinceId, &crate::map::Link)> {
    map.ids().flat_map(|id| {
        map.land(id).links.iter().filter(move |link| link.to > id).map(move |link| (id, link))
    })
}

#[test]
fn every_map_is_connected_fair_and_uniquely_named() {
    let rules = defaults().generator;
    for (seed, lords) in (0..).zip([0, 1, 2, 2, 2, 2, 3, 5, 8, 20, 50, 50, 50, 200, 2000]) {
        let world = check(&rules, seed, lords);
        assert!(world.seats.len() >= lords as usize + 20);
        assert!((5..=6).contains(&(world.map.len() / world.seats.len())), "seed {seed}");
        let kinds: BTreeSet<_> = world.sites.iter().map(|site| site.kind.as_str()).collect();
        assert!(kinds.into_iter().eq([
            "bandit_camp",
            "gold_mine",
            "old_castle",
            "outlaw_camp",
            "wolf_den"
        ]));
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn the_largest_map_is_too() {
    check(&defaults().generator, 1, MAX_LORDS);
}

#[test]
fn unusual_rules_still_give_sound_maps() {
    let tiny = ("least_spare_seats = 60", "least_spare_seats = 1");
    let all_swamp = (
        "plains = 36, forest = 23, waste = 6, sea = 12, highlands = 14, cave = 2",
        "plains = 0, forest = 0, waste = 0, sea = 0, highlands = 0, cave = 0",
    );
    for change in [
        all_swamp,
        ("sea = 12, highlands = 14", "sea = 0, highlands = 1000000"),
        ("sea = 12", "sea = 50"),
        ("provinces_per_seat = 5", "provinces_per_seat = 4"),
        ("provinces_per_seat = 5", "provinces_per_seat = 12"),
        ("rival_steps = 3", "rival_steps = 2"),
        ("region_width = 4", "region_width = 1"),
        ("region_width = 4", "region_width = 100"),
        ("spring_chance = 0.2", "spring_chance = 1"),
        ("[0.9, 0.4]", "[]"),
    ] {
        for (seed, lords) in (0..).zip([0, 0, 1, 1, 2, 3, 40]) {
            check(&rules_with(&[tiny, change]), seed, lords);
        }
    }
}

#[test]
fn the_seed_alone_decides_the_map() {
    let rules = defaults().generator;
    assert_eq!(generate(&rules, 5, 10), generate(&rules, 5, 10));
    assert_ne!(generate(&rules, 5, 10), generate(&rules, 6, 10));
}

#[test]
fn links_are_about_a_hundred_long_and_never_cross() {
    let map = generate(&defaults().generator, 2, 200).unwrap().map;
    let lengths: Vec<_> = borders(&map).map(|(from, link)| map.distance(from, link.to)).collect();
    assert!((95..=115).contains(&(lengths.iter().sum::<u64>() / lengths.len() as u64)));
    let point = |id| map.land(id).point();
    let straddles = |[a, b]: [ProvinceId; 2], ends: [ProvinceId; 2]| {
        ends.map(|end| point(end).side_of(point(a), point(b))).iter().product::<i64>() < 0
    };
    for one in borders(&map).map(|(from, link)| [from, link.to]) {
        for (near, _) in map.nearby(one[0], 3) {
            for other in map.land(near).links.iter().map(|link| [near, link.to]) {
                assert!(
                    !(straddles(one, other) && straddles(other, one)),
                    "{one:?} crosses {other:?}"
                );
            }
        }
    }
}

#[test]
fn terrain_comes_in_regions_and_in_the_rulesets_shares() {
    let map = generate(&defaults().generator, 3, 200).unwrap().map;
    let percent =
        |terrain| map.ids().filter(|&id| map.land(id).terrain == terrain).count() * 100 / map.len();
    assert_eq!(percent(Terrain::Sea), 12);
    assert!(Terrain::ALL.into_iter().all(|terrain| percent(terrain) >= 1));
    // Scattered at random, the squares of the shares would add up to 23% of borders alike.
    let alike =
        borders(&map).filter(|(from, link)| map.land(*from).terrain == map.land(link.to).terrain);
    assert!(alike.count() * 100 / borders(&map).count() > 40);
}

#[test]
fn roads_and_rivers_keep_to_dry_land() {
    let map = generate(&defaults().generator, 4, 50).unwrap().map;
    assert!(borders(&map).any(|(_, link)| link.road) && borders(&map).any(|(_, link)| link.river));
    for (from, link) in borders(&map).filter(|(_, link)| link.road || link.river) {
        assert!([from, link.to].iter().all(|&id| map.land(id).terrain != Terrain::Sea));
    }
}

#[test]
fn spare_seats_are_a_share_with_a_floor() {
    let rules = GeneratorRules {
        spare_seat_share: Fixed::from_millionths(250_000),
        least_spare_seats: 20,
        ..defaults().generator
    };
    assert_eq!([0, 80, 81, 50_000].map(|lords| rules.seats_for(lords)), [20, 100, 102, 62_500]);
}

#[test]
fn impossible_requests_name_their_cause() {
    assert_eq!(generate(&defaults().generator, 1, MAX_LORDS + 1).unwrap_err().key, "lords");
    for (old, new, key) in [
        ("sea = 12", "sea = 88", "generator.terrain"),
        ("region_width = 4", "region_width = 0", "generator.region_width"),
        ("provinces_per_seat = 5", "provinces_per_seat = 4000000", "generator.provinces_per_seat"),
        ("[\"plains\", \"forest\"]", "[]", "generator.seat_terrains"),
        ("[\"plains\", \"forest\"]", "[\"sea\"]", "generator.seat_terrains"),
        ("[0.9, 0.4]", "[0.9, -1]", "generator.road_chances.1"),
        ("spare_seat_share = 0.25", "spare_seat_share = 1000", "generator.spare_seat_share"),
    ] {
        assert_eq!(generate(&rules_with(&[(old, new)]), 1, 2).unwrap_err().key, key);
    }
}
