//! Undoes the wrapping of lines: decides whether a line continues the paragraph before it.

use std::collections::HashSet;
use std::ops::Range;

use itertools::Itertools;

use super::line::{Line, Marker, MarkerKind};
use crate::Place;
use crate::prose::Passage;
use crate::table::most_common;
use crate::text::{sentence, wording};

/// The step from line to line, in ems, for a document that has no wrapped line to measure.
const SINGLE_SPACING: f32 = 1.25;
/// Paragraphs are set apart by this many ems more than the usual step.
const PARAGRAPH_SPACE: f32 = 0.25;
/// Steps are rounded to this many parts of an em to find the most common one.
const BINS_PER_EM: f32 = 20.0;
/// The steps, in ems, that can be line spacing: from tight to more than double.
const LINE_STEPS: Range<f32> = 0.9..3.0;
/// A step of more than this many usual ones ends a paragraph even in the middle of a sentence.
const MOST_STEPS: f32 = 2.0;
/// The markers of one list start within this many points of each other.
const MARKER_ALIGNMENT: f32 = 1.0;
/// A line is short if it leaves more than one in this many parts of its width empty.
const SHORT_LINE_PARTS: f32 = 5.0;

/// The line spacing and hyphenation of a document.
pub(super) struct Typesetting {
    /// The step from one line of a paragraph to the next, in ems.
    step: f32,
    spelling: Spelling,
}

impl Typesetting {
    pub(super) fn of(lines: &[&Line]) -> Self {
        let wrapped = lines.iter().tuple_windows().filter(|(_, next)| next.starts_in_lower_case());
        let steps =
            wrapped.filter_map(|(line, next)| step(line, next)).filter(|step| LINE_STEPS.contains(step));
        let usual = most_common(steps.map(|step| (step * BINS_PER_EM).round() as usize));
        Self {
            step: usual.map_or(SINGLE_SPACING, |(bins, _)| bins as f32 / BINS_PER_EM),
            spelling: Spelling::of(lines),
        }
    }
}

/// The step between two baselines in ems, unless `next` opens another column or page.
fn step(line: &Line, next: &Line) -> Option<f32> {
    (line.page == next.page && next.baseline > line.baseline)
        .then(|| (next.baseline - line.baseline) / next.size)
}

pub(super) struct Paragraph {
    /// The marker is still part of its text.
    pub(super) passage: Passage,
    pub(super) marker: Option<Marker>,
    /// Where its first line starts.
    pub(super) left: f32,
    pub(super) is_bold: bool,
    pub(super) lines: usize,
    pub(super) last: Line,
}

impl Paragraph {
    pub(super) fn new(line: Line) -> Self {
        Self {
            passage: Passage::new(Place::Page(line.page), &line.text),
            marker: Marker::of(&line),
            left: line.left,
            is_bold: line.is_bold,
            lines: 1,
            last: line,
        }
    }

    pub(super) fn append(&mut self, line: Line, typesetting: &Typesetting) {
        let text = &mut self.passage.text;
        match typesetting.spelling.line_join(&self.last.text, &line.text) {
            LineJoin::Space => text.push(' '),
            LineJoin::Nothing => {}
            LineJoin::DropHyphen => _ = text.pop(),
        }
        if line.page != self.last.page {
            self.passage.breaks.push((text.len(), Place::Page(line.page)));
        }
        text.push_str(&line.text);
        self.is_bold &= line.is_bold;
        self.lines += 1;
        self.last = line;
    }

    pub(super) fn is_continued_by(&self, line: &Line, typesetting: &Typesetting) -> bool {
        let last = &self.last;
        let is_closed = sentence::is_finished(&last.text) || last.text.ends_with([':', ';']);
        let is_mid_sentence = !is_closed && line.starts_in_lower_case();
        let step = step(last, line);
        if line.page > last.page + 1 || step.is_some_and(|step| step > MOST_STEPS * typesetting.step) {
            return false;
        }
        if Marker::of(line).is_some_and(|marker| self.ends_at(marker, line, is_closed)) {
            return false;
        }
        let is_spaced = step.is_some_and(|step| step > typesetting.step + PARAGRAPH_SPACE);
        if is_mid_sentence {
            let is_fragment = self.lines == 1
                && (self.is_bold || self.marker.is_none())
                && !wording::is_normative(&last.text);
            return !(self.is_short(line) && (is_spaced || is_fragment));
        }
        // A tag such as "(TBC)" may be wrapped onto a line of its own, in any type.
        if line.words.len() == 1 && line.text.starts_with('(') && !is_spaced {
            return true;
        }
        let is_restyled = last.is_smaller_than(line.size)
            || last.is_larger_than(line.size)
            || (self.is_bold != line.is_bold && (self.is_bold || is_closed));
        if is_restyled || is_spaced {
            return false;
        }
        if !is_closed {
            return !self.is_short(line);
        }
        // Between two sentences, only a full line and a matching indent show that they belong together.
        let is_at = |left: f32| (line.left - left).abs() < line.size / 2.0;
        let has_hanging_indent = self.marker.is_some_and(|marker| is_at(marker.indent));
        let is_aligned =
            is_at(last.left) || (self.lines == 1 && line.left < last.left && self.marker.is_none());
        self.room_left(line) < 0.0
            && (has_hanging_indent
                || (is_aligned && step.is_some())
                || (step.is_none() && sentence::is_continuation(&line.text)))
    }

