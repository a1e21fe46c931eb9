//! Whose turn it is. A soldier who is walking or recovering costs nothing until his tick comes.

use super::Id;

/// The ticks that the wheel covers. A soldier with longer to wait comes up early and is put back.
const SLOTS: usize = 64;

pub struct Turns {
    /// For each slot, a bit for each soldier: taken lowest first, they are in creation order.
    wheel: Vec<u64>,
    /// The same, for what is left of this tick.
    due: Vec<u64>,
    tick: u32,
    /// Those before him have had their turn this tick.
    next: Id,
}

impl Turns {
    /// Everyone acts on tick 0.
    pub fn new(soldiers: usize) -> Turns {
        let words = soldiers.div_ceil(64);
        let mut turns =
            Turns { wheel: vec![0; words * SLOTS], due: vec![0; words], tick: 0, next: 0 };
        (0..soldiers as Id).for_each(|id| turns.book(id, 0));
        turns
    }

    fn slot(&self, tick: u32) -> usize {
        tick as usize % SLOTS * self.due.len()
    }

    pub fn begin(&mut self, tick: u32) {
        (self.tick, self.next) = (tick, 0);
        let slot = self.slot(tick);
        for (due, booked) in self.due.iter_mut().zip(&mut self.wheel[slot..]) {
            *due = std::mem::take(booked);
        }
    }

    /// Gives him a turn on a later tick.
    pub fn book(&mut self, id: Id, tick: u32) {
        let word = self.slot(tick) + id as usize / 64;
        self.wheel[word] |= 1 << (id % 64);
    }

    /// Gives him the first turn that he has not yet missed.
    pub fn wake(&mut self, id: Id) {
        if id < self.next {
            self.book(id, self.tick + 1);
        } else {
            self.due[id as usize / 64] |= 1 << (id % 64);
        }
    }

    pub fn pop(&mut self) -> Option<Id> {
        let mut word = self.next as usize / 64;
        while *self.due.get(word)? == 0 {
            word += 1;
        }
        let due = &mut self.due[word];
        let id = word as Id * 64 + due.trailing_zeros();
        *due &= *due - 1;
        self.next = id + 1;
        Some(id)
    }
}
