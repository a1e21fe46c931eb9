//! A game client in one page: it previews a raid on the nearest wolf den, sends it, and follows the
//! event stream until the battle is fought.
//!
//! ```sh
//! cargo run --example http_client -- http://127.0.0.1:7878 LORDS_TOKEN
//! ```

use std::error::Error;
use std::io::{BufRead, BufReader};

use serde_json::{Value, json};
use ureq::{Agent, Body};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Shard {
    url: String,
    bearer: String,
    agent: Agent,
}

impl Shard {
    /// A POST if there is a `body`, and otherwise a GET.
    fn open(&self, route: &str, body: Option<&Value>) -> Result<Body> {
        let url = format!("{}/v1/{route}", self.url);
        let mut response = match body {
            Some(body) => {
                self.agent.post(url).header("authorization", &self.bearer).send(body.to_string())?
            }
            None => self.agent.get(url).header("authorization", &self.bearer).call()?,
        };
        if !response.status().is_success() {
            return Err(response.body_mut().read_to_string()?.into());
        }
        Ok(response.into_body())
    }

    fn ask(&self, route: &str, body: Option<&Value>) -> Result<Value> {
        Ok(serde_json::from_reader(BufReader::new(self.open(route, body)?.into_reader()))?)
    }
}

fn main() -> Result<()> {
    let Ok([url, token]) = <[String; 2]>::try_from(Vec::from_iter(std::env::args().skip(1))) else {
        return Err("give the shard's address and a lord's token".into());
    };
    let agent = Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
    let shard = Shard { url, bearer: format!("Bearer {token}"), agent };

    let me = shard.ask("me", None)?;
    let lord = me["lord"].as_str().ok_or("that is the operator's token; `join` gives a lord's")?;
    let world = shard.ask("state/", None)?;
    let home = world["lords"][lord]["villages"][0].as_str().ok_or("you have no village")?;
    let troops = &world["villages"][home]["troops"];

    // The shard works out each route, so the client needs no rule of its own.
    let mut raids = Vec::new();
    let sites = world["sites"].as_object().into_iter().flatten();
    for (den, _) in sites.filter(|(_, site)| site["kind"] == "wolf_den").take(100) {
        let raid = json!({ "command": "raid", "from": home, "target": den, "troops": troops });
        let preview = shard.ask("preview", Some(&raid))?;
        raids.extend(preview["arrives"].as_u64().map(|arrives| (arrives, raid)));
    }
    let (_, raid) = raids.iter().min_by_key(|raid| raid.0).ok_or("no den can be raided")?;
    let reply = shard.ask("commands", Some(raid))?;

    let after = reply["seq"].as_u64().ok_or("an accepted order has a seq")? - 1;
    for line in
        BufReader::new(shard.open(&format!("events?after={after}"), None)?.into_reader()).lines()
    {
        let Some(record) = line?.strip_prefix("data: ").map(str::parse::<Value>) else { continue };
        for event in record?["events"].as_array().into_iter().flatten() {
            println!("{}", event["text"].as_str().unwrap_or_default());
            if event["battle"].is_u64() {
                return Ok(());
            }
        }
    }
    Err("the stream ended before the battle".into())
}
