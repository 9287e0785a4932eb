//! Walks through the document in reading order, counting lists, fields and places as Word would.

use std::mem;

use itertools::Itertools;

use super::element::Element;
use super::numbering::{Number, Numbering};
use super::paragraph::Paragraph;
use super::style::{ParagraphLayout, Styles};
use super::table::{self, Grid};
use super::text::{DELETED, Fields, Text};
use crate::prose::{Block, Passage};
use crate::{Place, limit};

pub(super) struct Body<'a> {
    styles: Styles<'a>,
    numbering: Numbering<'a>,
    fields: Fields,
    position: Position,
    /// The row or the text box that is being read, in which paragraphs are not counted.
    container: Option<Place>,
    /// The ranks of the last list item and of the items that it is nested in.
    ranks: Vec<(i32, usize)>,
    blocks: Vec<Block>,
    /// These are held back until the section ends, so that none comes between a lead-in and its list.
    skipped: Vec<Block>,
}

impl<'a> Body<'a> {
    pub(super) fn new(styles: Styles<'a>, numbering: Numbering<'a>) -> Self {
        let (fields, position, container, ranks, blocks, skipped) = Default::default();
        Self { styles, numbering, fields, position, container, ranks, blocks, skipped }
    }

    pub(super) fn finish(mut self) -> Vec<Block> {
        self.blocks.append(&mut self.skipped);
        self.blocks
    }

    pub(super) fn read(&mut self, parent: Element<'a>) {
        let mut text = Text::default();
        let mut children = parent.children().peekable();
        while let Some(element) = children.next() {
            match element.name() {
                "p" => {
                    let style = self.styles.of_paragraph(element);
                    text.add(element, style.format, &self.styles, &mut self.fields);
                    let is_mark_deleted = is_deleted(element.child("pPr").and_then(|it| it.child("rPr")));
                    // Without its mark a paragraph has no number, and what is left of it runs on into the next.
                    if is_mark_deleted && text.is_blank() {
                        self.paragraph(
                            mem::take(&mut text),
                            ParagraphLayout::default(),
                            ParagraphLayout::default(),
                        );
                    } else if !is_mark_deleted || children.peek().is_none_or(|next| next.name() != "p") {
                        self.paragraph(mem::take(&mut text), ParagraphLayout::of(element), style.layout);
                    }
                }
                "tbl" => self.table(element),
                "altChunk" => {
                    let text = "open the document in Word and save it, to have this part read".to_owned();
                    self.skipped.push(Block::Unread {
                        place: self.place_of_invisible(),
                        why: "embedded file",
                        text,
                    });
                }
                "sdtPr" if element.switch("showingPlcHdr") == Some(true) => break,
                _ => self.read(element),
            }
        }
    }

    fn paragraph(&mut self, mut text: Text<'a>, own: ParagraphLayout<'a>, inherited: ParagraphLayout<'a>) {
        let layout = own.over(inherited);
        let number = self
            .numbering
            .next(layout)
            .map(|number| Number { indent: own.indent.or(number.indent).or(inherited.indent), ..number });
        let hidden_id = text.take_hidden_id();
        let left_out: Vec<_> = text.left_out().collect();
        let paragraph =
            Paragraph { text: text.shown(), layout, number, hidden_id, is_strong: !text.has_regular_text };

        let is_bare_id =
            paragraph.has_id() && left_out.is_empty() && !layout.is_heading() && !text.has_hidden_mark;
        let place = if paragraph.text.is_empty() && !is_bare_id {
            self.place_of_invisible()
        } else if layout.is_contents || text.is_contents {
            let place = Place::Named("contents".to_owned());
            self.skip(place.clone(), "table of contents", paragraph.text);
            place
        } else if paragraph.is_heading() && self.container.is_none() {
            self.heading(&paragraph)
        } else {
            self.running_text(&paragraph)
        };
        for (why, text) in left_out {
            self.skip(place.clone(), why, text);
        }
        for text_box in text.text_boxes {
            let place = self.container.clone().unwrap_or_else(|| Place::Named(format!("{place}, text box")));
            let blocks = self.read_container(text_box, place);
            self.blocks.extend(blocks);
        }
    }

