//! Where men would stand when a castle battle begins, by the engine's own muster.

use holdfast_battle::castle::{self, Placement, Setup, Start, Tile, Troops};

use crate::model::castles::Area;
use crate::prelude::*;
use crate::ruleset::Ruleset;

/// One side of a castle battle, drawn up.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Positions {
    /// Tiles along each side of the plot.
    size: u32,
    /// For attackers, how far in from the edge they may be posted.
    #[schema(required)]
    depth: Option<u32>,
    /// The posts, in their order.
    #[schema(inline)]
    posts: Vec<Manning>,
    /// Everyone who finds room.
    #[schema(inline)]
    men: Vec<Stand>,
    /// For defenders, each standing piece that men can mount.
    #[schema(inline)]
    perches: Vec<Perch>,
    /// How many of each unit the posts may name.
    postable: Counts,
    /// Whatever will not be as the posts ask, in sentences.
    notes: Vec<String>,
}

/// A post, and how many are there to man it.
#[derive(Clone, Debug, Serialize, ToSchema)]
struct Manning {
    unit: Key,
    count: u64,
    #[schema(required)]
    at: Option<Tile>,
    present: u64,
}

/// Like men on one tile.
#[derive(Clone, Debug, Serialize, ToSchema)]
struct Stand {
    unit: Key,
    count: u64,
    at: Tile,
    /// They are on the piece there, and not on the ground.
    aloft: bool,
    /// Their place in `posts`, or null if they have no post.
    #[schema(required)]
    post: Option<usize>,
}

/// A piece, by its north-west tile.
#[derive(Clone, Debug, Serialize, ToSchema)]
struct Perch {
    at: Tile,
    places: u32,
    taken: u64,
}

impl Positions {
    /// The groups of `side` in `setup` must begin with one for each of `posts`.
    pub(crate) fn of(
        rules: &Ruleset,
        setup: &Setup,
        side: Side,
        posts: &[Troops],
        postable: Counts,
    ) -> Result<Positions, Invalid> {
        let starts = castle::starts(&rules.castle, setup, side)?;
        let pieces = castle::lay_out(&rules.castle, setup.size, &setup.pieces)?;
        let groups = side.pick(&setup.attacker.troops, &setup.defender.troops);
        let muster = Muster { rules, side, pieces, groups, starts };
        let manning = |(post, group): (&Troops, &Troops)| Manning {
            unit: post.unit.clone(),
            count: post.count,
            at: post.at,
            present: group.count,
        };
        let stand = |&Start { group, at, aloft, men }: &Start| {
            let (unit, post) = (groups[group].unit.clone(), (group < posts.len()).then_some(group));
            Stand { unit, count: men, at, aloft, post }
        };
        Ok(Positions {
            size: setup.size,
            depth: (side == Side::Attacker).then_some(rules.castle.tuning().deployment.depth),
            posts: posts.iter().zip(groups).map(manning).collect(),
            men: muster.starts.iter().map(stand).collect(),
            perches: muster.perches(),
            postable,
            notes: muster.notes(posts),
        })
    }
}

struct Muster<'a> {
    rules: &'a Ruleset,
    side: Side,
    pieces: Vec<Placement>,
    groups: &'a [Troops],
    starts: Vec<Start>,
}

impl Muster<'_> {
    fn stats(&self, piece: &Placement) -> &castle::Piece {
        self.rules.castle.piece(&piece.kind).expect("the pieces have been laid out")
    }

    fn covers(&self, piece: &Placement, tile: Tile) -> bool {
        Area::new(tile, None).overlaps(piece.at, self.stats(piece).size)
    }

    fn men(&self, counted: impl Fn(&Start) -> bool) -> u64 {
        self.starts.iter().filter(|start| counted(start)).map(|start| start.men).sum()
    }

    fn perches(&self) -> Vec<Perch> {
        let perch = |piece: &Placement| Perch {
            at: piece.at,
            places: self.stats(piece).slots,
            taken: self.men(|start| start.aloft && self.covers(piece, start.at)),
        };
        let can_be_mounted =
            |it: &&Placement| self.side == Side::Defender && self.stats(it).slots > 0;
        self.pieces.iter().filter(can_be_mounted).map(perch).collect()
    }

    fn notes(&self, posts: &[Troops]) -> Vec<String> {
        let counts = |groups: &[Troops]| -> Counts {
            groups.iter().map(|group| (group.unit.clone(), group.count)).collect()
        };
        let mut notes = Vec::new();
        for note in (0..posts.len()).filter_map(|group| self.why_on_the_ground(group)) {
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
        let away = counts(posts).less(&counts(&self.groups[..posts.len()]));
        if !away.is_empty() {
            notes.push(format!("Posted, but not here: {away}. Their posts are kept for them."));
        }
        let placed = self.starts.iter().map(|it| (self.groups[it.group].unit.clone(), it.men));
        let reserve = counts(self.groups).less(&placed.collect());
        if !reserve.is_empty() {
            notes.push(format!("There is no room for {reserve}, who will not fight."));
        }
        notes
    }

    /// For a group that is posted on a piece and does not all mount it.
    fn why_on_the_ground(&self, group: usize) -> Option<String> {
        let Troops { unit, at, .. } = &self.groups[group];
        let piece = self.pieces.iter().find(|it| at.is_some_and(|at| self.covers(it, at)))?;
        let below = self.men(|start| start.group == group && !start.aloft);
        let (stats, name) = (self.stats(piece), piece.kind.words());
        if below == 0 || self.side == Side::Attacker || !stats.kind.blocks() {
            return None;
        }
        let why = match stats.slots {
            0 => format!("The {name} has no place for a man"),
            _ if !self.rules.castle.unit(unit)?.mans_walls => {
                format!("No {} can man the {name}", unit.words())
            }
            places => format!("The {name} has places for {places}"),
        };
        Some(format!("{why}, so {below} {} will stand on the ground round it.", unit.words()))
    }
}
