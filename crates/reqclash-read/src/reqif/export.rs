//! The objects of all the documents in a file, with references resolved and nothing yet judged.

use std::collections::HashMap;

use super::attribute::Attribute;
use crate::{Limit, Place, limit};

#[derive(Default)]
pub(super) struct Export {
    /// Only those that have a value somewhere. Definitions of the same name are one attribute.
    pub(super) attributes: Vec<Attribute>,
    /// In reading order. Those outside any hierarchy come last in their document.
    pub(super) objects: Vec<Object>,
    attribute_by_name: HashMap<String, usize>,
    spent: u64,
}

pub(super) struct Object {
    pub(super) identifier: String,
    /// The name of its type.
    pub(super) kind: String,
    pub(super) values: Vec<Value>,
    pub(super) place: Place,
    pub(super) position: Option<Position>,
}

/// Where an object stands in the hierarchy of a specification.
pub(super) struct Position {
    pub(super) opens_specification: bool,
    pub(super) depth: usize,
    pub(super) has_children: bool,
    /// What DOORS shows before the number of each object in this specification.
    pub(super) id_prefix: String,
}

#[derive(Clone)]
pub(super) struct Value {
    /// An index into [`Export::attributes`].
    pub(super) attribute: usize,
    pub(super) form: Form,
    /// Trimmed and not blank.
    pub(super) text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Plain,
    Rich,
    /// A number, a date, a truth value or a choice.
    Datum,
}

impl Export {
    /// The index of the attribute of this name, which is added if it is new.
    pub(super) fn attribute(&mut self, name: &str) -> usize {
        self.attribute_by_name.get(name).copied().unwrap_or_else(|| {
            self.attribute_by_name.insert(name.to_owned(), self.attributes.len());
            self.attributes.push(Attribute::new(name));
            self.attributes.len() - 1
        })
    }

    /// As the user can name them: `3 "ReqIF.Text"`.
    pub(super) fn attribute_list(&self) -> Vec<String> {
        self.attributes.iter().zip(1..).map(|(known, number)| format!("{number} {:?}", known.name)).collect()
    }

    /// Counts bytes that unpacking or resolving a reference has produced, as either can multiply a file.
    pub(super) fn spend(&mut self, bytes: usize) -> Result<(), Limit> {
        self.spent += bytes as u64;
        if self.spent > limit::UNPACKED_BYTES { Err(Limit::UnpackedSize) } else { Ok(()) }
    }
}

impl Object {
    pub(super) fn value(&self, attribute: usize) -> Option<&str> {
        self.values.iter().find(|value| value.attribute == attribute).map(|value| value.text.as_str())
    }
}
