//! Finds the margin of hard-wrapped text, which tells a line that ran out of room from one that
//! its author ended.

use super::line::{Line, Mark};
use crate::wording;

/// Text is not wrapped wider than this.
const WIDEST: usize = 132;

#[derive(Clone, Copy)]
pub(super) struct Margin(usize);

impl Margin {
    /// The margin, if the longest lines often break off in the middle of a sentence.
    pub(super) fn of(lines: &[Line]) -> Option<Self> {
        let margin = Self(lines.iter().map(Line::width).filter(|&width| width <= WIDEST).max()?);
        let full = lines.windows(2).filter(|pair| margin.forces_break(&pair[0], &pair[1]));
        let is_midway =
            |line: &Line| line.text.starts_with(char::is_lowercase) && !wording::is_normative(line.text);
        let broken = full.clone().filter(|pair| is_midway(&pair[1])).count();
        (broken >= 2 && broken * 4 >= full.count()).then_some(margin)
    }

    /// Whether `next` is plain text whose first word would hardly have fitted on `line`.
    pub(super) fn forces_break(self, line: &Line, next: &Line) -> bool {
        let word = next.whole.split_whitespace().next().map_or(0, |word| word.chars().count());
        next.mark == Mark::None && line.width() <= self.0 && (line.width() + 1 + word) * 10 > self.0 * 9
    }
}

/// Whether `line` has the length of a wrapped one, for a text too short to show its margin.
pub(super) fn may_be_full(line: &Line) -> bool {
    (50..=100).contains(&line.width())
}
