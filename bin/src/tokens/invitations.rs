//! Invitations, and counting their uses.
//!
//! A use and its lord are in two stores, which no commit spans. So a claim is recorded first, and
//! then the `join` is given with an id made from that claim. The use is spent exactly if the world
//! has carried out that order, wherever a crash, a backup or a take-over falls. The world remembers
//! only so many ids, so claims are then [settled](Tokens::settle) as uses.

use std::io;

use chrono::{DateTime, TimeDelta, Utc};
use holdfast_world::text::Name;
use holdfast_world::{LordId, Order, Refusal, Span, World};
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;
use utoipa::openapi::{ObjectBuilder, Type};

use super::book::Book;
use super::facts::{Invitation, is_id_of, lord_once_named};
use super::{Fact, Joining, Tokens, hash, id_of, label, now, random};

const MOST_USES: u32 = 50_000;
const USUAL_LIFE: TimeDelta = TimeDelta::days(7);
const LONGEST_LIFE: TimeDelta = TimeDelta::days(366);

/// What an invitation is to allow.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct InvitationTerms {
    #[schema(schema_with = uses_schema)]
    pub uses: Option<u32>,
    /// In real time: `7d` if absent, and `366d` at most.
    pub expires_in: Option<Span>,
    /// For the operator's own list, in 60 characters at most.
    pub note: Option<String>,
}

fn uses_schema() -> ObjectBuilder {
    let uses = ObjectBuilder::new().schema_type(Type::Integer);
    let uses = uses.description(Some("How many lords may join by it: 1 if absent."));
    uses.minimum(Some(1)).maximum(Some(MOST_USES))
}

/// Terms that have been checked.
#[derive(Debug)]
pub(crate) struct Offer {
    uses: u32,
    life: TimeDelta,
    note: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum InvitationState {
    Open,
    UsedUp,
    Expired,
    Revoked,
}

/// An invitation, as it stands now.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct ListedInvitation {
    /// What it is revoked by. It lets nobody in.
    pub id: String,
    #[schema(required)]
    pub note: Option<String>,
    pub uses: u32,
    pub uses_left: u32,
    /// Those who have joined by it, in order.
    pub lords: Vec<Name>,
    #[schema(value_type = String, format = DateTime)]
    pub made: DateTime<Utc>,
    #[schema(value_type = String, format = DateTime)]
    pub expires: DateTime<Utc>,
    pub state: InvitationState,
}

/// An invitation, with the secret that is shown only this once.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct NewInvitation {
    #[serde(flatten)]
    pub listed: ListedInvitation,
    pub invitation: String,
    /// What follows the shard's address in the link that opens it.
    pub link: String,
}

/// Every invitation there has been.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Invitations {
    /// Oldest first.
    pub invitations: Vec<ListedInvitation>,
}

/// What the holder of an invitation may know of it.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Vacancy {
    #[serde(skip)]
    pub state: InvitationState,
    pub uses_left: u32,
    #[schema(value_type = String, format = DateTime)]
    pub expires: DateTime<Utc>,
}

impl InvitationTerms {
    pub fn check(&self) -> Result<Offer, Refusal> {
        let uses = self.uses.unwrap_or(1);
        if !(1..=MOST_USES).contains(&uses) {
            return Err(Refusal::invalid(format!("uses: give 1 to {MOST_USES}")));
        }
        let real = |span: Span| TimeDelta::try_milliseconds(span.millis().try_into().ok()?);
        let life = self.expires_in.map_or(Some(USUAL_LIFE), real);
        let life = life.filter(|life| (TimeDelta::seconds(1)..=LONGEST_LIFE).contains(life));
        let life = life.ok_or_else(|| Refusal::invalid("an invitation expires in 1s to 366d"))?;
        Ok(Offer { uses, life, note: label("note", self.note.clone())? })
    }
}

impl Joining {
    /// The claim of one who has the invitation `secret`. With the same `id` it is the same claim.
    pub fn new(secret: &str, lord: Name, id: &str, seq: u64) -> Joining {
        let key = hash(&json!([secret, lord, id]).to_string());
        Joining { key, invitation: hash(secret), lord, seq, made: now() }
    }

    /// Its `join`, whose id also tells a reader of the log which invitation it was.
    pub fn order(&self) -> Result<Order, Refusal> {
        let id = format!("invitation-{}-{}", id_of(&self.invitation), id_of(&self.key));
        json!({ "command": "join", "lord": self.lord, "id": id }).to_string().parse()
    }

