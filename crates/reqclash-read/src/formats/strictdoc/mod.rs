//! StrictDoc's `.sdoc` documents. A project's grammar may define any tag, so every node with a
//! statement is a requirement unless it is known to be something else.

mod node;

use itertools::Itertools;

use crate::parsed::{Entry, Parsed};
use crate::text::{deleted, markup};
use crate::{Limit, Problem, limit};
use node::{Bracket, Node};

/// The names that a grammar may give to the text of a node.
const TEXT_FIELDS: &[&str] = &["STATEMENT", "DESCRIPTION", "CONTENT"];

/// What a section or a composite node passes on to the nodes inside it.
#[derive(Default, Clone)]
struct Scope<'a> {
    section: Option<&'a str>,
    parent: Option<String>,
}

pub(crate) fn read(text: &str) -> Result<Parsed, Problem> {
    let nodes = node::parse(text)?;
    let children =
        nodes.iter().flat_map(|node| node.related("Child").zip(node.field("UID").into_iter().cycle()));
    let parents_by_child = children.into_group_map();

    let mut parsed = Parsed::default();
    let mut scopes = Vec::<Scope>::new();
    for node in nodes.iter().filter(|node| !node.is_preamble()) {
        if node.bracket == Bracket::Closing {
            scopes.pop();
            continue;
        }
        let mut scope = scopes.last().cloned().unwrap_or_default();
        let inherited = |name| node.field(name).filter(|value| value.len() <= limit::INHERITED_CHARACTERS);
        let statement = statement(node);
        let summary =
            [node.field("UID"), node.field("TITLE").or(statement.as_ref().map(|(_, text)| text.as_str()))];
        let summary = summary.into_iter().flatten().join(" ");
        let mut skip = |why, text: &str| parsed.skip(node.place.clone(), why, text);
        match (node.tag, statement) {
            ("SECTION", _) => {
                skip("heading", &summary);
                scope.section = inherited("TITLE");
            }
            ("TEXT" | "FREETEXT", _) => skip("text node", &summary),
            ("DOCUMENT_FROM_FILE" | "FRAGMENT_FROM_FILE", _) => {
                parsed.include(node.place.clone(), node.field("FILE").unwrap_or_default());
            }
            _ if node.field("STATUS").is_some_and(deleted::is_status) => {
                skip("inactive or deleted", &summary)
            }
            (_, None) => {
                skip("node without a statement", &summary);
                scope.section = inherited("TITLE").or(scope.section);
            }
            (_, Some((_, text))) if deleted::is_placeholder(&text) => skip("deleted", &summary),
            (_, Some((field, text))) => {
                let id = node.field("UID");
                let key = inherited("UID").map_or_else(|| node.place.in_words(), str::to_owned);
                let named_as_child_by =
                    id.and_then(|id| parents_by_child.get(id)).into_iter().flatten().copied();
                let composite = scope.parent.replace(key.clone());
                let stated = node.related("Parent").chain(named_as_child_by).map(str::to_owned);
                let parents = composite.into_iter().chain(stated).unique().join(", ");
                parsed.entries.push(Entry {
                    id: id.map(str::to_owned),
                    aliases: vec![key],
                    title: node.field("TITLE").map(str::to_owned),
                    section: scope.section.map(str::to_owned),
                    parent: Some(parents).filter(|parents| !parents.is_empty()),
                    attributes: attributes(node, field),
                    ..Entry::new(node.place.clone(), &text)
                });
            }
        }
        if node.bracket == Bracket::Opening {
            if scopes.len() == limit::DEPTH {
                return Err(Problem::LimitExceeded { limit: Limit::Depth, place: Some(node.place.clone()) });
            }
            scopes.push(scope);
        }
    }
    if parsed.entries.is_empty() {
        let why = format!(
            "no active node of this StrictDoc document has a STATEMENT, text nodes aside ({} skipped); if it \
             includes other documents, name their folder",
            parsed.skipped.len()
        );
        return Err(Problem::NoSpecification { why });
    }
    Ok(parsed)
}

/// The name of the field that holds the text, and the text.
fn statement(node: &Node) -> Option<(&'static str, String)> {
    let mut texts = TEXT_FIELDS.iter().filter_map(|&name| Some((name, plain(node.field(name)?))));
    texts.find(|(_, text)| !text.trim().is_empty())
}

/// A field without its markup and its anchors, and with `K-1` for `[LINK: K-1]`.
fn plain(field: &str) -> String {
    let mut lines =
        field.lines().map(|line| if line.trim_start().starts_with("[ANCHOR:") { "" } else { line });
    let text = markup::unwrapped(&lines.join("\n"));
    let mut parts = text.split("[LINK: ");
    let before = parts.next().unwrap_or_default().to_owned();
    parts.fold(before, |text, link| text + &link.replacen(']', "", 1))
}

fn attributes(node: &Node, text_field: &str) -> Vec<(String, String)> {
    let others = node.fields.iter().filter(|(name, _)| *name != text_field);
    let fields = others.map(|(name, value)| (*name, value.trim())).chain([("NODE", node.tag)]);
    fields.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}
