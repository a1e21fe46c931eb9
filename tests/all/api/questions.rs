//! `why`, `series`, `find` and `log` over HTTP, for the operator and for a lord.

use serde_json::{Value, json};

use super::served::{BORDERLANDS, Served, found, grant, raid, with};

#[test]
fn each_question_has_the_answer_of_its_command_and_a_lord_asks_only_about_their_own() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &["--rate-limit", "0"]);
    let (operator, alice) = (&shard.operator, shard.lord("alice"));
    alice.order(with(with(raid(), "target", "Bobton"), "name", "first"));
    shard.step("2d");
    operator.order(grant("alice", 7));
    let command =
        |args: &[&str]| sandbox.run(&[&[args[0], "world", "--json"], &args[1..]].concat()).json();

    for (route, args) in [
        (
            "series/lords/*/gold?sum=true&every=12h",
            &["series", "lords/*/gold", "--sum", "--every", "12h"][..],
        ),
        (
            "series/lords/*/gold?as=bob&from=1d",
            &["series", "lords/*/gold", "--as", "bob", "--from", "1d"],
        ),
        ("find?condition=lords/alice/gold%3E300", &["find", "lords/alice/gold>300"]),
        ("find?condition=armies/*/men%3E0&last=true", &["find", "armies/*/men>0", "--last"]),
        ("find?condition=armies/*/men%3E0&all=true", &["find", "armies/*/men>0", "--all"]),
        ("why/villages/Bobton/troops?as=bob", &["why", "villages/Bobton/troops", "--as", "bob"]),
    ] {
        assert_eq!(operator.get(&format!("/v1/{route}")).ok(), command(args), "{route}");
    }
    assert_eq!(operator.get("/v1/find?condition=lords/*/gold%3E99999").ok(), Value::Null);
    operator.get("/v1/find?condition=lords/*/rank==erl").fails(400, "invalid");
    let page = operator.get("/v1/log?order=raid,grant&limit=1").ok();
    assert_eq!(page["records"][0]["order"]["command"], "raid");
    let page = operator.get(&format!("/v1/log?order=raid,grant&from={}", page["next"])).ok();
    assert_eq!([&page["records"][0]["order"]["gold"], &page["next"]], [&json!(7), &Value::Null]);

    // Her army has come home, and is no more.
    for path in ["armies/first", "lords/alice/gold", "villages/Ashford/troops/swordsman"] {
        assert_eq!(
            alice.get(&format!("/v1/why/{path}")).ok(),
            command(&["why", path, "--as", "alice"])
        );
    }
    assert_eq!(
        alice.get("/v1/series/lords/alice/gold").ok(),
        command(&["series", "lords/alice/gold"])
    );
    for route in [
        "why/lords/bob/renown",
        "why/armies/none",
        "series/lords/*/renown",
        "series/villages/Bobton/lord",
        "why/lords/alice/gold?as=bob",
        "find?condition=time%3E1",
        "log",
    ] {
        alice.get(&format!("/v1/{route}")).fails(403, "not_yours");
    }
    alice.get("/v1/series/lords/alice/gold?every=1m").fails(400, "invalid");
    shard.stop();
}
