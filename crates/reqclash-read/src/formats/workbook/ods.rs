//! OpenDocument spreadsheets, read from their XML: calamine gives no merged cells for them, and
//! expands repeated cells to gigabytes before a limit can be checked.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use roxmltree::{Document, Node};

use super::sheet::Sheet;
use super::{FORMAT, Tab, struck, value};
use crate::Problem;
use crate::syntax::archive::Archive;
use crate::syntax::xml;
use crate::text::{id, normalize};

/// The XML of the sheets, if the archive is an OpenDocument.
pub(super) fn content(archive: &mut Archive) -> Result<Option<String>, Problem> {
    let manifest = archive.member("META-INF/manifest.xml")?.unwrap_or_default();
    if xml::decode(&manifest).contains("encryption-data") {
        return Err(Problem::Protected);
    }
    Ok(archive.member("content.xml")?.map(|bytes| xml::decode(&bytes).into_owned()))
}

pub(super) fn parse(content: &str) -> Result<Document<'_>, Problem> {
    xml::parse(content, FORMAT)
}

pub(super) fn tables<'a>(tree: &'a Document) -> Vec<(Tab, Node<'a, 'a>)> {
    let hidden_styles: HashSet<_> = (tree.descendants())
        .filter(|&node| name(node) == "table-properties" && attribute(node, "display") == Some("false"))
        .filter_map(|node| attribute(node.parent()?, "name"))
        .collect();
    let is_sheet = |node: &Node| name(*node) == "table" && node.parent().map(name) == Some("spreadsheet");
    let tab = |table| Tab {
        name: attribute(table, "name").unwrap_or_default().to_owned(),
        is_hidden: attribute(table, "style-name").is_some_and(|style| hidden_styles.contains(style)),
    };
    tree.descendants().filter(is_sheet).map(|table| (tab(table), table)).collect()
}

/// Whether each style that says anything about it strikes its text out.
pub(super) type StruckStyles<'a> = HashMap<&'a str, bool>;

pub(super) fn struck_styles<'a>(tree: &'a Document) -> StruckStyles<'a> {
    let style = |node: Node<'a, 'a>| {
        Some((attribute(node.parent()?, "name")?, attribute(node, "text-line-through-style")? != "none"))
    };
    tree.descendants().filter_map(style).collect()
}

pub(super) fn fill(sheet: &mut Sheet, table: Node, styles: &StruckStyles) -> Result<(), Problem> {
    let mut top = 0_u32;
    for row in table.descendants().filter(|&node| name(node) == "table-row") {
        let bottom = top.saturating_add(count(row, "number-rows-repeated"));
        let mut left = 0_u32;
        for cell in row.children().filter(|&node| name(node).ends_with("table-cell")) {
            let right = left.saturating_add(count(cell, "number-columns-repeated"));
            // A covered cell may keep what it held before the merge, which nobody sees.
            let text = if name(cell) == "table-cell" { text(cell, styles) } else { String::new() };
            let has_result = attribute(cell, "value-type").is_some() || cell.has_children();
            if !text.trim().is_empty() {
                for position in itertools::iproduct!(top..bottom, left..right) {
                    sheet.put(position, &text)?;
                }
                sheet.merge((top, left), top.saturating_add(count(cell, "number-rows-spanned") - 1));
            } else if !has_result && attribute(cell, "formula").is_some() {
                sheet.put_uncomputed((top, left))?;
            }
            left = right;
        }
        top = bottom;
    }
    Ok(())
}

fn text(cell: Node, styles: &StruckStyles) -> String {
    let is_struck =
        |node: Node| node.ancestors().find_map(|it| styles.get(attribute(it, "style-name")?)) == Some(&true);
    let paragraphs = cell.children().filter(|&node| matches!(name(node), "p" | "h" | "list"));
    let shown = paragraphs
        .map(|node| {
            struck::marked(
                node.descendants().map(|it| (is_struck(it), characters(it))).filter(|run| !run.1.is_empty()),
            )
        })
        .join("\n");
    // A format may show the count 7 as the id SYS-007, and 1.1 as 1.10.
    let is_shown_as_id = |number: &str| {
        is_struck(cell)
            || attribute(cell, "value-type") == Some("percentage")
            || (id::is_id(&shown) && (shown.ends_with(number) || shown.parse::<f64>() == number.parse()))
    };
    let number = attribute(cell, "value").and_then(|value| value.parse().ok()).map(value::number);
    let date = || attribute(cell, "date-value").map(value::iso_date);
    let truth = || attribute(cell, "boolean-value").map(str::to_owned);
    normalize::field(
        &number.filter(|number| !is_shown_as_id(number)).or_else(date).or_else(truth).unwrap_or(shown),
    )
}

fn characters<'a>(node: Node<'a, '_>) -> &'a str {
    match name(node) {
        "s" | "tab" => " ",
        "line-break" | "list-item" => "\n",
        _ => node.text().filter(|_| node.is_text()).unwrap_or_default(),
    }
}

fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

/// The number in an attribute of repeats or spans, which is at least 1.
fn count(node: Node, name: &str) -> u32 {
    attribute(node, name).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}
