//! `holdfast invite`

use std::path::PathBuf;

use chrono::{DateTime, Utc};
use holdfast_world::text::quoted;
use holdfast_world::{Span, World};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::opening::{self, Reached};
use super::{Failure, Global, Output, Result, note};
use crate::table;
use crate::tokens::Tokens;
use crate::tokens::invitations::{
    InvitationState, InvitationTerms, Invitations, ListedInvitation, NewInvitation,
};

const ROUTE: &str = "/v1/invitations";
const MAKING: [&str; 4] = ["uses", "expires_in", "note", "url"];

/// Make a link by which players join, or list or revoke those links
#[derive(clap::Args)]
#[command(after_help = "\
It works whether or not a shard is running on DIR. A link is shown only once.

Examples:
  holdfast invite my-world --uses 50 --expires-in 3d --url https://play.example.com
  holdfast invite my-world --list
  holdfast invite my-world --revoke 3f2a9c01b7de")]
pub(super) struct Args {
    /// The world's folder
    dir: PathBuf,
    /// How many lords may join by it [default: 1]
    #[arg(long, value_name = "N")]
    uses: Option<u32>,
    /// How long it lasts, in real time [default: 7d]
    #[arg(long, value_name = "DURATION")]
    expires_in: Option<Span>,
    /// A few words for the list
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Where players reach the shard [default: where it listens]
    #[arg(long, value_parser = address)]
    url: Option<String>,
    /// Show every invitation, and who has joined by it
    #[arg(long, conflicts_with_all = MAKING)]
    list: bool,
    /// Let nobody else join by this one
    #[arg(long, value_name = "ID", value_parser = id, conflicts_with_all = MAKING)]
    #[arg(conflicts_with = "list")]
    revoke: Option<String>,
}

fn address(text: &str) -> std::result::Result<String, &'static str> {
    let url = url::Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("give one such as https://play.example.com")?;
    Ok(url[..url::Position::AfterPath].trim_end_matches('/').into())
}

fn id(text: &str) -> std::result::Result<String, &'static str> {
    let id = text.trim();
    let is_id = !id.is_empty() && id.bytes().all(|digit| digit.is_ascii_hexdigit());
    is_id.then(|| id.into()).ok_or("give an id that --list shows")
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let terms = InvitationTerms { uses: args.uses, expires_in: args.expires_in, note: args.note };
    let offer = terms.check()?;
    let reached = opening::reach(&args.dir, global)?;
    if args.list {
        let list: Invitations = ask(reached, ROUTE, None, |tokens, it| Ok(tokens.invitations(it)))?;
        return out.result(&list, || describe(&list.invitations));
    }
    if let Some(id) = args.revoke {
        let unknown = || Failure::unusable(format!("there is no invitation {}", quoted(&id)));
        let revoked =
            ask(reached, &format!("{ROUTE}/{id}/revoke"), Some(json!({})), |tokens, it| {
                tokens.revoke_invitation(&id, it)?.ok_or_else(unknown)
            })?;
        return out.result(&revoked, || describe(std::slice::from_ref(&revoked)));
    }
    let url = args.url.or(match &reached {
        Reached::Running(remote) => Some(remote.url().into()),
        Reached::Stopped(_) => None,
    });
    let mut new: NewInvitation =
        ask(reached, ROUTE, Some(json!(terms)), |tokens, it| Ok(tokens.invite(offer, it)?))?;
    let ListedInvitation { id, uses, expires, .. } = &new.listed;
    note(format!("Invitation {id} lets {uses} join, until {}.", date(*expires)));
    match url {
        Some(url) => new.link.insert_str(0, &url),
        None => note("Put the shard's address before the link, or give --url."),
    }
    out.result(&new, || new.link.clone())
}

/// What a running shard answers at `route`, or else what `directly` gives.
fn ask<T: DeserializeOwned>(
    reached: Reached,
    route: &str,
    body: Option<Value>,
    directly: impl FnOnce(&Tokens, &World) -> Result<T>,
) -> Result<T> {
    match reached {
        Reached::Running(remote) => remote.ask(route, body).map_err(Failure::unusable),
        Reached::Stopped(shard) => {
            let answer = directly(&Tokens::open(shard.folder())?, shard.world());
            shard.close()?;
            answer
        }
    }
}

fn describe(invitations: &[ListedInvitation]) -> String {
    let row = |it: &ListedInvitation| {
        let state = match it.state {
            InvitationState::Open => "open",
            InvitationState::UsedUp => "used up",
            InvitationState::Expired => "expired",
            InvitationState::Revoked => "revoked",
        };
        let used = format!("{} of {}", it.uses - it.uses_left, it.uses);
        let note = it.note.clone().unwrap_or_default();
        vec![it.id.clone(), state.into(), used, date(it.expires), note, it.lords.join(", ")]
    };
    let head = ["id", "state", "used", "expires", "note", "lords"].map(String::from).to_vec();
    table::aligned(&Vec::from_iter([head].into_iter().chain(invitations.iter().map(row))), |_| true)
}

fn date(time: DateTime<Utc>) -> String {
    time.format("%Y-%m-%d %H:%M UTC").to_string()
}
