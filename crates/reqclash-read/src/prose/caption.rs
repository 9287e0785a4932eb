//! An id that stands above its text, in a heading or on a line of its own.

use crate::Place;
use crate::text::{deleted, sentence, wording};

/// The most words in the title of a caption.
const LONGEST_TITLE: usize = 10;

/// Headings that number a user story, as Kiro and spec-kit write them, and what its id starts with.
const STORIES: &[(&str, &str)] = &[("requirement ", ""), ("user story ", "US")];

pub(super) struct Caption {
    pub(super) id: String,
    pub(super) title: Option<String>,
    pub(super) place: Place,
    /// The number of its heading, whose subsections it covers too.
    pub(super) number: Option<String>,
    /// The fields that stand between it and its text.
    pub(super) fields: Vec<(String, String)>,
    pub(super) is_heading: bool,
    pub(super) is_used: bool,
}

impl Caption {
    pub(super) fn new(id: &str, title: &str, place: &Place) -> Self {
        Self {
            id: id.to_owned(),
            title: Some(title.trim()).filter(|title| !title.is_empty()).map(str::to_owned),
            place: place.clone(),
            number: None,
            fields: Vec::new(),
            is_heading: false,
            is_used: false,
        }
    }

    /// In StrictDoc, the `ID` that follows `Type: Parent` is that of another requirement.
    pub(super) fn open_relation(&self) -> Option<&'static str> {
        let (_, value) = self.fields.last()?;
        ["Parent", "Child"].into_iter().find(|kind| value.ends_with(kind))
    }
}

/// The id and the title in `Requirement 3: Venting` or `User Story 3 - Venting`.
pub(super) fn story(heading: &str) -> Option<(String, &str)> {
    let (opening, prefix) = STORIES.iter().find(|(opening, _)| {
        heading.get(..opening.len()).is_some_and(|it| it.eq_ignore_ascii_case(opening))
    })?;
    let rest = &heading[opening.len()..];
    let (number, title) =
        rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len()));
    let title = title.trim_start_matches([' ', ':', '-', '–', '—']);
    (!number.is_empty()).then(|| (format!("{prefix}{}", number.trim_end_matches('.')), title))
}

/// Whether a heading only introduces the criteria of the story above it.
pub(super) fn opens_criteria(heading: &str) -> bool {
    wording::is_one_of(heading.trim_end_matches(':'), &["acceptance criteria", "acceptance scenarios"])
}

/// Whether `text` is a few words that make no sentence.
pub(super) fn is_title(text: &str) -> bool {
    text.starts_with(char::is_uppercase)
        && text.split_whitespace().count() <= LONGEST_TITLE
        && !sentence::is_finished(text)
        && !wording::is_normative(text)
        && !deleted::is_placeholder(text)
}
