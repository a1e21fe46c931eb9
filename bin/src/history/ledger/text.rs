//! A ledger for people.

use std::cmp::Reverse;
use std::fmt;

use super::{Entry, Ledger, Sums};
use crate::history::telling::{clock, count};
use crate::table::aligned;

/// Up to this many accounts stand side by side.
const ABREAST: usize = 8;
/// The most rows of sums. JSON and CSV have them all.
const SHOWN: usize = 24;

impl fmt::Display for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} from {} to {}:\n", self.path, self.from, self.to)?;
        let accounts: Vec<(String, &Sums)> =
            (self.accounts.iter().flatten()).map(|(path, sums)| (self.label(path), sums)).collect();
        let abreast = if accounts.len() <= ABREAST { &accounts[..] } else { &[] };
        write_sums(f, &self.total, abreast)?;
        if accounts.len() > ABREAST && self.total.by_counterparty.is_some() {
            write_dealings(f, &accounts)?;
        } else if accounts.len() > ABREAST {
            write_accounts(f, accounts)?;
        }
        match &self.entries {
            Some(entries) if !entries.is_empty() => self.write_entries(f, entries),
            _ => Ok(()),
        }
    }
}

impl Ledger {
    /// The parts of an account's path that the ledger's own leaves open.
    fn label(&self, path: &str) -> String {
        let mut asked = self.path.split('/');
        let open = path.split('/').filter(|_| asked.next().is_none_or(|part| part == "*"));
        open.collect::<Vec<_>>().join("/")
    }

    fn write_entries(&self, f: &mut fmt::Formatter<'_>, entries: &[Entry]) -> fmt::Result {
        let row = |entry: &Entry| {
            let lord = entry.counterparty_lord.as_ref();
            let other = entry.counterparty.as_ref().map(|path| match lord {
                Some(lord) if !path.starts_with("lords/") => format!("{path} ({lord})"),
                _ => path.clone(),
            });
            let since = entry.since.map(|since| format!("since {}", clock(since)));
            vec![
                entry.seq.map(|seq| seq.to_string()).unwrap_or_default(),
                clock(entry.time),
                format!("{:+} {}", entry.amount, self.label(&entry.path)).trim_end().to_owned(),
                entry.balance.to_string(),
                entry.reason.clone(),
                other.or(since).unwrap_or_default(),
            ]
        };
        let header = ["record", "time", "amount", "balance", "reason"].map(String::from).to_vec();
        let rows: Vec<_> = [header].into_iter().chain(entries.iter().map(row)).collect();
        write!(f, "\n{}", aligned(&rows, |column| column >= 4))?;
        self.entries_left_out.map_or(Ok(()), |more| writeln!(f, "... and {more} more"))
    }
}

/// A row for each change, gains first, and a column for each of `accounts` and for the `total`.
fn write_sums(
    f: &mut fmt::Formatter<'_>,
    total: &Sums,
    accounts: &[(String, &Sums)],
) -> fmt::Result {
    let whole = (accounts.len() != 1).then_some(total);
    let columns: Vec<&Sums> = accounts.iter().map(|(_, sums)| *sums).chain(whole).collect();
    let net = |key: &String| total.changes().get(key).copied().unwrap_or(0);
    let mut keys: Vec<&String> = columns.iter().flat_map(|sums| sums.changes().keys()).collect();
    keys.sort_by_key(|key| (Reverse(net(key).abs()), *key));
    keys.dedup();
    let rest = keys.split_off(keys.len().min(SHOWN));
    keys.sort_by_key(|key| (net(key) < 0, Reverse(net(key).abs())));

    let mut rows = Vec::new();
    let mut add = |label: &str, cell: &dyn Fn(&Sums) -> String| {
        rows.push(
            [label.to_owned()].into_iter().chain(columns.iter().map(|it| cell(it))).collect(),
        );
    };
    let change = |sums: &Sums, keys: &[&String]| {
        let sum: i128 = keys.iter().filter_map(|key| sums.changes().get(*key)).sum();
        if sum == 0 { String::new() } else { format!("{sum:+}") }
    };
    add("opening", &|sums| sums.opening.to_string());
    for key in keys {
        let label = key.strip_prefix('/').map_or_else(|| key.clone(), |kind| format!("({kind})"));
        add(&label, &|sums| change(sums, &[key]));
    }
    if !rest.is_empty() {
        add(&format!("({})", count(rest.len(), "other")), &|sums| change(sums, &rest));
    }
    add("closing", &|sums| sums.closing.to_string());
    if !accounts.is_empty() {
        let labels = accounts.iter().map(|(label, _)| label.clone());
        let header = [String::new()].into_iter().chain(labels).chain(whole.map(|_| "all".into()));
        rows.insert(0, header.collect());
    }
    f.write_str(&aligned(&rows, |column| column == 0))
}

/// The accounts that changed most.
fn write_accounts(f: &mut fmt::Formatter<'_>, mut accounts: Vec<(String, &Sums)>) -> fmt::Result {
    accounts.sort_by_key(|(_, sums)| Reverse((sums.closing - sums.opening).abs()));
    let row = |(label, Sums { opening, closing, .. }): &(String, &Sums)| {
        let change = format!("{:+}", closing - opening);
        vec![label.clone(), opening.to_string(), change, closing.to_string()]
    };
    let header = ["", "opening", "change", "closing"];
    write_foremost(f, &header, accounts.iter().map(row), 1)
}

/// The greatest net flows between an account and another lord.
fn write_dealings(f: &mut fmt::Formatter<'_>, accounts: &[(String, &Sums)]) -> fmt::Result {
    let mut dealings = Vec::new();
    for (label, sums) in accounts {
        let is_other =
            |lord: &String| !lord.starts_with('/') && label.split('/').next() != Some(lord);
        let others = sums.changes().iter().filter(|(lord, _)| is_other(lord));
        dealings.extend(others.map(|(lord, amount)| (label, lord, *amount)));
    }
    dealings.sort_by_key(|(.., amount)| Reverse(amount.abs()));
    let row = |&(label, lord, amount): &(&String, &String, i128)| {
        vec![label.clone(), lord.clone(), format!("{amount:+}")]
    };
    write_foremost(f, &["", "counterparty", "change"], dealings.iter().map(row), 2)
}

fn write_foremost(
    f: &mut fmt::Formatter<'_>,
    header: &[&str],
    rows: impl ExactSizeIterator<Item = Vec<String>>,
    text_columns: usize,
) -> fmt::Result {
    let (count, header) = (rows.len(), header.iter().map(|name| name.to_string()).collect());
    if count > 0 {
        let rows: Vec<_> = [header].into_iter().chain(rows.take(SHOWN)).collect();
        write!(f, "\n{}", aligned(&rows, |column| column < text_columns))?;
    }
    match count.saturating_sub(SHOWN) {
        0 => Ok(()),
        more => writeln!(f, "... and {more} more, which --json and --csv list"),
    }
}
