use super::*;
use Terrain::Plains;

#[test]
fn links_run_both_ways_and_their_mentions_are_merged() {
    let mut lands = lands(&[Plains; 3], &[(0, 2), (0, 0), (0, 9), (0, 1)], &[(0, 1)]);
    lands[1].links.push(Link { to: ProvinceId(0), road: false, river: true });
    let map = Map::new(lands);
    let links = |id| {
        map.land(ProvinceId(id))
            .links
            .iter()
            .map(|link| (link.to.0, link.road, link.river))
            .collect::<Vec<_>>()
    };
    assert_eq!(links(0), [(1, true, true), (2, false, false)]);
    assert_eq!(links(1), [(0, true, true)]);
    assert_eq!(links(2), [(0, false, false)]);
}

#[test]
fn nearby_counts_the_fewest_steps() {
    let ring =
        Map::new(lands(&[Plains; 6], &[(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (5, 0)], &[]));
    let within = |steps| {
        ring.nearby(ProvinceId(0), steps)
            .iter()
            .map(|(id, steps)| (id.0, *steps))
            .collect::<Vec<_>>()
    };
    assert_eq!(within(0), [(0, 0)]);
    assert_eq!(within(2), [(0, 0), (1, 1), (5, 1), (2, 2), (4, 2)]);
    assert_eq!(within(u32::MAX).len(), 6);
}

#[test]
fn a_map_survives_both_stored_forms() {
    let map = generate(&defaults().generator, 1, 0).unwrap().map;
    assert_eq!(bincode::deserialize::<Map>(&bincode::serialize(&map).unwrap()).unwrap(), map);
    assert_eq!(serde_json::from_str::<Map>(&serde_json::to_string(&map).unwrap()).unwrap(), map);
    assert_eq!(Map::new(Vec::new()), Map::default());
}

#[test]
fn laying_out_keeps_neighbours_close_and_everything_apart() {
    let line: &[_] = &[(0, 1), (1, 2), (2, 3), (3, 4), (4, 5)];
    let ring = &[(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (5, 0)];
    let star = &[(0, 1), (0, 2), (0, 3), (0, 4), (0, 5)];
    let islands = &[(0, 1), (1, 2), (2, 0), (4, 3)];
    for links in [line, ring, star, islands, &[]] {
        let mut lands = lands(&[Plains; 6], links, &[]);
        lay_out(&mut lands);
        let map = Map::new(lands);
        for (a, b) in map.ids().flat_map(|a| map.ids().take(a.index()).map(move |b| (a, b))) {
            let most = if map.link(a, b).is_some() { 150 } else { u64::MAX };
            assert!((70..=most).contains(&map.distance(a, b)), "{a:?} and {b:?} in {links:?}");
        }
    }
}
