//! No rival's secret is in any response, preview, refusal or stream.
//!
//! Two worlds differ only in what Bob has. Until somebody attacks him, all that another lord can
//! get from the two must be the same, byte for byte, which also catches a secret that leaks through
//! a count or the choice of a refusal. After the fighting, the secrets are searched for as text.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};

use super::served::{BORDERLANDS, Client, Served, found, grant, raid, with};
use crate::binary::Sandbox;

const NAMES: [&str; 11] =
    ["bob", "Bobton", "Birch", "unseen", "unsen", "Den", "Dale", "alice", "Ashford", "Ash", "new"];

#[derive(Debug)]
struct Secrets {
    gold: u64,
    wood: u64,
    /// Half of them march out.
    peasants: u64,
    traps: u64,
}

fn secrets() -> impl Strategy<Value = Secrets> {
    let parts = (100_000_000..1_000_000_000u64, 7001..9999u64, 2..40u64, 1..4u64);
    parts.prop_map(|(gold, wood, peasants, traps)| Secrets { gold, wood, peasants, traps })
}

/// A world in which Bob has these secrets, and an army that threatens nobody.
struct Twin {
    shard: Served,
    alice: Client,
    bob: Client,
    _sandbox: Sandbox,
}

impl Twin {
    fn new(seed: u64, Secrets { gold, wood, peasants, traps }: &Secrets) -> Twin {
        let scenario = BORDERLANDS
            .replace("seed = 7", &format!("seed = {seed}"))
            .replace("gold = 500", &format!("gold = {gold}"))
            .replace("wood = 1000", &format!("wood = {wood}"))
            .replace("archer = 4", &format!("peasant = {peasants}"))
            .replace("at = [21, 21]", &format!("at = [21, 21], to = [21, {}]", 20 + traps));
        let sandbox = found(&scenario);
        let shard = Served::start(&sandbox, &["--rate-limit", "0"]);
        let (alice, bob) = (shard.lord("alice"), shard.lord("bob"));
        let troops = json!({ "peasant": peasants / 2, "captain": 1 });
        bob.order(json!({ "command": "march", "from": "Bobton", "to": "Dale", "name": "unseen", "troops": troops }));
        shard.operator.order(with(grant("bob", *gold), "reason", gold.to_string()));
        Twin { shard, alice, bob, _sandbox: sandbox }
    }

    /// Every route that can be read, and every path about Bob that the operator has.
    fn reads(&self, document: &Value) -> BTreeSet<String> {
        let routes = document["paths"].as_object().unwrap().iter();
        let readable =
            routes.filter(|(route, is)| is["get"].is_object() && !route.ends_with("events"));
        let filled = readable
            .map(|(route, _)| route.replace("{path}", "lords/bob/gold").replace("{number}", "1"));
        let mut reads: BTreeSet<_> =
            filled.flat_map(|r| ["", "?as=bob", "?at=3"].map(|q| format!("{r}{q}"))).collect();
        // A lord's own tokens are random, and are no part of the world.
        reads.remove("/v1/tokens");
        for top in
            ["", "lords/bob", "villages/Bobton", "armies/unseen", "provinces/Birch", "sites/Den"]
        {
            let value = self.shard.operator.get(&format!("/v1/state/{top}")).json();
            add_paths(
                format!("/v1/state/{top}"),
                &value,
                if top.is_empty() { 1 } else { 2 },
                &mut reads,
            );
        }
        reads.extend(
            ["armies/unsen", "battles/1", "battles", "seed", "armies/*", "lords/*/gold"]
                .map(|p| format!("/v1/state/{p}")),
        );
        let books = "lords/*/gold lords/*/renown lords/*/troops villages/*/stores armies/*/loot \
            villages/Bobton/troops armies/unseen/troops armies/unsen/troops sites/Den/troops";
        let ledger = |path| format!("/v1/ledger/{path}?by=counterparty&entries=true");
        reads.extend(books.split(' ').map(ledger));
        reads
            .extend(["by=unit", "by=lord", "lord=bob"].map(|query| format!("/v1/battles?{query}")));
        reads.extend(questions(""));
        reads
    }

    /// Each request that `client` makes, with all that it is told.
    fn transcript(
        &self,
        client: &Client,
        reads: &BTreeSet<String>,
        orders: &[Value],
    ) -> Vec<String> {
        let mut told = Vec::new();
        for order in orders {
            let question = json!({ "target": order["target"], "army": order["army"] });
            for (route, body) in
                [("/v1/preview", order), ("/v1/commands", order), ("/v1/odds", &question)]
            {
                told.push(format!("{route} {body}: {}", client.post(route, body).text));
            }
        }
        for read in reads {
            told.push(format!("{read}: {}", undated(&client.get(read).text)));
        }
        // What the operator would paste to a lord is as safe as what they can ask themselves.
        if let Some(lord) = client.get("/v1/me").json()["lord"].as_str() {
            let conditions =
                ["lords/*/gold%3E9999", "armies/*+exists", "villages/*/stores/wood%3E7000"];
            let finds = conditions.map(|it| format!("/v1/find?condition={it}&all=true&as={lord}"));
            for read in questions(&format!("as={lord}")).chain(finds) {
                told.push(format!("{read}: {}", undated(&self.shard.operator.get(&read).text)));
            }
        }
        let last = self.shard.operator.order(json!({ "command": "set_speed", "speed": 1 }));
        for query in ["after=0", "after=0&brief=true"] {
            told.extend(
                client.follow(query, &[]).through(&last["seq"]).iter().map(Value::to_string),
            );
        }
        told
    }
}

