//! `holdfast export`

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use serde_json::{Map, json};

use super::past::Dir;
use super::saving::unwritable;
use super::{Global, Output, Result};
use crate::folder::Archive;
use crate::history::{History, Table, count};

/// Print a world's whole log as JSON Lines, exactly as `import` reads it, or write it as tables
#[derive(clap::Args)]
#[command(after_help = "\
An export holds the world's seed and every lord's secrets. To read history, use `holdfast log`.

Examples:
  holdfast export my-world > my-world.jsonl
  holdfast export my-world --tables tables")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    /// Write records, orders, battles and movements as Parquet files in this folder
    #[arg(long, value_name = "OUT")]
    tables: Option<PathBuf>,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    if let Some(folder) = &args.tables {
        return write_tables(&args.world.open(global)?, folder, out);
    }
    let mut written = Ok(());
    Archive::open(&args.world.dir)?.export(|line| {
        written = out.line(line);
        written.is_ok() && !out.is_closed()
    })?;
    written
}

/// The files take their names only once all are whole, so a failure leaves an earlier export be.
fn write_tables(history: &History, folder: &Path, out: &mut Output) -> Result {
    std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
    let mut files = Vec::new();
    for &table in Table::ALL {
        let path = folder.join(format!("{}.parquet", table.name()));
        let draft = tempfile::Builder::new().suffix(".partial").tempfile_in(folder);
        let draft = draft.map_err(|error| unwritable(&path, error))?;
        let rows = history.write_table(table, BufWriter::new(draft.as_file()))?;
        files.push((table, rows.map_err(|error| unwritable(&path, error))?, draft, path));
    }
    let (mut tables, mut lines) = (Map::new(), Vec::new());
    for (table, rows, draft, path) in files {
        draft.persist(&path).map_err(|error| unwritable(&path, error.error))?;
        let file = path.display().to_string();
        lines.push(format!("{file}: {}", count(rows, "row")));
        tables.insert(table.name().into(), json!({ "file": file, "rows": rows }));
    }
    out.result(&json!({ "seq": history.last_seq(), "tables": tables }), || lines.join("\n"))
}
