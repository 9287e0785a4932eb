//! Joins the clauses of a requirement that stand as paragraphs or items of their own, as EARS is often written:
//! "WHEN the lid opens", "AND the kiln is hot", "THEN the buzzer SHALL sound".

use super::{Block, Passage};
use crate::text::{label, sentence, wording};

/// Words that open a further clause of the same sentence.
const CONNECTIVES: &[&str] = &["and", "or", "but", "then"];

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
    let mut joined = Vec::<Block>::new();
    for mut block in blocks {
        match joined.last_mut().and_then(Block::running_text).zip(block.running_text()) {
            Some((start, rest))
                if has_no_number(rest)
                    && shows_clauses(&start.text, &rest.text)
                    && continues(&start.text, &rest.text) =>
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
