//! Lays the cells of a table out in columns, whatever is merged or nested in it.

use super::element::Element;
use super::style::{ParagraphLayout, Styles};
use crate::Place;
use crate::prose::{Block, Passage};
use crate::table::Row;
use crate::text::{id, wording};

/// The most columns that a table in Word can have.
const MOST_COLUMNS: usize = 63;

/// A merged cell is repeated in each of its rows up to this many bytes. A longer text is no id or category.
const LONGEST_SHARED: usize = 200;

/// Whether a table only frames part of the document: a single cell, or a single column with headings.
pub(super) fn is_layout(rows: &[Element], styles: &Styles) -> bool {
    let is_heading = |paragraph: Element| {
        ParagraphLayout::of(paragraph).over(styles.of_paragraph(paragraph).layout).is_heading()
    };
    rows.iter().all(|row| row.parts("tc").len() == 1)
        && (rows.len() == 1 || rows.iter().flat_map(|row| row.parts("p")).any(is_heading))
}

#[derive(Default)]
pub(super) struct Grid {
    rows: Vec<Row>,
    /// Tables within cells that have requirements of their own.
    nested: Vec<Block>,
}

impl Grid {
    /// Adds a row, given with the blocks of each of its cells.
    pub(super) fn add(&mut self, row: Element, cells: Vec<(Element, Vec<Block>)>, place: Place) {
        let mut texts = Vec::new();
        let mut gap = row.child("trPr").and_then(|properties| properties.number("gridBefore")).unwrap_or(0);
        for (cell, blocks) in cells {
            texts.resize(texts.len() + MOST_COLUMNS.saturating_sub(texts.len()).min(gap), String::new());
            let properties = cell.child("tcPr");
            let merge = properties.and_then(|properties| properties.child("vMerge"));
            let is_merged_up = merge.is_some_and(|merge| merge.attribute("val") != Some("restart"));
            texts.push(if is_merged_up { self.shared(texts.len()) } else { self.text(blocks) });
            gap = properties
                .and_then(|properties| properties.number("gridSpan"))
                .unwrap_or(1_usize)
                .saturating_sub(1);
        }
        self.rows.push(Row { place, cells: texts });
    }

    pub(super) fn into_blocks(mut self) -> impl Iterator<Item = Block> {
        self.rows.retain(|row| row.filled().next().is_some());
        (!self.rows.is_empty()).then_some(Block::Table(self.rows)).into_iter().chain(self.nested)
    }

    /// What a merged cell passes down a column. A requirement is not passed on, or it would count twice.
    fn shared(&self, column: usize) -> String {
        let above = self.rows.last().and_then(|row| row.cell(column));
        above
            .filter(|text| text.len() <= LONGEST_SHARED && !wording::is_normative(text))
            .unwrap_or_default()
            .to_owned()
    }

    fn text(&mut self, blocks: Vec<Block>) -> String {
        let mut lines = Vec::new();
        for block in blocks {
            match block {
                Block::Heading(passage) | Block::Paragraph(passage) | Block::Item { passage, .. } => {
                    lines.push(line(passage));
                }
                Block::Table(rows) if !rows.iter().flat_map(Row::filled).any(wording::is_normative) => {
                    lines.extend(rows.iter().map(Row::summary));
                }
                other => self.nested.push(other),
            }
        }
        lines.join("\n")
    }
}

/// A passage as it would be typed, with its label.
fn line(Passage { label, text, .. }: Passage) -> String {
    let Some(label) = label else { return text };
    let bare = label.trim_matches(|c: char| !c.is_alphanumeric());
    match bare {
        _ if text.is_empty() => bare.to_owned(),
        "" => format!("- {text}"),
        _ if id::is_id(bare) && !id::is_number(bare) => format!("{bare}: {text}"),
        _ => format!("{label} {text}"),
    }
}
