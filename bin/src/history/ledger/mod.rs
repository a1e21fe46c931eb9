//! Where gold, goods, men and Renown came from and went.

mod text;

use std::collections::{BTreeMap, HashMap};

use holdfast_battle::Key;
use holdfast_world::books::{Holder, Holding, Movement, OPENING, Selection};
use holdfast_world::{Name, Path, PathError, WorldTime};
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{Error, History, Point, Result, Scene};
use crate::table;

/// What a [`Ledger`] is to hold besides its sums by reason, and whose eyes it is for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LedgerOptions {
    /// Sums by counterparty too.
    pub by_counterparty: bool,
    /// Lists the movements, up to this many.
    pub entries: Option<usize>,
    /// Takes in only what this lord held, while they held it.
    pub viewer: Option<String>,
}

/// All that changed some amounts between two points.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Ledger {
    /// The path asked about.
    pub path: String,
    /// The point of the opening.
    pub from: Point,
    /// The point of the closing.
    pub to: Point,
    /// The sums over all that the path means.
    #[serde(flatten)]
    pub total: Sums,
    /// The sums of each amount by its own path, if the path can mean more than one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accounts: Option<BTreeMap<String, Sums>>,
    /// The movements in order, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entries: Option<Vec<Entry>>,
    /// How many more movements there were than were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entries_left_out: Option<u64>,
}

/// An amount at two points. `opening` and either table add up to `closing`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Sums {
    /// What there was at first.
    pub opening: i128,
    /// What there was at last.
    pub closing: i128,
    /// The net change for each reason. What full stores lost is under `wasted`.
    pub by_reason: BTreeMap<String, i128>,
    /// The net change by lord, if it was asked for. The rest is under `/raiders`, `/sites` and
    /// `/nobody`, which no lord can be called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_counterparty: Option<BTreeMap<String, i128>>,
}

/// One movement.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[schema(as = LedgerEntry)]
#[non_exhaustive]
pub struct Entry {
    /// The record that made it. What time alone did has none.
    #[schema(required)]
    pub seq: Option<u64>,
    /// When it was made, or complete.
    pub time: WorldTime,
    /// When production, upkeep or waste began.
    #[schema(required)]
    pub since: Option<WorldTime>,
    /// The amount that it changed.
    pub path: String,
    /// By how much.
    pub amount: i128,
    /// What the amount was then.
    pub balance: i128,
    /// Why.
    pub reason: String,
    /// The path of the lord, village, army, fort or site on the other side.
    #[schema(required)]
    pub counterparty: Option<String>,
    /// Whose that was.
    #[schema(required)]
    pub counterparty_lord: Option<String>,
}

impl History {
    /// The ledger of the gold, goods, men or Renown at `path`, such as `lords/alice/gold` or
    /// `villages/*/stores/wood`. It opens with the value at `from`, and closes with that at `to`.
    pub fn ledger(
        &self,
        path: &Path,
        from: Point,
        to: Point,
        options: &LedgerOptions,
    ) -> Result<Ledger> {
        let (opening, closing) = rayon::join(|| self.seek(from), || self.seek(to));
        self.ledger_between(path, [&opening?, &closing?], options)
    }

    /// The same, from scenes that have been sought.
    pub(crate) fn ledger_between(
        &self,
        path: &Path,
        scenes: [&Scene; 2],
        options: &LedgerOptions,
    ) -> Result<Ledger> {
        let scenes = [&scenes[0].with_hindsight()?, &scenes[1].with_hindsight()?];
        let ([from, to], world) = (scenes.map(Scene::point), scenes[1].world());
        if from.seq > to.seq || from.time > to.time {
            return Err(Error::Invalid(format!("a ledger cannot run from {from} back to {to}")));
        }
        let viewer =
            options.viewer.iter().try_fold(scenes[1].clone(), |it, lord| it.seen_by(lord))?;
        let viewer = viewer.viewer().and_then(|lord| world.name_of(lord));
        let selection = Selection::at(path, world, viewer)?;
        let mut adder = Adder::new(&selection, options);
        let names_others = options.by_counterparty || options.entries.is_some();
        self.movements(&selection, scenes, names_others, |movement| adder.add(movement))?;
        if adder.lines.is_empty() && !scenes.iter().any(|scene| selection.is_in(scene.world())) {
            return Err(never_there(path, scenes, viewer));
        }
        let is_many = selection.has_many_items() || path.parts()[1] == "*";
        Ok(adder.into_ledger(path, [from, to], is_many))
    }
}

/// A lord gets the same words whether the thing is a rival's or is not there at all.
fn never_there(path: &Path, [from, to]: [&Scene; 2], viewer: Option<&Name>) -> Error {
    let subject: Path = path.parts()[..2].iter().collect();
    let when = format!("from {} to {}", from.point(), to.point());
    match (viewer, to.get(&subject)) {
        (None, Err(Error::Path(absent))) => PathError::Absent(format!("{when}, {absent}")).into(),
        (None, Err(error)) => error,
        _ => PathError::Absent(format!("{when}, you held no {subject}")).into(),
    }
}

/// The sums of one path, under way. It has few reasons, so they are a list.
#[derive(Default)]
struct Line {
    path: String,
    opening: i128,
    balance: i128,
    by_reason: Vec<(Key, i128)>,
    by_counterparty: BTreeMap<String, i128>,
}

