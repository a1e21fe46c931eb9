//! The habits of starting again, and of entering tournaments.

use super::Bot;
use crate::prelude::*;

/// Any empty land will do as a last resort, so a bot leaves the search for the best to its order.
pub(super) fn start_again(bot: &mut Bot) {
    if bot.lord.villages.is_empty() && bot.known.may_start_again() {
        bot.order(json!({ "command": "resettle" }));
    }
}

/// A bot enters half the time, so that places do not always go to those who wake first.
pub(super) fn enter_tournaments(bot: &mut Bot) {
    if bot.known.may_enter_the_tournament() && bot.dice().below(2) == 0 {
        bot.order(json!({ "command": "enter_tournament" }));
    }
}
