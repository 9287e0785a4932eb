//! CSV and TSV to a table. The file does not say which delimiter it uses, so each is tried.

mod rows;

use crate::table::{self, Row, Table};
use crate::{Options, Problem, id};
use rows::Rows;

/// In rising order of preference: a tab is least likely to be punctuation.
const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// Splitting cells at line ends gives one column.
const NO_DELIMITER: char = '\n';

/// How many rows are enough to judge a delimiter.
const SAMPLE: usize = 200;

pub(crate) fn parse(text: &str, options: &Options) -> Result<Table, Problem> {
    collect(match declared_delimiter(text) {
        Some((delimiter, rest)) => Rows::new(rest, delimiter),
        None => Rows::new(text, sniff(text, options)),
    })
}

/// The rows by the delimiter that reveals a known header, or none.
pub(crate) fn with_header(text: &str, is_header: impl Fn(&Row) -> bool) -> Result<Vec<Row>, Problem> {
    let reveals = |&delimiter: &char| Rows::new(text, delimiter).take(SAMPLE).any(|row| is_header(&row));
    let Some(delimiter) = DELIMITERS.into_iter().find(reveals) else { return Ok(Vec::new()) };
    Ok(collect(Rows::new(text, delimiter))?.rows)
}

fn collect(mut rows: Rows<'_>) -> Result<Table, Problem> {
    let table = Table { rows: rows.by_ref().collect(), delimiter: rows.delimiter };
    match rows.unclosed_quote {
        Some(place) => Err(Problem::UnclosedQuote { place }),
        None => Ok(table),
    }
}

/// Whether the first row names columns, which marks a table whatever the file is called.
pub(crate) fn opens_with_header(text: &str, options: &Options) -> bool {
    let first_row = |delimiter| Rows::new(text, delimiter).next();
    DELIMITERS.into_iter().filter_map(first_row).any(|row| table::known_names(&row, options) >= 2)
}

/// Excel's `sep=;` line. Its line end is left in the rest, to keep the numbering.
fn declared_delimiter(text: &str) -> Option<(char, &str)> {
    let mut rest = text.strip_prefix("sep=")?.chars();
    let delimiter = rest.next()?;
    rest.as_str().starts_with('\n').then_some((delimiter, rest.as_str()))
}

/// The delimiter that reveals the best header or, failing that, the most regular rows.
fn sniff(text: &str, options: &Options) -> char {
    let fit = |delimiter| {
        let sample: Vec<Row> = Rows::new(text, delimiter).take(SAMPLE).collect();
        let split: Vec<&Row> = sample.iter().filter(|row| row.cells.len() > 1).collect();
        let names = split.iter().map(|row| table::known_names(row, options)).max()?;
        let divided = split.iter().filter(|row| !is_punctuated(row, delimiter));
        let (_, regular) = table::most_common(divided.map(|row| row.cells.len())).unwrap_or_default();
        let percent_regular = regular * 100 / sample.len();
        (names >= 2 || percent_regular > 33).then_some((names.min(2), percent_regular))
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
