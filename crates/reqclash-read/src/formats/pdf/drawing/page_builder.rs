//! Gathers glyphs into words as they are drawn, and turns the page upright.

use std::mem;

use itertools::Itertools;

use super::geometry::{Point, Segment};
use super::{Page, PageFault, Rule, Word, encoding};
use crate::text::typography;

/// A gap of this share of a space's width separates words.
const GAP: f32 = 0.6;
/// On a page that draws its spaces, a gap without one has to be wider to separate words.
const GAP_WITHOUT_SPACE: f32 = 0.8;
/// A gap in which a space was drawn separates words even if it is narrow.
const GAP_WITH_SPACE: f32 = 0.15;
/// A glyph of the same word is less than this many ems off its baseline, which allows for exponents.
const MOST_RISE: f32 = 0.6;
/// A glyph of the same word starts less than this many ems before the last one, as an accent may.
const MOST_BACKSTEP: f32 = 0.3;
/// The same glyph again within this many ems is overprinted to look bold.
const OVERPRINT_DISTANCE: f32 = 0.05;
/// An exponent is smaller than this share of its word's size.
const EXPONENT_SIZE: f32 = 0.9;
/// An exponent is raised by more than this many ems.
const EXPONENT_RISE: f32 = 0.15;
/// An exponent is cut at this many bytes, since it is written again for each of its glyphs.
const LONGEST_EXPONENT: usize = 32;
/// More unknown glyphs than this in one word mean unreadable text, and not just an odd symbol.
const MOST_UNKNOWN_GLYPHS: usize = 2;
/// The text that OCR lays over a scan leans by up to this many degrees.
const MOST_SKEW: i16 = 3;
/// A rule may deviate from horizontal or vertical by this many points.
const RULE_TOLERANCE: f32 = 1.0;

/// A drawn glyph. Its position is in the coordinates of its own direction.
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
pub(super) struct PageBuilder {
    /// The words, each with the direction in which it runs.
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
    pub(super) image_area: f32,
    pub(super) fault: Option<PageFault>,
}

impl PageBuilder {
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
            if rise.abs() < MOST_RISE * em
                && start.x > last_start - MOST_BACKSTEP * em
                && start.x - word.right < widest
            {
                let is_overprint =
                    (start.x - last_start).abs() < OVERPRINT_DISTANCE * em && word.text.ends_with(&text);
                if size < EXPONENT_SIZE * word.size && rise > EXPONENT_RISE * em {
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
        let mut page = Page { image_area: self.image_area, fault: self.fault, ..Page::default() };
        for (degrees, word) in self.words {
            if word.text.chars().filter(|&c| c == char::REPLACEMENT_CHARACTER).count() > MOST_UNKNOWN_GLYPHS {
                page.fault = Some(PageFault::Font);
            }
            if (degrees - up + MOST_SKEW).rem_euclid(360) <= 2 * MOST_SKEW {
                page.words.push(turned(word, degrees, up));
            } else {
                page.rotated_text.extend([&word.text, " "]);
            }
        }
        for (from, to) in self.segments {
            let (from, to) = (from.rotated_to(up), to.rotated_to(up));
            let rule = |at, from: f32, to: f32| Rule { at, from: from.min(to), to: from.max(to) };
            let extent = to - from;
            match (extent.x.abs() <= RULE_TOLERANCE, extent.y.abs() <= RULE_TOLERANCE) {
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
    // `rotated_to` is its own inverse, so the first call gives the page's own coordinates.
    let start = Point { x: word.left, y: word.baseline }.rotated_to(from).rotated_to(to);
    Word { left: start.x, right: start.x + (word.right - word.left), baseline: start.y, ..word }
}
