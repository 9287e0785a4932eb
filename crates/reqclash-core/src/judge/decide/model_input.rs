//! The texts that the entailment model reads for a pair.
//!
//! The format is the one that the adapter was trained on, in `scripts/train/pairs.py`.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::retrieve::Candidate;
use crate::spec::Specification;

/// Two texts of this total length fit the model's window with their contexts, unless they are mostly symbols.
const MAX_PAIR_BYTES: usize = 800;
/// Where a long text is divided: between sentences if possible, else between clauses, else between words.
const BOUNDARIES: [&str; 6] = ["\n", ". ", "; ", ": ", ", ", " "];

/// One input for most pairs. If the two are too long for that, there is one for each part of either text, with the
/// part of the other that has the most words in common. So every word is read, at a cost that grows linearly.
pub(super) fn inputs(specification: &Specification, pair: Candidate) -> Vec<[String; 2]> {
    let texts = pair.statements().map(|it| specification.text(it));
    let contexts = pair.statements().map(|it| specification.context(it));
    let in_context = |side: usize, part: &str| {
        // What both have cannot tell them apart, and would only cost time.
        let (own, other) = (&contexts[side], &contexts[1 - side]);
        let heading =
            own.heading.as_ref().filter(|_| own.heading != other.heading).map(|it| format!("[{it}]"));
        let lead = own.lead.as_ref().filter(|_| own.lead != other.lead).map(|it| format!("{it} >>"));
        let all = [heading.as_deref(), lead.as_deref(), Some(part)];
        all.into_iter().flatten().flat_map(str::split_whitespace).join(" ")
    };
    matched_parts(texts).into_iter().map(|[a, b]| [in_context(0, a), in_context(1, b)]).collect()
}

fn matched_parts(texts: [&str; 2]) -> Vec<[&str; 2]> {
    let parts = [0, 1].map(|side| {
        let room = MAX_PAIR_BYTES - texts[1 - side].len().min(MAX_PAIR_BYTES / 2);
        divide(texts[side], room)
    });
    let words = parts.each_ref().map(|parts| {
        let words =
            |part: &&str| part.split(|it: char| !it.is_alphanumeric()).map(str::to_lowercase).collect();
        parts.iter().map(words).collect::<Vec<FxHashSet<_>>>()
    });
    let closest = |side: usize, at: usize| {
        let shared = |other: &FxHashSet<String>| other.intersection(&words[side][at]).count();
        words[1 - side].iter().position_max_by_key(|other| shared(other)).expect("a text has a part")
    };
    let of_first = (0..parts[0].len()).map(|at| [at, closest(0, at)]);
    let of_second = (0..parts[1].len()).map(|at| [closest(1, at), at]);
    of_first.chain(of_second).unique().map(|[a, b]| [parts[0][a], parts[1][b]]).collect()
}

/// Parts of at most `room` bytes, which together are the whole text.
fn divide(mut text: &str, room: usize) -> Vec<&str> {
    let mut parts = Vec::new();
    while text.len() > room {
        let most = &text[..text.floor_char_boundary(room)];
        // A boundary near the start would leave a part that says nothing.
        let end_at =
            |boundary| Some(most.rfind(boundary)? + str::len(boundary)).filter(|&end| end > room / 4);
        let part;
        (part, text) = text.split_at(BOUNDARIES.into_iter().find_map(end_at).unwrap_or(most.len()));
        parts.push(part);
    }
    parts.push(text);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::{Glossary, Requirement};

    /// The input for the last two of some rows of id, section and text. A dotted id has a parent.
    fn input(rows: &[(&str, &str, &str)]) -> [String; 2] {
        let requirement = |&(id, section, text): &(&str, &str, &str)| Requirement {
            section: Some(section.to_owned()),
            parent: id.rsplit_once('.').map(|(parent, _)| parent.to_owned()),
            ..Requirement::new(id, text)
        };
        let specification = Specification::new(rows.iter().map(requirement).collect(), &Glossary::default());
        let statements = specification.requirements().ids().filter_map(|it| specification.statement_of(it));
        let [a, b] = statements.tail(2).collect_array().unwrap();
        inputs(&specification, Candidate(a, b)).into_iter().exactly_one().unwrap()
    }

    #[test]
    fn a_heading_is_read_only_if_the_other_text_has_another() {
        let (on, off) = ("The fan shall\n run.", "The fan shall stop.");
        assert_eq!(
            input(&[("A", "Day", on), ("B", "Night", off)]),
            ["[Day] The fan shall run.", "[Night] The fan shall stop."]
        );
        assert_eq!(input(&[("A", "Day", on), ("B", "Day", off)]), ["The fan shall run.", off]);
    }

    #[test]
    fn a_child_has_its_parents_conditions_and_a_pronoun_has_the_text_before() {
        let rows = [
            ("A", "", "When it rains, the roof shall close."),
            ("A.1", "", "The lamp shall glow."),
            ("B", "", "It shall be red."),
        ];
        assert_eq!(
            input(&rows),
            ["When it rains: >> The lamp shall glow.", "The lamp shall glow. >> It shall be red."]
        );
    }

    #[test]
    fn an_it_that_refers_to_nothing_has_no_lead() {
        for text in ["It shall not be possible to open the lid.", "It is RECOMMENDED that the lid locks."] {
            assert_eq!(input(&[("A", "", "A fan shall run."), ("B", "", text)]), ["A fan shall run.", text]);
        }
    }

    #[test]
    fn every_word_of_two_long_texts_is_read_beside_the_most_similar_part() {
        let text =
            |thing, last| format!("{}{last}", format!("The {thing} shall be grey, and dry. ").repeat(30));
        let (a, b) = (text("hull", "Keys expire daily."), text("déck", "Keys never expire."));
        let matched = matched_parts([&a, &b]);
        assert!(matched.iter().all(|[a, b]| a.len() + b.len() <= MAX_PAIR_BYTES));
        assert!(matched.iter().any(|[a, b]| a.ends_with("daily.") && b.ends_with("expire.")));
        for text in [a, "é".repeat(999)] {
            assert_eq!(divide(&text, 401).concat(), text);
        }
    }
}
