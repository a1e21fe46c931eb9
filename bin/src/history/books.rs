//! Reading the books of a stretch of history.

use std::ops::RangeInclusive;

use holdfast_world::World;
use holdfast_world::books::{Holding, Movement, Reckoning, Selection};
use rayon::prelude::*;

use super::{History, Result, Scene};
use crate::index::{Book, Section};

impl History {
    /// What `read` makes of each book that holds any of `records`, in order. A few books are read
    /// at a time, on all cores, and no further than the results are taken.
    pub(super) fn books<T: Send>(
        &self,
        records: RangeInclusive<u64>,
        wanted: Vec<Section>,
        read: impl Fn(&Book) -> T + Sync,
    ) -> impl Iterator<Item = Result<T>> {
        // Each lane keeps the world that it last replayed to, in case there are no snapshots.
        let mut lanes = vec![World::default(); rayon::current_num_threads()];
        let mut shelf = Book::covering(self, &records).into_iter();
        // A book is stored with the names of its time, and is read with the latest.
        let as_it_was = self.reading_with_hindsight(false);
        let next_wave = move || {
            let advance = |world, seq| as_it_was.advance(world, seq);
            let read_one = |(book, world): (_, &mut World)| -> Result<T> {
                let mut book = Book::read(self, book, &wanted, world, &advance)?;
                book.rename(&*self.renamings()?);
                Ok(read(&book))
            };
            let wave: Vec<_> = shelf.by_ref().take(lanes.len()).collect();
            let results: Vec<_> = wave.into_par_iter().zip(&mut lanes).map(read_one).collect();
            (!results.is_empty()).then_some(results)
        };
        std::iter::from_fn(next_wave).flatten()
    }

    /// Tells of each movement of the selected accounts from one scene to a later one, after what
    /// they held at first. With `traces_loot`, loot is booked against whom it was taken from.
    pub(super) fn movements(
        &self,
        selection: &Selection,
        [from, to]: [&Scene; 2],
        traces_loot: bool,
        tell: impl FnMut(Movement),
    ) -> Result<()> {
        let [from, to] = [&from.with_hindsight()?, &to.with_hindsight()?];
        let traces_loot = traces_loot && selection.takes_in_loot();
        let within = from.point().seq + 1..=to.point().seq;
        let looks_back = traces_loot && selection.awaits_loot(from.world());
        let traced = if looks_back { 1..=to.point().seq } else { within.clone() };
        let is_wanted = |holding: &Holding| {
            selection.holdings().contains(holding) || traces_loot && *holding == Holding::Loot
        };
        let holdings: Vec<Holding> = Holding::ALL.into_iter().filter(is_wanted).collect();
        let select = |book: &Book| {
            let (mut found, takes_item) = (Vec::new(), |item: &_| selection.takes_item(item));
            for &holding in &holdings {
                let postings = book.postings(holding);
                if traces_loot && holding == Holding::Loot {
                    postings.select(
                        &traced,
                        |it| selection.takes_lord_of(it),
                        takes_item,
                        &mut found,
                    );
                } else {
                    postings.select(&within, |it| selection.takes(it), takes_item, &mut found);
                }
            }
            found.sort_by_key(|posting| posting.seq);
            found
        };
        let mut reckoning = Reckoning::open(selection, from.world(), from.point().time, tell);
        let sections = holdings.iter().copied().map(Section::Of).collect();
        for postings in self.books(traced.clone(), sections, select) {
            postings?.iter().for_each(|posting| reckoning.post(posting));
        }
        reckoning.close(to.world(), to.point().time);
        Ok(())
    }
}
