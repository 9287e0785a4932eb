//! The objects of all the documents in a file, with references resolved and nothing yet classified.

use std::collections::HashMap;

use crate::table::{Role, role};
use crate::{Limit, Place, limit};

#[derive(Default)]
pub(super) struct Export {
    /// The attributes that have a value somewhere. Definitions of the same name are one attribute.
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
    /// Whether it is a table, or a row or a cell of one.
    pub(super) is_in_table: bool,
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
    Data,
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

    /// The attributes as the user can name them: `3 "ReqIF.Text"`.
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

/// The names under which an object's own XML attributes are listed beside its values.
pub(super) const LONG_NAME: &str = "LONG-NAME";
pub(super) const DESCRIPTION: &str = "DESC";

pub(super) struct Attribute {
    pub(super) name: String,
    pub(super) meaning: Meaning,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    /// The text by the convention of the tools, whatever it contains.
    Text,
    /// A heading in DOORS. Polarion puts the title of every item here.
    Chapter,
    /// A truth value.
    Deleted,
    Status,
    /// What a column of this name would be in a table.
    Column(Role),
    Unknown,
}

/// Whole names, in lower case and without spaces or punctuation.
const CONVENTIONS: &[(Meaning, &[&str])] = &[
    (Meaning::Text, &["reqiftext", "objecttext", "primarytext"]),
    (Meaning::Chapter, &["reqifchaptername", "objectheading", "heading"]),
    (Meaning::Deleted, &["reqifforeigndeleted", "deleted", "isdeleted"]),
    (Meaning::Status, &["status", "state", "reqifforeignstate"]),
    (Meaning::Column(Role::RequirementId), &["iepuid", "puid"]),
    (Meaning::Column(Role::Id), &["absolutenumber", "documentkey"]),
    (Meaning::Column(Role::Title), &["longname"]),
    (Meaning::Column(Role::Remark), &["createdby", "lastmodifiedby", "reqifforeignmodifiedby"]),
    (Meaning::Unknown, &["desc"]),
];

impl Attribute {
    pub(super) fn new(name: &str) -> Self {
        let whole = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let meaning = match CONVENTIONS.iter().find(|(_, names)| names.contains(&whole.as_str())) {
            Some(&(meaning, _)) => meaning,
            None => role(&spaced(name)).map_or(Meaning::Unknown, Meaning::Column),
        };
        Self { name: name.to_owned(), meaning }
    }
}

/// A shorter ending of an identifier may be a random run of capitals.
const SHORTEST_NAME: usize = 4;

/// What to call an attribute that has no name. DOORS ends its generated identifiers in a word for it.
pub(super) fn name_from_identifier(identifier: &str) -> &str {
    let is_word =
        |word: &&str| word.len() >= SHORTEST_NAME && word.bytes().all(|byte| byte.is_ascii_uppercase());
    let generated = identifier.strip_prefix('_');
    generated.and_then(|rest| rest.rsplit('_').next()).filter(is_word).unwrap_or(identifier)
}

/// `PlainText` becomes `Plain Text`.
fn spaced(name: &str) -> String {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    spaced
}
