//! Reads each row of a table as a requirement or a heading, or skips it with a reason.

use super::column::{is_statement, share};
use super::exclusion::Exclusion;
use super::header::Header;
use super::layout::Layout;
use super::{Mark, Marks, Row, most_common, shortened};
use crate::parsed::{Entry, Parsed};
use crate::syntax::xhtml;
use crate::text::id;
use crate::text::wording::is_requirement;
use crate::{Options, Problem};

/// `delimiter` is given where a cell may have been split by mistake.
pub(super) fn read(
    header: &Header,
    delimiter: Option<char>,
    marks: &Marks,
    options: &Options,
) -> Result<Parsed, Problem> {
    let mut parsed = Parsed::default();
    for row in header.above {
        parsed.skip(row.place.clone(), "title above the table", &row.summary());
    }
    if let Some(row) = header.row.filter(|_| header.is_guess) {
        parsed.skip(row.place.clone(), "taken for the header", &row.summary());
    }
    if header.body.is_empty() {
        return Ok(parsed);
    }

    let layout = Layout::find(header.row, header.body, marks, delimiter.is_some(), options)?;
    let headings = Headings::new(&layout, header.body);
    let names: Vec<_> = header.row.iter().flat_map(|row| row.filled()).collect();
    let first = header.above.len() + usize::from(header.row.is_some());
    let mut section = None;
    let mut rows_with_same_id = 0;
    for (index, row) in header.body.iter().enumerate() {
        let is_marked = |column, mark| marks.get(&(first + index, column)) == Some(&mark);
        let mut skip = |why| parsed.skip(row.place.clone(), why, &row.summary());
        if row.filled().eq(names.iter().copied()) {
            skip("repeats the header");
            continue;
        }
        if layout.id.into_iter().chain([layout.text]).any(|column| is_marked(column, Mark::Uncomputed)) {
            return Err(Problem::UncomputedFormula { place: row.place.clone() });
        }
        if !layout.id.is_some_and(|column| is_marked(column, Mark::Merged)) {
            rows_with_same_id = 0;
        }

        let text = text_of(row, &layout, delimiter)?.and_then(without_html);
        let exclusion_fields =
            (0..row.cells.len()).filter_map(|c| Some(((*layout.exclusion_fields.get(c)?)?, row.cell(c)?)));
        let exclusion = Exclusion::from_fields(exclusion_fields, text.as_deref().unwrap_or_default());
        let heading = match exclusion {
            Some(Exclusion::Heading) => name_of(row, &layout),
            Some(Exclusion::Informative) if text.is_none() => name_of(row, &layout),
            Some(_) => None,
            None => headings.opened_by(row, header.body.get(index + 1)),
        };
        match (text, exclusion) {
            _ if is_marked(layout.text, Mark::Merged) => skip("shares the merged text above"),
            _ if heading.is_some() => {
                section = heading;
                skip("heading");
            }
            (_, Some(exclusion)) => skip(exclusion.reason()),
            (None, _) => skip("row without text"),
            (Some(text), _) if is_error(&text) => skip("a formula's error in place of the text"),
            (Some(text), _) => {
                let mut entry = entry(row, &text, &layout);
                entry.section = entry.section.or_else(|| section.map(str::to_owned));
                rows_with_same_id += 1;
                if rows_with_same_id > 1 {
                    entry.id = entry.id.map(|id| format!("{id} ({rows_with_same_id})"));
                }
                parsed.entries.push(entry);
            }
        }
    }
    Ok(parsed)
}

fn entry(row: &Row, text: &str, layout: &Layout) -> Entry {
    let cell = |column: Option<usize>| row.cell(column?).filter(|cell| !is_error(cell)).map(str::to_owned);
    let present = |columns: &[usize]| -> Vec<String> {
        columns.iter().take_while(|&&c| c < row.cells.len()).filter_map(|&c| cell(Some(c))).collect()
    };
    let others = layout.names.iter().enumerate().take(row.cells.len()).filter(|&(c, _)| c != layout.text);
    let parents = present(&layout.parents);
    let parents =
        parents.iter().flat_map(|cell| cell.lines()).map(|link| match layout.has_link_fingerprints {
            true => link.split_once(':').map_or(link, |(id, _fingerprint)| id),
            false => link,
        });
    Entry {
        id: cell(layout.id),
        aliases: present(&layout.aliases),
        title: cell(layout.title),
        section: cell(layout.section),
        parent: Some(parents.collect::<Vec<_>>().join(", ")).filter(|parents| !parents.is_empty()),
        attributes: others.filter_map(|(c, name)| Some((name.clone(), row.cell(c)?.to_owned()))).collect(),
        ..Entry::new(row.place.clone(), text)
    }
}

/// What a row that is known to be a heading calls its section.
fn name_of<'a>(row: &'a Row, layout: &Layout) -> Option<&'a str> {
    let cell = |column: Option<usize>| row.cell(column?).filter(|name| fits_heading(name));
    cell(layout.title).or_else(|| cell(Some(layout.text))).or_else(|| cell(layout.section))
}

