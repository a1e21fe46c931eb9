//! Lists the console's files, so that the binary holds every one of them, and tells it how
//! far it is optimised.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const FOLDER: &str = "bin/console/src";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let level = env::var("OPT_LEVEL").expect("cargo sets OPT_LEVEL");
    println!("cargo::rustc-env=OPT_LEVEL={level}");
    let mut names = Vec::new();
    list("", &mut names)?;
    names.sort();
    let entry = |name| {
        format!(
            "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{FOLDER}/\", {name:?}))),\n"
        )
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("console.rs"), format!("&[{}]", names.iter().map(entry).collect::<String>()))
}

fn list(within: &str, names: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(Path::new(FOLDER).join(within))? {
        let entry = entry?;
        let name = format!("{within}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            list(&format!("{name}/"), names)?;
        } else if [".html", ".css", ".js", ".svg"].iter().any(|ending| name.ends_with(ending)) {
            names.push(name);
        }
    }
    Ok(())
}
