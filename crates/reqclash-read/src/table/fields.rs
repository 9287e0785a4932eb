//! The nested fields of an object as a flat list of names and values, like the cells of a row.

use super::{Role, role, shortened};
use crate::syntax::tree::{Field, Node, Value};
use crate::text::wording;

/// Objects that only hold more of the item's own fields.
#[rustfmt::skip]
const CONTAINERS: &[&str] = &[
    "fields", "attributes", "properties", "customfields", "custom_fields", "metadata", "meta", "data",
    "requirement", "node",
];

/// The fields by which an object that stands for a status, a person or another item is known.
const LABELS: &[&str] = &["key", "name", "displayName", "value", "id"];

/// A list gives its name once for each element. Empty values are left out.
pub(crate) fn flatten_fields<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Vec<(String, String)> {
    let mut flat = Vec::new();
    for (name, node) in fields {
        add(&mut flat, name, node);
    }
    flat
}

fn add(flat: &mut Vec<(String, String)>, name: &str, node: &Node) {
    let name = shortened(name);
    let mut put = |value: &str| {
        if !value.trim().is_empty() {
            flat.push((name.to_owned(), value.trim().to_owned()));
        }
    };
    match &node.value {
        Value::Scalar(text) => put(text),
        Value::List(lines)
            if lines.iter().all(|line| line.text().is_some()) && role(name) == Some(Role::Text) =>
        {
            put(&lines.iter().filter_map(Node::text).collect::<Vec<_>>().join("\n"));
        }
        Value::List(elements) => elements.iter().for_each(|element| add(flat, name, element)),
        Value::Map(_) if node.text_of("type") == Some("doc") => put(&rich_text(node)),
        Value::Map(fields) if wording::is_one_of(name, CONTAINERS) => flat.extend(flatten_fields(fields)),
        Value::Map(fields) => match LABELS.iter().find_map(|label| node.text_of(label)) {
            Some(label) => put(label),
            None => fields.iter().for_each(|(inner, node)| add(flat, &format!("{name}.{inner}"), node)),
        },
    }
}

/// The words of a text in the Atlassian Document Format, which Jira Cloud gives for a description.
fn rich_text(node: &Node) -> String {
    let inner = || node.get("content").into_iter().flat_map(Node::elements).map(rich_text);
    let marks = || node.get("marks").into_iter().flat_map(Node::elements);
    match node.text_of("type") {
        Some("text") if marks().any(|mark| mark.text_of("type") == Some("strike")) => {
            format!("<del>{}</del> ", node.text_of("text").unwrap_or_default())
        }
        Some("text") => node.get("text").map(Node::untrimmed).unwrap_or_default().to_owned(),
        Some("hardBreak") => "\n".to_owned(),
        Some("listItem") => format!("- {}", inner().collect::<String>()),
        Some("paragraph" | "heading" | "codeBlock") => inner().chain(["\n".to_owned()]).collect(),
        _ => inner().collect(),
    }
}
