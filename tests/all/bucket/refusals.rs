//! Buckets, stores and settings that will not do.

use super::mock::{Fault, Mock};
use super::rig::*;

const RUN: [&str; 5] = ["run", "a", "--replicate", "URL", "--listen=0"];

#[test]
fn a_bucket_with_another_world_or_with_none_is_refused() {
    let rig = Rig::on_disk();
    rig.run(&["follow", "URL", "b", "--listen=0"]).fails(2, &[&rig.url, "holds no world"]);
    rig.run(&["restore", "URL", "b"]).fails(2, &["holds no world"]);
    assert!(!rig.sandbox.path("b").exists() && !rig.sandbox.path("bucket").exists());

    rig.writer("a", &[]).stop();
    rig.run(&["init", "other", "--lords", "1"]).ok();
    rig.sandbox.write("letters/one.txt", "mine");
    let before = (rig.chain("other"), rig.objects("log"));
    rig.run(&["run", "other", "--replicate", "URL", "--listen=0"]).fails(2, &["another world"]);
    rig.run(&["follow", "URL", "other", "--listen=0"]).fails(2, &["another world"]);
    rig.run(&["follow", "URL", "letters", "--listen=0"]).fails(2, &["not empty"]);
    assert_eq!((rig.chain("other"), rig.objects("log")), before);
}

#[test]
fn a_store_that_cannot_keep_two_writers_apart_is_given_no_world() {
    for (fault, phrase) in
        [(Fault::IgnoresTheCondition, "overwrites"), (Fault::ChecksWithoutALock, "two creates")]
    {
        let mock = Mock::start(fault);
        Rig::on_s3(&mock.endpoint).run(&RUN).fails(2, &["If-None-Match", phrase]);
        assert!(mock.names().iter().all(|name| name.contains("/probes/")), "{:?}", mock.names());
    }
}

#[test]
fn bad_settings_are_refused_before_any_request() {
    let mock = Mock::start(Fault::QuotesRequests);
    let mut rig = Rig::on_s3(&mock.endpoint);
    for (args, phrase) in [
        (&["restore", "s3://holdfast:hunter2@holdfast/a", "new"][..], "AWS_SECRET_ACCESS_KEY"),
        (&["restore", "s3://holdfast/a?secret=hunter2", "new"], "takes no ?"),
        (&["restore", "s3:///a", "new"], "its name"),
        (&["restore", "file://bucket", "new"], "whole path"),
        (&["restore", "bucket", "new"], "file:///PATH"),
        (&["run", "a", "--ack", "local"], "--replicate"),
        (&["follow", "URL", "new", "--ack", "local"], "--take-over-after"),
        (&["follow", "URL", "new", "--take-over-after", "1ms"], "1s to 1h"),
    ] {
        let ran = rig.run(args);
        assert!(!ran.stderr.contains("hunter2"), "{ran:?}");
        ran.fails(2, &[phrase]);
    }
    let sound = rig.variables.clone();
    let with_password = mock.endpoint.replace("//", "//me:hunter2@");
    for (changes, phrase) in [
        (&[("AWS_ACCESS_KEY_ID", ""), ("AWS_SECRET_ACCESS_KEY", " ")][..], "no credentials"),
        (&[("AWS_SECRET_ACCESS_KEY", "")], "AWS_SECRET_ACCESS_KEY is not set"),
        (&[("AWS_SESSION_TOKEN", "hunter2\nx")], "AWS_SESSION_TOKEN must be"),
        (&[("AWS_ENDPOINT_URL", with_password.as_str())], "AWS_ENDPOINT_URL must be"),
        (&[("AWS_CA_BUNDLE", "valley.toml")], "no certificate"),
    ] {
        rig.variables = sound.clone();
        rig.variables.extend(changes.iter().map(|(name, value)| (*name, (*value).to_owned())));
        let ran = rig.run(&RUN);
        assert!(!ran.stderr.contains("hunter2"), "{ran:?}");
        ran.fails(2, &[phrase]);
    }
    assert_eq!(mock.requests(), 0);
}

#[test]
fn no_secret_is_printed_even_when_the_store_quotes_it_and_everything_is_logged() {
    let mock = Mock::start(Fault::QuotesRequests);
    let mut rig = Rig::on_s3(&mock.endpoint);
    rig.variables.extend([("AWS_SESSION_TOKEN", "hunter2".into()), ("RUST_LOG", "trace".into())]);
    let ran = rig.run(&["restore", "URL", "new"]);
    assert!(!ran.stderr.contains("hunter2") && !ran.stderr.contains(SECRET), "{ran:?}");
    // The client's own trace is a dump of each request, sixteen bytes to a line.
    assert!(!ran.stderr.contains("ureq"), "{ran:?}");
    ran.fails(2, &["403", "SignatureDoesNotMatch"]);
}
