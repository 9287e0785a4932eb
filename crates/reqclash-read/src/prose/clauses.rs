//! Joins the clauses of a requirement that stand as paragraphs or items of their own, as EARS is often written:
//! "WHEN the lid opens", "AND the kiln is hot", "THEN the buzzer SHALL sound".

use super::{Block, Passage};
use crate::text::{label, sentence, wording};

/// Words that open a further clause of the same sentence.
const CONNECTIVES: &[&str] = &["and", "or", "but", "then"];

/// Key words of a clause that may follow the demand.
const QUALIFIERS: &[&str] =
    &["IF", "WHEN", "WHILE", "WHERE", "UNLESS", "UNTIL", "WITHIN", "EXCEPT", "AFTER", "BEFORE"];

/// In bytes.
const LONGEST_SENTENCE: usize = 1000;

/// Whether `next` goes on with the unfinished sentence that `text` ends in.
pub(crate) fn continues(text: &str, next: &str) -> bool {
    // The end is enough, and keeps a long paragraph from being searched again for each of its lines.
    let open = sentence::last(&text[text.floor_char_boundary(text.len().saturating_sub(LONGEST_SENTENCE))..]);
    let open = label::leading_id(open).map_or(open, |(_, rest)| rest.trim_start());
    if sentence::is_finished(open) || open.ends_with(':') || label::leading_id(next).is_some() {
        return false;
    }
    let is_waiting = wording::is_condition(open) && !wording::is_normative(open);
    is_waiting || (wording::opens_with(next, CONNECTIVES) && wording::is_normative(open))
}

pub(super) fn joined(blocks: Vec<Block>) -> Vec<Block> {
    let blocks = join_where(blocks, |text, next, are_paragraphs| {
        (shows_clauses(text, next) && continues(text, next))
            || (are_paragraphs && goes_on_in_lower_case(text, next))
    });
    // A condition that nothing has followed belongs to the requirement before it.
    join_where(blocks, |text, next, _| {
        is_last_clause(next)
            && wording::is_normative(text)
            && !sentence::is_finished(text)
            && !text.ends_with(':')
    })
}

/// `belongs` is given the texts of two blocks in a row, and whether both are paragraphs.
fn join_where(blocks: Vec<Block>, belongs: impl Fn(&str, &str, bool) -> bool) -> Vec<Block> {
    let mut joined = Vec::<Block>::new();
    for mut block in blocks {
        let are_paragraphs =
            matches!((joined.last(), &block), (Some(Block::Paragraph(_)), Block::Paragraph(_)));
        match joined.last_mut().and_then(Block::running_text).zip(block.running_text()) {
            Some((start, rest))
                if has_no_number(rest) && belongs(&start.text, &rest.text, are_paragraphs) =>
            {
                start.text.push(' ');
                start.breaks.push((start.text.len(), rest.place.clone()));
                start.text += &rest.text;
            }
            _ => joined.push(block),
        }
    }
    joined
}

/// Whether `text` is a clause such as "UNLESS the key is turned", with its key word in capitals.
pub(crate) fn is_last_clause(text: &str) -> bool {
    let is_keyword = wording::words(text).next().is_some_and(|word| QUALIFIERS.contains(&word));
    is_keyword && text.contains(char::is_lowercase) && !wording::is_normative(text) && !text.ends_with(':')
}

/// Whether one of the two has the modal verb, and a comma or a missing stop leaves the first open.
fn goes_on_in_lower_case(text: &str, next: &str) -> bool {
    let is_item = |text| label::after_bullet(text).is_some();
    let is_open = || !sentence::is_finished(text) && !text.ends_with([':', ';']) && !text.contains('\n');
    let completes = || match wording::is_normative(next) {
        true => text.ends_with(',') && !wording::is_normative(sentence::last(text)),
        false => wording::is_normative(text) && sentence::is_finished(next),
    };
    next.starts_with(char::is_lowercase)
        && !is_item(text)
        && !is_item(next)
        && label::leading_id(next).is_none()
        && is_open()
        && completes()
}

fn has_no_number(passage: &Passage) -> bool {
    passage.label.as_ref().is_none_or(|label| !label.contains(char::is_alphanumeric))
}

/// Between paragraphs it takes a sign, since "When to use it" may be a title and "On start:" may open a list.
fn shows_clauses(text: &str, next: &str) -> bool {
    let opens_in_capitals = |text: &str| {
        wording::words(text).next().is_some_and(|word| word.len() > 1 && !word.contains(char::is_lowercase))
    };
    let is_keyword = wording::opens_with(next, CONNECTIVES) || wording::is_condition(next);
    let is_scenario = wording::opens_with(text, &["given"]) || wording::opens_with(next, &["then"]);
    (opens_in_capitals(text)
        && text.contains(char::is_lowercase)
        && (opens_in_capitals(next) || wording::is_normative(next)))
        || (is_keyword && is_scenario)
}
