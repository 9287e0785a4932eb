//! CSV and TSV to a table. The file does not say which delimiter it uses, so each is tried.

use crate::table::{self, FEWEST_KNOWN_NAMES, PADDED_ROWS, Row, Table};
use crate::text::id;
use crate::{Limit, Options, Place, Problem, limit};

/// In rising order of preference: a tab is least likely to be punctuation.
const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// Splitting cells at line ends gives one column.
const NO_DELIMITER: char = '\n';

/// Without a header, a delimiter must split more than this share of the rows into equally many cells.
/// Titles and headings may make up the rest.
const LEAST_REGULAR_PERCENT: usize = 33;

pub(crate) fn parse(text: &str, options: &Options) -> Result<Table, Problem> {
    collect(match declared_delimiter(text) {
        Some((delimiter, rest)) => RowSplitter::new(rest, delimiter),
        None => RowSplitter::new(text, sniff(text, options)),
    })
}

/// The rows, split at the first delimiter that gives a header which `is_header` accepts. Empty if none does.
pub(crate) fn with_header(text: &str, is_header: impl Fn(&Row) -> bool) -> Result<Vec<Row>, Problem> {
    let gives_header =
        |&delimiter: &char| RowSplitter::new(text, delimiter).take(PADDED_ROWS).any(|row| is_header(&row));
    let Some(delimiter) = DELIMITERS.into_iter().find(gives_header) else { return Ok(Vec::new()) };
    Ok(collect(RowSplitter::new(text, delimiter))?.rows)
}

/// The rows of a text that is known to have commas between its cells.
pub(crate) fn comma_separated(text: &str) -> impl Iterator<Item = Row> + use<> {
    RowSplitter::new(text, ',').collect::<Vec<_>>().into_iter()
}

fn collect(mut rows: RowSplitter<'_>) -> Result<Table, Problem> {
    let mut table = Table { rows: Vec::new(), delimiter: rows.delimiter };
    let mut budget = limit::DELIMITED_CELLS;
    for row in rows.by_ref() {
        budget = budget.checked_sub(row.cells.len()).ok_or(Limit::DelimitedCells)?;
        table.rows.push(row);
    }
    match rows.unclosed_quote {
        Some(place) => Err(Problem::UnclosedQuote { place }),
        None => Ok(table),
    }
}

/// Whether the first row names columns, which marks a table whatever the file is called.
pub(crate) fn opens_with_header(text: &str, options: &Options) -> bool {
    let first_row = |delimiter| RowSplitter::new(text, delimiter).next();
    DELIMITERS
        .into_iter()
        .filter_map(first_row)
        .any(|row| table::known_names(&row, options) >= FEWEST_KNOWN_NAMES)
}

/// Excel's `sep=;` line. Its line end is left in the rest, to keep the numbering.
fn declared_delimiter(text: &str) -> Option<(char, &str)> {
    let mut rest = text.strip_prefix("sep=")?.chars();
    let delimiter = rest.next()?;
    rest.as_str().starts_with('\n').then_some((delimiter, rest.as_str()))
}

/// The delimiter that gives the best header or, failing that, the most regular rows.
fn sniff(text: &str, options: &Options) -> char {
    let fit = |delimiter| {
        let sample: Vec<Row> = RowSplitter::new(text, delimiter).take(PADDED_ROWS).collect();
        let split: Vec<&Row> = sample.iter().filter(|row| row.cells.len() > 1).collect();
        let names = split.iter().map(|row| table::known_names(row, options)).max()?;
        let divided = split.iter().filter(|row| !is_punctuated(row, delimiter));
        let (_, regular) = table::most_common(divided.map(|row| row.cells.len())).unwrap_or_default();
        let percent_regular = regular * 100 / sample.len();
        (names >= FEWEST_KNOWN_NAMES || percent_regular > LEAST_REGULAR_PERCENT)
            .then_some((names.min(FEWEST_KNOWN_NAMES), percent_regular))
    };
    let fits = DELIMITERS.into_iter().filter_map(|delimiter| Some((fit(delimiter)?, delimiter)));
    fits.max_by_key(|&(fit, _)| fit).map_or(NO_DELIMITER, |(_, delimiter)| delimiter)
}