    /// Whether `marker` opens something new, rather than being a word that was wrapped onto `line`.
    fn ends_at(&self, marker: Marker, line: &Line, is_closed: bool) -> bool {
        let is_sibling = self.marker.is_some_and(|own| own.kind == marker.kind)
            && (line.left - self.left).abs() < MARKER_ALIGNMENT;
        let opens_sentence = line.text[marker.length..].trim_start().starts_with(char::is_uppercase);
        match marker.kind {
            _ if marker.is_set_off => true,
            MarkerKind::Bullet => true,
            MarkerKind::Dash | MarkerKind::Counter => is_closed || is_sibling || self.room_left(line) > 0.0,
            MarkerKind::Id => {
                let is_nested = self.marker.is_some()
                    && line.text[..marker.length].ends_with('.')
                    && !sentence::ends_mid_sentence(&self.last.text, &line.text);
                opens_sentence && (is_closed || is_sibling || is_nested || self.is_short(line))
            }
        }
    }

    /// What would be left of the last line, in ems, if the first word of `next` were added to it.
    fn room_left(&self, next: &Line) -> f32 {
        let word = next.words.first().map_or(0.0, |word| word.right - word.left);
        (self.last.margin - self.last.right - word) / self.last.size - 1.0
    }

    /// Whether the last line stops well before the margin, even if the paragraph is indented on the right.
    fn is_short(&self, next: &Line) -> bool {
        self.room_left(next) * self.last.size > (self.last.margin - self.last.left) / SHORT_LINE_PARTS
    }
}

/// Words that make compounds, and seldom start or end a longer word.
const FIRST_HALVES: &[&str] = &[
    "self", "non", "anti", "cross", "well", "half", "high", "low", "real", "fail", "built", "long", "short",
    "full",
];
const SECOND_HALVES: &[&str] = &[
    "based", "only", "free", "safe", "time", "level", "specific", "defined", "critical", "related", "up",
    "off",
];
/// Syllables that end many words and start few.
const ENDINGS: &[&str] = &[
    "tion", "sion", "ment", "ture", "ing", "ity", "ities", "able", "ible", "ance", "ence", "ness", "tive",
    "ally", "ous", "ler",
];

/// Both halves of a split must be longer than this to pass for words of their own.
const LONGEST_SYLLABLE: usize = 3;

/// What stands between two lines once they are joined.
enum LineJoin {
    Space,
    /// `self-` and `test`
    Nothing,
    /// `tempera-` and `ture`
    DropHyphen,
}

/// How the document spells its words, which tells whether a hyphen at the end of a line belongs to a word.
struct Spelling {
    /// The document's words in lower case, without the halves of those that are split.
    words: HashSet<String>,
    /// Whether the document hyphenates words at line ends, if there is evidence either way.
    splits_words: Option<bool>,
}

impl Spelling {
    fn of(lines: &[&Line]) -> Self {
        let mut words = HashSet::new();
        let mut splits = Vec::new();
        let mut tokens = lines.iter().flat_map(|line| line.text.split(' '));
        while let Some(token) = tokens.next() {
            match token.strip_suffix('-').filter(|head| !head.is_empty()) {
                Some(head) => splits.extend(tokens.next().map(|tail| (key(head), key(tail)))),
                None => _ = words.insert(key(token)),
            }
        }
        let is_seen = |separator| {
            splits.iter().any(|(head, tail)| words.contains(&[head, tail].iter().join(separator)))
        };
        Self { splits_words: is_seen("").then_some(true).or(is_seen("-").then_some(false)), words }
    }

    fn line_join(&self, before: &str, after: &str) -> LineJoin {
        let last = before.rsplit(' ').next().unwrap_or_default();
        let next = after.split(' ').next().unwrap_or_default();
        match last.strip_suffix(['-', '/', '–', '—']) {
            None | Some("") => LineJoin::Space,
            // "pre- and post-firing"
            Some(_) if ["and", "or"].contains(&next) && last.ends_with('-') => LineJoin::Space,
            Some(head) if last.ends_with('-') && self.is_one_word(head, next) => LineJoin::DropHyphen,
            Some(_) if last.ends_with(['–', '—']) && next.starts_with(char::is_uppercase) => {
                LineJoin::Space
            }
            Some(_) => LineJoin::Nothing,
        }
    }

    fn is_one_word(&self, head: &str, tail: &str) -> bool {
        let is_within_letters = head.ends_with(char::is_lowercase) && tail.starts_with(char::is_lowercase);
        let (head, tail) = (key(head), key(tail));
        if self.words.contains(&format!("{head}-{tail}")) {
            return false;
        }
        let are_whole_words = head.len().min(tail.len()) > LONGEST_SYLLABLE
            && !head.ends_with(['a', 'i', 'o', 'u'])
            && !ENDINGS.iter().any(|ending| tail.starts_with(ending));
        let is_compound = !self.splits_words.unwrap_or(!are_whole_words)
            || head.contains('-')
            || tail.contains('-')
            || wording::is_one_of(&head, FIRST_HALVES)
            || wording::is_one_of(&tail, SECOND_HALVES)
            || (self.words.contains(&head) && self.words.contains(&tail));
        self.words.contains(&format!("{head}{tail}")) || (is_within_letters && !is_compound)
    }
}

fn key(word: &str) -> String {
    word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
}
