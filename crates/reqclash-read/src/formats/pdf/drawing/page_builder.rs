//! Gathers glyphs into words as they are drawn, and turns the page upright.

use std::mem;

use itertools::Itertools;

use super::geometry::{Point, Segment};
use super::{Fault, Page, Rule, Word, encoding};
use crate::text::typography;

/// A gap parts words from this share of a space's width. It takes more on a page that draws its
/// spaces, and much less if one was drawn in the gap.
const GAP: f32 = 0.6;
const GAP_WITHOUT_SPACE: f32 = 0.8;
const GAP_WITH_SPACE: f32 = 0.15;
const LONGEST_EXPONENT: usize = 32;
/// The text that OCR lays over a scan leans by up to this many degrees.
const SKEW: i16 = 3;
/// A rule may be off the straight by this many points.
const CROOKED: f32 = 1.0;

/// Its position is as seen when facing its own direction.
pub(super) struct Glyph {
    pub(super) text: String,
    pub(super) start: Point,
    pub(super) end: f32,
    pub(super) degrees: i16,
    pub(super) size: f32,
    /// The width of a space in the same type.
    pub(super) space: f32,
    pub(super) is_bold: bool,
}

#[derive(Default)]
pub(super) struct Ink {
    /// Each with the direction in which it runs.
    words: Vec<(i16, Word)>,
    /// Where the last glyph started.
    last_start: f32,
    /// Where the raised end of the last word starts, and that end as it was drawn.
    raised: Option<(usize, String)>,
    is_after_space: bool,
    draws_spaces: bool,
    /// What the glyphs now being drawn stand for, if the file says so apart from their font.
    pub(super) actual_text: Option<String>,
    pub(super) segments: Vec<Segment>,
    pub(super) has_image: bool,
    pub(super) fault: Option<Fault>,
}

impl Ink {
    pub(super) fn add(&mut self, mut glyph: Glyph) {
        if let Some(text) = &mut self.actual_text {
            glyph.text = encoding::plain_text(&mem::take(text));
        }
        let Glyph { text, start, end, degrees, size, space, is_bold } = glyph;
        if !(start.length() + end + size).is_finite() || size == 0.0 {
            return;
        }
        if !text.is_empty() && text.trim().is_empty() {
            (self.is_after_space, self.draws_spaces) = (true, true);
            return;
        }
        let widest = space
            * match (mem::take(&mut self.is_after_space), self.draws_spaces) {
                (true, _) => GAP_WITH_SPACE,
                (false, true) => GAP_WITHOUT_SPACE,
                (false, false) => GAP,
            };
        let raised = self.raised.take().filter(|(_, raised)| raised.len() < LONGEST_EXPONENT);
        let last_start = mem::replace(&mut self.last_start, start.x);
        if let Some((_, word)) = self.words.last_mut().filter(|(direction, _)| *direction == degrees) {
            let (rise, em) = (word.baseline - start.y, word.size.max(size));
            if rise.abs() < 0.6 * em && start.x > last_start - 0.3 * em && start.x - word.right < widest {
                let is_overprint = (start.x - last_start).abs() < 0.05 * em && word.text.ends_with(&text);
                if size < 0.9 * word.size && rise > 0.15 * em {
                    let (stem, mut raised) = raised.unwrap_or((word.text.len(), String::new()));
                    raised.push_str(&text);
                    word.text.replace_range(stem.., &typography::superscript(&raised));
                    self.raised = Some((stem, raised));
                } else if !is_overprint {
                    word.text.push_str(&text);
                }
                if size > word.size {
                    (word.size, word.baseline) = (size, start.y);
                }
                word.right = word.right.max(end);
                return;
            }
        }
        if !text.is_empty() {
            self.words
                .push((degrees, Word { text, left: start.x, right: end, baseline: start.y, size, is_bold }));
        }
    }

    pub(super) fn into_page(self) -> Page {
        let counts = self.words.iter().counts_by(|&(degrees, _)| degrees);
        let up = counts.into_iter().max_by_key(|&(degrees, count)| (count, -degrees)).unwrap_or_default().0;
        let mut page = Page { has_image: self.has_image, fault: self.fault, ..Page::default() };
        for (degrees, word) in self.words {
            if word.text.chars().filter(|&c| c == char::REPLACEMENT_CHARACTER).count() > 2 {
                page.fault = Some(Fault::Font);
            }
            if (degrees - up + SKEW).rem_euclid(360) <= 2 * SKEW {
                page.words.push(turned(word, degrees, up));
            } else {
                page.slanted.extend([&word.text, " "]);
            }
        }
        for (from, to) in self.segments {
            let (from, to) = (from.facing(up), to.facing(up));
            let rule = |at, from: f32, to: f32| Rule { at, from: from.min(to), to: from.max(to) };
            let extent = to - from;
            match (extent.x.abs() <= CROOKED, extent.y.abs() <= CROOKED) {
                _ if !extent.length().is_finite() => {}
                (false, true) => page.horizontals.push(rule(from.y, from.x, to.x)),
                (true, false) => page.verticals.push(rule(from.x, from.y, to.y)),
                _ => {}
            }
        }
        page
    }
}

fn turned(word: Word, from: i16, to: i16) -> Word {
    // Facing the same way twice leads back to the page's own coordinates.
    let start = Point { x: word.left, y: word.baseline }.facing(from).facing(to);
    Word { left: start.x, right: start.x + (word.right - word.left), baseline: start.y, ..word }
}
