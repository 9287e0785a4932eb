//! From the positions of words to what a reader sees: tables, columns, headings, lists and paragraphs.

mod columns;
mod contents;
mod line;
mod page_edges;
mod paragraph;
mod role;
mod ruled;
mod table;
mod unruled;

use std::mem;

use itertools::Itertools;

use super::drawing::Page;
use crate::Place;
use crate::prose::Block;
use line::Line;
use paragraph::{Paragraph, Typesetting};
use role::Roles;
use table::Table;

/// With this many lines, a page's margin is measured on its body alone, since a header may be wider.
const FEWEST_BODY_LINES: usize = 8;

/// In a document of this many pages, a picture on the first is taken for its cover.
const FEWEST_PAGES_WITH_COVER: usize = 5;

/// A line or a table of one page.
enum Piece {
    Line(Line),
    Table(Table),
}

impl Piece {
    fn line(&self) -> Option<&Line> {
        match self {
            Self::Line(line) => Some(line),
            Self::Table(_) => None,
        }
    }

    fn line_mut(&mut self) -> Option<&mut Line> {
        match self {
            Self::Line(line) => Some(line),
            Self::Table(_) => None,
        }
    }

    fn into_line(self) -> Option<Line> {
        match self {
            Self::Line(line) => Some(line),
            Self::Table(_) => None,
        }
    }

    fn lines(&self) -> impl Iterator<Item = &Line> {
        let table = match self {
            Self::Line(_) => None,
            Self::Table(table) => Some(table),
        };
        self.line().into_iter().chain(table.into_iter().flat_map(Table::lines))
    }

    /// The baseline of its first line.
    fn baseline(&self) -> f32 {
        self.lines().next().map_or(0.0, |line| line.baseline)
    }

    fn text(&self) -> String {
        self.lines().map(|line| &line.text).join(" ")
    }

    fn to_skipped(&self, why: &'static str) -> Option<Block> {
        Some(Block::Skipped { place: Place::Page(self.lines().next()?.page), why, text: self.text() })
    }
}

/// A paragraph or a table, which may continue over columns and pages.
enum Part {
    Paragraph(Paragraph),
    Table(Table),
}

/// The skipped blocks come first, so that a footer never comes between a lead-in and its list.
pub(super) fn blocks(pages: Vec<Page>) -> Vec<Block> {
    let mut blocks: Vec<Block> = pages.iter().flat_map(|page| unread_content(page, pages.len())).collect();
    let mut pages: Vec<Vec<Piece>> = pages.into_iter().map(pieces).collect();
    blocks.extend(
        page_edges::remove(&mut pages).iter().filter_map(|it| it.to_skipped("page header or footer")),
    );
    blocks.extend(contents::remove(&mut pages).iter().filter_map(|it| it.to_skipped("table of contents")));

    for page in &mut pages {
        let body = page.iter_mut().filter_map(Piece::line_mut).collect_vec();
        if body.len() >= FEWEST_BODY_LINES {
            line::share_margin(body);
        }
    }
    let pieces = unruled::find(pages.into_iter().flat_map(columns::in_reading_order).collect());
    let typesetting = Typesetting::of(&pieces.iter().flat_map(Piece::lines).collect_vec());
    let parts = parts(pieces, &typesetting);
    let mut roles = Roles::new(parts.iter().filter_map(|part| match part {
        Part::Paragraph(paragraph) => Some(paragraph),
        Part::Table(_) => None,
    }));
    blocks.extend(parts.into_iter().map(|part| match part {
        Part::Paragraph(paragraph) => roles.block(paragraph),
        Part::Table(table) => Block::Table(table.into_rows(&typesetting)),
    }));
    blocks
}

fn unread_content(page: &Page, pages: usize) -> impl Iterator<Item = Block> + use<> {
    let skipped = |why, text| Block::Skipped { place: Place::Page(page.number), why, text };
    let unread = |why, text| Block::Unread { place: Place::Page(page.number), why, text };
    let is_cover = page.number == 1 && pages >= FEWEST_PAGES_WITH_COVER;
    let whole = match page.fault {
        Some(fault) => Some(unread("page not read in full; export the file again", fault.to_string())),
        None if page.is_scan() && !is_cover => {
            Some(unread("scanned page; run OCR on the file", "a picture fills the page".into()))
        }
        None if page.is_picture() => Some(skipped("picture", "no text in it is read".into())),
        None if page.words.is_empty() => {
            Some(skipped("page without text", "blank, or only a drawing".into()))
        }
        None => None,
    };
    let rotated_text =
        (!page.rotated_text.is_empty()).then(|| skipped("text at an angle", page.rotated_text.clone()));
    whole.into_iter().chain(rotated_text)
}

fn pieces(mut page: Page) -> Vec<Piece> {
    let tables = ruled::take_tables(&mut page);
    let lines = line::gather(mem::take(&mut page.words), page.number);
    let mut pieces: Vec<_> =
        lines.into_iter().map(Piece::Line).chain(tables.into_iter().map(Piece::Table)).collect();
    pieces.sort_by(|a, b| a.baseline().total_cmp(&b.baseline()));
    pieces
}

fn parts(pieces: Vec<Piece>, typesetting: &Typesetting) -> Vec<Part> {
    let mut parts = Vec::new();
    for piece in pieces {
        match (piece, parts.last_mut()) {
            (Piece::Table(table), Some(Part::Table(start))) if start.is_continued_by(&table) => {
                start.append(table)
            }
            (Piece::Table(table), _) => parts.push(Part::Table(table)),
            (Piece::Line(line), _) => match open_paragraph(&mut parts, &line) {
                Some(paragraph) if paragraph.is_continued_by(&line, typesetting) => {
                    paragraph.append(line, typesetting)
                }
                _ => parts.push(Part::Paragraph(Paragraph::new(line))),
            },
        }
    }
    parts
}

/// The paragraph that `line` might continue: the last one that is no footnote of the page before.
fn open_paragraph<'a>(parts: &'a mut [Part], line: &Line) -> Option<&'a mut Paragraph> {
    let is_footnote = |last: &Line| last.page + 1 == line.page && last.is_smaller_than(line.size);
    match parts.iter_mut().rfind(|part| !matches!(part, Part::Paragraph(it) if is_footnote(&it.last)))? {
        Part::Paragraph(paragraph) => Some(paragraph),
        Part::Table(_) => None,
    }
}
