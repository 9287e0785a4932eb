//! Joins the lines of a marked-up paragraph, except those that the author meant as paragraphs of their own.

use super::{Passage, clauses};
use crate::Place;
use crate::text::{label, sentence, wording};

pub(crate) struct Line {
    pub(crate) place: Place,
    /// Trimmed, and not empty.
    pub(crate) text: String,
    /// Whether the author forced a break after it.
    pub(crate) has_hard_break: bool,
}

pub(crate) fn passages(lines: &[Line]) -> Vec<Passage> {
    let mut passages: Vec<Passage> = Vec::new();
    let mut own_id = None;
    let mut last = None;
    for line in lines {
        match passages.last_mut().zip(last.replace(line)) {
            Some((passage, last)) if !starts_passage(&line.text, last, own_id, &passage.text) => {
                passage.text.push(' ');
                passage.breaks.push((passage.text.len(), line.place.clone()));
                passage.text += &line.text;
            }
            _ => {
                own_id = opening_id(&line.text);
                passages.push(Passage::new(line.place.clone(), &line.text));
            }
        }
    }
    passages
}

/// `last` is the last line of `passage`, whose id is `own_id`.
fn starts_passage(next: &str, last: &Line, own_id: Option<&str>, passage: &str) -> bool {
    let is_finished = sentence::is_finished(&last.text);
    let is_ended = is_finished || last.has_hard_break || last.text.ends_with([':', ';']);
    if let Some(id) = opening_id(next) {
        let is_sibling = own_id.is_some_and(|own| own.chars().next() == id.chars().next());
        let is_set_off = next.strip_prefix(id).is_some_and(|rest| rest.starts_with(':'));
        let is_trailing = label::trailing_id(next).is_some_and(|(_, rest)| rest.is_empty());
        return (is_ended || is_sibling || is_set_off) && !(is_trailing && wording::is_normative(&last.text));
    }
    if label::after_bullet(next).is_some() {
        return is_ended || last.text.ends_with(',') || label::after_bullet(&last.text).is_some();
    }
    if !next.starts_with(char::is_uppercase)
        || (!is_field(next) && clauses::continues(passage, next))
        || last.text.ends_with([':', ','])
    {
        return false;
    }
    if is_field(next) && (is_ended || is_field(&last.text) || label::is_remark(next)) {
        return true;
    }
    // After a full stop the sentences are told apart later, and those under one id stay together.
    let is_own = sentence::surely_opens(next)
        || (wording::is_normative(next) && (last.has_hard_break || wording::is_normative(&last.text)));
    is_own && !is_finished && !sentence::ends_mid_sentence(&last.text, next)
}

fn opening_id(text: &str) -> Option<&str> {
    label::leading_id(text).or_else(|| label::bare_id(text)).map(|(id, _)| id)
}

fn is_field(text: &str) -> bool {
    label::field(text).is_some_and(|(_, value)| !value.starts_with('/'))
}