/// Whether a row is one sentence cut at its own commas or semicolons, each followed by a space.
fn is_punctuated(row: &Row, delimiter: char) -> bool {
    delimiter != '\t'
        && !row.cell(0).is_some_and(id::is_id)
        && row.cells.iter().skip(1).all(|cell| cell.starts_with(' '))
}

/// The non-blank rows of a text whose line ends are `\n`.
///
/// General CSV parsers let an unclosed quote run over the rows below it, and drop the quotes of
/// `"Start" shall be green`. Both would change a specification silently, so this one reports the
/// first and keeps the second.
struct RowSplitter<'a> {
    rest: &'a str,
    line: u64,
    /// How many rows it has given.
    rows: usize,
    delimiter: char,
    /// The first quote seen so far that runs over a line end and does not close at a cell's end.
    unclosed_quote: Option<Place>,
}

impl<'a> RowSplitter<'a> {
    fn new(text: &'a str, delimiter: char) -> Self {
        Self { rest: text, line: 1, rows: 0, delimiter, unclosed_quote: None }
    }

    fn row(&mut self) -> Row {
        let mut row = Row { place: Place::Line(self.line), cells: Vec::new() };
        loop {
            row.cells.push(self.quoted_cell().unwrap_or_else(|| self.bare_cell()));
            self.skip_padding(&row);
            let mut rest = self.rest.chars();
            let boundary = rest.next();
            self.rest = rest.as_str();
            if matches!(boundary, None | Some('\n')) {
                self.line += 1;
                return row;
            }
        }
    }

    /// Passes over the delimiters at the end of a line, of which a spreadsheet may write thousands.
    fn skip_padding(&mut self, row: &Row) {
        let follows_content = row.cells.len() == 1 || row.cells.last().is_some_and(|cell| !cell.is_empty());
        if self.rows >= PADDED_ROWS && follows_content && self.delimiter != NO_DELIMITER {
            let rest = self.rest.trim_start_matches(self.delimiter);
            if rest.is_empty() || rest.starts_with('\n') {
                self.rest = rest;
            }
        }
    }

    fn bare_cell(&mut self) -> String {
        let end = self.rest.find([self.delimiter, '\n']).unwrap_or(self.rest.len());
        let (cell, rest) = self.rest.split_at(end);
        self.rest = rest;
        cell.to_owned()
    }

    fn quoted_cell(&mut self) -> Option<String> {
        let inside = self.rest.trim_start_matches(' ').strip_prefix('"')?;
        let (content, after) = match closing_quote(inside) {
            Some(end) => (&inside[..end], Some(inside[end + 1..].trim_start_matches(' '))),
            None => (inside.trim_end(), None),
        };
        let line_ends = content.matches('\n').count() as u64;
        self.rest = match after {
            Some(after) if after.is_empty() || after.starts_with([self.delimiter, '\n']) => after,
            Some(_) if line_ends == 0 => return None,
            _ => {
                self.unclosed_quote.get_or_insert(Place::Line(self.line));
                return None;
            }
        };
        self.line += line_ends;
        Some(content.replace("\"\"", "\""))
    }
}

/// The offset of the first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let quote = from + text[from..].find('"')?;
        if !text[quote + 1..].starts_with('"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}

impl Iterator for RowSplitter<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        while !self.rest.is_empty() {
            let rest = self.rest.trim_start_matches(self.delimiter);
            if self.delimiter != NO_DELIMITER && rest.starts_with('\n') {
                self.rest = rest;
            }
            let row = self.row();
            if row.filled().next().is_some() {
                self.rows += 1;
                return Some(row);
            }
        }
        None
    }
}