    fn heading(&mut self, heading: &Paragraph) -> Place {
        let title = heading.text.split_whitespace().join(" ");
        let place = self.position.heading(heading.section_number(), &title);
        let label = heading.label().map(str::to_owned);
        self.ranks.clear();
        self.blocks.append(&mut self.skipped);
        self.blocks.push(Block::Heading(Passage { label, ..Passage::new(place.clone(), title) }));
        place
    }

    fn running_text(&mut self, paragraph: &Paragraph) -> Place {
        let place = self.container.clone().unwrap_or_else(|| self.position.paragraph());
        let rank = paragraph.rank();
        self.ranks.retain(|&above| rank.is_some_and(|rank| above < rank));
        let depth = rank.map(|_| self.ranks.len());
        self.ranks.extend(rank.filter(|_| self.ranks.len() < limit::DEPTH));
        self.blocks.extend(paragraph.passages(&place).into_iter().map(|passage| match depth {
            Some(depth) if passage.label.is_some() => Block::Item { passage, depth },
            _ => Block::Paragraph(passage),
        }));
        place
    }

    fn table(&mut self, table: Element<'a>) {
        let place = self.container.clone().unwrap_or_else(|| self.position.table());
        let rows = table.parts("tr");
        if table::is_layout(&rows, &self.styles) {
            return rows.into_iter().for_each(|row| self.read(row));
        }
        let mut grid = Grid::default();
        for (number, row) in (1..).zip(rows) {
            let place =
                self.container.clone().unwrap_or_else(|| Place::Named(format!("{place}, row {number}")));
            if is_deleted(row.child("trPr")) {
                self.skip(place, DELETED, row.parts("p").into_iter().map(Element::raw_text).join(" "));
            } else {
                let cells = row
                    .parts("tc")
                    .into_iter()
                    .map(|cell| (cell, self.read_container(cell, place.clone())))
                    .collect();
                grid.add(row, cells, place);
            }
        }
        self.blocks.extend(grid.into_blocks());
    }

    /// The blocks of a cell or a text box, which all have one place.
    fn read_container(&mut self, container: Element<'a>, place: Place) -> Vec<Block> {
        let (blocks, ranks) = (mem::take(&mut self.blocks), mem::take(&mut self.ranks));
        let outer = self.container.replace(place);
        self.read(container);
        (self.container, self.ranks) = (outer, ranks);
        mem::replace(&mut self.blocks, blocks)
    }

    fn place_of_invisible(&self) -> Place {
        self.container.clone().unwrap_or_else(|| self.position.between_paragraphs())
    }

    fn skip(&mut self, place: Place, why: &'static str, text: String) {
        self.skipped.push(Block::Skipped { place, why, text });
    }
}

/// Whether the properties of a row or a paragraph mark track its removal.
fn is_deleted(properties: Option<Element>) -> bool {
    properties.is_some_and(|properties| properties.child("del").or(properties.child("moveFrom")).is_some())
}

/// How much of a heading without a number is quoted, in characters.
const EXCERPT_CHARACTERS: usize = 40;

/// Says where a paragraph is. The file has no pages, so a person finds the heading and counts from there.
#[derive(Default)]
struct Position {
    section: Option<String>,
    paragraphs: usize,
    tables: usize,
}

impl Position {
    fn heading(&mut self, number: Option<&str>, title: &str) -> Place {
        let section = match number {
            Some(number) if number.contains(' ') => number.to_owned(),
            Some(number) => format!("section {number}"),
            None => format!(
                "section \"{}\"",
                title.chars().take(EXCERPT_CHARACTERS).collect::<String>().trim_end()
            ),
        };
        *self = Self { section: Some(section.clone()), ..Self::default() };
        Place::Named(section)
    }

    fn paragraph(&mut self) -> Place {
        self.paragraphs += 1;
        self.named(format!("paragraph {}", self.paragraphs))
    }

    /// The place of invisible content, which a person would not count as a paragraph.
    fn between_paragraphs(&self) -> Place {
        match self.paragraphs {
            0 => self.named("at the start".to_owned()),
            count => self.named(format!("after paragraph {count}")),
        }
    }

    fn table(&mut self) -> Place {
        self.tables += 1;
        self.named(format!("table {}", self.tables))
    }

    fn named(&self, part: String) -> Place {
        Place::Named(match &self.section {
            Some(section) => format!("{section}, {part}"),
            None => part,
        })
    }
}
