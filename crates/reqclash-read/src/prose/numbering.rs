//! Tells which numbered paragraphs are requirements whatever their verb: those among others that say "shall".

use std::collections::HashMap;

use itertools::Itertools;

use super::list::{Piece, Text};
use crate::text::{id, label, sentence, wording};

/// A sentence has at least this many words.
const FEWEST_WORDS: usize = 3;

/// What a numbered sentence is counted with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Group<'t> {
    /// The sentences `3.2.1`, `3.2.2` and so on, by their `3.2`.
    Section(&'t str),
    /// A list that counts 1, 2, 3, by the index of its first item.
    List(usize),
    Chapter(&'t str),
    Document,
}

/// For each piece, whether it is a numbered sentence where most such sentences are normative: among its siblings,
/// or else in the whole document, in a chapter that has some.
pub(super) fn among_requirements(pieces: &[Piece]) -> Vec<bool> {
    let mut list = 0;
    let groups = pieces.iter().enumerate().map(|(at, piece)| {
        let text = piece.text()?;
        list = if text.counter() == Some(1) { at } else { list };
        let number = text.id.as_deref().filter(|it| id::is_section_number(it) && is_sentence(text))?;
        let groups = match (id::ancestors(number).next(), id::ancestors(number).last()) {
            (Some(section), Some(chapter)) => {
                vec![Group::Section(section), Group::Chapter(chapter), Group::Document]
            }
            _ => vec![Group::List(list)],
        };
        // "Will" and "may" are as common in a list of aims.
        let words = &text.passage.text;
        Some((
            groups,
            wording::is_mandatory(words)
                || wording::words(words).any(|word| word.eq_ignore_ascii_case("should")),
        ))
    });
    let groups = groups.collect_vec();

    let mut counts = HashMap::<Group, (usize, usize)>::new();
    for (groups, is_normative) in groups.iter().flatten() {
        for &group in groups {
            let (normative, all) = counts.entry(group).or_default();
            (*normative, *all) = (*normative + usize::from(*is_normative), *all + 1);
        }
    }
    let is_mostly_normative = |group: &Group| counts[group].0 * 2 >= counts[group].1;
    let counts_as_requirement = |groups: &[Group]| match groups {
        [siblings, ..] if is_mostly_normative(siblings) => true,
        [_, chapter, document] => is_mostly_normative(document) && counts[chapter].0 > 0,
        _ => false,
    };
    groups.iter().map(|it| it.as_ref().is_some_and(|(groups, _)| counts_as_requirement(groups))).collect()
}

fn is_sentence(text: &Text) -> bool {
    let words = &text.passage.text;
    let first_line = words.lines().next().unwrap_or_default();
    wording::is_normative(words)
        || (first_line.split_whitespace().count() >= FEWEST_WORDS
            && (sentence::is_finished(first_line) || words.contains('\n'))
            && !label::is_remark(words))
}