    /// The lord who joined by this use, unless their tokens have been revoked since.
    pub fn lord_unless_revoked(&self, world: &World) -> Option<LordId> {
        lord_once_named(world, &self.lord).filter(|lord| world.honours_token(Some(*lord), self.seq))
    }

    /// The use that this claim has become in `world`.
    fn carried_out(&self, world: &World) -> Option<Joining> {
        let reply = world.first_reply(&self.order().ok()?).filter(|reply| reply.is_ok())?;
        Some(Joining { seq: reply.seq()?, ..self.clone() })
    }
}

impl Tokens {
    pub fn invite(&self, offer: Offer, world: &World) -> io::Result<NewInvitation> {
        let (Offer { uses, life, note }, secret, made) = (offer, random()?, now());
        let (hash, seq) = (hash(&secret), world.seq());
        let invitation = Invitation { hash, uses, note, seq, made, expires: made + life };
        self.record(&[Fact::Invitation(invitation.clone())])?;
        let (listed, link) =
            (self.book().list(&invitation, world), format!("/#invitation={secret}"));
        Ok(NewInvitation { listed, invitation: secret, link })
    }

    pub fn invitations(&self, world: &World) -> Invitations {
        let book = self.book();
        let mut invitations =
            Vec::from_iter(book.invitations.values().map(|it| book.list(it, world)));
        invitations.sort_by_key(|it| it.made);
        Invitations { invitations }
    }

    /// Revokes the invitation that has this `id`, if there is one. Its lords stay.
    pub fn revoke_invitation(
        &self,
        id: &str,
        world: &World,
    ) -> io::Result<Option<ListedInvitation>> {
        let found = self.book().invitations.values().find(|it| is_id_of(id, &it.hash)).cloned();
        let Some(invitation) = found else { return Ok(None) };
        self.record(&[Fact::Revoked(invitation.hash.clone())])?;
        Ok(Some(self.book().list(&invitation, world)))
    }

    /// How the invitation with this hash stands, if there is one.
    pub fn vacancy(&self, hash: &str, world: &World) -> Option<Vacancy> {
        let book = self.book();
        Some(book.vacancy(book.invitations.get(hash)?, world))
    }

    /// Records that the order of `claim` is about to be given.
    pub fn claim(&self, claim: &Joining) -> io::Result<()> {
        self.record(&[Fact::Claim(claim.clone())])
    }

    /// The use that `claim`, or an earlier one like it, has become.
    pub fn use_of(&self, claim: &Joining, world: &World) -> Option<Joining> {
        let book = self.book();
        book.use_of(claim).cloned().or_else(|| book.claims.get(&claim.key)?.carried_out(world))
    }

    /// Records as uses the claims that `world` has carried out.
    pub fn settle(&self, world: &World) -> io::Result<()> {
        let used = |claim: &Joining| claim.carried_out(world).map(Fact::Use);
        let uses = Vec::from_iter(self.book().claims.values().filter_map(used));
        self.record(&uses)
    }
}

impl Book {
    fn unsettled_uses(&self, of: &Invitation, world: &World) -> impl Iterator<Item = Joining> {
        let claims = self.claims.values().filter(|claim| claim.invitation == of.hash);
        claims.filter_map(|claim| claim.carried_out(world))
    }

    fn vacancy(&self, of: &Invitation, world: &World) -> Vacancy {
        let settled = self.uses.get(&of.hash).map_or(0, |uses| uses.len());
        let used = settled + self.unsettled_uses(of, world).count();
        let uses_left = (of.uses as usize).saturating_sub(used) as u32;
        let state = if self.revoked.contains(&of.hash) {
            InvitationState::Revoked
        } else if uses_left == 0 {
            InvitationState::UsedUp
        } else if now() >= of.expires {
            InvitationState::Expired
        } else {
            InvitationState::Open
        };
        Vacancy { state, uses_left, expires: of.expires }
    }

    fn list(&self, of: &Invitation, world: &World) -> ListedInvitation {
        let Vacancy { state, uses_left, expires } = self.vacancy(of, world);
        let settled = self.uses.get(&of.hash).into_iter().flat_map(|uses| uses.values().cloned());
        let mut uses = Vec::from_iter(settled.chain(self.unsettled_uses(of, world)));
        uses.sort_by_key(|used| used.seq);
        let name = |used: &Joining| world.name_of(lord_once_named(world, &used.lord)?).cloned();
        ListedInvitation {
            id: id_of(&of.hash).into(),
            note: of.note.clone(),
            uses: of.uses,
            uses_left,
            lords: uses.iter().filter_map(name).collect(),
            made: of.made,
            expires,
            state,
        }
    }
}
