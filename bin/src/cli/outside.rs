//! The options of the commands in which outside bots can play.

use std::time::Duration;

use super::serving::patience;
use crate::outside::Casting;

#[derive(clap::Args)]
pub(super) struct Outside {
    /// Have a program of your own play a lord, in JSON lines on its stdin and stdout; may be given
    /// again
    #[arg(long = "bot", value_name = "LORD=COMMAND")]
    pub castings: Vec<Casting>,
    /// The real time that such a program may take over one turn
    #[arg(long = "bot-timeout", value_name = "DURATION", default_value = "10s")]
    #[arg(value_parser = patience, requires = "castings")]
    pub patience: Duration,
}
