//! Words that share a baseline.

use itertools::Itertools;

use crate::formats::pdf::drawing::Word;
use crate::text::id;

/// In ems: how far off the baseline a word of the line may stand, and the least gap that is a space.
const OFF_BASELINE: f32 = 0.5;
const SPACE: f32 = 0.1;
/// A gap of this many ems is a tab, or the space between two cells.
const TAB: f32 = 1.0;
/// Type that differs in size by less than this ratio looks alike.
const SAME_SIZE: f32 = 1.07;

pub(super) struct Line {
    /// From the left, and at least one.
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

    /// Whether its first letter is, so that `500 ms` counts.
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
                if word.baseline - *baseline < OFF_BASELINE * size.max(word.size).min(2.0 * word.size) =>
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

const BULLETS: &str = "•◦▪▫■□●○◆◇♦❖‣⁃∙·➢➤►▶✓✔\u{fffd}";
/// Bullets that may also be part of a sentence.
const DASHES: &[&str] = &["-", "–", "—", "−", "*", "+", "→"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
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
    pub(super) kind: Kind,
    /// In bytes.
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
        let is_set_off = second.left - first.right > (1.4 * space).max(0.45 * line.size);
        let word = first.text.as_str();
        let kind = if word.chars().count() == 1 && (BULLETS.contains(word) || word.starts_with(is_private)) {
            Kind::Bullet
        } else if DASHES.contains(&word) || (word == "o" && is_set_off) {
            Kind::Dash
        } else if is_counter(word) {
            Kind::Counter
        } else if id::is_id(bare_id(word)) {
            Kind::Id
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
    (1..=6).contains(&word.len())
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
