//! Decides whether a list completes the sentence before it, or its items speak for themselves.

use crate::{sentence, wording};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tie {
    /// The lead-in and its list are one statement.
    Joined,
    /// Each item is a requirement, which refines the lead-in.
    Children,
    Unrelated,
}

/// `items` are those of the outermost level, and not none.
pub(super) fn tie<'t>(paragraph: &str, mut items: impl Iterator<Item = &'t str> + Clone) -> Tie {
    let lead_in = sentence::split(paragraph).pop().map_or("", |last| &paragraph[last]);
    let is_open = !sentence::is_finished(lead_in);
    let is_binding = wording::is_normative(lead_in);
    let is_sentence = |item: &str| wording::is_normative(item) && !item.starts_with(char::is_lowercase);
    if is_open && !is_binding && wording::is_condition(lead_in) && lead_in.ends_with([':', ',']) {
        Tie::Joined
    } else if !is_binding {
        Tie::Unrelated
    } else if is_open {
        if items.all(is_sentence) { Tie::Children } else { Tie::Joined }
    } else if items.any(wording::is_normative) {
        Tie::Unrelated
    } else {
        Tie::Joined
    }
}

/// An item as it stands in the text of a requirement.
pub(super) fn line(marker: Option<&str>, text: &str) -> String {
    format!("\n{} {text}", marker.filter(|it| it.contains(char::is_alphanumeric)).unwrap_or("-"))
}
