//! The places where one text has a word instead of the other's.

use std::ops::Range;

use super::{Aligned, Aligner, modifies};
use crate::frame::{Role, Span, Term, TermKind};

/// A tight swap has at most this many words on each side. A longer run is a rewritten phrase.
const MAX_TIGHT_WORDS: usize = 2;

/// Different words in the same place: the "front" and "rear" of two sentences about a door.
#[derive(Clone, Debug)]
pub(in crate::judge) struct Swap {
    pub spans: [Span; 2],
    pub roles: [Role; 2],
    /// Whether both runs hold a name or a number.
    pub is_label: bool,
    /// Whether the specification or the glossary shows that they name different things.
    pub is_distinct: bool,
    /// Whether they qualify a noun that both sides have.
    pub is_modifier: bool,
    /// Whether they are short, and stand between the same words.
    pub is_tight: bool,
    /// The highest similarity of any of their words, from 0 to 1.
    pub similarity: f32,
}

impl Aligner<'_> {
    /// Pairs the runs of unlinked words that agree in two of three things: the word before, the word after, and the
    /// role.
    pub(in crate::judge) fn swaps(&self, left: &[Aligned<'_>], right: &[Aligned<'_>]) -> Vec<Swap> {
        let (left_runs, mut right_runs) = (unlinked_runs(left), unlinked_runs(right));
        let are_partners = |i: Option<usize>, j: Option<usize>| match (
            i.and_then(|i| left.get(i)),
            j.and_then(|j| right.get(j)),
        ) {
            (Some(x), Some(y)) => x.link.is_some_and(|(_, at)| right[at].word.term.stem == y.word.term.stem),
            (None, None) => true,
            _ => false,
        };
        let mut swaps = Vec::new();
        for a in left_runs {
            let shared_neighbours = |b: &Range<usize>| {
                u8::from(are_partners(a.start.checked_sub(1), b.start.checked_sub(1)))
                    + u8::from(are_partners(Some(a.end), Some(b.end)))
            };
            let fits = |b: &Range<usize>| {
                shared_neighbours(b) + u8::from(left[a.start].word.role == right[b.start].word.role)
            };
            let Some(at) = (0..right_runs.len())
                .rev()
                .filter(|&at| fits(&right_runs[at]) > 1)
                .max_by_key(|&at| fits(&right_runs[at]))
            else {
                continue;
            };
            let b = right_runs.remove(at);
            let is_modifier = modifies(left, a.end - 1)
                && modifies(right, b.end - 1)
                && are_partners(Some(a.end), Some(b.end));
            let is_tight = shared_neighbours(&b) == 2 && a.len().max(b.len()) <= MAX_TIGHT_WORDS;
            // A run of light words counts only in a tight swap: "at run time" against "at compile time".
            let runs_with_content = [&left[a.clone()], &right[b.clone()]]
                .iter()
                .filter(|run| run.iter().any(Aligned::is_extra))
                .count();
            if runs_with_content < 2 - usize::from(is_tight) {
                continue;
            }
            swaps.push(self.swap([&left[a], &right[b]], is_modifier, is_tight));
        }
        swaps
    }

    fn swap(&self, runs: [&[Aligned<'_>]; 2], is_modifier: bool, is_tight: bool) -> Swap {
        let both =
            |test: &dyn Fn(&Term) -> bool| runs.iter().all(|run| run.iter().any(|it| test(it.word.term)));
        Swap {
            spans: runs.map(|run| run[0].word.term.span.to(run[run.len() - 1].word.term.span)),
            roles: runs.map(|run| run[0].word.role),
            is_label: both(&|term| term.kind != TermKind::Word),
            is_distinct: runs[0]
                .iter()
                .any(|a| runs[1].iter().any(|b| self.are_distinct(a.word.term, b.word.term))),
            is_modifier,
            is_tight,
            similarity: runs.iter().copied().flatten().map(|it| it.similarity).fold(0.0, f32::max),
        }
    }
}

fn unlinked_runs(side: &[Aligned<'_>]) -> Vec<Range<usize>> {
    let mut runs = Vec::<Range<usize>>::new();
    for (at, it) in side.iter().enumerate().filter(|(_, it)| it.link.is_none()) {
        match runs.last_mut() {
            Some(run) if run.end == at && side[run.start].word.role == it.word.role => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}
