//! Tells from an entry's fields and text that it is deleted, inactive, a heading or only informative.

use super::names;
use crate::text::deleted;
use crate::text::wording::{self, is_one_of};

/// Why an entry is no requirement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exclusion {
    Deleted,
    Inactive,
    Heading,
    Informative,
    Declined,
    TestCase,
    Bug,
}

/// A column or field that can exclude an entry.
#[derive(Clone, Copy)]
pub(super) enum ExclusionField {
    Status,
    /// How a tracker's issue was closed.
    Resolution,
    Priority,
    /// What the row is: a requirement, a heading, a note.
    Kind,
    /// Usually the sort of requirement, where "Information" may stand beside "Safety".
    Category,
    IsDeleted,
    IsActive,
    IsHeading,
    IsNormative,
}

/// Whole names, as [`names::normalized`] gives them.
#[rustfmt::skip]
const FIELD_NAMES: &[(ExclusionField, &[&str])] = &[
    (ExclusionField::Status, &["status", "state", "requirementstatus", "reqstatus", "objectstatus", "lifecyclestatus", "systemstate"]),
    (ExclusionField::Resolution, &["resolution"]),
    (ExclusionField::Priority, &["priority", "moscow"]),
    (ExclusionField::Kind, &["type", "issuetype", "kind", "objecttype", "artifacttype", "itemtype", "workitemtype", "systemworkitemtype", "rowtype", "entrytype"]),
    (ExclusionField::Category, &["category", "class", "classification", "requirementtype", "reqtype"]),
    (ExclusionField::IsDeleted, &["deleted", "isdeleted", "obsolete"]),
    (ExclusionField::IsActive, &["active", "isactive"]),
    (ExclusionField::IsHeading, &["isheading"]),
    (ExclusionField::IsNormative, &["normative", "isrequirement"]),
];

const YES: &[&str] = &["true", "yes", "y", "x", "1"];
const NO: &[&str] = &["false", "no", "n", "off", "0"];
const HEADINGS: &[&str] = &["heading", "header", "headline", "title", "section", "chapter", "folder"];
#[rustfmt::skip]
const INFORMATION: &[&str] = &[
    "information", "info", "informative", "informational", "non-normative", "note", "comment", "explanation",
    "rationale", "figure", "justification", "example",
];
/// Kinds of row that are also names of data types, so that they exclude no normative text.
const CONTAINERS: &[&str] = &["set", "component"];
const TEXTS: &[&str] = &["text"];

/// The next three are as [`names::normalized`] gives them.
const TEST_CASES: &[&str] = &["testcase", "teststep", "testrun", "testplan", "testsuite", "systemtestcase"];
const WONT_DO: &[&str] = &[
    "wontdo",
    "wontfix",
    "wonthave",
    "wont",
    "willnotdo",
    "outofscope",
    "descoped",
    "cancelled",
    "canceled",
];
const DECLINED: &[&str] = &["duplicate", "rejected", "declined", "invalid", "obsolete"];

impl Exclusion {
    /// Why the named fields of an entry or its text exclude it, if they do.
    pub(crate) fn of(fields: &[(String, String)], text: &str) -> Option<Self> {
        Self::from_fields(
            fields.iter().filter_map(|(name, value)| Some((ExclusionField::named(name)?, value.as_str()))),
            text,
        )
    }

    pub(super) fn from_fields<'a>(
        fields: impl Iterator<Item = (ExclusionField, &'a str)>,
        text: &str,
    ) -> Option<Self> {
        let exclusions = fields.filter_map(|(field, value)| field.exclusion(value.trim(), text));
        exclusions.chain(deleted::is_placeholder(text).then_some(Self::Deleted)).min()
    }

    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::Deleted => "deleted",
            Self::Inactive => "inactive",
            Self::Heading => "heading",
            Self::Informative => "not normative",
            Self::Declined => "will not be done",
            Self::Bug => "bug report",
            Self::TestCase => "test case",
        }
    }
}

impl ExclusionField {
    pub(super) fn named(name: &str) -> Option<Self> {
        let name = names::normalized(name);
        FIELD_NAMES.iter().find(|(_, names)| names.contains(&name.as_str())).map(|&(field, _)| field)
    }

    fn exclusion(self, value: &str, text: &str) -> Option<Exclusion> {
        let without_level = value.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        let is_among =
            |words: &[&str]| words.contains(&names::normalized(value).replace(['\'', '’'], "").as_str());
        let kind = match self {
            Self::Status | Self::Resolution | Self::Priority if is_among(WONT_DO) => {
                return Some(Exclusion::Declined);
            }
            Self::Resolution => return is_among(DECLINED).then_some(Exclusion::Declined),
            Self::Priority => return None,
            Self::Kind if is_among(TEST_CASES) => Exclusion::TestCase,
            Self::Kind if is_among(&["bug", "defect"]) => Exclusion::Bug,
            Self::Kind if is_among(CONTAINERS) && !wording::is_normative(text) => Exclusion::Heading,
            Self::Kind if is_among(TEXTS) && !wording::is_normative(text) => Exclusion::Informative,
            Self::Status => return deleted::is_status(value).then_some(Exclusion::Deleted),
            Self::IsDeleted => return is_one_of(value, YES).then_some(Exclusion::Deleted),
            Self::IsActive => return is_one_of(value, NO).then_some(Exclusion::Inactive),
            Self::IsHeading => return is_one_of(value, YES).then_some(Exclusion::Heading),
            Self::IsNormative => return is_one_of(value, NO).then_some(Exclusion::Informative),
            _ if is_one_of(without_level, HEADINGS) => Exclusion::Heading,
            _ if is_one_of(value, INFORMATION) => Exclusion::Informative,
            _ => return None,
        };
        (matches!(self, Self::Kind) || !wording::is_normative(text)).then_some(kind)
    }
}
