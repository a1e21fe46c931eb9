//! What every command has in common.

use crate::binary::Sandbox;

#[test]
fn the_version_is_the_package_version() {
    let version = Sandbox::new().run(&["--version"]).ok();
    assert_eq!(version.trim(), concat!("holdfast ", env!("CARGO_PKG_VERSION")));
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