struct Adder<'a> {
    selection: &'a Selection,
    options: &'a LedgerOptions,
    lines: HashMap<(String, Key), Line>,
    entries: Vec<Entry>,
    left_out: u64,
}

impl<'a> Adder<'a> {
    fn new(selection: &'a Selection, options: &'a LedgerOptions) -> Adder<'a> {
        Adder { selection, options, lines: HashMap::new(), entries: Vec::new(), left_out: 0 }
    }

    fn add(&mut self, Movement { seq, time, since, account, amount, reason, other }: Movement) {
        if other.is_some_and(|other| self.selection.cancels(&account.holder, other)) {
            return;
        }
        let (selection, name) = (self.selection, self.selection.name_in(account));
        let new = || Line { path: selection.path_of(name, &account.item), ..Line::default() };
        let line = self.lines.entry((name.to_owned(), account.item.clone())).or_insert_with(new);
        line.balance += amount;
        if *reason == OPENING {
            line.opening += amount;
            return;
        }
        match line.by_reason.iter_mut().find(|(listed, _)| listed == reason) {
            Some((_, sum)) => *sum += amount,
            None => line.by_reason.push((reason.clone(), amount)),
        }
        if self.options.by_counterparty {
            *line.by_counterparty.entry(counterparty(other).to_owned()).or_default() += amount;
        }
        match self.options.entries {
            Some(most) if self.entries.len() < most => self.entries.push(Entry {
                seq,
                time,
                since,
                path: line.path.clone(),
                amount,
                balance: line.balance,
                reason: reason.to_string(),
                counterparty: other.map(|other| selection.subject_of(other)),
                counterparty_lord: other.and_then(|it| it.lord.as_ref()).map(Name::to_string),
            }),
            Some(_) => self.left_out += 1,
            None => {}
        }
    }

    fn into_ledger(self, path: &Path, [from, to]: [Point; 2], is_many: bool) -> Ledger {
        let by_counterparty = self.options.by_counterparty.then(BTreeMap::new);
        let none = Sums { by_counterparty, ..Sums::default() };
        let (mut total, mut accounts) = (none.clone(), BTreeMap::new());
        for line in self.lines.into_values() {
            let mut sums = none.clone();
            sums.add(&line);
            total.add(&line);
            accounts.insert(line.path, sums);
        }
        Ledger {
            path: path.to_string(),
            from,
            to,
            total,
            accounts: is_many.then_some(accounts),
            entries: self.options.entries.map(|_| self.entries),
            entries_left_out: Some(self.left_out).filter(|left_out| *left_out > 0),
        }
    }
}

fn counterparty(other: Option<&Holder>) -> &str {
    match other {
        Some(Holder { lord: Some(lord), .. }) => lord,
        Some(Holder { holding: Holding::Site, .. }) => "/sites",
        Some(_) => "/raiders",
        None => "/nobody",
    }
}

impl Sums {
    fn add(&mut self, line: &Line) {
        /// What comes to nothing, as a move within the accounts does, is left out.
        fn add_to(table: &mut BTreeMap<String, i128>, key: &str, amount: i128) {
            match table.get(key).unwrap_or(&0) + amount {
                0 => table.remove(key),
                sum => table.insert(key.to_owned(), sum),
            };
        }
        self.opening += line.opening;
        self.closing += line.balance;
        line.by_reason.iter().for_each(|(reason, sum)| add_to(&mut self.by_reason, reason, *sum));
        if let Some(table) = &mut self.by_counterparty {
            line.by_counterparty.iter().for_each(|(other, sum)| add_to(table, other, *sum));
        }
    }

    /// The table that was asked for.
    fn changes(&self) -> &BTreeMap<String, i128> {
        self.by_counterparty.as_ref().unwrap_or(&self.by_reason)
    }
}

impl Ledger {
    /// It as one table: its entries if it has them, and otherwise a row for each change of each
    /// account, which is the opening, a reason or a counterparty, or the closing.
    pub(crate) fn table(&self) -> (Vec<&'static str>, Vec<Vec<Value>>) {
        if let Some(entries) = &self.entries {
            let header = "seq time since path amount balance reason counterparty counterparty_lord";
            let row = |it: &Entry| {
                let Entry { seq, time, since, path, reason, counterparty, .. } = it;
                let [amount, balance] = [it.amount, it.balance].map(table::sum);
                let lord = &it.counterparty_lord;
                table::row![seq, time, since, path, amount, balance, reason, counterparty, lord]
            };
            return (header.split(' ').collect(), entries.iter().map(row).collect());
        }
        let whole = self.accounts.is_none().then_some((&self.path, &self.total));
        let mut rows = Vec::new();
        for (path, sums) in self.accounts.iter().flatten().chain(whole) {
            let mut add = |line: &str, by: Option<&String>, amount: i128| {
                rows.push(vec![json!(path), json!(line), json!(by), table::sum(amount)]);
            };
            add("opening", None, sums.opening);
            sums.changes().iter().for_each(|(by, amount)| add("change", Some(by), *amount));
            add("closing", None, sums.closing);
        }
        let by = if self.total.by_counterparty.is_some() { "counterparty" } else { "reason" };
        (vec!["path", "line", by, "amount"], rows)
    }
}
