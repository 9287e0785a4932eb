//! An id and a title that are set apart from their requirement.

use crate::{Place, retired, sentence, wording};

/// In words.
const LONGEST_TITLE: usize = 10;

/// An id that stands above its text, in a heading or on a line of its own.
pub(super) struct Caption {
    pub(super) id: String,
    pub(super) title: Option<String>,
    pub(super) place: Place,
    /// The number of its heading, whose subsections it covers too.
    pub(super) number: Option<String>,
    pub(super) is_heading: bool,
    pub(super) is_used: bool,
}

impl Caption {
    pub(super) fn new(id: &str, title: &str, place: &Place) -> Self {
        let title = Some(title.trim()).filter(|title| !title.is_empty()).map(str::to_owned);
        Self {
            id: id.to_owned(),
            title,
            place: place.clone(),
            number: None,
            is_heading: false,
            is_used: false,
        }
    }
}

/// A few words that make no sentence.
pub(super) fn is_title(text: &str) -> bool {
    text.starts_with(char::is_uppercase)
        && text.split_whitespace().count() <= LONGEST_TITLE
        && !sentence::is_finished(text)
        && !wording::is_normative(text)
        && !retired::by_text(text)
}
