//! Walks through the document in reading order, counting lists, fields and places as Word would.

use std::mem;

use itertools::Itertools;

use super::element::Element;
use super::numbering::{Number, Numbering};
use super::paragraph::Paragraph;
use super::style::{Layout, Styles};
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
    frame: Option<Place>,
    /// The ranks of the last item and of those that it lies under.
    ranks: Vec<(i32, usize)>,
    blocks: Vec<Block>,
    /// These wait for the end of the section, so as not to part a lead-in from its list.
    asides: Vec<Block>,
}

impl<'a> Body<'a> {
    pub(super) fn new(styles: Styles<'a>, numbering: Numbering<'a>) -> Self {
        let (fields, position, frame, ranks, blocks, asides) = Default::default();
        Self { styles, numbering, fields, position, frame, ranks, blocks, asides }
    }

    pub(super) fn finish(mut self) -> Vec<Block> {
        self.blocks.append(&mut self.asides);
        self.blocks
    }

    pub(super) fn read(&mut self, parent: Element<'a>) {
        let mut text = Text::default();
        let mut children = parent.children().peekable();
        while let Some(element) = children.next() {
            match element.name() {
                "p" => {
                    let style = self.styles.of_paragraph(element);
                    text.add(element, style.look, &self.styles, &mut self.fields);
                    let is_unmarked = is_deleted(element.child("pPr").and_then(|it| it.child("rPr")));
                    // Without its mark a paragraph has no number, and what is left of it runs on into the next.
                    if is_unmarked && text.is_blank() {
                        self.paragraph(mem::take(&mut text), Layout::default(), Layout::default());
                    } else if !is_unmarked || children.peek().is_none_or(|next| next.name() != "p") {
                        self.paragraph(mem::take(&mut text), Layout::of(element), style.layout);
                    }
                }
                "tbl" => self.table(element),
                "altChunk" => {
                    let text = "open the document in Word and save it, to have this part read".to_owned();
                    self.aside(self.unseen(), "embedded file", text);
                }
                "sdtPr" if element.switch("showingPlcHdr") == Some(true) => break,
                _ => self.read(element),
            }
        }
    }

    fn paragraph(&mut self, mut text: Text<'a>, own: Layout<'a>, inherited: Layout<'a>) {
        let layout = own.over(inherited);
        let number = self
            .numbering
            .next(layout)
            .map(|number| Number { indent: own.indent.or(number.indent).or(inherited.indent), ..number });
        let hidden_id = text.take_hidden_id();
        let left_out: Vec<_> = text.left_out().collect();
        let paragraph =
            Paragraph { text: text.shown(), layout, number, hidden_id, is_strong: !text.has_light_type };

        let is_bare_id =
            paragraph.has_id() && left_out.is_empty() && !layout.is_heading() && !text.has_hidden_mark;
        let place = if paragraph.text.is_empty() && !is_bare_id {
            self.unseen()
        } else if layout.is_contents || text.is_contents {
            let place = Place::Named("contents".to_owned());
            self.aside(place.clone(), "table of contents", paragraph.text);
            place
        } else if paragraph.is_heading() && self.frame.is_none() {
            self.heading(&paragraph)
        } else {
            self.running_text(&paragraph)
        };
        for (why, text) in left_out {
            self.aside(place.clone(), why, text);
        }
        for text_box in text.text_boxes {
            let place = self.frame.clone().unwrap_or_else(|| Place::Named(format!("{place}, text box")));
            let blocks = self.framed(text_box, place);
            self.blocks.extend(blocks);
        }
    }

    fn heading(&mut self, heading: &Paragraph) -> Place {
        let title = heading.text.split_whitespace().join(" ");
        let place = self.position.heading(heading.section_number(), &title);
        let label = heading.label().map(str::to_owned);
        self.ranks.clear();
        self.blocks.append(&mut self.asides);
        self.blocks.push(Block::Heading(Passage { label, ..Passage::new(place.clone(), title) }));
        place
    }

    fn running_text(&mut self, paragraph: &Paragraph) -> Place {
        let place = self.frame.clone().unwrap_or_else(|| self.position.paragraph());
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
        let place = self.frame.clone().unwrap_or_else(|| self.position.table());
        let rows = table.parts("tr");
        if table::is_layout(&rows, &self.styles) {
            return rows.into_iter().for_each(|row| self.read(row));
        }
        let mut grid = Grid::default();
        for (number, row) in (1..).zip(rows) {
            let place = self.frame.clone().unwrap_or_else(|| Place::Named(format!("{place}, row {number}")));
            if is_deleted(row.child("trPr")) {
                self.aside(place, DELETED, row.parts("p").into_iter().map(Element::raw_text).join(" "));
            } else {
                let cells = row
                    .parts("tc")
                    .into_iter()
                    .map(|cell| (cell, self.framed(cell, place.clone())))
                    .collect();
                grid.add(row, cells, place);
            }
        }
        self.blocks.extend(grid.into_blocks());
    }

    /// The blocks of a cell or a text box, which all have one place.
    fn framed(&mut self, frame: Element<'a>, place: Place) -> Vec<Block> {
        let (blocks, ranks) = (mem::take(&mut self.blocks), mem::take(&mut self.ranks));
        let outer = self.frame.replace(place);
        self.read(frame);
        (self.frame, self.ranks) = (outer, ranks);
        mem::replace(&mut self.blocks, blocks)
    }

    fn unseen(&self) -> Place {
        self.frame.clone().unwrap_or_else(|| self.position.between_paragraphs())
    }

    fn aside(&mut self, place: Place, why: &'static str, text: String) {
        self.asides.push(Block::Aside { place, why, text });
    }
}

/// Whether the properties of a row or a paragraph mark track its removal.
fn is_deleted(properties: Option<Element>) -> bool {
    properties.is_some_and(|properties| properties.child("del").or(properties.child("moveFrom")).is_some())
}

/// How much of a heading without a number is quoted, in characters.
const EXCERPT: usize = 40;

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
            None => format!("section \"{}\"", title.chars().take(EXCERPT).collect::<String>().trim_end()),
        };
        *self = Self { section: Some(section.clone()), ..Self::default() };
        Place::Named(section)
    }

    fn paragraph(&mut self) -> Place {
        self.paragraphs += 1;
        self.named(format!("paragraph {}", self.paragraphs))
    }

    /// For what a reader would not count, since it does not show.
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
