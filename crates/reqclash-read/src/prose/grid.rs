//! Finds the tables of a document that hold requirements: one to a row, or one to a card of named fields.

use crate::draft::Draft;
use crate::table::{self, Role, Row, Table};
use crate::{Options, wording};

/// The requirements of a table, unless it is about something else.
pub(super) fn requirements(rows: &[Row]) -> Option<Draft> {
    let rows = cards_as_rows(rows).unwrap_or_else(|| rows.to_vec());
    let is_announced = rows.first()?.filled().any(|name| wording::opens_with(name, &["req", "requirement"]));
    let draft = table::read(&Table { rows, delimiter: ' ' }, &Options::default()).ok()?;
    let normative = draft.entries.iter().filter(|entry| wording::is_normative(&entry.text)).count();
    let has_ids = draft.entries.iter().any(|entry| entry.id.is_some());
    (normative * 2 > draft.entries.len() || (has_ids && (is_announced || normative > 0))).then_some(draft)
}

/// Turns a table whose first column names the fields on its side. A name that comes again opens the next card.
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
