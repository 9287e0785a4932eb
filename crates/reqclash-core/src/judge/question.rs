//! The form in which the entailment model sees a requirement.
//!
//! The model calls any two different conditions a contradiction, and the frames have already dealt
//! with those. So it gets the sentence that holds the aligned clause, without its conditions.

use itertools::Itertools;

use crate::frame::Trigger;
use crate::{Span, Specification};

pub(super) fn text(specification: &Specification, statement: usize, clause: usize) -> String {
    let (text, frame) = (specification.text(statement), specification.frame(statement));
    let Some(own) = frame.clauses[clause].effect().reduce(Span::to) else { return text.to_owned() };
    let start = text[..own.bytes().start].rfind(". ").map_or(0, |stop| stop + 2);
    let end = text[own.bytes().end..].find(". ").map_or(text.len(), |stop| own.bytes().end + stop);
    let conditions = frame.clauses.iter().flat_map(|clause| &clause.conditions);
    let dropped =
        conditions.filter(|it| it.narrows() && !it.only && it.trigger != Trigger::After).map(|it| it.span);
    let dropped = dropped.sorted().coalesce(|a, b| {
        let between = text.get(a.bytes().end..b.bytes().start).unwrap_or_default();
        if matches!(between.trim_matches([',', ' ']), "" | "and" | "or") { Ok(a.to(b)) } else { Err((a, b)) }
    });
    let sentence = Span::new(start, end).without(&dropped.collect_vec(), text);
    let mut letters = sentence.trim_start_matches("then ").trim_end_matches(['.', ' ']).chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
