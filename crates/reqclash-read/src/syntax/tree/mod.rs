//! JSON and YAML as one kind of tree, which keeps the order of fields and the line of every value.

pub(crate) mod json;
pub(crate) mod yaml;

use crate::Place;

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) line: u64,
    pub(crate) value: Value,
}

#[derive(Clone)]
pub(crate) enum Value {
    /// A string, a number or a truth value. Null is empty.
    Scalar(String),
    List(Vec<Node>),
    Map(Vec<Field>),
}

pub(crate) type Field = (String, Node);

impl Node {
    pub(crate) fn place(&self) -> Place {
        Place::Line(self.line)
    }

    /// The trimmed scalar, unless it is blank.
    pub(crate) fn text(&self) -> Option<&str> {
        Some(self.untrimmed().trim()).filter(|text| !text.is_empty())
    }

    /// The scalar with the spaces around it, which matter where it is a part of a sentence.
    pub(crate) fn untrimmed(&self) -> &str {
        match &self.value {
            Value::Scalar(text) => text,
            _ => "",
        }
    }

    /// The elements, which are none unless this is a list.
    pub(crate) fn elements(&self) -> &[Node] {
        match &self.value {
            Value::List(elements) => elements,
            _ => &[],
        }
    }

    /// The fields, which are none unless this is a map.
    pub(crate) fn fields(&self) -> &[Field] {
        match &self.value {
            Value::Map(fields) => fields,
            _ => &[],
        }
    }

    /// The field of this name, in any case.
    pub(crate) fn get(&self, name: &str) -> Option<&Node> {
        self.fields().iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, node)| node)
    }

    pub(crate) fn text_of(&self, name: &str) -> Option<&str> {
        self.get(name)?.text()
    }
}
