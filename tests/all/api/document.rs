//! The OpenAPI document and the manual, held to the server.

use holdfast_world::Command;
use serde_json::Value;

use super::served::{BORDERLANDS, Served, found};
use crate::binary::in_repository;

fn references<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
    found.extend(value["$ref"].as_str());
    value.as_array().into_iter().flatten().for_each(|item| references(item, found));
    value.as_object().into_iter().flatten().for_each(|(_, field)| references(field, found));
}

#[test]
fn every_documented_route_is_served_and_needs_a_token_unless_it_says_not() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let (stranger, manual) =
        (shard.client(""), std::fs::read_to_string(in_repository("docs/api.md")).unwrap());
    let document = stranger.get("/v1/openapi.json").ok();
    let mut open = Vec::new();
    for (route, operations) in document["paths"].as_object().unwrap() {
        assert!(manual.contains(route.split('{').next().unwrap()), "docs/api.md lacks {route}");
        let path = route.replace(['{', '}'], "");
        for method in ["GET", "POST"] {
            let operation = &operations[method.to_lowercase()];
            if operation.is_null() {
                shard.operator.request(method, &path, &[], "").fails(405, "wrong_method");
            } else if operation["security"].is_array() {
                let status = stranger.request(method, &path, &[], "").status;
                assert_eq!(status, if method == "GET" { 200 } else { 400 }, "{route}");
                open.push(route);
            } else {
                for client in [&stranger, &shard.client("guess")] {
                    client.request(method, &path, &[], "").fails(401, "unauthorized");
                }
            }
        }
    }
    let table = std::fs::read_to_string(in_repository("bin/src/http/routes.rs")).unwrap();
    for route in table.split(".route(\"").skip(1).filter_map(|rest| rest.split('"').next()) {
        // The whole state is the value at the empty path.
        let is_documented = document["paths"][route.replace('*', "")].is_object();
        assert!(is_documented || route.starts_with("/v1/state"), "the document lacks {route}");
    }
    let ways_in = ["/v1/devices/sign_in", "/v1/join", "/v1/join/check"];
    assert_eq!(open, [&["/healthz"][..], &ways_in, &["/v1/openapi.json"]].concat());
    shard.operator.get("/v1/nothing").fails(404, "not_found");
}

/// `client.rs` holds real orders and replies to it.
#[test]
fn the_document_has_every_order_and_all_that_it_refers_to() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let document = shard.operator.get("/v1/openapi.json").ok();
    let (schemas, mut referred) = (&document["components"]["schemas"], Vec::new());
    references(&document, &mut referred);
    referred.iter().for_each(|to| assert!(document.pointer(&to[1..]).is_some(), "{to}"));
    assert_eq!(schemas["Order"]["oneOf"].as_array().unwrap().len(), Command::all().len());
    assert!(schemas["order.raid"]["required"].as_array().unwrap().contains(&"target".into()));
}

#[test]
fn the_manual_has_a_row_for_every_order() {
    let manual = std::fs::read_to_string(in_repository("docs/api.md")).unwrap();
    let first_cells: String = manual.lines().filter_map(|row| row.split('|').nth(1)).collect();
    let names = Command::all().iter().map(Command::name);
    let missing: Vec<_> =
        names.filter(|name| !first_cells.contains(&format!("`{name}`"))).collect();
    assert!(missing.is_empty(), "add {missing:?} to docs/api.md");
}

#[test]
fn a_page_from_another_origin_may_call_and_may_read_its_failures() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let (page, origin) = (shard.client(""), [("origin", "https://game.example")]);
    let asked = page.request("OPTIONS", "/v1/commands", &origin, "");
    assert_eq!(asked.status, 204);
    assert!(
        asked.headers["access-control-allow-headers"].to_str().unwrap().contains("authorization")
    );
    for heard in [asked, page.request("GET", "/v1/me", &origin, "")] {
        assert_eq!(heard.headers["access-control-allow-origin"], "*");
    }
}
