//! Tells an entry that is in force from one that is deleted or only informs, by what it says of itself.

use super::names;
use crate::text::deleted;
use crate::text::wording::{self, is_one_of};

/// Why an entry is no requirement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Deleted,
    Inactive,
    Heading,
    Informative,
}

/// A column or field that can take an entry out of force.
#[derive(Clone, Copy)]
pub(super) enum Marker {
    Status,
    /// What the row is: a requirement, a heading, a note.
    Kind,
    /// Usually the sort of requirement, where "Information" may stand beside "Safety".
    Category,
    IsDeleted,
    IsActive,
    IsHeading,
    IsNormative,
}

/// Whole names, as [`names::squeezed`] gives them.
#[rustfmt::skip]
const MARKERS: &[(Marker, &[&str])] = &[
    (Marker::Status, &["status", "state", "requirementstatus", "reqstatus", "objectstatus", "lifecyclestatus", "systemstate"]),
    (Marker::Kind, &["type", "kind", "objecttype", "artifacttype", "itemtype", "workitemtype", "rowtype", "entrytype"]),
    (Marker::Category, &["category", "class", "classification", "requirementtype", "reqtype"]),
    (Marker::IsDeleted, &["deleted", "isdeleted", "obsolete"]),
    (Marker::IsActive, &["active", "isactive"]),
    (Marker::IsHeading, &["isheading"]),
    (Marker::IsNormative, &["normative", "isrequirement"]),
];

const YES: &[&str] = &["true", "yes", "y", "x", "1"];
const NO: &[&str] = &["false", "no", "n", "off", "0"];
const HEADINGS: &[&str] = &["heading", "header", "headline", "title", "section", "chapter", "folder"];
#[rustfmt::skip]
const INFORMATION: &[&str] = &[
    "information", "info", "informative", "informational", "non-normative", "note", "comment", "explanation",
    "rationale", "figure",
];

impl Standing {
    /// What the named fields of an entry and its text say, if they take it out of force.
    pub(crate) fn of(fields: &[(String, String)], text: &str) -> Option<Self> {
        Self::marked(
            fields.iter().filter_map(|(name, value)| Some((Marker::named(name)?, value.as_str()))),
            text,
        )
    }

    pub(super) fn marked<'a>(fields: impl Iterator<Item = (Marker, &'a str)>, text: &str) -> Option<Self> {
        let marked = fields.filter_map(|(marker, value)| marker.standing(value.trim(), text));
        marked.chain(deleted::is_placeholder(text).then_some(Self::Deleted)).min()
    }

    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::Deleted => "deleted",
            Self::Inactive => "inactive",
            Self::Heading => "heading",
            Self::Informative => "not normative",
        }
    }
}

impl Marker {
    pub(super) fn named(name: &str) -> Option<Self> {
        let name = names::squeezed(name);
        MARKERS.iter().find(|(_, names)| names.contains(&name.as_str())).map(|&(marker, _)| marker)
    }

    fn standing(self, value: &str, text: &str) -> Option<Standing> {
        let without_level = value.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        let kind = match self {
            Self::Status => return deleted::is_status(value).then_some(Standing::Deleted),
            Self::IsDeleted => return is_one_of(value, YES).then_some(Standing::Deleted),
            Self::IsActive => return is_one_of(value, NO).then_some(Standing::Inactive),
            Self::IsHeading => return is_one_of(value, YES).then_some(Standing::Heading),
            Self::IsNormative => return is_one_of(value, NO).then_some(Standing::Informative),
            _ if is_one_of(without_level, HEADINGS) => Standing::Heading,
            _ if is_one_of(value, INFORMATION) => Standing::Informative,
            _ => return None,
        };
        (matches!(self, Self::Kind) || !wording::is_normative(text)).then_some(kind)
    }
}
