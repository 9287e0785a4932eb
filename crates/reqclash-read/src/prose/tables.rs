//! Finds the tables of a document that hold requirements: one to a row, or one to a card. A card is a
//! group of rows that each hold the name and the value of a field.

use super::ids::Ids;
use crate::Options;
use crate::parsed::{Entry, Parsed};
use crate::table::{self, Role, Row, Table};
use crate::text::{label, sentence, wording};

/// The requirements of a table, unless it is about something else.
pub(super) fn requirements(rows: &[Row]) -> Option<Parsed> {
    let rows = cards_as_rows(rows).unwrap_or_else(|| rows.to_vec());
    let has_requirement_header =
        rows.first()?.filled().any(|name| wording::opens_with(name, &["req", "requirement"]));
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

/// Transposes a table whose first column names the fields. The first name starts each card.
fn cards_as_rows(rows: &[Row]) -> Option<Vec<Row>> {
    let has = |roles: &[Role]| {
        rows.iter()
            .filter_map(|row| table::role(row.cell(0)?.trim_end_matches(':')))
            .any(|role| roles.contains(&role))
    };
    if !(has(&[Role::Id, Role::RequirementId, Role::Number]) && has(&[Role::Text])) {
        return None;
    }
    let mut header = Row { place: rows.first()?.place.clone(), cells: Vec::new() };
    let mut cards: Vec<Row> = Vec::new();
    for row in rows {
        let name = row.cell(0).unwrap_or_default().trim_end_matches(':');
        let column = header.cells.iter().position(|known| known == name).unwrap_or_else(|| {
            header.cells.push(name.to_owned());
            header.cells.len() - 1
        });
        if column == 0 {
            cards.push(Row { place: row.place.clone(), cells: Vec::new() });
        }
        let card = cards.last_mut()?;
        card.cells.resize(header.cells.len(), String::new());
        card.cells[column] = row.filled().skip(1).collect::<Vec<_>>().join(" ");
    }
    Some([header].into_iter().chain(cards).collect())
}
