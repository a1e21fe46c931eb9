//! Offers to ransom or exchange prisoners.

use crate::model::war::{Event, Offer, Timer};
use crate::model::{Post, Purse, Refusal};
use crate::prelude::*;
use crate::rules::reply::{self, Cost};
use crate::rules::{Decision, LordOrder};
use crate::ruleset::GOLD;

/// Lets another lord's men go for nothing.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReleasePrisoners {
    /// Their lord.
    to: Name,
    /// Who goes; all of that lord's men if absent.
    troops: Option<Counts>,
}

impl LordOrder for ReleasePrisoners {
    fn decide(&self, d: &mut Decision, captor: LordId) -> Result<(), Refusal> {
        let owner = d.world.lord_named(&self.to)?;
        let all = || d.troops(Post::Prison { captor, owner }).counts();
        let men = self.troops.clone().unwrap_or_else(all);
        d.rules.check_units("troops", &men)?;
        if men.is_empty() {
            return Err(Refusal::new("no_prisoners", format!("that frees nobody of {}", self.to)));
        }
        d.set_free(captor, owner, &men)
    }
}

fn gold(amount: u64) -> Counts {
    Counts::one(GOLD, amount)
}

/// Ends an offer, if there is one, and gives its gold to `payee`.
fn close(d: &mut Decision, by: LordId, to: LordId, how: &str, payee: LordId) {
    let Some(offer) = d.world.offer(by, to) else { return };
    d.emit([by, to], Event::OfferClosed { by, to, how: Key::new(how) });
    d.cancel(Timer::OfferLapses { by, to });
    let reason = if payee == by { "refund" } else { "ransom" };
    d.transfer(Purse::Outside, Purse::Treasury(payee), gold(offer.pay), reason);
}

pub(crate) fn call_off(d: &mut Decision, by: LordId, to: LordId, how: &str) {
    close(d, by, to, how, by);
}

/// Offers another lord a ransom or an exchange of prisoners, in place of any earlier offer to them.
/// With neither `release` nor `receive`, it is for all that each holds of the other's.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct OfferRansom {
    to: Name,
    /// Their men whom you will let go.
    release: Option<Counts>,
    /// Your men whom they are to let go.
    receive: Option<Counts>,
    /// Gold that you will give. It is set aside now, and comes back if the offer is not taken.
    #[serde(default)]
    pay: Amount,
    /// Gold that they are to give.
    #[serde(default)]
    ask: Amount,
}

impl LordOrder<(Cost, reply::Offer)> for OfferRansom {
    fn decide(&self, d: &mut Decision, by: LordId) -> Result<(Cost, reply::Offer), Refusal> {
        let to = d.world.lord_named(&self.to)?;
        d.world.check_not_away(to)?;
        let held = |captor, owner| d.troops(Post::Prison { captor, owner }).counts();
        let (release, receive) = match (self.release.clone(), self.receive.clone()) {
            (None, None) => (held(by, to), held(to, by)),
            (release, receive) => (release.unwrap_or_default(), receive.unwrap_or_default()),
        };
        d.rules.check_units("release", &release).and(d.rules.check_units("receive", &receive))?;
        d.check_prisoners(by, to, &release).and(d.check_prisoners(to, by, &receive))?;
        if release.is_empty() && receive.is_empty() {
            let message = format!("that frees no prisoner of yours or of {}", self.to);
            return Err(Refusal::new("no_prisoners", message));
        }
        within("pay", self.pay.0, 0..=d.rules.most_ransom(&receive))?;
        call_off(d, by, to, "withdrawn");
        let paid = d.pay(Purse::Treasury(by), &gold(self.pay.0), "ransom")?;
        let number = d.world.lords[by].captivity.offers_made + 1;
        let offer = Offer { number, release, receive, pay: self.pay.0, ask: self.ask.0 };
        d.emit([by, to], Event::Offered { by, to, offer });
        d.after(d.rules.war.offer_lasts, Timer::OfferLapses { by, to });
        Ok((paid, reply::Offer(number)))
    }
}

/// Accepts a lord's offer. Gold changes hands, and the prisoners go home, at once.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AcceptRansom {
    from: Name,
    /// The number of the offer that you read, so that you are not bound by one that has replaced it.
    offer: Option<u64>,
}

impl LordOrder<Cost> for AcceptRansom {
    fn decide(&self, d: &mut Decision, to: LordId) -> Result<Cost, Refusal> {
        let by = d.world.lord_named(&self.from)?;
        let offer = d.world.open_offer_of(by, to)?;
        if self.offer.is_some_and(|read| read != offer.number) {
            let message = format!("{}'s offer is now number {}: {offer}", self.from, offer.number);
            return Err(Refusal::new("no_offer", message));
        }
        close(d, by, to, "accepted", to);
        let paid = d.pay(Purse::Treasury(to), &gold(offer.ask), "ransom")?;
        d.transfer(Purse::Outside, Purse::Treasury(by), gold(offer.ask), "ransom");
        d.set_free(by, to, &offer.release)?;
        d.set_free(to, by, &offer.receive)?;
        Ok(paid)
    }
}

/// Turns down a lord's offer.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct DeclineRansom {
    from: Name,
}

impl LordOrder for DeclineRansom {
    fn decide(&self, d: &mut Decision, to: LordId) -> Result<(), Refusal> {
        let by = d.world.lord_named(&self.from)?;
        d.world.open_offer_of(by, to).map(|_| call_off(d, by, to, "declined"))
    }
}

/// Takes back your offer to a lord.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WithdrawRansom {
    to: Name,
}

impl LordOrder for WithdrawRansom {
    fn decide(&self, d: &mut Decision, by: LordId) -> Result<(), Refusal> {
        let to = d.world.lord_named(&self.to)?;
        d.world.open_offer_of(by, to).map(|_| call_off(d, by, to, "withdrawn"))
    }
}
