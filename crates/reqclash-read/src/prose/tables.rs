//! Finds the tables of a document that hold requirements: one to a row, or one to a card. A card is a
//! group of rows that each hold the name and the value of a field.

use itertools::Itertools;

use super::ids::Ids;
use super::list;
use crate::Options;
use crate::parsed::{Entry, Parsed};
use crate::table::{self, Role, Row, Table};
use crate::text::{id, label, sentence, wording};

/// A table with more text than this, in bytes, is reference data and not a part of one sentence.
const LONGEST_JOINED: usize = 4000;

/// A table as the items of a list, such as `- Opening time: at most 2 s`, unless it has requirements of its own.
pub(crate) fn as_list(rows: &[Row]) -> Option<String> {
    let is_header =
        |row: &&Row| rows.len() > 1 && !row.filled().any(|cell| cell.contains(|c: char| c.is_ascii_digit()));
    let header = rows.first().filter(is_header);
    let item = |row: &Row| {
        let mut cells = (0..row.cells.len())
            .filter_map(|column| Some((column, row.cell(column)?.split_whitespace().join(" "))));
        let subject = if row.cell(0).is_some_and(id::is_number) { None } else { cells.next() };
        let name =
            |column| header.filter(|header| header.filled().count() > 2 || subject.is_none())?.cell(column);
        let values = cells.map(|(column, value)| {
            name(column).into_iter().flat_map(str::split_whitespace).chain([value.as_str()]).join(" ")
        });
        list::line(
            None,
            &[subject.as_ref().map_or(String::new(), |it| it.1.clone()), { values }.join(", ")]
                .iter()
                .filter(|it| !it.is_empty())
                .join(": "),
        )
    };
    // Without figures below it, a header is not known to be one.
    let has_figures =
        rows.iter().flat_map(Row::filled).any(|cell| cell.contains(|c: char| c.is_ascii_digit()));
    let is_named = header.is_some_and(|header| has_figures || header.filled().count() > 2);
    let list: String = rows.iter().skip(is_named.into()).map(item).collect();
    let has_requirements =
        rows.iter().flat_map(Row::filled).any(wording::is_requirement) || requirements(rows).is_some();
    (list.len() <= LONGEST_JOINED && !has_requirements).then_some(list)
}

/// Whether the header or the names of a card are those of test cases.
pub(super) fn holds_test_cases(rows: &[Row]) -> bool {
    let mut names =
        rows.iter().take(1).flat_map(Row::filled).chain(rows.iter().filter_map(|row| row.cell(0)));
    names.any(|name| wording::is_one_of(name.trim_end_matches([':', 's']), &["expected result", "test step"]))
}

/// The requirements of a table, unless it is about something else.
pub(super) fn requirements(rows: &[Row]) -> Option<Parsed> {
    let rows = cards_as_rows(rows).unwrap_or_else(|| rows.to_vec());
    let has_requirement_header =
        rows.first()?.filled().any(|name| wording::opens_with(name, &["req", "requirement"]));
    if !has_requirement_header && !rows.iter().flat_map(Row::filled).any(wording::is_normative) {
        return None;
    }
    let parsed = table::read(&Table { rows, delimiter: ' ' }, &Options::default()).ok()?;
    let normative = parsed.entries.iter().filter(|entry| wording::is_normative(&entry.text)).count();
    let has_ids = parsed.entries.iter().any(|entry| entry.id.is_some());
    // A traceability matrix has ids too, but only the titles of its requirements.
    let sentences = parsed.entries.iter().filter(|entry| sentence::is_finished(&entry.text)).count();
    let are_statements = normative > 0 || (has_requirement_header && sentences * 2 > parsed.entries.len());
    (normative * 2 > parsed.entries.len() || (has_ids && are_statements)).then_some(parsed)
}

/// Takes the id, the title and the remarks out of a cell that holds them along with the text.
pub(super) fn unpack(entry: &mut Entry, ids: &Ids) {
    let lines: Vec<_> = entry.text.lines().collect();
    let end = lines.iter().skip(1).take_while(|line| !label::is_remark(line)).count() + 1;
    let remarks = lines[end.min(lines.len())..].join("\n");
    entry.attributes.extend(label::field(&remarks).map(|(name, value)| (name.to_owned(), value.to_owned())));
    entry.text = lines[..end.min(lines.len())].join("\n");
    if let Some((id, text)) =
        ids.leading(&entry.text).filter(|(_, text)| entry.id.is_none() && !text.is_empty())
    {
        (entry.id, entry.text) = (Some(id.to_owned()), text.to_owned());
    }
    if let Some((title, text)) = label::title(&entry.text).filter(|_| entry.title.is_none()) {
        (entry.title, entry.text) = (Some(title.to_owned()), text.to_owned());
    }
}

/// Transposes a table whose cells name the fields beside them. The first name starts each card.
fn cards_as_rows(rows: &[Row]) -> Option<Vec<Row>> {
    let role = |row: &Row| table::role(row.cell(0).filter(|name| !id::is_id(name))?.trim_end_matches(':'));
    let has = |roles: &[Role]| rows.iter().filter_map(role).any(|role| roles.contains(&role));
    // A card may also open with its id and its text, or its title, and name only the fields below them.
    let opens_card = |row: &Row| {
        row.filled().count() == 2
            && row.cell(0).is_some_and(|it| id::is_id(it) || label::is_name_of_requirement(it))
    };
    let has_bare_ids =
        opens_card(rows.first()?) && rows.iter().any(|row| !opens_card(row) && role(row).is_some());
    let names_its_id = has(&[Role::Id, Role::RequirementId, Role::Number]) && has(&[Role::Text]);
    if !has_bare_ids && !names_its_id {
        return None;
    }
    let mut header = Row { place: rows.first()?.place.clone(), cells: Vec::new() };
    let mut cards: Vec<Row> = Vec::new();
    for row in rows {
        let fields = match row.filled().collect_tuple() {
            Some((id, text)) if has_bare_ids && opens_card(row) => {
                vec![
                    ("ID", id.to_owned()),
                    (if has(&[Role::Text]) { "Title" } else { "Text" }, text.to_owned()),
                ]
            }
            _ => fields(row),
        };
        for (name, value) in fields {
            let column = header.cells.iter().position(|known| known == name).unwrap_or_else(|| {
                header.cells.push(name.to_owned());
                header.cells.len() - 1
            });
            if column == 0 {
                cards.push(Row { place: row.place.clone(), cells: Vec::new() });
            }
            let card = cards.last_mut()?;
            card.cells.resize(header.cells.len(), String::new());
            card.cells[column] = value;
        }
    }
    Some([header].into_iter().chain(cards).collect())
}

/// The names and values in a row of a card. With an even number of cells, every other one may be a name.
fn fields(row: &Row) -> Vec<(&str, String)> {
    let cells = [row.cell(0).unwrap_or_default()]
        .into_iter()
        .chain((1..row.cells.len()).filter_map(|column| row.cell(column)))
        .collect_vec();
    let is_name =
        |cell: &&str| label::field(&format!("{}:", cell.trim_end_matches(':'))).is_some() && !id::is_id(cell);
    let has_pairs = cells.len() > 2
        && cells.iter().step_by(2).all(is_name)
        && (cells.len() % 2 == 0 || cells.last().is_some_and(|it| table::role(it).is_some()));
    let field = |cells: &[&'_ str]| cells[1..].join(" ");
    cells
        .chunks(if has_pairs { 2 } else { cells.len() })
        .map(|cells| (cells[0].trim_end_matches(':'), field(cells)))
        .collect()
}
