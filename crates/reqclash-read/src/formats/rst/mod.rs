//! reStructuredText to prose. The crates for it reject the directives that Sphinx adds, which nearly every
//! document has, so its blocks are found here.

mod table;

use itertools::Itertools;

use super::needs;
use crate::parsed::Parsed;
use crate::prose::{Block, Passage, wrapping};
use crate::text::markup::Dialect;
use crate::text::{label, markup};
use crate::{Limit, Place, Problem, Rows, limit};

/// The characters that titles are underlined with.
const ADORNMENTS: &str = "=-~^\"'`#*+_.:";
/// An underline has at least this many of them.
const SHORTEST_ADORNMENT: usize = 3;

#[derive(Clone, Copy)]
struct Line<'t> {
    number: u64,
    indent: usize,
    raw: &'t str,
    text: &'t str,
}

impl Line<'_> {
    fn place(&self) -> Place {
        Place::Line(self.number)
    }

    fn is_adornment(&self) -> bool {
        self.text.len() >= SHORTEST_ADORNMENT
            && self.text.chars().all_equal_value().is_ok_and(|c| ADORNMENTS.contains(c))
    }

    /// The bullet or the counter that it opens with, and the rest.
    fn item(&self) -> Option<(&str, &str)> {
        let (marker, rest) = self.text.split_once(' ')?;
        let is_counter = marker
            .trim_start_matches('(')
            .strip_suffix(['.', ')'])
            .is_some_and(|it| it == "#" || it.parse::<u16>().is_ok());
        (is_counter || label::after_bullet(self.text).is_some()).then(|| (marker, rest.trim_start()))
    }
}

pub(crate) fn read(text: &str, rows: Rows) -> Result<Parsed, Problem> {
    needs::directives::read(text, rows, |text| {
        let line = |(number, raw)| Line { number, indent: markup::indent(raw), raw, text: str::trim(raw) };
        let mut reader = Reader::default();
        reader.read(&(1..).zip(text.lines()).map(line).collect_vec(), 0)?;
        Ok((reader.blocks, reader.left_out))
    })
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    left_out: Parsed,
    /// The indents of the open lists.
    lists: Vec<usize>,
}

impl Reader {
    fn read(&mut self, mut lines: &[Line], depth: usize) -> Result<(), Limit> {
        if depth == limit::DEPTH {
            return Err(Limit::Depth);
        }
        while let Some(first) = lines.first() {
            let length = match lines {
                _ if first.text.is_empty() => 1,
                _ if first.text == ".." || first.text.starts_with(".. ") => {
                    let body = indented(&lines[1..], first.indent);
                    self.directive(first, body, depth)?;
                    1 + body.len()
                }
                _ if let Some((rows, length)) = table::drawn(lines) => {
                    self.table(rows);
                    length
                }
                // An overline, or a transition.
                _ if first.is_adornment() => 1,
                [title, under, ..] if under.is_adornment() => {
                    let text = self.plain(title, title.text);
                    self.blocks.push(Block::Heading(Passage::new(title.place(), text)));
                    2
                }
                _ => self.paragraph(lines),
            };
            lines = &lines[length..];
        }
        Ok(())
    }

    fn directive(&mut self, first: &Line, body: &[Line], depth: usize) -> Result<(), Limit> {
        let content = &body[body.iter().take_while(|line| markup::option(line.text).is_some()).count()..];
        match markup::directive(first.text) {
            Some(("include", path)) => self.left_out.include(first.place(), path),
            None if let Some(label) = first
                .text
                .strip_prefix(".. _")
                .and_then(|it| it.strip_suffix(':'))
                .filter(|it| is_id(it)) =>
            {
                self.blocks.push(Block::Paragraph(Passage::new(first.place(), format!("ID: {label}"))));
            }
            Some(("list-table", _)) => self.table(table::listed(content)),
            Some(("csv-table", _)) => self.table(table::delimited(body, content)),
            Some((name, argument)) if markup::aside(name).is_none() && !name.starts_with('|') => {
                // A warning may start its text on the line of the directive.
                let start = Line { text: argument, ..*first };
                let start = Some(start).filter(|_| argument.split(' ').count() > 2);
                self.read(&start.into_iter().chain(content.iter().copied()).collect_vec(), depth + 1)?;
            }
            found => {
                let why = found.and_then(|(name, _)| markup::aside(name)).unwrap_or("comment");
                self.left_out.skip(
                    first.place(),
                    why,
                    &[first].into_iter().chain(body).map(|it| it.text).join(" "),
                );
            }
        }
        Ok(())
    }

