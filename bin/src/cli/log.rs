//! `holdfast log`

use std::time::{Duration, SystemTime};

use holdfast_world::{Path, Record};

use super::past::{Between, Dir, Viewer};
use super::{Global, Output, Result, note, opening};
use crate::history::{self, Detail, Filter, History, Moment, Selection, passage};

/// How often a followed log is looked at.
const POLL: Duration = Duration::from_millis(100);

/// Tell what happened, in sentences or as a JSON record a line
#[derive(clap::Args)]
#[command(after_help = "\
Each passage starts with its record and its world time, and either is a moment.

Examples:
  holdfast log my-world --from 2d --to 3d
  holdfast log my-world --about armies/first
  holdfast log my-world --about lords/alice/gold --order raid,siege
  holdfast log my-world --from now --follow")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    #[command(flatten)]
    range: Between,
    /// Only the life of one army, village, lord or other thing, what led to a battle, or the records
    /// that changed one value
    #[arg(long, value_name = "PATH")]
    about: Option<Path>,
    /// Only records with an event of one of these kinds, such as goods.moved or battles
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    kind: Vec<String>,
    /// Only orders with one of these commands, such as raid
    #[arg(long, value_name = "COMMAND", value_delimiter = ',')]
    order: Vec<String>,
    /// Keep telling what a running shard adds, until Ctrl-C
    #[arg(long, short)]
    follow: bool,
    /// Tell every timer, and each movement of goods and men
    #[arg(long, conflicts_with = "lord")]
    all: bool,
    #[command(flatten)]
    viewer: Viewer,
}

struct Teller<'a> {
    out: &'a mut Output,
    detail: Detail,
    wants_json: bool,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let history = args.world.open(global)?;
    let (first, to) = (args.range.first(&history)?, args.range.to);
    let (last, goes_on) = match history.locate(&to) {
        Ok(point) => (point.seq, args.follow && to == Moment::Now),
        Err(history::Error::Outside(range)) if is_to_come(&history, to)? => {
            if !args.follow {
                note(range);
            }
            (history.last_seq(), args.follow)
        }
        Err(error) => return Err(error.into()),
    };
    let viewpoint = args.viewer.of(&history)?;
    let filter =
        Filter { about: args.about.unwrap_or_default(), kinds: args.kind, orders: args.order };
    let detail = match viewpoint.lord() {
        Some(lord) => Detail::SeenBy(lord),
        // Such a record may have no sentence but its headline.
        None if args.all || !filter.kinds.is_empty() || filter.about.parts().len() > 2 => {
            Detail::All
        }
        None if !filter.about.parts().is_empty() => Detail::Books,
        None => Detail::News,
    };
    let mut teller = Teller { out, detail, wants_json: global.json };
    let selection = viewpoint.select(&filter, last)?;
    teller.tell(selection.records(first..=last)?)?;
    teller.out.flush()?;
    if let Some(seq) = selection.earlier_holder().filter(|seq| *seq >= first) {
        note(format!("An earlier army had this name; --to {seq} tells of that one."));
    }
    if goes_on { teller.follow(history, selection, to) } else { Ok(()) }
}

/// Whether a moment that is outside the log is past its end.
fn is_to_come(history: &History, moment: Moment) -> Result<bool> {
    Ok(match moment {
        Moment::Record(seq) => seq > 0,
        Moment::Time(time) => time > history.end()?.time,
        Moment::Real(real) => real > SystemTime::now(),
        Moment::Now => false,
    })
}

impl Teller<'_> {
    fn tell(&mut self, records: impl Iterator<Item = history::Result<Record>>) -> Result {
        let viewer = if let Detail::SeenBy(lord) = self.detail { Some(lord) } else { None };
        for record in records {
            if self.out.is_closed() {
                break;
            } else if self.wants_json {
                record?.told(viewer).iter().try_for_each(|told| self.out.json(told))?;
            } else {
                passage(&record?, self.detail).iter().try_for_each(|text| self.out.line(text))?;
            }
        }
        Ok(())
    }

    /// Tells of the records that come after those of `history`, until `to` comes.
    fn follow(&mut self, mut history: History, mut selection: Selection, to: Moment) -> Result {
        let stops = opening::stops()?;
        while !self.out.is_closed() && stops.recv_timeout(POLL).is_err() {
            history.refresh()?;
            let end = history.locate(&to).ok().filter(|_| to != Moment::Now);
            let records = selection.follow(history.clone(), end.map_or(u64::MAX, |end| end.seq))?;
            self.tell(records.into_iter().map(Ok))?;
            self.out.flush()?;
            if end.is_some() {
                break;
            }
        }
        Ok(())
    }
}
