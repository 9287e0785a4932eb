//! Running headers, footers and page numbers: what recurs at the edges of the pages.

use itertools::Itertools;

use super::Piece;
use super::line::is_roman;
use crate::text::{id, wording};

/// How many pieces deep a header or footer may be.
const MOST_PIECES: usize = 6;
/// How many pages away a repeat is looked for. Left and right pages may differ.
const NEARBY_PAGES: usize = 2;
/// The baselines of a header on different pages agree within this many points.
const BASELINE_TOLERANCE: f32 = 3.0;
/// A header or footer is more than this many ems from the body, which is more than line spacing.
const LEAST_SEPARATION: f32 = 1.6;

#[derive(Clone, Copy)]
enum Edge {
    Top,
    Bottom,
}

/// A piece near an edge.
struct Candidate {
    text: String,
    baseline: f32,
    /// Whether there is space between it and the next piece inwards.
    is_apart: bool,
}

pub(super) fn remove(pages: &mut [Vec<Piece>]) -> Vec<Piece> {
    let mut removed = Vec::new();
    for edge in [Edge::Top, Edge::Bottom] {
        let candidates = pages.iter().map(|page| candidates(page, edge)).collect_vec();
        for (number, page) in pages.iter_mut().enumerate() {
            let depth = depth(number, &candidates);
            removed.extend(page.drain(match edge {
                Edge::Top => 0..depth,
                Edge::Bottom => page.len() - depth..page.len(),
            }));
        }
    }
    removed
}

/// The pieces near an edge, from the edge inwards.
fn candidates(page: &[Piece], edge: Edge) -> Vec<Candidate> {
    let mut pieces = page.iter().collect_vec();
    if let Edge::Bottom = edge {
        pieces.reverse();
    }
    let candidate = |(index, piece): (usize, &&Piece)| Candidate {
        text: piece.text(),
        baseline: piece.baseline(),
        is_apart: pieces.get(index + 1).is_none_or(|inner| {
            let step = piece.line().map(|line| (inner.baseline() - line.baseline).abs() / line.size);
            step.is_none_or(|step| step > LEAST_SEPARATION)
        }),
    };
    pieces.iter().enumerate().take(MOST_PIECES).map(candidate).collect()
}

/// How many pieces at this edge of a page belong to a header or footer.
fn depth(page: usize, pages: &[Vec<Candidate>]) -> usize {
    let others = (page.saturating_sub(NEARBY_PAGES)..pages.len().min(page + NEARBY_PAGES + 1))
        .filter(|&other| other != page);
    let mut depth = 0;
    for (index, candidate) in pages[page].iter().enumerate() {
        let recurs =
            |&other: &usize| pages[other].iter().any(|it| candidate.is_repeat_of(it, page.abs_diff(other)));
        let repeats = others.clone().filter(recurs).count();
        if repeats == 0 && !(index == 0 && is_page_number(&candidate.text)) {
            break;
        }
        if candidate.is_apart || repeats > NEARBY_PAGES {
            depth = index + 1;
        }
    }
    depth
}

impl Candidate {
    /// Whether the two are the same but for a number that counts the `distance` between their pages.
    fn is_repeat_of(&self, other: &Self, distance: usize) -> bool {
        if (self.baseline - other.baseline).abs() > BASELINE_TOLERANCE {
            return false;
        }
        let counts_pages = |(a, b): (&str, &str)| match (a.parse::<usize>(), b.parse::<usize>()) {
            (Ok(a), Ok(b)) => a.abs_diff(b) == distance,
            _ => is_roman(a) && is_roman(b),
        };
        let (words, others) =
            (wording::words(&self.text).collect_vec(), wording::words(&other.text).collect_vec());
        let changed = words.iter().copied().zip(others.iter().copied()).filter(|(a, b)| a != b).collect_vec();
        words.len() == others.len()
            && (changed.is_empty()
                || (changed.into_iter().all(counts_pages) && !self.opens_with_other_id_than(other)))
    }

    /// Requirements or sections that fill a page each are also numbered like the pages.
    fn opens_with_other_id_than(&self, other: &Self) -> bool {
        let [first, others] =
            [self, other].map(|it| it.text.split(' ').next().unwrap_or_default().trim_end_matches(':'));
        first != others && id::is_id(first) && first.parse::<u32>().is_err()
    }
}

/// Whether `text` has the form of `7`, `- iv -`, `3-12`, `A-1` or `Page 7 of 40`.
fn is_page_number(text: &str) -> bool {
    let is_number = |word: &&str| word.parse::<u16>().is_ok() || is_roman(word);
    let words = wording::words(text).filter(|word| !wording::is_one_of(word, &["page", "of"])).collect_vec();
    !text.contains('.')
        && match words.as_slice() {
            [number] => is_number(number),
            [part, number] => {
                is_number(number) && (is_number(part) || (part.len() == 1 && number.len() == 1))
            }
            _ => false,
        }
}
