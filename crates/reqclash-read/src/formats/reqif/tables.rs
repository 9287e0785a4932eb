//! DOORS exports a table as objects: one for the table, one for each row, and one for each cell.

use itertools::Itertools;

use super::export::Object;
use super::layout::Layout;
use crate::parsed::{Entry, Parsed};
use crate::prose::tables;
use crate::table::Row;
use crate::text::wording;

/// Adds a table to the requirement that introduces it. A row that is normative is a requirement itself.
pub(super) fn read(objects: &[&Object], layout: &Layout, follows_entry: bool, parsed: &mut Parsed) {
    let has_children = |object: &Object| object.position.as_ref().is_some_and(|it| it.has_children);
    let row = |objects: &[&Object]| Row {
        place: objects[0].place.clone(),
        cells: objects
            .iter()
            .skip(has_children(objects[0]).into())
            .map(|it| layout.text(it).unwrap_or_default())
            .collect(),
    };
    let rows = objects.chunk_by(|_, next| !has_children(next)).map(row);
    let rows = rows.filter(|row| row.filled().next().is_some()).collect_vec();
    let lead_in = parsed.entries.last_mut().filter(|_| follows_entry);
    let is_joined = lead_in.zip(tables::as_list(&rows)).map(|(entry, list)| entry.text += &list).is_some();
    for row in rows {
        if is_joined {
            parsed.skip(row.place.clone(), "read with the requirement that introduces it", &row.summary());
        } else if row.filled().any(wording::is_requirement) {
            parsed.entries.push(Entry::new(row.place.clone(), &row.summary()));
        } else {
            parsed.skip(row.place.clone(), "table row", &row.summary());
        }
    }
}
