//! Gathers text into headings, paragraphs, items and tables, whether Markdown or HTML marks them.

use std::mem;

use itertools::Itertools;

use crate::prose::wrapping::Line;
use crate::table::Row;
use crate::text::{normalize, typography};
use crate::{Limit, Place, limit};

pub(super) enum Part {
    /// There is at least one line.
    Text(Role, Vec<Line>),
    Table(Vec<Row>),
    Skipped {
        place: Place,
        why: &'static str,
        text: String,
    },
}

#[derive(Default)]
pub(super) enum Role {
    Heading,
    #[default]
    Paragraph,
    Item {
        marker: String,
        depth: usize,
    },
}

/// What opens and closes around text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Span {
    Heading,
    Paragraph,
    /// With the number of its first item, unless it has bullets.
    List(Option<u64>),
    Item,
    Table,
    Row,
    Cell,
    Raised,
    /// Everything inside is skipped, for this reason.
    LeftOut(&'static str),
}

pub(super) const STRUCK: Span = Span::LeftOut("struck out");
pub(super) const CODE: Span = Span::LeftOut("code");
pub(super) const FOOTNOTE: Span = Span::LeftOut("footnote");

#[derive(Default)]
pub(super) struct Outline {
    parts: Vec<Part>,
    /// These are held back until the section ends, so that none comes between a lead-in and its list.
    skipped: Vec<Part>,
    /// The line of the file that is being read.
    pub(super) line: u64,
    /// Why all text is being skipped, while a comment has switched reading off.
    pub(super) suspended: Option<&'static str>,
    role: Role,
    lines: Vec<Line>,
    /// The unfinished line, and where it starts.
    text: Option<(u64, String)>,
    /// The next number in each open list.
    lists: Vec<Option<u64>>,
    tables: Vec<Vec<Row>>,
    /// The raised or left-out span that is open, where it starts, and its text so far.
    open_inline: Option<(Span, u64, String)>,
}

impl Outline {
    pub(super) fn open(&mut self, span: Span) -> Result<(), Limit> {
        if self.lists.len() + self.tables.len() > limit::DEPTH {
            return Err(Limit::Depth);
        }
        match span {
            _ if matches!(self.open_inline, Some((FOOTNOTE, ..))) => {}
            Span::Raised | Span::LeftOut(_) if matches!(self.open_inline, Some((Span::LeftOut(_), ..))) => {}
            Span::Raised | Span::LeftOut(_) => {
                self.end_inline();
                self.open_inline = Some((span, self.line, String::new()));
            }
            _ => {
                self.end_text();
                self.begin(span);
            }
        }
        Ok(())
    }

    pub(super) fn close(&mut self, span: Span) {
        match span {
            _ if self.open_inline.as_ref().is_some_and(|(open, ..)| *open == span) => self.end_inline(),
            Span::Raised | Span::LeftOut(_) => {}
            // Any other inline span ends with its paragraph, so that an unclosed tag does not hide the rest.
            _ if matches!(self.open_inline, Some((FOOTNOTE, ..))) => self.write(" "),
            _ => {
                self.end_text();
                match span {
                    Span::Heading | Span::Item => self.role = Role::Paragraph,
                    Span::List(_) => drop(self.lists.pop()),
                    Span::Table => self.end_table(),
                    _ => {}
                }
            }
        }
    }

    pub(super) fn write(&mut self, text: &str) {
        match &mut self.open_inline {
            Some((_, _, inline)) => inline.push_str(text),
            None if self.text.is_none() && text.trim().is_empty() => {}
            None => self.text.get_or_insert((self.line, String::new())).1.push_str(text),
        }
    }

    pub(super) fn break_line(&mut self, has_hard_break: bool) {
        if self.open_inline.is_some() {
            return self.write(" ");
        }
        if let Some((number, text)) = self.text.take() {
            let text = normalize::text(&text).split_whitespace().join(" ");
            self.lines.extend((!text.is_empty()).then_some(Line {
                place: Place::Line(number),
                text,
                has_hard_break,
            }));
        }
    }

    pub(super) fn skip(&mut self, place: Place, why: &'static str, text: String) {
        if !text.trim().is_empty() {
            self.skipped.push(Part::Skipped { place, why, text });
        }
    }

    pub(super) fn finish(mut self) -> Vec<Part> {
        self.end_text();
        while !self.tables.is_empty() {
            self.end_table();
        }
        self.parts.append(&mut self.skipped);
        self.parts
    }

    fn begin(&mut self, span: Span) {
        let place = Place::Line(self.line);
        match span {
            Span::Heading => {
                self.parts.append(&mut self.skipped);
                self.role = Role::Heading;
            }
            Span::List(first) => self.lists.push(first),
            Span::Item => {
                let counter = self.lists.last_mut().and_then(Option::as_mut);
                let marker =
                    counter.map_or("-".to_owned(), |next| format!("{}.", mem::replace(next, *next + 1)));
                self.role = Role::Item { marker, depth: self.lists.len().saturating_sub(1) };
            }
            Span::Table => self.tables.push(Vec::new()),
            Span::Row => self
                .tables
                .last_mut()
                .into_iter()
                .for_each(|rows| rows.push(Row { place: place.clone(), cells: Vec::new() })),
            Span::Cell => self.row().into_iter().for_each(|row| row.cells.push(String::new())),
            Span::Paragraph | Span::Raised | Span::LeftOut(_) => {}
        }
    }

    fn row(&mut self) -> Option<&mut Row> {
        self.tables.last_mut()?.last_mut()
    }

    fn end_inline(&mut self) {
        match self.open_inline.take() {
            Some((Span::LeftOut(why), line, text)) => self.skip(Place::Line(line), why, text),
            Some((_, _, text)) => self.write(&typography::superscript(&text)),
            None => {}
        }
    }

    fn end_text(&mut self) {
        self.end_inline();
        self.break_line(true);
        let lines = mem::take(&mut self.lines);
        let Some(first) = lines.first() else { return };
        let role = mem::take(&mut self.role);
        let mut texts = lines.iter().map(|line| &line.text);
        if let Some(why) = self.suspended {
            self.skip(first.place.clone(), why, texts.join(" "));
        } else if let Some(cell) = self.row().and_then(|row| row.cells.last_mut()) {
            if let Role::Item { marker, .. } = role {
                cell.extend([&marker, " "]);
            }
            for line in &lines {
                cell.extend([line.text.as_str(), if line.has_hard_break { "\n" } else { " " }]);
            }
        } else {
            self.parts.push(Part::Text(role, lines));
        }
    }

    fn end_table(&mut self) {
        let mut rows = self.tables.pop().unwrap_or_default();
        rows.retain(|row| row.filled().next().is_some());
        self.parts.extend((!rows.is_empty()).then_some(Part::Table(rows)));
    }
}
