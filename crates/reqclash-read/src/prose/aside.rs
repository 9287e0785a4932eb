//! The sections of a specification that hold no requirements, such as its bibliography.

use crate::text::{id, wording};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    References,
    Glossary,
    Remarks,
    TestCases,
}

/// A heading opens such a section if it has one of these words, and otherwise only [`QUALIFIERS`].
#[rustfmt::skip]
const WORDS: &[(Kind, &[&str])] = &[
    (Kind::References, &["references", "bibliography", "literature", "referenced", "applicable", "cited"]),
    (Kind::Glossary, &["glossary", "definitions", "terminology", "terms", "abbreviations", "acronyms"]),
    (Kind::Remarks, &["rationale", "rationales", "notes", "copyright", "defect"]),
    (Kind::TestCases, &["cases"]),
];
#[rustfmt::skip]
const QUALIFIERS: &[&str] =
    &["and", "of", "list", "normative", "informative", "reference", "documents", "works", "test", "appendix", "annex", "notice", "current", "behavior"];

pub(super) struct Aside {
    kind: Kind,
    /// The number of its heading, whose subsections it covers too.
    number: Option<String>,
}

impl Aside {
    pub(super) fn opened_by(number: Option<&str>, title: &str) -> Option<Self> {
        let kind =
            |word| WORDS.iter().find(|(_, words)| wording::is_one_of(word, words)).map(|&(kind, _)| kind);
        let mut words =
            wording::words(title).filter(|it| it.len() > 1 && !wording::is_one_of(it, QUALIFIERS));
        let first = kind(words.next()?).filter(|_| words.all(|word| kind(word).is_some()))?;
        let is_meant = first != Kind::TestCases || title.to_lowercase().contains("test");
        is_meant.then(|| Self { kind: first, number: number.map(str::to_owned) })
    }

    /// Whether a heading with this number, or one that `is_named` by an id, stays inside it.
    pub(super) fn covers(&self, number: Option<&str>, is_named: bool) -> bool {
        match (number, &self.number) {
            (Some(number), Some(own)) => id::ancestors(number).any(|above| above == own),
            _ => is_named && self.kind == Kind::TestCases,
        }
    }

    /// Why `text` is left out here. What says "shall" is not, except in a test case.
    pub(super) fn excludes(&self, text: &str) -> Option<&'static str> {
        match self.kind {
            Kind::TestCases => Some("test case"),
            _ if wording::is_binding(text) => None,
            Kind::Remarks => Some("remark"),
            Kind::References => Some("reference"),
            Kind::Glossary => Some("definition"),
        }
    }
}
