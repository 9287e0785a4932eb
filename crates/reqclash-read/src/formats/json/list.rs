//! Lays a list of items out as a table: a row for each item at any depth, and a column for each field.

use std::collections::HashMap;

use super::item::{Item, holds_children};
use crate::syntax::tree::Node;
use crate::table::{self, Grid, Marks, Role, Row};
use crate::{Limit, Place};

type Fields = Vec<(String, String)>;

/// `budget` is how many cells may be made: items that share no field make very many.
pub(super) fn grid(name: &str, place: Place, items: &[Item], budget: &mut usize) -> Result<Grid, Limit> {
    let has_header = items.iter().all(|item| item.node.elements().is_empty());
    let mut rows = if has_header {
        let mut flat = Vec::new();
        gather(items, None, None, &mut flat);
        align(flat, place.clone(), budget)?
    } else {
        let cell = |cell: &Node| cell.text().unwrap_or_default().to_owned();
        let row = |node: &Node| match node.elements() {
            [] => Row { place: node.place(), cells: vec![cell(node)] },
            cells => Row { place: node.place(), cells: cells.iter().map(cell).collect() },
        };
        items.iter().map(|item| row(item.node)).collect()
    };
    rows.retain(|row| row.filled().next().is_some());

    // In a file that is all one line, a line number does not locate an item.
    let name = table::shortened(name);
    let body = rows.get_mut(usize::from(has_header)..).unwrap_or_default();
    if matches!(&*body, [first, .., last] if first.place == last.place) {
        for (row, number) in body.iter_mut().zip(1..) {
            row.place = Place::Named(format!("{name} item {number}").trim_start().to_owned());
        }
    }
    Ok(Grid { name: name.to_owned(), place, rows, has_header, marks: Marks::new() })
}

fn gather(items: &[Item], parent: Option<&str>, section: Option<&str>, flat: &mut Vec<(Place, Fields)>) {
    let field = |name: &str, value: &str| (name.to_owned(), table::shortened(value).to_owned());
    for item in items {
        if item.is_section() {
            flat.extend(item.title().map(|title| (item.node.place(), vec![field("section", title)])));
            gather(&item.children(), parent, item.title().or(section), flat);
            continue;
        }
        let mut fields =
            table::flatten_fields(item.node.fields().iter().filter(|field| !holds_children(field)));
        fields.extend(item.node.text().map(|text| ("text".to_owned(), text.to_owned())));
        let implied = [
            (Role::Id, "id", item.key.filter(|_| item.own_id().is_none())),
            (Role::Parent, "parent", parent),
            (Role::Section, "section", section),
        ];
        for (role, name, value) in implied {
            let is_missing = |_: &&str| !fields.iter().any(|(name, _)| table::role(name) == Some(role));
            fields.extend(value.filter(is_missing).map(|value| field(name, value)));
        }
        flat.push((item.node.place(), fields));
        gather(&item.children(), item.id(), section, flat);
    }
}

/// The header and the rows. A name that an item repeats gets a column for each value.
fn align(flat: Vec<(Place, Fields)>, place: Place, budget: &mut usize) -> Result<Vec<Row>, Limit> {
    let mut header = Row { place, cells: Vec::new() };
    let mut columns = HashMap::<(String, usize), usize>::new();
    let mut rows = Vec::new();
    for (place, fields) in flat {
        let mut cells = Vec::new();
        let mut repeats = HashMap::<String, usize>::new();
        for (name, value) in fields {
            let spelling = name.to_lowercase();
            let repeat = *repeats.entry(spelling.clone()).and_modify(|count| *count += 1).or_default();
            let column = *columns.entry((spelling, repeat)).or_insert_with(|| {
                header.cells.push(if name.is_empty() { (header.cells.len() + 1).to_string() } else { name });
                header.cells.len() - 1
            });
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = value;
        }
        *budget = budget.checked_sub(cells.len()).ok_or(Limit::Cells)?;
        rows.push(Row { place, cells });
    }
    rows.insert(0, header);
    Ok(rows)
}