    /// Reads a paragraph or an item with any literal block after it, and returns the number of their lines.
    fn paragraph(&mut self, lines: &[Line]) -> usize {
        let first = &lines[0];
        let is_field = |line: &Line| markup::option(line.text).is_some();
        let goes_on = |line: &&Line| {
            let opens_block = line.item().is_some() && (first.item().is_some() || line.indent > first.indent);
            !line.text.is_empty() && !opens_block && !is_field(line) && !line.text.starts_with(".. ")
        };
        let length = 1 + lines[1..].iter().take_while(goes_on).count();
        let start = first
            .item()
            .map_or(first.text.strip_prefix(':').filter(|_| is_field(first)).unwrap_or(first.text), |it| {
                it.1
            });
        // Marks may span lines, so they are removed from the whole.
        let whole = [start]
            .into_iter()
            .chain(lines[1..length].iter().map(|it| it.text.trim_start_matches("| ")))
            .join("\n");
        let has_literal = whole.ends_with("::");
        let whole = self.plain(first, whole.strip_suffix(':').filter(|_| has_literal).unwrap_or(&whole));
        let line = |(number, text): (u64, &str)| wrapping::Line {
            place: Place::Line(number),
            text: text.trim_start_matches("| ").to_owned(),
            has_hard_break: false,
        };
        let mut passages =
            wrapping::passages(&(first.number..).zip(whole.lines()).map(line).collect_vec()).into_iter();

        self.lists.retain(|&indent| indent < first.indent);
        if let Some((marker, _)) = first.item() {
            let (label, depth) = (Some(marker.to_owned()), self.lists.len());
            self.blocks
                .extend(passages.next().map(|it| Block::Item { passage: Passage { label, ..it }, depth }));
            self.lists.push(first.indent);
        }
        self.blocks.extend(passages.map(Block::Paragraph));
        let literal = if has_literal { indented(&lines[length..], lines[length - 1].indent) } else { &[] };
        if let Some(start) = literal.iter().find(|line| !line.text.is_empty()) {
            self.left_out.skip(start.place(), "code", &literal.iter().map(|it| it.text).join(" "));
        }
        length + literal.len()
    }

    fn table(&mut self, mut rows: Vec<crate::table::Row>) {
        for row in &mut rows {
            row.cells
                .iter_mut()
                .for_each(|cell| *cell = markup::inline(&markup::unwrapped(cell), Dialect::Lightweight).text);
        }
        rows.retain(|row| row.filled().next().is_some());
        self.blocks.extend((!rows.is_empty()).then_some(Block::Table(rows)));
    }

    fn plain(&mut self, line: &Line, text: &str) -> String {
        let plain = markup::inline(text, Dialect::Lightweight);
        plain.left_out.iter().for_each(|(why, text)| self.left_out.skip(line.place(), why, text));
        plain.text
    }
}

/// Sections and figures have labels too, which are seldom in capitals.
fn is_id(label: &str) -> bool {
    label::is_name_of_requirement(label) && label.starts_with(char::is_uppercase)
}

/// The lines at the start that are blank, or indented further than `indent`.
fn indented<'l, 't>(lines: &'l [Line<'t>], indent: usize) -> &'l [Line<'t>] {
    &lines[..lines.iter().take_while(|line| line.text.is_empty() || line.indent > indent).count()]
}
