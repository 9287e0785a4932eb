//! What a line opens with, and whether it reaches the margin.

use std::ops::RangeInclusive;

use crate::text::label::{after_bullet, leading_id};
use crate::text::{sentence, wording};

const RULES: &[char] = &['=', '-', '_', '*', '~'];
/// A rule has at least this many characters. Fewer are a bullet or a dash.
const SHORTEST_RULE: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) number: u64,
    pub(super) indent: usize,
    pub(super) opens_page: bool,
    /// The whole line, trimmed.
    pub(super) whole: &'a str,
    pub(super) mark: Mark<'a>,
    /// What follows the mark.
    pub(super) text: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark<'a> {
    None,
    Blank,
    /// `=====`, which also underlines a heading.
    Rule,
    /// `## Braking`
    Heading,
    /// `-`, `•`, `a)` or `(iv)`
    Bullet,
    /// `REQ-1:`, `[R1]`, `3.2.1` or `4.`
    Id(&'a str),
}

impl<'a> Line<'a> {
    pub(super) fn new(number: u64, raw: &'a str) -> Self {
        let whole = raw.trim();
        let (mark, text) = if whole.is_empty() {
            (Mark::Blank, "")
        } else if whole.len() >= SHORTEST_RULE && whole.chars().all(|c| RULES.contains(&c)) {
            (Mark::Rule, "")
        } else if let Some(text) = after_hashes(whole) {
            (Mark::Heading, text)
        } else {
            let (mark, text) = after_bullet(whole).map_or((Mark::None, whole), |text| (Mark::Bullet, text));
            leading_id(text).map_or((mark, text), |(id, text)| (Mark::Id(id), text))
        };
        Self {
            number,
            indent: raw.len() - raw.trim_start().len(),
            opens_page: false,
            whole,
            mark,
            text: text.trim(),
        }
    }

    pub(super) fn width(&self) -> usize {
        self.indent + self.whole.chars().count()
    }
}

fn after_hashes(line: &str) -> Option<&str> {
    line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')
}

/// Text is not wrapped wider than this.
const WIDEST: usize = 132;
/// The widths at which text is usually wrapped.
const USUAL_WIDTHS: RangeInclusive<usize> = 50..=100;
/// A line is full if the next word would take it past this share of the margin. People wrap unevenly.
const FULL_PERCENT: usize = 90;
/// A text is wrapped only if this many full lines break off in a sentence. One may be chance.
const FEWEST_BROKEN_LINES: usize = 2;
/// In a wrapped text, at least one in this many full lines breaks off in a sentence.
const FULL_LINES_PER_BROKEN: usize = 4;

/// The margin of hard-wrapped text, which tells a line that was wrapped from one that its author ended.
#[derive(Clone, Copy)]
pub(super) struct Margin(usize);

impl Margin {
    /// The margin, if the longest lines often break off in the middle of a sentence.
    pub(super) fn of(lines: &[Line]) -> Option<Self> {
        let margin = Self(lines.iter().map(Line::width).filter(|&width| width <= WIDEST).max()?);
        let full = lines.windows(2).filter(|pair| margin.forces_break(&pair[0], &pair[1]));
        let is_broken = |pair: &&[Line]| {
            let next = pair[1].text;
            let is_rest = !wording::is_normative(next)
                || (!sentence::is_finished(pair[0].text) && (next.contains(". ") || next.ends_with('.')));
            let is_midway = next.starts_with(char::is_lowercase) && is_rest;
            is_midway || sentence::ends_mid_sentence(pair[0].whole, pair[1].whole)
        };
        let broken = full.clone().filter(is_broken).count();
        (broken >= FEWEST_BROKEN_LINES && broken * FULL_LINES_PER_BROKEN >= full.count()).then_some(margin)
    }

    /// Whether `next` is plain text whose first word would hardly have fitted on `line`.
    pub(super) fn forces_break(self, line: &Line, next: &Line) -> bool {
        let word = next.whole.split_whitespace().next().map_or(0, |word| word.chars().count());
        next.mark == Mark::None
            && line.width() <= self.0
            && (line.width() + 1 + word) * 100 > self.0 * FULL_PERCENT
    }
}

/// Whether `line` has the length of a wrapped one, for a text too short to show its margin.
pub(super) fn may_be_full(line: &Line) -> bool {
    USUAL_WIDTHS.contains(&line.width())
}
