//! What every command has in common.

use holdfast::files;

use crate::binary::{Sandbox, in_repository};

#[test]
fn the_version_is_the_package_version() {
    let version = Sandbox::new().run(&["--version"]).ok();
    assert_eq!(version.trim(), concat!("holdfast ", env!("CARGO_PKG_VERSION")));
}

/// `cargo package` keeps only the profiles of the package's own manifest.
#[test]
fn the_packaged_binary_checks_for_overflow() {
    let manifest = files::read(in_repository("Cargo.toml").as_ref()).unwrap();
    assert_eq!(manifest.value()["package"]["name"], "holdfast");
    assert_eq!(manifest.value()["profile"]["release"]["overflow-checks"], true);
}

#[test]
fn a_mistyped_command_is_bad_input() {
    Sandbox::new().run(&["completion"]).fails(2, &["completions"]);
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = Sandbox::new();
    let output = sandbox.command(&["completions", "bash"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}
