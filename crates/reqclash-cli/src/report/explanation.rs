//! One pair's way through the cascade.

use std::io::{self, Write};

use itertools::Itertools;
use reqclash::Explanation;

use super::frames;
use super::wrapping::labelled;
use crate::terminal::BOLD;

/// The width of the column of steps.
const LABEL: usize = 10;

pub(crate) fn explanation(out: &mut dyn Write, it: &Explanation, width: usize) -> io::Result<()> {
    [&it.a, &it.b].into_iter().try_for_each(|requirement| frames::requirement(out, requirement, width))?;
    let scores = [("graph", it.graph_similarity), ("vectors", it.vector_similarity)];
    let scores = scores
        .into_iter()
        .filter_map(|(name, score)| Some(format!("{:.2} by the {name}", score?)))
        .join(", ");
    let entities = it.entities.join(", ");
    let facts = [("shared", entities.as_str()), ("alike", &scores)]
        .into_iter()
        .filter(|(_, words)| !words.is_empty());
    facts
        .chain(it.steps.iter().map(|note| (note.step.as_str(), note.outcome.as_str())))
        .try_for_each(|(step, words)| labelled(out, (&format!("{step:LABEL$}"), BOLD), words, LABEL, width))
}
