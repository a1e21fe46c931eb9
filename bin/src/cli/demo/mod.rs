//! The world that `run` founds when it is given none: a war to watch, and to join.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use chrono::Utc;
use holdfast_world::text::Document;
use holdfast_world::{Founding, Game, Order, Record, Ruleset, Span, World};
use serde_json::json;
use tempfile::NamedTempFile;

use super::opening::Bots;
use super::{Failure, Result, init, note, saving};
use crate::folder::{Archive, Mark, NewWorld};
use crate::tokens::invitations::{InvitationState, InvitationTerms};
use crate::tokens::{self, Tokens};

const RULES: &str = include_str!("rules.toml");
const LORDS: u32 = 40;
/// Slow enough to play: an hour's march takes half a minute, and the season 18 hours.
const SPEED: f64 = 120.0;
/// Played at the founding, so that armies are already meeting when the clock starts.
const HEAD_START: Span = Span::HOUR.times(3);

/// The orders whose armies are news as they set out.
const WARLIKE: [&str; 4] = ["march", "raid", "siege", "storm"];
/// A start retells this many battles...
const RETOLD_BATTLES: usize = 4;
/// ...if they are within this many records.
const RETOLD_RECORDS: u64 = 1000;

/// How many may join by the link, and for how long.
const PLAYERS: u32 = 20;
const INVITATION_LIFE: Span = Span::DAY.times(30);

pub(super) fn found(dir: &Path, speed: Option<f64>, bots: Bots) -> Result {
    let mut new = NewWorld::begin(dir)?;
    let (usual, changes) = (Ruleset::latest(), Document::parse(RULES.as_bytes(), "rules.toml")?);
    let founding = Founding::generated(init::random_seed()?, usual.merged(changes.value())?, LORDS);
    let mut records = Vec::new();
    let mut game = Game::found(&founding, &mut records)?;

    let protection = json!({ "lords": { "protection": usual.to_json()["lords"]["protection"] } });
    let protect = Order::from_json(json!({ "command": "set_rules", "rules": protection }))?;
    game.send(&protect, &mut records);
    if bots.play() {
        game.advance(game.now() + HEAD_START, &mut records);
    }

    new.add(&records)?;
    new.mark(Mark { speed: speed.unwrap_or(SPEED), ..Mark::stopped(game.now(), Utc::now()) });
    new.publish()?;
    keep_secret(dir, "")?;
    note(format!(
        "Founded a world of {LORDS} warlike bots in {}, as a demo. For a real season, use \
         `holdfast init`.",
        dir.display()
    ));
    Ok(())
}

/// It marks a folder as the demo's, and holds the secret of its invitation once it has one.
fn file(dir: &Path) -> PathBuf {
    dir.join("demo")
}

pub(super) fn is_in(dir: &Path) -> bool {
    file(dir).is_file()
}

/// Replaces that file with one that only its owner may read.
fn keep_secret(dir: &Path, secret: &str) -> Result {
    let kept = NamedTempFile::new_in(dir).and_then(|mut draft| {
        draft.write_all(secret.as_bytes())?;
        draft.persist(file(dir)).map(drop).map_err(|failed| failed.error)
    });
    kept.map_err(|error| saving::unwritable(&file(dir), error))
}

/// The secret of the link to play. It is the same at every start until it expires, and there is
/// none once it is revoked or used up. The world must be open for writing, and not yet served.
pub(super) fn invitation(dir: &Path, world: &World) -> Result<Option<String>> {
    if world.is_over() {
        return Ok(None);
    }
    let (tokens, path) = (Tokens::open(dir)?, file(dir));
    let kept = fs::read(&path)
        .map_err(|error| Failure::unusable(format!("cannot read {}: {error}", path.display())))?;
    let secret = String::from_utf8_lossy(&kept).trim().to_owned();
    match tokens.vacancy(&tokens::hash(&secret), world).map(|vacancy| vacancy.state) {
        Some(InvitationState::Open) => Ok(Some(secret)),
        Some(InvitationState::Revoked | InvitationState::UsedUp) => Ok(None),
        Some(InvitationState::Expired) | None => {
            let terms = InvitationTerms {
                uses: Some(PLAYERS),
                expires_in: Some(INVITATION_LIFE),
                note: Some("the link that `run` prints".into()),
            };
            let secret = tokens.invite(terms.check()?, world)?.invitation;
            keep_secret(dir, &secret)?;
            Ok(Some(secret))
        }
    }
}

/// The great news, and each army that sets out to fight or to take land.
pub(super) fn war_news(record: &Record) -> Vec<String> {
    let mut news = Vec::new();
    if record.command().is_some_and(|command| WARLIKE.contains(&command)) {
        let events = record.bulletin(None).into_iter().flat_map(|bulletin| bulletin.events);
        news.extend(events.filter(|event| event.kind == "march.ordered").map(|event| event.text));
    }
    news.extend(record.great_news());
    news
}

/// The records from the last few battles on, so that a start has a war to show at once.
pub(super) fn lately(dir: &Path) -> Result<Vec<Record>> {
    let archive = Archive::open(dir)?;
    let first = archive.last_seq().saturating_sub(RETOLD_RECORDS) + 1;
    let mut records = archive.records(first..)?.collect::<std::result::Result<Vec<_>, _>>()?;
    let battles = (0..records.len()).filter(|&place| records[place].battles().next().is_some());
    let from = battles.rev().take(RETOLD_BATTLES).last().unwrap_or(records.len());
    Ok(records.split_off(from))
}
