//! What is drawn on each page: words and ruled lines, with their positions.

mod content;
mod encoding;
mod font;
mod geometry;
mod page_builder;
mod text;

use std::panic::{AssertUnwindSafe, catch_unwind};

use lopdf::Document;

use super::file::PageObject;
use crate::{Limit, Place, Problem};
use content::Interpreter;

/// A scanner may stamp a date or a page number on its picture, but no more words than this.
const MOST_STAMP_WORDS: usize = 12;

/// In square points. This is about half of an A4 or a letter page, which a figure with its caption seldom fills.
const LEAST_SCAN_AREA: f32 = 240_000.0;
/// A picture of this area leaves room only for a header and a footer, which have at most this many words.
const FULL_PAGE_AREA: f32 = 400_000.0;
const MOST_MARGIN_WORDS: usize = 60;

/// Positions are in points, rightwards and downwards with the page turned so that its text is upright.
#[derive(Default)]
pub(super) struct Page {
    pub(super) number: u32,
    pub(super) words: Vec<Word>,
    /// Text that runs in another direction, as a watermark does.
    pub(super) rotated_text: String,
    pub(super) horizontals: Vec<Rule>,
    pub(super) verticals: Vec<Rule>,
    pub(super) fault: Option<PageFault>,
    /// The area of its pictures, in square points.
    image_area: f32,
}

impl Page {
    pub(super) fn is_picture(&self) -> bool {
        self.image_area > 0.0 && self.words.len() <= MOST_STAMP_WORDS
    }

    pub(super) fn is_scan(&self) -> bool {
        (self.is_picture() && self.image_area > LEAST_SCAN_AREA)
            || (self.image_area > FULL_PAGE_AREA && self.words.len() <= MOST_MARGIN_WORDS)
    }
}

pub(super) struct Word {
    /// Never empty.
    pub(super) text: String,
    pub(super) left: f32,
    pub(super) right: f32,
    pub(super) baseline: f32,
    pub(super) size: f32,
    pub(super) is_bold: bool,
}

/// A straight line that lies `at` one coordinate and runs along the other.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub(super) at: f32,
    pub(super) from: f32,
    pub(super) to: f32,
}

/// Why some of a page's text may be missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(super) enum PageFault {
    #[error("the data of this page is corrupt")]
    Corrupt,
    #[error("its drawing instructions are broken")]
    Content,
    #[error("a font does not say which letters its shapes stand for")]
    Font,
}

pub(super) fn pages<'a>(file: &'a Document, objects: &[PageObject<'a>]) -> Result<Vec<Page>, Problem> {
    let mut interpreter = Interpreter::new(file);
    let draw = |(number, object)| {
        let page = catch_unwind(AssertUnwindSafe(|| interpreter.page(object)))
            .unwrap_or_else(|_| Ok(Page { fault: Some(PageFault::Content), ..Page::default() }))
            .map_err(|limit: Limit| Problem::LimitExceeded { limit, place: Some(Place::Page(number)) })?;
        Ok(Page { number, ..page })
    };
    (1..).zip(objects).map(draw).collect()
}
