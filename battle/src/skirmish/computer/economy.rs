//! How the computer spends its gold.

use crate::Key;
use crate::skirmish::{Hex, Match, Move, Rules, Unit};

/// With fewer units than this, gold goes on whoever can be had at once.
const CORE: usize = 5;
/// A muster point is worth its cost if it is this many hexes nearer the enemy than the castle.
const FORWARD: u32 = 3;

/// The next thing to buy, or nothing if the gold is better saved.
pub fn purchase(game: &Match, rules: &Rules) -> Option<Move> {
    let (side, home) = (game.side, game.board.castle(game.side));
    let besieged =
        game.army(side.other()).any(|enemy| enemy.at.distance(home) <= enemy.movement.into());
    let (own, theirs) = (game.army(side).count(), game.army(side.other()).count());
    if besieged || own < CORE || own + 1 < theirs {
        let at_hand = |kind: &Key| game.check_recruit(rules, kind, home).is_ok();
        return recruit(game, rules, wanted(game, rules, at_hand)?.0, besieged);
    }
    let (kind, unit) = wanted(game, rules, |_| true)?;
    if !game.can_train(rules, kind) {
        let school = unit.trained_at.as_ref()?;
        // Schools go on the side of the castle that is farthest from the enemy.
        return build(game, rules, school, |plot| {
            Some(i64::from(to_front(game, plot)) - 2 * i64::from(plot.distance(home)))
        });
    }
    barracks(game, rules).or_else(|| recruit(game, rules, kind, false))
}

/// The kind that the army has least of, by cost, with melee units counting half. Which of equals
/// comes first depends on the map, so that matches differ.
fn wanted<'a>(
    game: &Match,
    rules: &'a Rules,
    allowed: impl Fn(&Key) -> bool,
) -> Option<(&'a Key, &'a Unit)> {
    let taste: usize =
        game.board.tiles.iter().map(|tile| usize::from(tile.level) + tile.terrain as usize).sum();
    let trained =
        rules.units.iter().filter(|(kind, unit)| unit.trained_at.is_some() && allowed(kind));
    let need = |(place, (kind, unit)): &(usize, (&Key, &Unit))| {
        let have = game.army(game.side).filter(|piece| piece.kind == **kind).count();
        let weight = if unit.range == 1 { 1 } else { 2 };
        let unbuilt = !game.can_train(rules, kind);
        (have * weight + usize::from(unbuilt), (place + taste / 2) % rules.units.len())
    };
    trained.enumerate().min_by_key(need).map(|(_, choice)| choice)
}

fn recruit(game: &Match, rules: &Rules, kind: &Key, at_home: bool) -> Option<Move> {
    let mut musters = game.musters().filter(|at| game.check_recruit(rules, kind, *at).is_ok());
    let at = if at_home { musters.next() } else { musters.min_by_key(|at| to_front(game, *at)) };
    Some(Move::Recruit { kind: kind.clone(), at: Some(at?) })
}

fn barracks(game: &Match, rules: &Rules) -> Option<Move> {
    let (kind, _) = rules.structures.iter().find(|(kind, plan)| plan.muster && !game.owns(kind))?;
    let march = to_front(game, game.board.castle(game.side));
    let safe = |plot: Hex| {
        game.army(game.side.other()).all(|enemy| enemy.at.distance(plot) > enemy.movement.into())
    };
    let established = game.structures.iter().any(|structure| structure.side == game.side);
    build(game, rules, kind, |plot| {
        let forward = established && to_front(game, plot) + FORWARD <= march;
        (forward && safe(plot)).then(|| -i64::from(to_front(game, plot)))
    })
}

fn build(
    game: &Match,
    rules: &Rules,
    kind: &Key,
    appeal: impl Fn(Hex) -> Option<i64>,
) -> Option<Move> {
    game.check_order(rules, kind).ok()?;
    let plots =
        game.board.hexes().filter_map(|plot| Some((appeal(plot)?, game.as_seen(plot), plot)));
    let (.., at) = plots.filter(|(.., plot)| game.check_plot(rules, *plot).is_ok()).max()?;
    Some(Move::Build { kind: kind.clone(), at })
}

fn to_front(game: &Match, hex: Hex) -> u32 {
    hex.distance(game.board.castle(game.side.other()))
}
