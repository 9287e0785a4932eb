//! A document's blocks to requirements: whatever has an id of its own, and every normative sentence, each
//! with the list that it introduces.

mod aside;
mod caption;
pub(crate) mod clauses;
mod ids;
mod list;
mod numbering;
mod reader;
pub(crate) mod rows;
pub(crate) mod tables;
mod tags;
pub(crate) mod wrapping;

use itertools::Itertools;

use crate::parsed::Parsed;
use crate::table::Row;
use crate::text::{deleted, id, label, sentence, wording};
use crate::{Place, Rows};
use ids::Ids;
use reader::Reader;
use tags::Tags;

pub(crate) fn read(blocks: Vec<Block>, rows: Rows) -> Parsed {
    let blocks = clauses::joined(
        blocks.into_iter().map(Block::without_false_heading).flat_map(Block::without_frame).collect(),
    );
    let tags = Tags::among(blocks.iter().flat_map(Block::texts));
    let blocks = tags.rejoin(blocks);
    let ids = Ids::among(blocks.iter().flat_map(Block::texts));
    Reader::read(&list::pieces(blocks, &ids, &tags), &ids, rows == Rows::Requirements)
}

/// A heading of fewer words is a title even if it has a full stop.
const FEWEST_SENTENCE_WORDS: usize = 5;

/// One piece of a document, in reading order.
pub(crate) enum Block {
    /// Its label is the section's number.
    Heading(Passage),
    /// Its label is a number or an id that the format keeps apart from the text.
    Paragraph(Passage),
    /// An item of a list, whose label is its bullet or counter. The outermost list has depth 0.
    Item { passage: Passage, depth: usize },
    /// No row is blank.
    Table(Vec<Row>),
    /// What is known to be no requirement, such as code or a table of contents.
    Skipped { place: Place, why: &'static str, text: String },
    /// What may hold requirements, and cannot be read.
    Unread { place: Place, why: &'static str, text: String },
}

impl Block {
    fn texts(&self) -> Vec<&str> {
        match self {
            Self::Heading(passage) | Self::Paragraph(passage) | Self::Item { passage, .. } => {
                vec![&passage.text]
            }
            Self::Table(rows) => rows.iter().flat_map(Row::filled).collect(),
            Self::Skipped { .. } | Self::Unread { .. } => Vec::new(),
        }
    }

    fn running_text(&mut self) -> Option<&mut Passage> {
        match self {
            Self::Paragraph(passage) | Self::Item { passage, .. } => Some(passage),
            _ => None,
        }
    }

    /// A table with an id in its first row and one cell in each of the others only frames paragraphs.
    fn without_frame(self) -> Vec<Self> {
        let is_frame = |rows: &[Row]| {
            rows.len() > 1
                && rows[0].filled().next().is_some_and(label::is_name_of_requirement)
                && rows[1..].iter().all(|row| row.filled().all_equal())
                && !rows[0].filled().any(wording::is_requirement)
        };
        match self {
            Self::Table(rows) if is_frame(&rows) => rows
                .iter()
                .map(|row| {
                    Self::Paragraph(Passage::new(row.place.clone(), row.filled().dedup().take(2).join("\t")))
                })
                .collect(),
            other => vec![other],
        }
    }

    /// Standards number every paragraph with a heading's style. One that is a sentence or a note is no heading.
    fn without_false_heading(self) -> Self {
        let is_paragraph = |heading: &Passage| {
            let typed = label::leading_id(&heading.text).filter(|_| heading.label.is_none());
            let (number, text) =
                typed.unwrap_or((heading.label.as_deref().unwrap_or_default(), &heading.text));
            let text = text.trim_start();
            let is_sentence = sentence::is_finished(text)
                && text.ends_with('.')
                && text.split(' ').count() >= FEWEST_SENTENCE_WORDS;
            number.contains('.')
                && id::is_section_number(number)
                && (label::is_remark(text) && !text.ends_with(':')
                    || is_sentence
                    || (deleted::is_placeholder(text) && text.ends_with('.')))
        };
        match self {
            Self::Heading(heading) if is_paragraph(&heading) => Self::Paragraph(heading),
            other => other,
        }
    }
}

/// Running text, with its wrapping undone. An id that is typed at its start is left in the text.
pub(crate) struct Passage {
    pub(crate) label: Option<String>,
    pub(crate) text: String,
    /// Where it starts.
    pub(crate) place: Place,
    /// The byte offsets in the text at which another line or page starts, ascending.
    pub(crate) breaks: Vec<(usize, Place)>,
}

impl Passage {
    pub(crate) fn new(place: Place, text: impl Into<String>) -> Self {
        Self { label: None, text: text.into(), place, breaks: Vec::new() }
    }

    /// Shortens the text to its last `length` bytes, and returns what stood before them.
    fn keep_last(&mut self, length: usize) -> String {
        let cut = self.text.len() - length;
        self.breaks.iter_mut().for_each(|(start, _)| *start = start.saturating_sub(cut));
        self.text.drain(..cut).collect()
    }

    /// Where the text at `offset` stands.
    fn place_at(&self, offset: usize) -> Place {
        let before = &self.breaks[..self.breaks.partition_point(|&(start, _)| start <= offset)];
        before.last().map_or(&self.place, |(_, place)| place).clone()
    }
}
