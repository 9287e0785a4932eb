//! StrictDoc's syntax: tags in brackets, each followed by fields of one line or of several.

use crate::{Place, Problem};

/// The fields that list relations, in current and in older versions of StrictDoc.
const RELATION_LISTS: &[&str] = &["RELATIONS", "REFS"];

pub(super) struct Node<'a> {
    pub(super) place: Place,
    pub(super) tag: &'a str,
    pub(super) bracket: Bracket,
    pub(super) fields: Vec<(&'a str, String)>,
    pub(super) relations: Vec<Relation<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bracket {
    Leaf,
    /// The nodes up to the closing tag are its children.
    Opening,
    Closing,
}

pub(super) struct Relation<'a> {
    pub(super) kind: &'a str,
    pub(super) target: &'a str,
}

pub(super) fn parse(text: &str) -> Result<Vec<Node<'_>>, Problem> {
    let mut nodes = Vec::<Node>::new();
    let mut lines = text.lines().map(str::trim_end).zip(1..);
    let mut field = "";
    let mut relation_kind = "";
    while let Some((line, number)) = lines.next() {
        let damaged = |detail: String| Problem::Damaged {
            format: "StrictDoc",
            place: Some(Place::Line(number)),
            detail,
        };
        let mut until = |end: &str| {
            let mut body = String::new();
            for (line, _) in lines.by_ref() {
                if line == end {
                    return Ok(body);
                }
                body.extend([line, "\n"]);
            }
            Err(damaged(format!("the text that opens here has no closing {end}")))
        };
        if let Some(mut node) = Node::of_tag(line, number) {
            if line == "[FREETEXT]" {
                node.fields.push(("STATEMENT", until("[/FREETEXT]")?));
            }
            nodes.push(node);
            field = "";
            continue;
        }
        match (nodes.last_mut(), line.split_once(':').map(|(name, value)| (name, value.trim()))) {
            _ if line.is_empty() => {}
            (Some(node), Some((name, value))) if name.starts_with([' ', '\t', '-']) => {
                match name.trim_start_matches([' ', '\t', '-']) {
                    _ if !RELATION_LISTS.contains(&field) => {}
                    "TYPE" => relation_kind = value,
                    "VALUE" => node.relations.push(Relation { kind: relation_kind, target: value }),
                    _ => {}
                }
            }
            (Some(node), Some((name, value))) if !name.contains(' ') => {
                field = name;
                let value = if value == ">>>" { until("<<<")? } else { value.to_owned() };
                if !value.trim().is_empty() {
                    node.fields.push((name, value));
                }
            }
            // The settings of a document or a grammar are of no concern here, whatever their syntax.
            (Some(node), _) if node.is_preamble() => {}
            _ => return Err(damaged("this line is neither a [TAG] nor a FIELD: of one".to_owned())),
        }
    }
    Ok(nodes)
}

impl<'a> Node<'a> {
    fn of_tag(line: &'a str, number: u64) -> Option<Self> {
        let unwrap = |text: &'a str| text.strip_prefix('[')?.strip_suffix(']');
        let single = unwrap(line)?;
        let double = unwrap(single);
        let tag = double.unwrap_or(single);
        let (tag, bracket) = match tag.strip_prefix('/') {
            Some(tag) => (tag, Bracket::Closing),
            // Older versions have no double brackets, and only these tags have children.
            None if double.is_some() || tag == "SECTION" || tag.starts_with("COMPOSITE_") => {
                (tag, Bracket::Opening)
            }
            None => (tag, Bracket::Leaf),
        };
        let is_tag = !tag.is_empty() && tag.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        is_tag.then(|| Self {
            place: Place::Line(number),
            tag,
            bracket,
            fields: Vec::new(),
            relations: Vec::new(),
        })
    }

    pub(super) fn is_preamble(&self) -> bool {
        matches!(self.tag, "DOCUMENT" | "GRAMMAR" | "FRAGMENT")
    }

    pub(super) fn field(&self, name: &str) -> Option<&str> {
        self.fields.iter().find(|(known, _)| *known == name).map(|(_, value)| value.trim())
    }

    /// The ids to which it has a relation of this kind.
    pub(super) fn related(&self, kind: &str) -> impl Iterator<Item = &'a str> {
        self.relations.iter().filter(move |relation| relation.kind == kind).map(|relation| relation.target)
    }
}
