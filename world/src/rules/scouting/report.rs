//! What scouts saw.

use holdfast_battle::castle::{PieceKind, Placement, Tile};

use crate::model::castles::{Piece, Status};
use crate::model::march::Target;
use crate::model::scouting::Report;
use crate::model::{Post, Purse};
use crate::rules::Decision;
use crate::ruleset::Ruleset;

impl Report {
    pub(super) fn of(d: &Decision, target: Target) -> Report {
        let (world, rules) = (d.world, d.rules);
        let (troops, stores, size, mut pieces, groups);
        match target {
            Target::Village(id) => {
                let castle = world.castle(id, d.now);
                let built = castle.pieces.iter().filter(|piece| piece.status == Status::Built);
                troops = d.troops(Post::Village(id)).counts();
                stores = world.contents(Purse::Village(id), d.now);
                size = castle.size;
                pieces = in_runs(rules, built);
                groups = castle.manned_by(rules, troops.clone());
            }
            Target::Site(id) => {
                let site = &world.sites[id];
                let layout = rules.sites[&site.kind].layout.as_ref();
                let layout = layout.and_then(|layout| rules.castle.layout(layout));
                troops = d.troops(Post::Site(id)).counts();
                stores = site.hoard.clone();
                size = layout.map_or(0, |layout| layout.size);
                pieces = layout.map(|layout| layout.pieces.clone()).unwrap_or_default();
                groups =
                    layout.map(|l| l.station(&rules.castle, troops.pairs())).unwrap_or_default();
            }
        }
        pieces.retain(|p| rules.castle.piece(&p.kind).is_some_and(|p| p.kind != PieceKind::Trap));
        let name = world.name_of(target).expect("the target is there").clone();
        Report { target, name, time: d.now, troops, stores, size, pieces, groups }
    }
}

/// The same pieces, with each straight run of like one-tile pieces as one entry.
fn in_runs<'a>(rules: &Ruleset, pieces: impl Iterator<Item = &'a Piece>) -> Vec<Placement> {
    let mut runs: Vec<Placement> = Vec::new();
    for piece in pieces {
        let small = rules.castle.piece(&piece.kind).is_some_and(|stats| stats.size == 1);
        let continues = |run: &&mut Placement| {
            let (first, last) = (run.at, run.to.unwrap_or(run.at));
            let east = first.y == last.y && piece.at == Tile::new(last.x + 1, last.y);
            let south = first.x == last.x && piece.at == Tile::new(last.x, last.y + 1);
            small && run.kind == piece.kind && run.hp == piece.hp && (east || south)
        };
        match runs.last_mut().filter(continues) {
            Some(run) => run.to = Some(piece.at),
            None => runs.push(piece.placement()),
        }
    }
    runs
}
