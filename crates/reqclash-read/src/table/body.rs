//! Reads each row of a table as a requirement or a heading, or skips it with a reason.

use super::exclusion::Exclusion;
use super::header::{self, Header};
use super::headings::{Headings, fits_heading};
use super::layout::Layout;
use super::{Mark, Marks, Role, Row, names};
use crate::parsed::{Entry, Parsed};
use crate::syntax::xhtml;
use crate::text::wording::{self, is_requirement};
use crate::text::{deleted, label, sentence};
use crate::{Options, Problem, SkipKind};

/// `delimiter` is given where a cell may have been split by mistake.
pub(super) fn read(
    header: &Header,
    delimiter: Option<char>,
    marks: &Marks,
    options: &Options,
) -> Result<Parsed, Problem> {
    let mut reader = Reader { parsed: Parsed::default(), section: None, delimiter, marks };
    for row in header.above {
        reader.skip(row, "title above the table");
    }
    if let Some(row) = header.row.filter(|_| header.is_guess) {
        reader.skip(row, "taken for the header");
    }

    // Each further header opens a table with columns of its own.
    let first_names: Vec<_> = header.row.iter().flat_map(|row| row.filled()).collect();
    let is_repeat = |row: &Row| row.filled().eq(first_names.iter().copied());
    let (mut names, mut start) = (header.row, 0);
    let offset = header.above.len() + usize::from(header.row.is_some());
    while start < header.body.len() {
        let rest = &header.body[start..];
        let is_same = |row: &Row| names.is_some_and(|names| names.cells == row.cells);
        let length = rest.iter().position(|row| !is_same(row) && header::opens_table(row, options));
        let (rows, next) = (&rest[..length.unwrap_or(rest.len())], length.map(|length| &rest[length]));
        let is_alone = start == 0 && next.is_none();
        match Layout::find(names, rows, marks, delimiter.is_some(), options) {
            Ok(_)
                if start > 0
                    && !rows.iter().flat_map(Row::filled).any(is_requirement)
                    && !names.is_some_and(header::names_ids) =>
            {
                rows.iter().for_each(|row| {
                    reader.skip_as(SkipKind::NotChosen, row, "in a table without requirements")
                });
            }
            Ok(layout) => {
                reader.table(&layout, rows, offset + start, next, |row| is_same(row) || is_repeat(row))?
            }
            Err(problem) if is_alone || !problem.lacks_text() => return Err(problem),
            Err(_) => rows.iter().for_each(|row| reader.skip_without_text(row)),
        }
        next.inspect(|row| reader.skip(row, "another header"));
        (names, start) = (next, start + rows.len() + 1);
    }
    Ok(reader.parsed)
}

struct Reader<'a> {
    parsed: Parsed,
    section: Option<String>,
    delimiter: Option<char>,
    marks: &'a Marks,
}

