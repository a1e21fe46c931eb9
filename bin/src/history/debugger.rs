//! A session that walks a log in both directions.

use holdfast_battle::nearest;
use holdfast_world::Path;
use holdfast_world::text::quoted;
use serde::Serialize;
use serde_json::{Value, json};

use super::watch::Watch;
use super::{
    Detail, Direction, Error, Filter, History, Moment, Result, Scene, Viewpoint, outline, passage,
};

/// The most records that a step tells of.
const MOST_TOLD: u64 = 50;

/// What a command came to, as JSON and for people.
pub(crate) struct Answer {
    pub json: Value,
    pub text: String,
}

impl Answer {
    fn of(answer: impl Serialize + ToString) -> Answer {
        Answer { text: answer.to_string(), json: json!(answer) }
    }
}

type Run = fn(&mut Debugger, &str) -> Result<Answer>;

/// Each command's name, argument, help and work. The first to start with what is typed is meant.
const COMMANDS: &[(&str, &str, &str, Run)] = &[
    ("step", "[N]", "go forward N records", |d, n| d.step(n, Direction::Forward)),
    ("back", "[N]", "go back N records", |d, n| d.step(n, Direction::Backward)),
    ("goto", "MOMENT", "go to a record, a world time, a real date, start or end", Debugger::goto),
    (
        "watch",
        "[PATH|CONDITION]",
        "stop when it changes or comes to hold; or list",
        Debugger::watch,
    ),
    ("unwatch", "[N]", "stop watching the Nth, or all", Debugger::unwatch),
    ("continue", "[back]", "go forward, or back, to the next stop", Debugger::resume),
    ("reverse", "", "continue back", |d, _| d.resume("back")),
    ("print", "[PATH]", "the value here; * matches any name", Debugger::print),
    ("why", "PATH", "why the value is what it is here", Debugger::why),
    ("log", "[PATH]", "the latest records up to here, or those about PATH", Debugger::log),
    ("find", "CONDITION", "go to the first point from here at which it holds", Debugger::find),
    ("diff", "MOMENT", "what has changed from then to here", Debugger::diff),
    ("battle", "N", "a battle with its set-up and seed", Debugger::battle),
    ("as", "[LORD]", "keep to what a lord saw, or see everything again", Debugger::look_as),
    ("status", "", "the counts and digest here", |d, _| {
        d.history.status(d.scene.point()).map(Answer::of)
    }),
    ("help", "", "this list", |_, _| Ok(Answer::of(help()))),
    ("quit", "", "leave; so does Ctrl-D", Debugger::quit),
    ("exit", "", "the same", Debugger::quit),
];

/// A place in a log, and what is being watched from it.
pub(crate) struct Debugger {
    history: History,
    scene: Scene,
    viewer: Option<String>,
    watches: Vec<Watch>,
    has_quit: bool,
}

