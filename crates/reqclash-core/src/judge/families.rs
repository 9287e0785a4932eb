//! Thins out the findings among very many requirements that differ only in one figure.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::judgement::{Conclusion, Judgement};
use crate::retrieve::{Candidate, MAX_NEIGHBOURS};

/// In a family of more statements than can all be neighbours, keeps just enough findings to connect them, the most
/// serious first. Every member is still in a finding. Returns how many were dropped.
pub(super) fn thin(reported: &mut Vec<&Judgement>, statements: usize) -> usize {
    let differs_in_one_figure = |it: &Judgement| it.evidence().is_some_and(|it| it.figure_clash().is_some());
    let mut families = UnionFind::new(statements);
    for Candidate(a, b) in reported.iter().filter(|it| differs_in_one_figure(it)).map(|it| it.pair()) {
        families.union(a.index(), b.index());
    }
    let family_of = families.into_labeling();
    let sizes = family_of.iter().counts();

    reported.sort_by_key(|it| match it.conclusion() {
        Conclusion::Scored(score) => Some(score.verdict),
        _ => None,
    });
    let (before, mut connected) = (reported.len(), UnionFind::new(statements));
    reported.retain(|it| {
        let [a, b] = it.pair().statements().map(|it| it.index());
        !differs_in_one_figure(it) || sizes[&family_of[a]] <= MAX_NEIGHBOURS + 1 || connected.union(a, b)
    });
    before - reported.len()
}
