//! What an experiment found, as JSON and for people.

use std::collections::BTreeMap;
use std::fmt;

use holdfast_world::WorldTime;
use serde::{Serialize, Serializer};

use super::paired::{Paired, Verdict};
use super::run::Run;
use super::{Experiment, Measure, Origin};
use crate::history::count;
use crate::outside::Conduct;
use crate::table::aligned;

#[derive(Serialize)]
pub(crate) struct Report {
    seeds: Vec<u64>,
    from: WorldTime,
    to: WorldTime,
    /// For each side and each seed, when the season ended, if it did.
    ended: BTreeMap<char, Vec<Option<WorldTime>>>,
    #[serde(serialize_with = "by_name")]
    pub(super) measures: Vec<Finding>,
    /// What came of each outside bot's orders, over all the runs that were played.
    bots: BTreeMap<String, Conduct>,
    #[serde(skip)]
    pub(super) times: Vec<WorldTime>,
    #[serde(skip)]
    pub(super) has_two_sides: bool,
    #[serde(skip)]
    is_standard: bool,
    #[serde(skip)]
    setting: String,
}

/// What came of one measure.
#[derive(Serialize)]
pub(super) struct Finding {
    #[serde(skip)]
    pub name: String,
    #[serde(flatten)]
    pub end: Paired,
    /// The runs that ended with nothing at the path, and so count as 0.
    missing: usize,
    #[serde(skip)]
    fault: Option<String>,
    /// At each of the report's times.
    #[serde(skip)]
    pub curve: Vec<Paired>,
}

fn by_name<S: Serializer>(findings: &[Finding], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(findings.iter().map(|finding| (&finding.name, finding)))
}

impl Finding {
    fn of(place: usize, measure: &Measure, steps: usize, runs: &[[Run; 2]]) -> Finding {
        let at = |step: usize| {
            let value = |run: &Run| *run.samples[step][place].as_ref().unwrap_or(&0.0);
            let [a, b] = [0, 1].map(|side| runs.iter().map(|pair| value(&pair[side])).collect());
            Paired::of(a, b)
        };
        let faults =
            || runs.iter().flatten().filter_map(|run| run.samples[steps - 1][place].as_ref().err());
        Finding {
            name: measure.name.clone(),
            end: at(steps - 1),
            missing: faults().count(),
            fault: faults().next().map(ToString::to_string),
            curve: (0..steps).map(at).collect(),
        }
    }

    fn cells(&self, has_two_sides: bool) -> Vec<String> {
        let Paired { a, b, difference, interval_95, verdict, b_by_seed, .. } = &self.end;
        let size = a.abs().max(b.abs());
        let places = [100.0, 10.0, 1.0].into_iter().take_while(|least| size < *least).count();
        let (plain, signed) =
            (|n: &f64| format!("{n:.places$}"), |n: f64| format!("{n:+.places$}"));
        if !has_two_sides {
            let ends = [f64::min, f64::max].map(|end| b_by_seed.iter().copied().reduce(end));
            let figures = [*b].into_iter().chain(ends.into_iter().flatten());
            return [self.name.clone()].into_iter().chain(figures.map(|it| plain(&it))).collect();
        }
        let interval = interval_95.map(|ends| ends.map(signed).join(" to ")).unwrap_or_default();
        let [difference, interval] = match verdict {
            Verdict::Same => Default::default(),
            _ => [signed(*difference), interval],
        };
        let verdict = format!("{verdict:?}").to_lowercase();
        vec![self.name.clone(), plain(a), plain(b), difference, interval, verdict]
    }
}

