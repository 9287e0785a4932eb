//! What a column's name says about it, in the vocabulary of spreadsheets, Jira, DOORS and Polarion.

use crate::limit;
use crate::text::wording;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The requirement's own id, which outranks the id of the item that holds it.
    RequirementId,
    Id,
    /// Perhaps an id, perhaps a reference or a count: the contents must confirm it.
    Number,
    Text,
    Title,
    Section,
    Parent,
    /// About the requirement, and never its text however much it reads like one.
    Remark,
}

/// Whole names, in lower case and without spaces or punctuation.
#[rustfmt::skip]
const NAMES: &[(Role, &[&str])] = &[
    (Role::RequirementId, &["requirementid", "requirementsid", "reqid", "requirementno", "reqno", "requirementnumber"]),
    (Role::Id, &["id", "uid", "identifier", "key", "issuekey", "objectidentifier", "objectid", "workitemid", "puid", "iepuid", "reqifforeignid"]),
    (Role::Number, &["no", "nr", "num", "number", "ref", "reference", "tag", "issueid", "absolutenumber", "objectnumber"]),
    (Role::Text, &["req", "requirements", "requirementtext", "reqtext", "objecttext", "desc", "body", "content", "sentence", "specification", "userstory", "story", "primarytext", "requirementdescription", "requirementstatement"]),
    (Role::Title, &["name", "requirementname", "reqname", "reqifname", "shortname", "shorttext", "objectshorttext", "shortdescription", "header", "subject"]),
    (Role::Section, &["reqifchaptername", "sectiontitle", "sectionname", "chaptertitle", "chaptername"]),
    (Role::Parent, &["parent", "parents", "parentid", "parentkey", "parentuid", "parentreq", "parentreqid", "parentrequirement", "parentrequirementid", "parentids", "derivedfrom", "refines"]),
];

/// Words that show the role of any other name. The first role that matches wins.
#[rustfmt::skip]
const WORDS: &[(Role, &[&str])] = &[
    (Role::Remark, &[
        "rationale", "justification", "reason", "comment", "comments", "note", "notes", "remark", "remarks",
        "verification", "validation", "test", "tests", "acceptance", "compliance", "response", "status",
        "priority", "type", "level", "owner", "author", "assignee", "date", "created", "updated", "version",
        "revision", "source", "relations", "link", "links", "labels", "parent", "project", "sprint", "release",
    ]),
    (Role::Section, &["section", "heading", "chapter"]),
    (Role::Number, &["id", "identifier", "key", "no", "number"]),
    (Role::Title, &["title", "summary"]),
    (Role::Text, &["text", "description", "statement", "requirement", "wording"]),
];

pub(crate) fn role(name: &str) -> Option<Role> {
    if wording::stem(name).is_some() {
        return Some(Role::Text);
    }
    let words = words(name);
    let whole = words.concat();
    let by_name = NAMES.iter().find(|(_, names)| names.contains(&whole.as_str()));
    let by_word = |words: Vec<String>| {
        WORDS.iter().find(|(_, known)| words.iter().any(|word| known.contains(&word.as_str())))
    };
    by_name.or_else(|| by_word(words)).or_else(|| by_word(camel_words(name))).map(|&(role, _)| role)
}

/// The words of a field that a programmer named, such as `shortTitle`.
fn camel_words(name: &str) -> Vec<String> {
    if !name.starts_with(char::is_lowercase) {
        return Vec::new();
    }
    let spaced = name.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c]));
    words(&spaced.collect::<String>())
}

/// The name in lower case and without spaces or punctuation.
pub(super) fn normalized(name: &str) -> String {
    words(name).concat()
}

/// Cuts a name to a limited length, since it is copied to every row.
pub(crate) fn shortened(name: &str) -> &str {
    name.char_indices().nth(limit::INHERITED_CHARACTERS).map_or(name, |(end, _)| &name[..end])
}

fn words(name: &str) -> Vec<String> {
    let name = name.to_lowercase().replace('#', " no ");
    let name = name.strip_prefix("custom field").unwrap_or(&name);
    wording::words(name).map(|word| word.trim_end_matches(char::is_numeric).to_owned()).collect()
}
