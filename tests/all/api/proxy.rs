//! The manual's configuration of nginx, in an nginx of the test's own.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};

use super::served::{BORDERLANDS, Client, Served, eventually, found, grant};
use crate::binary::{Sandbox, in_repository};

struct Nginx(Child);

impl Nginx {
    /// Serves plain HTTP at `address`, and keeps its files in the sandbox.
    fn start(sandbox: &Sandbox, address: &str, shard: &str) -> Nginx {
        let manual = fs::read_to_string(in_repository("docs/running.md")).unwrap();
        let site = manual.split("```nginx").nth(1).unwrap().split("```").next().unwrap();
        let site = String::from_iter(site.split_inclusive('\n').filter(|it| !it.contains("ssl_")));
        assert!(site.contains("443 ssl http2") && site.contains("127.0.0.1:7878"));
        let site = site.replace("443 ssl http2", address).replace("127.0.0.1:7878", shard);
        let kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let places = kinds.map(|kind| format!("{kind}_temp_path {kind};")).concat();
        let process = "daemon off; master_process off; pid pid; error_log errors; events {}";
        sandbox.write(
            "nginx/conf",
            format!("{process} http {{ access_log requests; {places} {site} }}"),
        );
        let mut nginx = Command::new("nginx");
        let nginx =
            Nginx(nginx.arg("-p").arg(sandbox.path("nginx")).args(["-c", "conf"]).spawn().unwrap());
        eventually(|| TcpStream::connect(address).is_ok());
        nginx
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn behind_nginx_bodies_tags_compression_and_streams_work_and_no_token_is_logged() {
    if Command::new("nginx").arg("-v").output().is_err() {
        return eprintln!("skipped: nginx is not installed");
    }
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let _nginx = Nginx::start(&sandbox, &address, &shard.url["http://".len()..]);
    let through = |token: &str| Client::new(&format!("http://{address}"), token);
    let (operator, page) = (through(&shard.operator.token), through(""));

    let padded = format!("{}{}\n", grant("bob", 1), " ".repeat(500_000)).repeat(4);
    assert_eq!(operator.post("/v1/batch", padded).text.matches(r#""ok":true"#).count(), 4);
    let rules = operator.request("HEAD", "/v1/rules", &[("accept-encoding", "gzip")], "");
    assert_eq!(rules.headers["content-encoding"], "gzip");
    let known = [("if-none-match", rules.headers["etag"].to_str().unwrap())];
    assert_eq!(operator.request("GET", "/v1/rules", &known, "").status, 304);
    page.post("/v1/join/check", r#"{"invitation":"guess"}"#).fails(404, "unknown_invitation");

    let query = format!("token={}", operator.token);
    let mut stream = page.follow(&query, &[]);
    let seq = operator.order(grant("bob", 1))["seq"].take();
    assert_eq!(stream.next().unwrap()["seq"], seq);
    shard.stop();
    assert_eq!(stream.next(), None);
    assert_eq!(page.get(&format!("/v1/events?{query}")).status, 502);
    let [requests, errors] =
        ["nginx/requests", "nginx/errors"].map(|it| fs::read_to_string(sandbox.path(it)).unwrap());
    assert!(requests.contains("/v1/rules") && !(requests + &errors).contains(&operator.token));
}