impl Report {
    pub(super) fn of(
        experiment: &Experiment,
        measures: &[Measure],
        from: WorldTime,
        times: Vec<WorldTime>,
        runs: &[[Run; 2]],
    ) -> Report {
        let (mut bots, sides) = (BTreeMap::<_, Conduct>::new(), experiment.sides());
        let played = runs.iter().flat_map(|pair| &pair[..sides.len()]);
        for (lord, conduct) in played.flat_map(|run| &run.conduct) {
            bots.entry(lord.clone()).or_default().add(conduct);
        }
        let finding = |(place, measure)| Finding::of(place, measure, times.len(), runs);
        let ended = |side: usize| runs.iter().map(|pair| pair[side].ended).collect();
        Report {
            ended: [('a', ended(0)), ('b', ended(1))].into(),
            seeds: experiment.seeds.clone(),
            from,
            to: times[times.len() - 1],
            measures: measures.iter().enumerate().map(finding).collect(),
            bots,
            has_two_sides: sides.len() == 2,
            is_standard: experiment.measures.is_empty(),
            setting: match experiment.origin {
                Origin::Generated { lords } => format!("with {}", count(lords, "bot")),
                Origin::Real { idles_players: true, .. } => format!("from {from}"),
                Origin::Real { .. } => format!("from {from}, with bots in any players' places"),
            },
            times,
        }
    }

    /// A measure that no run had a value for, which is most likely a slip, and why.
    pub fn slip(&self) -> Option<String> {
        let finding = self.measures.iter().find(|it| it.missing == 2 * self.seeds.len())?;
        let fault = finding.fault.as_ref()?;
        Some(format!("--measure {}: no run ended with a value there: {fault}", finding.name))
    }

    pub(super) fn headline(&self) -> String {
        let (seeds, span) = (count(self.seeds.len(), "seed"), self.to.since(self.from));
        format!("{seeds} of {span}, {}", self.setting)
    }

    /// All that were asked for, or those of the standard set that came to anything.
    pub(super) fn shown(&self) -> impl Iterator<Item = &Finding> {
        self.measures.iter().filter(|it| !self.is_standard || it.end.a != 0.0 || it.end.b != 0.0)
    }

    /// The headings, and then a row for each measure that is shown.
    pub(super) fn rows(&self) -> Vec<Vec<String>> {
        let headings: &[&str] = match self.has_two_sides {
            true => &["Measure", "A", "B", "B - A", "95% interval", "B is"],
            false => &["Measure", "Mean", "Least", "Most"],
        };
        let rows = self.shown().map(|finding| finding.cells(self.has_two_sides));
        [headings.iter().map(ToString::to_string).collect()].into_iter().chain(rows).collect()
    }

    /// How the rows are to be read.
    pub(super) fn remarks(&self) -> Vec<String> {
        let with = |verdict| self.shown().filter(|it| it.end.verdict == verdict).count();
        let moved = with(Verdict::Higher) + with(Verdict::Lower);
        let mut remarks = vec![match (self.has_two_sides, self.seeds.len()) {
            (false, _) => "A and B have the same rules, so each seed was played once.".into(),
            (true, 1) => "One seed cannot tell a change from noise: give more --seeds.".into(),
            (true, _) => format!(
                "Of {}, {moved} moved and {} cannot be told from noise, since the interval takes in \
                 0.\nAbout one in twenty seems to move by chance. Four times the seeds would halve \
                 each interval.",
                count(self.shown().count(), "measure"),
                with(Verdict::Noise),
            ),
        }];
        let copies = if self.has_two_sides { 1 } else { 2 };
        let ends = || self.ended.values().flatten().flatten();
        remarks.extend(ends().min().zip(ends().max()).map(|(first, last)| {
            let when = if first == last {
                format!("at {first}")
            } else {
                format!("from {first} to {last}")
            };
            let runs = count(ends().count() / copies, "run");
            format!(
                "The season ended in {runs}, {when}. Each stopped there, and was measured then."
            )
        }));
        remarks.extend(self.shown().filter_map(|Finding { name, missing, fault, .. }| {
            let runs = count(missing / copies, "run");
            Some(format!("{name} counts as 0 in {runs}, where {}", fault.as_ref()?))
        }));
        remarks.extend(self.bots.iter().map(|(lord, conduct)| format!("{lord}'s bot {conduct}.")));
        remarks
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let table = aligned(&self.rows(), |column| column == 0 || column == 5);
        write!(f, "{}\n\n{table}\n{}", self.headline(), self.remarks().join("\n"))
    }
}
