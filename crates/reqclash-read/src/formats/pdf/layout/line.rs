//! Words that share a baseline.

use itertools::Itertools;

use crate::formats::pdf::drawing::Word;
use crate::text::id;

/// A word of a line is less than this many ems off its baseline.
const OFF_BASELINE: f32 = 0.5;
/// The em in that test is at most this many times the word's own size, so that a large initial does not
/// take in the next line.
const MOST_SIZE_RATIO: f32 = 2.0;
/// The narrowest gap that is a space, in ems.
const SPACE: f32 = 0.1;
/// A gap of this many ems is a tab, or the space between two cells.
const TAB: f32 = 1.0;
/// Type that differs in size by less than this ratio looks alike.
const SAME_SIZE: f32 = 1.07;

pub(super) struct Line {
    /// At least one word, from left to right.
    pub(super) words: Vec<Word>,
    pub(super) text: String,
    pub(super) page: u32,
    pub(super) left: f32,
    pub(super) right: f32,
    pub(super) baseline: f32,
    pub(super) size: f32,
    pub(super) is_bold: bool,
    /// How far to the right the lines of its column or cell reach.
    pub(super) margin: f32,
}

impl Line {
    pub(super) fn new(mut drawn: Vec<Word>, page: u32) -> Option<Self> {
        drawn.sort_by(|a, b| a.left.total_cmp(&b.left));
        let words: Vec<Word> = drawn.into_iter().coalesce(join).collect();
        let typical = words.iter().max_by_key(|word| word.text.len())?;
        let right = words.last()?.right;
        Some(Self {
            text: words.iter().map(|word| &word.text).join(" "),
            page,
            left: words.first()?.left,
            right,
            baseline: typical.baseline,
            size: typical.size,
            is_bold: words.iter().all(|word| word.is_bold || !word.text.contains(char::is_alphabetic))
                && typical.is_bold,
            margin: right,
            words,
        })
    }

    /// The stretches of words between tabs.
    pub(super) fn spans(&self) -> impl Iterator<Item = &[Word]> {
        self.words.chunk_by(|word, next| next.left - word.right < TAB * self.size)
    }

    /// Whether its first letter is in lower case. Digits before it are ignored, so `500 ms` counts.
    pub(super) fn starts_in_lower_case(&self) -> bool {
        self.text.chars().find(|c| c.is_alphabetic()).is_some_and(char::is_lowercase)
    }

    pub(super) fn is_smaller_than(&self, size: f32) -> bool {
        self.size * SAME_SIZE < size
    }

    pub(super) fn is_larger_than(&self, size: f32) -> bool {
        self.size > size * SAME_SIZE
    }
}

/// Makes one word of two that touch, or of one that is printed twice to look bold.
fn join(mut word: Word, next: Word) -> Result<Word, (Word, Word)> {
    let gap = (next.left - word.right) / word.size;
    if word.text == next.text && next.left - word.left < SPACE * word.size {
        Ok(Word { is_bold: true, ..word })
    } else if gap.abs() < SPACE {
        word.text.push_str(&next.text);
        Ok(Word { right: next.right, ..word })
    } else {
        Err((word, next))
    }
}

/// The lines of one page, column or cell, from the top.
pub(super) fn gather(mut words: Vec<Word>, page: u32) -> Vec<Line> {
    words.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows: Vec<(f32, f32, Vec<Word>)> = Vec::new();
    for word in words {
        match rows.last_mut() {
            Some((baseline, size, row))
                if word.baseline - *baseline
                    < OFF_BASELINE * size.max(word.size).min(MOST_SIZE_RATIO * word.size) =>
            {
                if word.size > *size {
                    (*baseline, *size) = (word.baseline, word.size);
                }
                row.push(word);
            }
            _ => rows.push((word.baseline, word.size, vec![word])),
        }
    }
    let mut lines: Vec<_> = rows.into_iter().filter_map(|(.., row)| Line::new(row, page)).collect();
    share_margin(lines.iter_mut().collect());
    lines
}

pub(super) fn share_margin(lines: Vec<&mut Line>) {
    let margin = lines.iter().map(|line| line.right).fold(f32::MIN, f32::max);
    for line in lines {
        line.margin = margin;
    }
}

/// A gap after a marker is a tab if it is this many times the line's next space, which justified text widens.
const MARKER_TAB_SPACES: f32 = 1.4;
/// A tab after a marker is also wider than this many ems.
const MARKER_TAB_EMS: f32 = 0.45;
/// The letters in the longest Roman numeral that is taken for a counter or a page number.
const LONGEST_ROMAN: usize = 6;

const BULLETS: &str = "•◦▪▫■□●○◆◇♦❖‣⁃∙·➢➤►▶✓✔\u{fffd}";
/// Bullets that may also be part of a sentence.
const DASHES: &[&str] = &["-", "–", "—", "−", "*", "+", "→"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MarkerKind {
    Bullet,
    /// `-`
    Dash,
    /// `a)`, `(iv)` or `2.`
    Counter,
    /// `3.2.1`, `REQ-7:` or `[R7]`
    Id,
}

/// The bullet, counter or id with which a line opens.
#[derive(Clone, Copy)]
pub(super) struct Marker {
    pub(super) kind: MarkerKind,
    /// Its length in bytes.
    pub(super) length: usize,
    /// Whether a tab rather than a space follows.
    pub(super) is_set_off: bool,
    /// Where the text after it starts.
    pub(super) indent: f32,
}

impl Marker {
    pub(super) fn of(line: &Line) -> Option<Self> {
        let [first, second, rest @ ..] = line.words.as_slice() else { return None };
        let space = rest.first().map_or(0.0, |third| (third.left - second.right).min(line.size));
        let is_set_off =
            second.left - first.right > (MARKER_TAB_SPACES * space).max(MARKER_TAB_EMS * line.size);
        let word = first.text.as_str();
        let kind = if word.chars().count() == 1 && (BULLETS.contains(word) || word.starts_with(is_private)) {
            MarkerKind::Bullet
        } else if DASHES.contains(&word) || (word == "o" && is_set_off) {
            MarkerKind::Dash
        } else if is_counter(word) {
            MarkerKind::Counter
        } else if id::is_id(bare_id(word)) {
            MarkerKind::Id
        } else {
            return None;
        };
        Some(Self { kind, length: word.len(), is_set_off, indent: second.left })
    }
}

/// An id without the punctuation around it.
pub(super) fn bare_id(word: &str) -> &str {
    word.trim_start_matches(['[', '(']).trim_end_matches([']', ')', ':', '.'])
}

pub(super) fn is_roman(word: &str) -> bool {
    (1..=LONGEST_ROMAN).contains(&word.len())
        && ["ivx", "IVX"].iter().any(|digits| word.chars().all(|c| digits.contains(c)))
}

fn is_private(c: char) -> bool {
    ('\u{e000}'..='\u{f8ff}').contains(&c)
}

fn is_counter(word: &str) -> bool {
    word.trim_start_matches('(').strip_suffix([')', '.']).is_some_and(|counter| {
        let is_letter = counter.len() == 1 && counter.starts_with(char::is_alphabetic);
        is_letter || is_roman(counter) || counter.parse::<u8>().is_ok()
    })
}
