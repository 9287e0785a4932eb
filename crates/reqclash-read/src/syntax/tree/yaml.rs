//! YAML to a tree. Scalars stay as they were written, so that level 1.10 is not 1.1, and aliases are
//! expanded within a bound.

use std::collections::HashMap;

use itertools::Itertools;
use saphyr_parser::{Event, Parser, ScalarStyle};

use super::{Node, Value};
use crate::text::normalize;
use crate::{Limit, Place, Problem, limit};

/// A list or a map that has not ended yet. A map's keys and values alternate.
struct Open {
    line: u64,
    anchor: usize,
    nodes: Vec<Node>,
}

/// The first document of a text, if it has any.
pub(crate) fn parse(text: &str) -> Result<Option<Node>, Problem> {
    let mut open: Vec<Open> = Vec::new();
    let mut anchors = HashMap::<usize, Node>::new();
    let mut budget = limit::ALIASED_BYTES;
    for (count, event) in Parser::new_from_str(text).enumerate() {
        let (event, span) = event.map_err(|error| Problem::Damaged {
            format: "YAML",
            place: Some(Place::Line(error.marker().line() as u64)),
            detail: error.info().to_owned(),
        })?;
        let line = span.start.line() as u64;
        let exceeded = |limit| Problem::LimitExceeded { limit, place: Some(Place::Line(line)) };
        let scalar = |text| Node { line, value: Value::Scalar(text) };
        let (node, anchor) = match event {
            _ if count > limit::CELLS => return Err(exceeded(Limit::Cells)),
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == limit::DEPTH => {
                return Err(exceeded(Limit::Depth));
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push(Open { line, anchor, nodes: Vec::new() });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open { line, anchor, nodes }) = open.pop() else { continue };
                let value = if event == Event::MappingEnd { map(nodes) } else { Value::List(nodes) };
                (Node { line, value }, anchor)
            }
            Event::Scalar(text, ScalarStyle::Plain, anchor, _) if is_null(&text) => {
                (scalar(String::new()), anchor)
            }
            Event::Scalar(text, _, anchor, _) => (scalar(normalize::field(&text)), anchor),
            Event::Alias(anchor) => match anchors.get(&anchor) {
                Some(node) => (copy(node, open.len(), &mut budget).map_err(exceeded)?, 0),
                None => (scalar(String::new()), 0),
            },
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, copy(&node, 0, &mut budget).map_err(exceeded)?);
        }
        match open.last_mut() {
            Some(parent) => parent.nodes.push(node),
            None => return Ok(Some(node)),
        }
    }
    Ok(None)
}

fn is_null(text: &str) -> bool {
    text == "~" || text.eq_ignore_ascii_case("null")
}

/// The fields that `<<` merges in come last, so that the map's own are found first.
fn map(nodes: Vec<Node>) -> Value {
    let (mut fields, mut merged) = (Vec::new(), Vec::new());
    for (key, node) in nodes.into_iter().tuples() {
        match key.text().unwrap_or_default() {
            "<<" => merged.extend(node.elements().iter().chain([&node]).flat_map(Node::fields).cloned()),
            key => fields.push((key.to_owned(), node)),
        }
    }
    fields.append(&mut merged);
    Value::Map(fields)
}

fn copy(node: &Node, depth: usize, budget: &mut usize) -> Result<Node, Limit> {
    spend_on_copy(node, depth, budget).map(|()| node.clone())
}

fn spend_on_copy(node: &Node, depth: usize, budget: &mut usize) -> Result<(), Limit> {
    if depth > limit::DEPTH {
        return Err(Limit::Depth);
    }
    let keys: usize = node.fields().iter().map(|(key, _)| key.len()).sum();
    let bytes = size_of::<Node>() + keys + node.untrimmed().len();
    *budget = budget.checked_sub(bytes).ok_or(Limit::Aliases)?;
    let mut inner = node.elements().iter().chain(node.fields().iter().map(|(_, node)| node));
    inner.try_for_each(|node| spend_on_copy(node, depth + 1, budget))
}