/// `why` and `series` of alice's affairs, and of bob's.
fn questions(query: &str) -> impl Iterator<Item = String> {
    let paths = [
        "lords/alice/gold",
        "lords/alice/renown",
        "villages/Ashford/stores/wood",
        "villages/Ashford/troops",
        "armies/sure",
        "armies/sure/loot",
        "armies/unseen",
        "armies/unseen/troops/peasant",
        "armies/unsen",
        "villages/Bobton/stores/wood",
        "villages/Bobton/troops/peasant",
        "provinces/Birch/armies",
        "battles/1",
    ];
    paths.into_iter().flat_map(move |path| {
        [format!("/v1/why/{path}?{query}"), format!("/v1/series/{path}?{query}")]
    })
}

/// `text` without its real times, which no two worlds share.
fn undated(text: &str) -> String {
    let mut parts = text.split(r#""real":""#);
    let first = parts.next();
    first.into_iter().chain(parts.filter_map(|part| Some(part.split_once('"')?.1))).collect()
}

fn add_paths(path: String, value: &Value, depth: u32, paths: &mut BTreeSet<String>) {
    for (key, inner) in value.as_object().into_iter().flatten().filter(|_| depth > 0) {
        add_paths(format!("{path}/{}", key.replace(' ', "%20")), inner, depth - 1, paths);
    }
    paths.insert(path);
}

/// Two of each of a lord's orders, with fields made up from the OpenAPI document, so that a new
/// order is tried without being listed here.
fn made_up_orders(document: &Value, choices: &[usize]) -> Vec<Value> {
    let mut choices = choices.iter().cycle();
    let schemas = document["components"]["schemas"].as_object().unwrap().values();
    let lords = schemas.filter(|schema| schema["x-given-by"] == "lord").flat_map(|s| [s, s]);
    let make_up = |schema: &Value| {
        let required = schema["required"].as_array().unwrap();
        let fields = schema["properties"].as_object().unwrap().iter().filter_map(|(key, field)| {
            let choice = choices.next().unwrap();
            let is_name = field.to_string().contains("schemas/Name");
            let value = match key.as_str() {
                "command" => field["enum"][0].clone(),
                "from" | "village" if !choice.is_multiple_of(4) => json!("Ashford"),
                "troops" => json!({ "swordsman": 1 + choice % 3, "captain": 1 }),
                "goal" => json!("pillage"),
                "by" => return None,
                _ if !required.contains(&json!(key)) && (!is_name || !choice.is_multiple_of(3)) => {
                    return None;
                }
                _ if is_name => json!(NAMES[choice % NAMES.len()]),
                _ => json!(1 + choice % 300),
            };
            Some((key.clone(), value))
        });
        fields.collect()
    };
    lords.map(make_up).collect()
}

fn check(seed: u64, secrets: [Secrets; 2], choices: &[usize]) {
    let twins = secrets.each_ref().map(|secrets| Twin::new(seed, secrets));
    assert_ne!(twins[0].bob.state(""), twins[1].bob.state(""));
    let document = twins[0].alice.get("/v1/openapi.json").ok();
    let reads = twins.iter().flat_map(|twin| twin.reads(&document)).collect();
    let aimed = ["Bobton", "unseen", "Den"]
        .map(|target| with(with(raid(), "target", target), "name", "sure"));
    let orders = [&aimed[..], &made_up_orders(&document, choices)].concat();
    let [one, other] = twins.each_ref().map(|twin| twin.transcript(&twin.alice, &reads, &orders));
    one.iter().zip(&other).for_each(|(one, other)| assert_eq!(one, other));
    assert_eq!(one.len(), other.len());

    let ([twin, _], [Secrets { gold, .. }, _]) = (&twins, &secrets);
    let (operator, carol) = (&twin.shard.operator, twin.shard.lord("carol"));
    twin.shard.step("2d");
    assert_eq!(twin.alice.state("battles/1/defender/lord"), "bob");
    let all = twin.transcript(operator, &reads, &[]).concat();
    let seeds = all
        .split(r#""seed":"#)
        .skip(1)
        .filter_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next());
    let mut hidden: BTreeSet<_> = seeds.filter(|seed| !seed.is_empty()).map(String::from).collect();
    assert!(!hidden.is_empty(), "the operator sees a battle's seed");
    hidden.extend([gold.to_string(), operator.state("lords/bob/gold").to_string()]);
    hidden.extend(
        [operator.state("villages/Bobton/stores/wood").to_string()]
            .map(|wood| format!(r#""wood":{wood}"#)),
    );
    hidden.insert(r#""killing_pit","#.into());
    hidden.iter().for_each(|secret| assert!(all.contains(secret), "the operator lacks {secret}"));
    hidden.extend([seed.to_string(), twin.bob.token.clone(), operator.token.clone()]);
    for lord in [&twin.alice, &carol] {
        for told in twin.transcript(lord, &reads, &aimed) {
            let is_ruleset = told.starts_with("/v1/rules:");
            let leak = hidden
                .iter()
                .find(|secret| told.contains(*secret) && !(is_ruleset && secret.starts_with('"')));
            assert_eq!(leak, None, "in {told}");
        }
    }
}

#[test]
fn no_rivals_secret_is_in_any_response_or_stream() {
    let settings =
        Config { cases: 2, max_shrink_iters: 0, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(settings, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let choices = prop::collection::vec(0..10_000usize, 101);
    let worlds = (1u64 << 40..1 << 62, [secrets(), secrets()], choices);
    runner
        .run(&worlds, |(seed, secrets, choices)| {
            check(seed, secrets, &choices);
            Ok(())
        })
        .unwrap();
}
