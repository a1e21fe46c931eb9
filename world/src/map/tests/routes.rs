use std::cell::Cell;
use std::collections::BTreeMap;

use holdfast_battle::Dice;

use super::*;
use Terrain::*;

#[test]
fn the_quickest_route_depends_on_the_pace() {
    // Through the swamp costs 10 + 10, and round it 6 + 6 + 6.
    let terrains = [Plains, Swamp, Plains, Plains, Plains];
    let country =
        Country::new(Map::new(lands(&terrains, &[(0, 1), (1, 2), (0, 3), (3, 4), (4, 2)], &[])));
    assert_eq!(country.route(gait(&["map_move = 12"]), 0, 2), Some(vec![3, 4, 2]));
    // A trebuchet takes a turn over any leg, so it wants the fewest.
    assert_eq!(country.route(gait(&["map_move = 6"]), 0, 2), Some(vec![1, 2]));
}

#[test]
fn there_is_no_route_to_an_island_or_for_the_immobile() {
    let country = Country::new(Map::new(lands(&[Plains; 3], &[(0, 1)], &[])));
    assert_eq!(country.route(gait(&["map_move = 12"]), 0, 2), None);
    assert_eq!(country.route(gait(&["map_move = 0"]), 0, 1), None);
    assert_eq!(country.route(gait(&["map_move = 12"]), 2, 2), Some(vec![]));
}

/// Up to eight provinces, linked at random, at coordinates that mean nothing.
fn random_country(dice: &mut Dice) -> Country {
    let count = dice.between(2, 8) as u32;
    let kinds = &Terrain::ALL[..dice.between(1, 7) as usize];
    let terrains: Vec<_> = (0..count).map(|_| *dice.pick(kinds).unwrap()).collect();
    let mut some =
        |most| (0..dice.below(most)).map(|_| dice.below(count.into()) as u32).collect::<Vec<_>>();
    let (enemy, snow) = (some(4), some(4));
    let [links, roads] = [32, 8]
        .map(|most| some(most).chunks_exact(2).map(|ends| (ends[0], ends[1])).collect::<Vec<_>>());
    let mut lands = lands(&terrains, &links, &roads);
    let spread = *dice.pick(&[1, 5, 1000, 1 << 32]).unwrap();
    for land in &mut lands {
        (land.x, land.y) = (dice.below(spread) as i32, dice.below(spread) as i32);
    }
    if dice.below(3) == 0 {
        lay_out(&mut lands);
    }
    Country { enemy, snow, ..Country::new(Map::new(lands)) }
}

/// Every way on from the end of `way` to `to` that visits no province twice.
fn every_way(map: &Map, way: Vec<u32>, to: u32) -> Vec<Vec<u32>> {
    let here = way[way.len() - 1];
    if here == to {
        return vec![way];
    }
    let onward = map
        .land(ProvinceId(here))
        .links
        .iter()
        .map(|link| link.to.0)
        .filter(|next| !way.contains(next));
    onward.flat_map(|next| every_way(map, [&way[..], &[next]].concat(), to)).collect()
}

#[test]
fn routes_and_their_ties_match_trying_every_way() {
    let gaits = [
        "6",
        "7",
        "12",
        "24; stealth = true",
        "16; flying = true",
        "14; survival = ['plains', 'swamp']",
    ]
    .map(|block| gait(&[&format!("map_move = {block}")]));
    let (mut dice, mut country) = (Dice::new(1), Country::new(Map::default()));
    for case in 0..1000 {
        country = Country { rules: country.rules, ..random_country(&mut dice) };
        let gait = *dice.pick(&gaits).unwrap();
        for to in 1..country.map.len() as u32 {
            let merit = |way: &Vec<u32>| {
                (
                    country.millis(gait, way),
                    way.len(),
                    way.iter().rev().copied().collect::<Vec<_>>(),
                )
            };
            let best = every_way(&country.map, vec![0], to).into_iter().min_by_key(merit);
            assert_eq!(
                country.route(gait, 0, to),
                best.map(|way| way[1..].to_vec()),
                "case {case}, to {to}"
            );
        }
    }
}

fn generated(lords: u32) -> Country {
    Country::new(generate(&defaults().generator, 1, lords).unwrap().map)
}

/// The route, and how many provinces were looked at to find it.
fn counted_route(country: &Country, gait: Gait, from: u32, to: u32) -> (Vec<u32>, usize) {
    let looks = Cell::new(0);
    let ground = |_| {
        looks.set(looks.get() + 1);
        Ground::default()
    };
    let route = country.ask(gait, |army| {
        Traveller { ground: &ground, ..*army }.route(ProvinceId(from), ProvinceId(to))
    });
    (std::iter::once(from).chain(route.unwrap().iter().map(|id| id.0)).collect(), looks.get())
}

