//! What the commands that print a table have in common.

use serde_json::Value;

use super::{Failure, Global, Output, Result};
use crate::table::csv;

/// The form of a table.
#[derive(clap::Args)]
pub(super) struct Format {
    /// Print CSV. Text that a spreadsheet would run, such as =1+1, gets a ' before it
    #[arg(long)]
    csv: bool,
}

impl Format {
    pub fn is_csv(&self, global: Global) -> Result<bool> {
        if self.csv && global.json {
            return Err(Failure::unusable("give either --csv or --json"));
        }
        Ok(self.csv)
    }
}

impl Output {
    /// Prints a header and `rows` as CSV.
    pub(super) fn csv(
        &mut self,
        header: &[&str],
        rows: impl IntoIterator<Item = Vec<Value>>,
    ) -> Result {
        self.line(header.join(","))?;
        rows.into_iter().try_for_each(|row| self.line(csv::line(&row)))
    }
}