/// A row wider than the table has an unquoted delimiter in some cell. If the text is the last
/// column the pieces are joined again; otherwise there is no telling where the text ends.
fn text_of(row: &Row, layout: &Layout, delimiter: Option<char>) -> Result<Option<String>, Problem> {
    let (cells, columns) = (row.width(), layout.names.len());
    match delimiter.filter(|_| cells > columns) {
        None => {
            let fallback_texts = layout.fallback_texts.iter().take_while(|&&column| column < cells);
            let fallback =
                || fallback_texts.filter_map(|&column| row.cell(column)).find(|cell| is_requirement(cell));
            Ok(row.cell(layout.text).or_else(fallback).map(str::to_owned))
        }
        Some(delimiter) if layout.text + 1 == columns => {
            Ok(Some(row.cells[layout.text..cells].join(&delimiter.to_string()).trim().to_owned()))
        }
        Some(delimiter) => Err(Problem::SurplusCells { place: row.place.clone(), cells, columns, delimiter }),
    }
}

/// Trackers such as Azure DevOps export a description as HTML.
fn without_html(text: String) -> Option<String> {
    Some(if text.starts_with('<') { xhtml::from_string(&text) } else { text }).filter(|text| !text.is_empty())
}

/// What a spreadsheet shows, and exports, for a formula that failed: `#REF!`, `#NAME?`, `#N/A`.
fn is_error(cell: &str) -> bool {
    let is_code = cell.starts_with('#') && cell.ends_with(['!', '?']) && !cell.contains(' ');
    is_code || cell == "#N/A"
}

/// Recognises the rows that divide a table into sections, where no column says which they are. It holds
/// what the ordinary rows look like.
struct Headings<'a> {
    layout: &'a Layout,
    has_statements: bool,
    has_numbered_texts: bool,
    has_named_ids: bool,
    has_ids: bool,
    has_full_rows: bool,
}

impl<'a> Headings<'a> {
    fn new(layout: &'a Layout, body: &[Row]) -> Self {
        let rows: Vec<_> = body.iter().filter(|row| row.cell(layout.text).is_some()).collect();
        let mostly = |column: Option<usize>, test: fn(&str) -> bool| {
            share(&rows, |row| column.and_then(|column| row.cell(column)).is_some_and(test)) >= 0.5
        };
        let statements = rows.iter().filter(|row| row.cell(layout.text).is_some_and(is_statement));
        Self {
            layout,
            has_statements: mostly(Some(layout.text), is_statement),
            has_numbered_texts: mostly(Some(layout.text), |text| is_numbered(text) && is_statement(text)),
            has_named_ids: mostly(layout.id, |id| !id::is_number(id)),
            has_ids: mostly(layout.id, |_| true),
            has_full_rows: most_common(statements.map(|row| row.filled().count()))
                .is_some_and(|(cells, _)| cells > 1),
        }
    }

    /// The name of the section that `row` opens, if it looks like a heading.
    fn opened_by<'r>(&self, row: &'r Row, next: Option<&Row>) -> Option<&'r str> {
        let cell = |column: Option<usize>| row.cell(column?);
        let below = |column: Option<usize>| next?.cell(column?);
        let (id, section) = (cell(self.layout.id), cell(self.layout.section));
        let is_above_next = id.zip(below(self.layout.id)).is_some_and(|(id, next)| {
            id::ancestors(next).any(|ancestor| ancestor == id.trim_end_matches('.'))
        });
        let is_outline = is_above_next || (self.has_named_ids && id.is_some_and(id::is_number));
        let lacks_id = self.has_ids && id.is_none();
        let is_alone = row.filled().count() == 1;

        let name = match cell(Some(self.layout.text)) {
            Some(text) => {
                let stands_out = is_outline
                    || lacks_id
                    || (is_alone && self.has_full_rows)
                    || (is_numbered(text) && !self.has_numbered_texts);
                Some(text)
                    .filter(|text| stands_out && self.has_statements && next.is_some() && is_title(text))
            }
            // A section that the next row repeats only says where an unwritten requirement belongs.
            None if section.is_some() => {
                section.filter(|_| is_alone || section != below(self.layout.section))
            }
            None if is_alone => {
                row.filled().find(|cell| is_title(cell) && (id.is_none() || self.is_no_id(cell)))
            }
            None => cell(self.layout.title).filter(|_| is_outline || lacks_id),
        };
        name.filter(|name| fits_heading(name))
    }

    /// Whether a cell of the id column is a heading, which starts at the table's left edge.
    fn is_no_id(&self, cell: &str) -> bool {
        self.has_ids && !id::is_id(cell) && (cell.contains(' ') || cell.chars().all(char::is_alphabetic))
    }
}

/// Whether a cell is short enough to name a section.
fn fits_heading(name: &str) -> bool {
    shortened(name) == name
}

/// Whether a cell names a topic, and is neither a sentence nor an item of a list.
fn is_title(cell: &str) -> bool {
    let is_item = cell.split_whitespace().next().is_some_and(|label| label.ends_with(')'));
    cell.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit())
        && cell.contains(char::is_alphabetic)
        && !cell.ends_with(['.', ',', ';'])
        && !is_item
        && !is_statement(cell)
}

/// A shorter capitalised word after a number is likely to be a unit, such as "V" or "Hz".
const SHORTEST_HEADING_WORD: usize = 3;

/// Whether a cell is numbered as in "3.1 Firing" or "3. Firing", but not "3 shelves" or "2.5 kW elements".
fn is_numbered(cell: &str) -> bool {
    cell.split_once(' ').is_some_and(|(number, rest)| {
        let word = rest.split_whitespace().next().unwrap_or_default();
        id::is_number(number)
            && number.contains('.')
            && word.starts_with(char::is_uppercase)
            && word.len() >= SHORTEST_HEADING_WORD
    })
}
