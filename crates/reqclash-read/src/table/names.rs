//! What a column's name says about it, in the vocabulary of spreadsheets, Jira, DOORS and Polarion.

use crate::wording;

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
    (Role::Text, &["req", "requirements", "requirementtext", "reqtext", "objecttext", "desc", "body", "content", "sentence", "specification", "userstory", "story"]),
    (Role::Title, &["name", "requirementname", "reqname", "reqifname", "shortname", "shorttext", "objectshorttext", "shortdescription", "header", "subject"]),
    (Role::Section, &["reqifchaptername", "sectiontitle", "sectionname", "chaptertitle", "chaptername"]),
    (Role::Parent, &["parent", "parents", "parentid", "parentkey", "parentuid", "parentreq", "parentreqid", "parentrequirement", "parentrequirementid", "derivedfrom", "refines"]),
];

/// Words that give away any other name. The first role that matches wins.
#[rustfmt::skip]
const WORDS: &[(Role, &[&str])] = &[
    (Role::Remark, &[
        "rationale", "justification", "reason", "comment", "comments", "note", "notes", "remark", "remarks",
        "verification", "validation", "test", "tests", "acceptance", "compliance", "response", "status",
        "priority", "type", "level", "owner", "author", "assignee", "date", "created", "updated", "version",
        "revision", "source", "link", "links", "labels", "parent", "project", "sprint", "release",
    ]),
    (Role::Section, &["section", "heading", "chapter"]),
    (Role::Number, &["id", "identifier", "key", "no", "number"]),
    (Role::Title, &["title", "summary"]),
    (Role::Text, &["text", "description", "statement", "requirement", "wording"]),
];

pub(crate) fn role(name: &str) -> Option<Role> {
    let name = name.to_lowercase().replace('#', " no ");
    let name = name.strip_prefix("custom field").unwrap_or(&name);
    let words: Vec<&str> = wording::words(name).map(|word| word.trim_end_matches(char::is_numeric)).collect();
    let whole = words.concat();
    let by_name = NAMES.iter().find(|(_, names)| names.contains(&whole.as_str()));
    let by_word = || WORDS.iter().find(|(_, known)| words.iter().any(|word| known.contains(word)));
    by_name.or_else(by_word).map(|&(role, _)| role)
}
