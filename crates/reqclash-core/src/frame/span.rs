//! Places in a requirement's text.

use std::ops::Range;

use itertools::Itertools;

/// A half-open range of bytes in a requirement's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    start: usize,
    end: usize,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The bytes covered.
    pub fn bytes(self) -> Range<usize> {
        self.start..self.end
    }

    /// The same range counted in Unicode scalar values.
    pub fn chars(self, text: &str) -> Range<usize> {
        let start = text[..self.start].chars().count();
        start..start + self.of(text).chars().count()
    }

    /// The words covered.
    pub fn of(self, text: &str) -> &str {
        &text[self.bytes()]
    }

    /// The words covered, on one line.
    pub fn quote(self, text: &str) -> String {
        self.of(text).split_whitespace().join(" ")
    }

    /// The smallest span that covers both.
    pub(crate) fn to(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// The bytes between the two.
    pub(crate) fn gap(self, other: Self) -> usize {
        self.start.max(other.start).saturating_sub(self.end.min(other.end))
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// Sorts spans, and joins those that overlap or have no word between them.
    pub(crate) fn merge(mut spans: Vec<Self>, text: &str) -> Vec<Self> {
        spans.sort_unstable();
        spans.dedup_by(|next, kept| {
            let joined =
                next.start <= kept.end || text[kept.end..next.start].trim_matches([' ', '-', '_']).is_empty();
            if joined {
                *kept = kept.to(*next);
            }
            joined
        });
        spans
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_range_converts_to_characters() {
        assert_eq!(Span::new(4, 10).chars("≤ 50 µL"), 2..7);
    }

    #[test]
    fn neighbouring_words_merge_and_distant_ones_do_not() {
        let spans = vec![Span::new(12, 16), Span::new(0, 3), Span::new(4, 7)];
        assert_eq!(Span::merge(spans, "red hot and wide"), [Span::new(0, 7), Span::new(12, 16)]);
    }
}
