//! Tells headings, items of lists and plain paragraphs apart, by their type, marker and indent.

use std::collections::HashSet;
use std::iter;

use super::line::{MarkerKind, bare_id};
use super::paragraph::Paragraph;
use crate::prose::{Block, Passage};
use crate::table::most_common;
use crate::text::{id, sentence, wording};

const CAPTIONS: &[&str] = &["table", "figure", "fig"];
/// The most words in a heading that is bold or large.
const LONGEST_HEADING: usize = 20;
/// The most words in a heading that only its number marks.
const LONGEST_PLAIN_HEADING: usize = 9;
/// Items whose markers are more than this many points apart are at different depths.
const INDENT: f32 = 8.0;

pub(super) struct Roles {
    body_size: f32,
    /// Whether the document sets its numbered headings in bold or larger type.
    styles_headings: bool,
    /// The numbers that have others below them, as `3.2` has `3.2.1`.
    sections: HashSet<String>,
    /// Where the markers of the open lists stand, outermost first.
    lists: Vec<f32>,
    /// Whether several lists count from 1, so that `2.1` may be an item of any of them.
    has_many_lists: bool,
    /// The number of the last item that has a counter, and where it stands.
    counter: Option<(String, f32)>,
}

impl Roles {
    pub(super) fn new<'a>(mut paragraphs: impl Iterator<Item = &'a Paragraph> + Clone) -> Self {
        let tenths =
            |it: &Paragraph| iter::repeat_n((it.last.size * 10.0).round() as usize, it.passage.text.len());
        let body_size = most_common(paragraphs.clone().flat_map(tenths)).unwrap_or_default().0 as f32 / 10.0;
        let sections =
            paragraphs.clone().flat_map(|it| id::ancestors(opening(it))).map(str::to_owned).collect();
        let has_many_lists = paragraphs.clone().filter(|it| opening(it) == "1.").count() > 2;
        let mut roles = Self {
            body_size,
            styles_headings: false,
            sections,
            lists: Vec::new(),
            has_many_lists,
            counter: None,
        };
        roles.styles_headings = paragraphs.any(|it| section_number(it).is_some() && roles.stands_out(it));
        roles
    }

    pub(super) fn block(&mut self, paragraph: Paragraph) -> Block {
        if self.is_nested_item(&paragraph) {
            return Block::Item {
                depth: self.depth(paragraph.left),
                passage: labelled("•".to_owned(), paragraph),
            };
        }
        if self.is_heading(&paragraph) {
            self.lists.clear();
            self.counter = None;
            return Block::Heading(match section_number(&paragraph) {
                Some(number) => labelled(number.to_owned(), paragraph),
                None => paragraph.passage,
            });
        }
        match (paragraph.marker, opening(&paragraph)) {
            (Some(marker), word) if marker.kind != MarkerKind::Id => {
                if let Some(number) = section_number(&paragraph) {
                    self.counter = Some((number.to_owned(), paragraph.left));
                }
                let label = if marker.kind == MarkerKind::Counter { word } else { "•" };
                Block::Item {
                    depth: self.depth(paragraph.left),
                    passage: labelled(label.to_owned(), paragraph),
                }
            }
            (marker, word) => {
                self.lists.clear();
                Block::Paragraph(match marker {
                    Some(marker) if marker.is_set_off => labelled(bare_id(word).to_owned(), paragraph),
                    _ => paragraph.passage,
                })
            }
        }
    }

    /// Whether it is numbered and indented as `2.1` is below the item `2.`
    fn is_nested_item(&self, paragraph: &Paragraph) -> bool {
        let outermost = section_number(paragraph).and_then(|number| id::ancestors(number).last());
        let is_below =
            |(number, left): &(String, f32)| outermost == Some(number) && paragraph.left > left + INDENT;
        self.has_many_lists && !self.stands_out(paragraph) && self.counter.as_ref().is_some_and(is_below)
    }

    fn stands_out(&self, paragraph: &Paragraph) -> bool {
        paragraph.is_bold || paragraph.last.is_larger_than(self.body_size)
    }

    fn is_heading(&self, paragraph: &Paragraph) -> bool {
        let text = &paragraph.passage.text;
        let words = text.split(' ').count();
        let is_bulleted = paragraph
            .marker
            .is_some_and(|marker| matches!(marker.kind, MarkerKind::Bullet | MarkerKind::Dash));
        if is_bulleted || words > LONGEST_HEADING || wording::is_normative(text) {
            return false;
        }
        let number = section_number(paragraph);
        if self.stands_out(paragraph) {
            let is_caption =
                wording::opens_with(text, CAPTIONS) && wording::words(text).nth(1).is_some_and(id::is_id);
            let is_title = text.starts_with(char::is_alphanumeric) || paragraph.marker.is_some();
            return number.is_some()
                || (is_title && !is_caption && !text.ends_with(':') && !sentence::is_finished(text));
        }
        number.is_some_and(|number| {
            number.contains('.') && (!self.styles_headings || self.sections.contains(number))
        }) && words <= LONGEST_PLAIN_HEADING
            && !text.ends_with(['.', ':', ';', ','])
    }

    fn depth(&mut self, left: f32) -> usize {
        self.lists.retain(|&outer| outer < left - INDENT);
        self.lists.push(left);
        self.lists.len() - 1
    }
}

/// The marker as it is written.
fn opening(paragraph: &Paragraph) -> &str {
    &paragraph.passage.text[..paragraph.marker.map_or(0, |marker| marker.length)]
}

/// `3.2` or `A.1`, without a final dot.
fn section_number(paragraph: &Paragraph) -> Option<&str> {
    let number = opening(paragraph).trim_end_matches('.');
    id::is_section_number(number).then_some(number)
}

/// The passage with `label` in place of its marker.
fn labelled(label: String, paragraph: Paragraph) -> Passage {
    let cut = opening(&paragraph).len() + 1;
    let Passage { mut text, place, breaks, .. } = paragraph.passage;
    text.drain(..cut);
    let breaks = breaks.into_iter().map(|(offset, place)| (offset.saturating_sub(cut), place)).collect();
    Passage { label: Some(label), text, place, breaks }
}
