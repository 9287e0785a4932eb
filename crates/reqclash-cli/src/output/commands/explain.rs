//! The output of `explain`: both requirements, then what each step of the cascade found.

use std::io::{self, Write};

use itertools::Itertools;
use reqclash::Explanation;

use super::read::write_requirement;
use crate::output::text::wrapping::labelled;
use crate::terminal::BOLD;

/// The column of step names is wider if one of them needs it.
const MIN_STEP_WIDTH: usize = 10;

pub(crate) fn write(out: &mut dyn Write, it: &Explanation, width: usize) -> io::Result<()> {
    it.requirements().try_for_each(|requirement| write_requirement(out, requirement, width))?;
    let scores = [("graph", it.graph_similarity), ("vectors", it.vector_similarity)];
    let scores = scores
        .into_iter()
        .filter_map(|(name, score)| Some(format!("{:.2} by the {name}", score?)))
        .join(", ");
    let entities = it.entities.join(", ");
    let facts = [("shared", entities.as_str()), ("alike", &scores)]
        .into_iter()
        .filter(|(_, words)| !words.is_empty());
    let column = it.steps.iter().map(|note| note.step.len() + 2).fold(MIN_STEP_WIDTH, usize::max);
    facts
        .chain(it.steps.iter().map(|note| (note.step.as_str(), note.outcome.as_str())))
        .try_for_each(|(step, words)| labelled(out, (&format!("{step:column$}"), BOLD), words, column, width))
}
