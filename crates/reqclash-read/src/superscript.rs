//! Raised text in plain characters. Merely lowering it would turn 10³ into 103.

use crate::wording;

const PLAIN: &str = "0123456789+-−–()";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾";

/// These mean the same on the line as above it.
const ENDINGS: &[&str] = &["st", "nd", "rd", "th", "tm"];

pub(crate) fn write(text: &str) -> String {
    let raise = |plain: char| match plain {
        ' ' => Some(' '),
        _ => PLAIN.chars().zip(RAISED.chars()).find_map(|(low, high)| (low == plain).then_some(high)),
    };
    text.chars().map(raise).collect::<Option<_>>().unwrap_or_else(|| match text.trim() {
        ring @ ("o" | "O" | "º") => text.replace(ring, "°"),
        word if wording::is_one_of(word, ENDINGS) || !word.contains(char::is_alphanumeric) => text.to_owned(),
        _ => format!("^{text}"),
    })
}
