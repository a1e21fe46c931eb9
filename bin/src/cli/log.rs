//! `holdfast log`

use std::time::{Duration, SystemTime};

use holdfast_world::{Path, Record};

use super::past::{Between, Dir, Viewer};
use super::{Global, Output, Result, note, opening};
use crate::history::{self, Detail, History, Moment, Story, passage};

/// How often a followed log is looked at.
const POLL: Duration = Duration::from_millis(100);

/// Tell what happened, in sentences or as a JSON record a line
#[derive(clap::Args)]
#[command(after_help = "\
Each passage starts with its record and its world time, and either is a moment.

Examples:
  holdfast log my-world --from 2d --to 3d
  holdfast log my-world --about armies/first
  holdfast log my-world --from now --follow")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    #[command(flatten)]
    range: Between,
    /// Only the life of one army, village, lord or other thing, or what led to a battle
    #[arg(long, value_name = "PATH")]
    about: Option<Path>,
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
    let viewer = (!args.viewer.is_operator()).then(|| args.viewer.seek(&history, &Moment::Now));
    let detail = match viewer.transpose()?.and_then(|scene| scene.viewer()) {
        Some(lord) => Detail::SeenBy(lord),
        None if args.all => Detail::All,
        None if args.about.is_some() => Detail::Books,
        None => Detail::News,
    };
    let mut teller = Teller { out, detail, wants_json: global.json };
    let about = args.about.filter(|path| !path.parts().is_empty());
    let story = about.map(|path| history.story(&path, last)).transpose()?;
    match &story {
        Some(story) => teller.tell(history.tell(story, first..=last)?)?,
        None => teller.tell(history.records(first..=last)?)?,
    }
    teller.out.flush()?;
    if let Some(seq) = story.as_ref().and_then(Story::earlier_holder).filter(|seq| *seq >= first) {
        note(format!("An earlier army had this name; --to {seq} tells of that one."));
    }
    if goes_on { teller.follow(history, story, to) } else { Ok(()) }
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
                record?.describe(viewer).iter().try_for_each(|json| self.out.json(json))?;
            } else {
                passage(&record?, self.detail).iter().try_for_each(|text| self.out.line(text))?;
            }
        }
        Ok(())
    }

    /// Tells of the records that come after those of `history`, until `to` comes.
    fn follow(&mut self, mut history: History, mut story: Option<Story>, to: Moment) -> Result {
        let stops = opening::stops()?;
        while !self.out.is_closed() && stops.recv_timeout(POLL).is_err() {
            let first = history.last_seq() + 1;
            history.refresh()?;
            let end = history.locate(&to).ok().filter(|_| to != Moment::Now);
            let records = history.records(first..=end.map_or(u64::MAX, |end| end.seq))?;
            let mut is_wanted = |record: &Record| story.as_mut().is_none_or(|s| s.follow(record));
            self.tell(records.filter(|record| record.as_ref().ok().is_none_or(&mut is_wanted)))?;
            self.out.flush()?;
            if end.is_some() {
                break;
            }
        }
        Ok(())
    }
}
