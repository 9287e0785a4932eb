//! Recall@K by the paper's Equations 2 and 3, and the elbow of its curve.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::mean;
use crate::dataset::Pair;

/// The queries, each with the requirements that it conflicts with. Both members of a pair are queries.
#[derive(Debug, Default)]
pub(crate) struct Partners(BTreeMap<usize, BTreeSet<usize>>);

impl FromIterator<Pair> for Partners {
    fn from_iter<I: IntoIterator<Item = Pair>>(conflicts: I) -> Self {
        let mut partners = Self::default();
        for (query, partner) in conflicts.into_iter().flat_map(|Pair(a, b)| [(a, b), (b, a)]) {
            partners.0.entry(query).or_default().insert(partner);
        }
        partners
    }
}

impl Partners {
    /// Equation 3: the mean share of a query's partners among its first K. Where each query has one
    /// partner, that is Equation 2.
    pub(crate) fn recall(&self, rankings: &[Vec<usize>], depth: usize) -> Curve {
        self.curve(rankings, depth, |found, partners| found as f64 / partners as f64)
    }

    /// Equation 2: the share of queries with any partner among their first K.
    pub(crate) fn hit_rate(&self, rankings: &[Vec<usize>], depth: usize) -> Curve {
        self.curve(rankings, depth, |found, _| f64::from(found > 0))
    }

    fn curve(&self, rankings: &[Vec<usize>], depth: usize, credit: fn(usize, usize) -> f64) -> Curve {
        let at = |k| {
            mean(self.0.iter().map(|(&query, partners)| {
                let found = rankings[query].iter().take(k).filter(|it| partners.contains(it)).count();
                credit(found, partners.len())
            }))
        };
        Curve((1..=depth).map_while(at).collect())
    }
}

/// A value for each K from 1 on. It is empty if there was no query.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Curve(pub Vec<f64>);

impl Curve {
    pub(crate) fn at(&self, k: usize) -> Option<f64> {
        self.0.get(k.checked_sub(1)?).copied()
    }

    /// The mean over all K.
    pub(crate) fn area(&self) -> Option<f64> {
        mean(self.0.iter().copied())
    }

    pub(crate) fn mean_of(curves: &[&Self]) -> Self {
        Self((1..).map_while(|k| mean(curves.iter().filter_map(|curve| curve.at(k)))).collect())
    }

    /// The first K at which the curve is farthest above the line from the origin to its end.
    pub(crate) fn elbow(&self) -> usize {
        let slope = self.0.last().map_or(0.0, |last| last / self.0.len() as f64);
        let heights = self.0.iter().zip(1..).map(|(value, k)| (k, value - slope * k as f64));
        heights.reduce(|best, next| if next.1 > best.1 { next } else { best }).map_or(1, |(k, _)| k)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_one_partner_each_the_two_equations_agree() {
        let partners = Partners::from_iter([Pair(0, 1), Pair(2, 3)]);
        // The partner is first, second, third, and not found by a query that has no result.
        let rankings = [vec![1, 2, 3], vec![2, 0, 3], vec![0, 1, 3], vec![]];
        assert_eq!(partners.recall(&rankings, 4).0, [0.25, 0.5, 0.75, 0.75]);
        assert_eq!(partners.hit_rate(&rankings, 4), partners.recall(&rankings, 4));
    }

    #[test]
    fn with_several_partners_equation_3_counts_the_share_found() {
        let partners = Partners::from_iter([Pair(0, 1), Pair(0, 2)]);
        // Requirement 3 has no conflict, so it is no query.
        let rankings = [vec![1, 3], vec![3, 0], vec![3, 1], vec![0, 1]];
        assert_eq!(partners.recall(&rankings, 2).0, [0.5 / 3.0, 1.5 / 3.0]);
        assert_eq!(partners.hit_rate(&rankings, 2).0, [1.0 / 3.0, 2.0 / 3.0]);
    }

    #[test]
    fn the_elbow_is_where_a_step_gains_less_than_the_mean_step() {
        assert_eq!(Curve(vec![0.4, 0.7, 0.95, 0.98, 1.0]).elbow(), 3);
        assert_eq!(Curve(vec![1.0; 5]).elbow(), 1);
        assert_eq!(Curve(vec![0.0; 5]).elbow(), 1);
    }
}