impl Reader<'_> {
    /// `first` is the index of the first of `rows` in the marks, and `after` the row that follows the last.
    fn table(
        &mut self,
        layout: &Layout,
        rows: &[Row],
        first: usize,
        after: Option<&Row>,
        is_header: impl Fn(&Row) -> bool,
    ) -> Result<(), Problem> {
        self.parsed.notices.extend(layout.notice.clone().filter(|it| !self.parsed.notices.contains(it)));
        let (headings, marks) = (Headings::new(layout, rows), self.marks);
        let mut rows_with_same_id = 0;
        for (index, row) in rows.iter().enumerate() {
            let is_marked = |column, mark| marks.get(&(first + index, column)) == Some(&mark);
            if is_header(row) || (index == 0 && layout.text_columns.has_stem_row) {
                self.skip(row, "repeats the header");
                continue;
            }
            if layout.id.into_iter().chain([layout.text]).any(|column| is_marked(column, Mark::Uncomputed)) {
                return Err(Problem::UncomputedFormula { place: row.place.clone() });
            }
            if !layout.id.is_some_and(|column| is_marked(column, Mark::Merged)) {
                rows_with_same_id = 0;
            }

            let text = text_of(row, layout, self.delimiter)?.and_then(without_html);
            let exclusion_fields = (0..row.cells.len())
                .filter_map(|c| Some(((*layout.exclusion_fields.get(c)?)?, row.cell(c)?)));
            let exclusion = Exclusion::from_fields(exclusion_fields, text.as_deref().unwrap_or_default());
            let heading = match exclusion {
                Some(Exclusion::Heading) => name_of(row, layout),
                Some(Exclusion::Informative) if text.is_none() => name_of(row, layout),
                Some(_) => None,
                None => headings.opened_by(row, rows.get(index + 1).or(after)),
            };
            let is_remark = layout.id.and_then(|id| row.cell(id)).is_some_and(label::names_remark);
            match (layout.text_columns.of(row, text.as_deref()), exclusion) {
                _ if is_marked(layout.text, Mark::Merged) => self.skip(row, "shares the merged text above"),
                _ if layout.text_columns.all().any(|column| {
                    row.cell(column).is_some_and(is_error) || is_marked(column, Mark::Uncomputed)
                }) =>
                {
                    self.skip_as(
                        SkipKind::Unread,
                        row,
                        "a formula's error in place of the text; repair the formula",
                    );
                }
                _ if is_remark => self.skip(row, "remark"),
                _ if heading.is_some() => {
                    self.section = heading.map(str::to_owned);
                    self.skip(row, "heading");
                }
                (_, Some(exclusion)) => self.skip(row, exclusion.reason()),
                (None, _) if shows_requirement(row, layout) => self.skip_without_text(row),
                (None, _) => self.skip_as(SkipKind::NotChosen, row, "row without text"),
                (Some(text), _)
                    if let Some(above) =
                        self.continued_by(row, index.checked_sub(1).map(|it| &rows[it]), layout, &text) =>
                {
                    above.text.extend([if label::after_bullet(&text).is_some() { "\n" } else { " " }, &text]);
                }
                (Some(text), _) => {
                    let mut entry = entry(row, &text, layout);
                    entry.section = entry.section.or_else(|| self.section.clone());
                    rows_with_same_id += 1;
                    if rows_with_same_id > 1 {
                        entry.id = entry.id.map(|id| format!("{id} ({rows_with_same_id})"));
                    }
                    self.parsed.entries.push(entry);
                }
            }
        }
        Ok(())
    }

    /// The requirement with an id whose sentence a row without one goes on with.
    fn continued_by(
        &mut self,
        row: &Row,
        above: Option<&Row>,
        layout: &Layout,
        text: &str,
    ) -> Option<&mut Entry> {
        let is_rest = (text.starts_with(char::is_lowercase) || label::after_bullet(text).is_some())
            && !wording::is_normative(text);
        let is_adjacent =
            above.is_some_and(|above| self.parsed.skipped.last().is_none_or(|it| it.place != above.place));
        let lacks_id = layout.id.is_some_and(|id| row.cell(id).is_none());
        let entry = self.parsed.entries.last_mut().filter(|_| is_rest && is_adjacent && lacks_id)?;
        (entry.id.is_some() && wording::is_normative(&entry.text) && !sentence::is_finished(&entry.text))
            .then_some(entry)
    }

    fn skip(&mut self, row: &Row, why: &str) {
        self.skip_as(SkipKind::NoRequirement, row, why);
    }

    fn skip_as(&mut self, kind: SkipKind, row: &Row, why: &str) {
        self.parsed.skip_as(kind, row.place.clone(), why, &row.summary());
    }

    /// A row that says "shall" outside the text column has probably slipped sideways.
    fn skip_without_text(&mut self, row: &Row) {
        match row.filled().any(|cell| wording::is_binding(cell) && is_requirement(cell)) {
            true => {
                self.skip_as(SkipKind::Unread, row, "a requirement outside the text column; move it there")
            }
            false => self.skip_as(SkipKind::NotChosen, row, "row without text"),
        }
    }
}

/// Whether a row has a requirement in a column that is neither for remarks nor left out by the user's choice.
fn shows_requirement(row: &Row, layout: &Layout) -> bool {
    let is_for_remarks =
        |column: usize| layout.names.get(column).and_then(|it| names::role(it)) == Some(Role::Remark);
    !layout.is_text_chosen
        && (0..row.cells.len())
            .any(|column| row.cell(column).is_some_and(is_requirement) && !is_for_remarks(column))
}

fn entry(row: &Row, text: &str, layout: &Layout) -> Entry {
    let cell = |column: Option<usize>| row.cell(column?).filter(|cell| !is_error(cell)).map(str::to_owned);
    let present = |columns: &[usize]| -> Vec<String> {
        columns.iter().take_while(|&&c| c < row.cells.len()).filter_map(|&c| cell(Some(c))).collect()
    };
    let is_replaced =
        |own: &str| layout.fallback_texts.iter().any(|&c| row.cell(c) == Some(text)) && own != text;
    let others = layout
        .names
        .iter()
        .enumerate()
        .take(row.cells.len())
        .filter(|&(c, _)| c != layout.text || row.cell(c).is_some_and(is_replaced));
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
            let own = row.cell(layout.text);
            let mut others =
                fallback_texts.filter_map(|&column| row.cell(column)).filter(|cell| is_requirement(cell));
            let Some(own) = own else { return Ok(others.next().map(str::to_owned)) };
            // A text that is no requirement gives way only to one that surely is, and stays if it may complete that.
            let is_sure = |cell: &&str| {
                wording::is_binding(cell) || (wording::is_mandatory(cell) && sentence::is_finished(cell))
            };
            let summary =
                others.find(is_sure).filter(|_| !wording::is_normative(own) && !deleted::is_placeholder(own));
            let completes = own.contains(|c: char| c.is_ascii_digit())
                || wording::is_condition(own.trim_start_matches("Only "));
            Ok(Some(match summary {
                Some(summary) if completes => format!("{summary}\n{own}"),
                summary => summary.unwrap_or(own).to_owned(),
            }))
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
    is_code || cell == "#N/A" || cell.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}