impl Debugger {
    pub fn new(history: History, start: &Moment) -> Result<Debugger> {
        let scene = history.seek(history.locate(start)?)?;
        Ok(Debugger { history, scene, viewer: None, watches: Vec::new(), has_quit: false })
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Carries out one line, having taken in what a running shard has added.
    pub fn run(&mut self, line: &str) -> Result<Answer> {
        let (word, argument) =
            line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        let word = word.to_ascii_lowercase();
        let Some((name, wanted, _, run)) =
            COMMANDS.iter().find(|(name, ..)| name.starts_with(&word))
        else {
            let hint = nearest(&word, COMMANDS.iter().map(|(name, ..)| name)).unwrap_or(&"help");
            return Err(Error::Invalid(format!("{} is no command; try {hint}", quoted(&word))));
        };
        let argument = unquoted(argument.trim());
        if argument.is_empty() && wanted.starts_with(char::is_alphabetic) {
            return Err(Error::Invalid(format!("write {name} {wanted}")));
        } else if wanted.is_empty() && !argument.is_empty() {
            return Err(Error::Invalid(format!("{name} takes nothing after it")));
        }
        self.history.refresh()?;
        run(self, argument)
    }

    /// Where the word being typed starts in `line`, and what it could become.
    pub fn complete(&self, line: &str) -> (usize, Vec<String>) {
        let (start, options) = match line.trim_start().split_once(' ') {
            None => (
                line.len() - line.trim_start().len(),
                COMMANDS.iter().map(|c| format!("{} ", c.0)).collect(),
            ),
            Some((command, argument)) => {
                let argument = argument.trim_start();
                let (above, last) = argument.rsplit_once('/').unwrap_or(("", argument));
                let above = if command == "as" { "lords" } else { above };
                let keys = above.parse().ok().and_then(|path| self.scene.keys(&path).ok());
                (line.len() - last.len(), keys.unwrap_or_default())
            }
        };
        let typed = line[start..].to_lowercase();
        (
            start,
            options
                .into_iter()
                .filter(|option| option.to_lowercase().starts_with(&typed))
                .collect(),
        )
    }

    fn step(&mut self, count: &str, direction: Direction) -> Result<Answer> {
        let count = if count.is_empty() { 1 } else { number(count)? };
        let (from, last) = (self.scene.point().seq, self.history.last_seq());
        let (to, told_from, edge) = match direction {
            Direction::Forward => (last.min(from.saturating_add(count)), from + 1, "end"),
            Direction::Backward => (from.saturating_sub(count).max(1), u64::MAX, "start"),
        };
        let mut told = Vec::new();
        if let untold @ 1.. = to.saturating_sub(MOST_TOLD).saturating_sub(told_from - 1) {
            told.push(format!("({} passed over)", super::count(untold, "record")));
        }
        for record in
            self.history.records(told_from.max(to.saturating_sub(MOST_TOLD) + 1)..=to - 1)?
        {
            told.extend(passage(&record?, Detail::All));
        }
        let note = (to.abs_diff(from) < count).then(|| format!("That is the {edge} of the log."));
        let mut answer = self.arrive(self.history.locate(&Moment::Record(to))?, note)?;
        told.push(answer.text);
        answer.text = told.join("\n");
        Ok(answer)
    }

    fn goto(&mut self, moment: &str) -> Result<Answer> {
        let moment = match moment {
            "start" => Moment::Record(1),
            "end" => Moment::Now,
            written => written.parse()?,
        };
        self.arrive(self.history.locate(&moment)?, None)
    }

    /// Moves to `point`, and tells of its record, of `note` and of the watched values.
    fn arrive(&mut self, point: super::Point, note: Option<String>) -> Result<Answer> {
        let here = self.scene.world();
        let start = if here.seq() <= point.seq { here.clone() } else { Default::default() };
        self.scene = self.history.scene(self.history.advance(start, point.seq)?, point.time);
        let record = self.history.record(point.seq)?;
        let later = (point.time > record.time()).then(|| format!("Now at {point}."));
        let watched = self.watched();
        let detail = if point.seq == 1 { Detail::News } else { Detail::All };
        let lines = passage(&record, detail).into_iter().chain(later).chain(note.clone());
        let (seq, time, record) = (point.seq, point.time, record.describe(None));
        Ok(Answer {
            text: lines.chain([watched.text]).collect::<Vec<_>>().join("\n"),
            json: json!({ "seq": seq, "time": time, "record": record, "note": note, "watches": watched.json }),
        })
    }

    fn watched(&self) -> Answer {
        let scene = self.seen(self.scene.clone()).ok();
        let value = |watch: &Watch| watch.value(scene.as_ref()?);
        let values: Vec<_> = self.watches.iter().map(|watch| (watch, value(watch))).collect();
        let line = |(place, (watch, value)): (usize, &(&Watch, Option<Value>))| {
            format!("watch {}: {watch}: {}", place + 1, super::telling::brief(value.as_ref()))
        };
        Answer {
            text: values.iter().enumerate().map(line).collect::<Vec<_>>().join("\n"),
            json: values
                .iter()
                .map(|(watch, value)| json!({ "watch": watch.to_string(), "value": value }))
                .collect(),
        }
    }

    fn watch(&mut self, what: &str) -> Result<Answer> {
        if !what.is_empty() {
            self.watches.push(Watch::read(
                what,
                &self.viewpoint()?,
                &self.seen(self.scene.clone())?,
            )?);
        }
        Ok(self.watched())
    }

    fn unwatch(&mut self, which: &str) -> Result<Answer> {
        match (!which.is_empty()).then(|| number(which)).transpose()? {
            None => self.watches.clear(),
            Some(n) if (1..=self.watches.len() as u64).contains(&n) => {
                drop(self.watches.remove(n as usize - 1))
            }
            Some(n) => {
                return Err(Error::Invalid(format!("there is no watch {n}; `watch` lists them")));
            }
        }
        Ok(self.watched())
    }

    fn resume(&mut self, way: &str) -> Result<Answer> {
        let (direction, edge, end) = match way {
            "" | "forward" => (Direction::Forward, Moment::Now, "end"),
            "back" | "backward" | "backwards" => (Direction::Backward, Moment::Record(1), "start"),
            _ => return Err(Error::Invalid("write continue, or continue back".into())),
        };
        let mut stops = Vec::new();
        for (watch, place) in self.watches.iter().zip(1..) {
            let stop = watch.next_stop(&self.viewpoint()?, &self.scene, direction)?;
            stops.extend(
                stop.map(|(point, what)| (point, format!("Stopped by watch {place}: {what}."))),
            );
        }
        let nearest = if direction == Direction::Forward {
            stops.into_iter().min()
        } else {
            stops.into_iter().max()
        };
        match nearest {
            Some((point, note)) => self.arrive(point, Some(note)),
            None => self.arrive(
                self.history.locate(&edge)?,
                Some(format!("That is the {end} of the log.")),
            ),
        }
    }

    fn print(&mut self, path: &str) -> Result<Answer> {
        let path: Path = path.parse()?;
        let json = self.seen(self.scene.clone())?.get(&path)?;
        Ok(Answer { text: outline(&path, &json), json })
    }

    fn why(&mut self, path: &str) -> Result<Answer> {
        self.viewpoint()?.why(&path.parse()?, self.scene.point()).map(Answer::of)
    }

    fn log(&mut self, about: &str) -> Result<Answer> {
        const LATEST: u64 = 20;
        let (seq, about) = (self.scene.point().seq, about.parse::<Path>()?);
        let first = if about.parts().is_empty() { seq.saturating_sub(LATEST) + 1 } else { 1 };
        let (viewpoint, filter) = (self.viewpoint()?, Filter { about, ..Filter::default() });
        let selection = viewpoint.select(&filter, seq)?;
        let records = selection.records(first..=seq)?.collect::<Result<Vec<_>>>()?;
        let detail = viewpoint.lord.map_or(Detail::Books, Detail::SeenBy);
        let passages = records.iter().filter_map(|record| passage(record, detail));
        let json = records.iter().filter_map(|record| record.describe(viewpoint.lord)).collect();
        Ok(Answer { text: passages.collect::<Vec<_>>().join("\n"), json })
    }

    fn find(&mut self, condition: &str) -> Result<Answer> {
        let (from, to) = (self.scene.point(), self.history.end()?);
        let Some(found) =
            self.viewpoint()?.find(&condition.parse()?, Direction::Forward, from, to)?
        else {
            return Ok(Answer { json: Value::Null, text: "It never holds from here on.".into() });
        };
        self.arrive(super::Point { seq: found.seq, time: found.time }, None)?;
        Ok(Answer::of(found))
    }

    fn diff(&mut self, moment: &str) -> Result<Answer> {
        let then = self.seen(self.history.seek(self.history.locate(&moment.parse()?)?)?)?;
        then.diff(&self.seen(self.scene.clone())?, &Path::default()).map(Answer::of)
    }

    fn battle(&mut self, which: &str) -> Result<Answer> {
        self.history.refight(number(which)?).map(Answer::of)
    }

    fn look_as(&mut self, lord: &str) -> Result<Answer> {
        let viewer = (!lord.is_empty()).then(|| self.scene.clone().seen_by(lord)).transpose()?;
        self.viewer = viewer.map(|_| lord.to_owned());
        Ok(Answer::of(format!(
            "print, diff, why, find, log and watches keep to what {} saw.",
            self.viewer.as_deref().unwrap_or("the operator")
        )))
    }

    fn viewpoint(&self) -> Result<Viewpoint> {
        self.history.seen_by(self.viewer.as_deref())
    }

    fn seen(&self, scene: Scene) -> Result<Scene> {
        self.viewer.iter().try_fold(scene, |scene, lord| scene.seen_by(lord))
    }

    fn quit(&mut self, _: &str) -> Result<Answer> {
        self.has_quit = true;
        Ok(Answer::of(""))
    }
}

fn help() -> String {
    let line = |(name, argument, help, _): &(_, _, _, Run)| {
        format!("{:<24} {help}\n", format!("{name} {argument}"))
    };
    COMMANDS.iter().map(line).collect::<String>() + "A command's first letters are enough."
}

fn number(text: &str) -> Result<u64> {
    text.parse().map_err(|_| Error::Invalid(format!("{} is no whole number", quoted(text))))
}

/// An argument without the quotes that a shell would have wanted around it.
fn unquoted(text: &str) -> &str {
    let within = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    let alone = |quote| within(quote).filter(|inner: &&str| !inner.contains(quote));
    alone('\'').or_else(|| alone('"')).unwrap_or(text)
}