#[test]
fn routes_on_a_generated_map_are_the_quickest() {
    let (country, gait) = (generated(0), gait(&["map_move = 24"]));
    // Bellman-Ford, from the last province, which is on the rim.
    let from = country.map.len() as u32 - 1;
    let mut best = vec![u64::MAX / 2; country.map.len()];
    best[from as usize] = 0;
    for here in (0..30).flat_map(|_| country.map.ids()) {
        for link in &country.map.land(here).links {
            let through = best[here.index()] + country.millis(gait, &[here.0, link.to.0]).unwrap();
            best[link.to.index()] = best[link.to.index()].min(through);
        }
    }
    for to in country.map.ids() {
        assert_eq!(
            country.millis(gait, &counted_route(&country, gait, from, to.0).0),
            Some(best[to.index()])
        );
    }
}

#[test]
fn a_short_march_on_a_big_map_looks_only_nearby() {
    let (country, gait) = (generated(2000), gait(&["map_move = 12"]));
    for from in country.map.ids().step_by(250) {
        let (to, _) = country.map.nearby(from, 3).pop().unwrap();
        // Three legs cost at most 3 x 12, which pays for 9 of the cheapest; the search looks one further.
        assert!(
            counted_route(&country, gait, from.0, to.0).1 <= country.map.nearby(from, 10).len()
        );
    }
}

#[test]
fn past_the_search_limit_a_route_is_direct_and_cheap_to_find() {
    let (mut country, gait) = (generated(2000), gait(&["map_move = 24"]));
    let from = ProvinceId(country.map.len() as u32 - 1);
    let to = country.map.ids().max_by_key(|&id| country.map.distance(from, id)).unwrap();
    let (quickest, _) = counted_route(&country, gait, from.0, to.0);
    country.rules.search_limit = 100;
    let (direct, looks) = counted_route(&country, gait, from.0, to.0);
    assert_eq!(direct.last(), Some(&to.0));
    assert!(looks < country.map.len() / 10, "{looks}");
    let [quickest, direct] = [quickest, direct].map(|way| country.millis(gait, &way).unwrap());
    assert!((quickest..quickest * 3 / 2).contains(&direct), "{direct} against {quickest}");
}

/// The search that [`Traveller::route`] describes, with nothing done for speed. It gives nothing
/// if it meets its limit.
fn plain_search(
    army: &Traveller,
    [from, to]: [ProvinceId; 2],
    (legs_ahead, leg_millis): (&dyn Fn(u64) -> u64, u64),
    limit: usize,
) -> Option<Vec<ProvinceId>> {
    let (mut ways, mut settled) = (BTreeMap::from([(from, (0, 0, from))]), BTreeMap::new());
    while !settled.contains_key(&to) {
        let rank = |(id, (millis, legs, _)): (&ProvinceId, &(u64, u64, ProvinceId))| {
            let ahead = legs_ahead(army.map.distance(*id, to));
            (millis + ahead * leg_millis, legs + ahead, *legs, *id)
        };
        let here = ways.iter().map(rank).min().filter(|_| settled.len() <= limit)?.3;
        let (millis, legs, previous) = ways.remove(&here)?;
        settled.insert(here, previous);
        for link in army.map.land(here).links.iter().filter(|it| !settled.contains_key(&it.to)) {
            let way = (millis + army.leg_millis(here, link.to)?, legs + 1, here);
            ways.entry(link.to).and_modify(|best| *best = way.min(*best)).or_insert(way);
        }
    }
    let backwards = std::iter::successors(Some(to), |here| Some(settled[here]));
    let mut route: Vec<_> = backwards.take_while(|here| *here != from).collect();
    route.reverse();
    Some(route)
}

#[test]
fn routes_on_either_side_of_the_search_limit_are_those_of_the_plain_search() {
    let (mut country, mut dice, mut direct) = (generated(0), Dice::new(1), 0);
    country.rules.search_limit = 100;
    let count = country.map.len() as u64;
    let mut some = |many| (0..many).map(|_| dice.below(count) as u32).collect::<Vec<_>>();
    (country.enemy, country.snow) = (some(60), some(60));
    for (case, ends) in some(160).chunks(2).enumerate() {
        let ends = [ProvinceId(ends[0]), ProvinceId(ends[1])];
        country.ask(gait(&[&format!("map_move = {}", [7, 12, 36][case % 3])]), |army| {
            let ((quickest, slowest), stride) = (army.leg_millis_range(), army.map.link_bound());
            let expected = plain_search(army, ends, (&|far| far.div_ceil(stride), quickest), 100);
            direct += usize::from(expected.is_none());
            let expected = expected
                .or_else(|| plain_search(army, ends, (&|far| far / 100, slowest), usize::MAX));
            assert_eq!(army.route(ends[0], ends[1]), expected, "case {case}");
        });
    }
    assert!((10..70).contains(&direct), "{direct}");
}
