//! What an attribute's name says about it.

use crate::table::{Role, role};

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

/// What to call an attribute that has no name. DOORS ends the identifiers of its own in a telling word.
pub(super) fn name_from_identifier(identifier: &str) -> &str {
    let is_word = |word: &&str| word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_uppercase());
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
