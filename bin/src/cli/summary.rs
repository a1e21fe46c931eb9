//! What the commands that make or advance a world say about it afterwards.

use holdfast_world::{World, WorldTime};
use serde_json::{Value, json};

use super::Result;
use crate::folder::Archive;
use crate::history::count;

/// What to say of a world whose season is over.
pub(super) const EXTENDING: &str =
    r#"Time stands still; {"command":"extend_season","for":"7d"} plays on."#;

/// Where a world stands.
pub(super) struct Summary {
    pub json: Value,
    pub text: String,
}

impl Summary {
    pub fn of(world: &World, now: WorldTime) -> Summary {
        let (seq, events, battles) = (world.seq(), world.event_count(), world.battle_count());
        let digest = world.digest();
        Summary {
            json: json!({
                "seq": seq, "time": now, "digest": digest, "events": events, "battles": battles,
            }),
            text: format!(
                "world time {now}, {}, {}",
                count(seq, "record"),
                count(battles, "battle")
            ),
        }
    }

    /// The same, with the chain hash by which two copies of a log are compared.
    pub fn of_copy(archive: &Archive) -> Result<Summary> {
        let Summary { mut json, text } = Summary::of(&archive.world()?, archive.now()?);
        let chain = archive.log().end().hash.to_string();
        let text = format!("{text}\nChain: {chain}");
        json["chain"] = chain.into();
        Ok(Summary { json, text })
    }
}
