//! The best few of a long stream of neighbours, most of which cost one comparison.

use crate::retrieve::neighbours::{Neighbour, best};

#[derive(Clone)]
pub(super) struct Shortlist {
    wanted: usize,
    entries: Vec<Neighbour>,
    /// Enough entries reach this score.
    bar: f32,
}

impl Shortlist {
    pub(super) fn new(wanted: usize) -> Self {
        Self { wanted, entries: Vec::new(), bar: f32::NEG_INFINITY }
    }

    #[inline]
    pub(super) fn offer(&mut self, neighbour: Neighbour) {
        if neighbour.score > self.bar {
            self.admit(neighbour);
        }
    }

    fn admit(&mut self, neighbour: Neighbour) {
        self.entries.push(neighbour);
        if self.entries.len() == 2 * self.wanted {
            self.bar = self.entries.select_nth_unstable_by(self.wanted - 1, Neighbour::rank).1.score;
            self.entries.truncate(self.wanted);
        }
    }

    pub(super) fn finish(self) -> Vec<Neighbour> {
        best(self.entries, self.wanted)
    }
}
