//! Ledgers, battles and tables over HTTP.

use serde_json::{Value, json};

use super::served::{BORDERLANDS, Served, found, grant, raid, with};

#[test]
fn a_lord_reads_their_own_books_and_the_operator_anyones() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &["--rate-limit", "0"]);
    let (operator, alice, carol) = (&shard.operator, shard.lord("alice"), shard.lord("carol"));
    operator.order(grant("alice", 50));
    for swordsmen in [40, 20] {
        alice.order(with(raid(), "troops", json!({ "swordsman": swordsmen, "captain": 1 })));
        shard.step("1d");
    }

    let route = "/v1/ledger/lords/alice/gold?by=counterparty&entries=true&to=2d";
    let ledger = alice.get(route).ok();
    assert_eq!([&ledger["opening"], &ledger["by_reason"]["grant"]], [300, 50]);
    assert_eq!(ledger["closing"], alice.state("lords/alice/gold"));
    assert_eq!(ledger["by_counterparty"]["bob"], ledger["by_reason"]["loot"]);
    assert_eq!(operator.get(route).ok(), ledger);
    let beside =
        ["ledger", "world", "lords/alice/gold", "--by", "counterparty", "--entries", "--json"];
    assert_eq!(sandbox.run(&beside).json()["entries"], ledger["entries"]);
    let cut = alice.get(&format!("{route}&limit=1")).ok();
    assert_eq!(cut["entries_left_out"], ledger["entries"].as_array().unwrap().len() - 1);
    assert_eq!(cut["closing"], ledger["closing"]);

    let accounts =
        |ledger: Value| ledger["accounts"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!(accounts(alice.get("/v1/ledger/lords/*/gold").ok()), ["lords/alice/gold"]);
    assert_eq!(accounts(operator.get("/v1/ledger/lords/*/gold?as=bob").ok()), ["lords/bob/gold"]);
    for hidden in
        ["lords/bob/gold", "lords/bob/renown", "villages/Bobton/stores", "sites/Den/troops"]
    {
        alice.get(&format!("/v1/ledger/{hidden}")).fails(404, "not_found");
    }
    alice.get("/v1/ledger/lords/bob/gold?as=bob").fails(403, "not_yours");
    for query in ["by=lord", "limit=5", "from=2d&to=1d", "to=9d"] {
        alice.get(&format!("/v1/ledger/lords/alice/gold?{query}")).fails(400, "invalid");
    }

    let first = alice.get("/v1/battles?limit=1").ok();
    assert_eq!([&first["battles"][0]["number"], &first["after"]], [1, 1]);
    let second = alice.get("/v1/battles?limit=1&after=1").ok();
    assert_eq!([&second["battles"][0]["number"], &second["after"]], [&json!(2), &json!(null)]);
    assert_eq!(operator.get("/v1/battles?from=1d").ok(), second);
    assert_eq!(carol.get("/v1/battles?lord=alice").ok()["battles"], json!([]));
    assert_eq!(carol.get("/v1/battles?by=lord").ok()["totals"], json!([]));
    let totals = sandbox.run(&["battles", "world", "--by", "unit", "--json"]).json();
    assert_eq!(operator.get("/v1/battles?by=unit").ok(), totals);

    alice.get("/v1/tables/battles").fails(403, "not_yours");
    operator.get("/v1/tables/lords").fails(404, "not_found");
    sandbox.run(&["export", "world", "--tables", "out"]).ok();
    let bearer = format!("Bearer {}", operator.token);
    let request =
        ureq::get(format!("{}/v1/tables/battles.parquet", shard.url)).config().proxy(None).build();
    let file =
        request.header("authorization", bearer).call().unwrap().body_mut().read_to_vec().unwrap();
    assert_eq!(file, std::fs::read(sandbox.path("out/battles.parquet")).unwrap());
}
