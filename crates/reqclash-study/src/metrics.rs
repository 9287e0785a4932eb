//! The study's measures: Recall@K for retrievers, precision, recall and F1 for judges, and the EcoScore.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::dataset::{Class, Pair};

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
    /// The paper's Equation 3: the mean share of a query's partners that are among its first K results. If each
    /// query has one partner, it equals Equation 2.
    pub(crate) fn recall(&self, rankings: &[Vec<usize>], depth: usize) -> Curve {
        self.curve(rankings, depth, |found, partners| found as f64 / partners as f64)
    }

    /// The paper's Equation 2: the share of queries with any partner among their first K results.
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

/// How many pairs of each label got each prediction. A sampled pair is weighted by the number of pairs that it
/// represents.
#[derive(Clone, Debug, Default)]
pub(crate) struct Confusion([[f64; Class::ALL.len()]; Class::ALL.len()]);

/// Macro averages over the classes that were labelled or predicted, as scikit-learn takes them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scores {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    /// The F1 of the class Conflict alone.
    pub conflict_f1: f64,
}

impl Confusion {
    pub(crate) fn add(&mut self, label: Class, predicted: Class, weight: f64) {
        self.0[label as usize][predicted as usize] += weight;
    }

    /// Returns `None` if nothing was added. A ratio with a denominator of zero counts as 0.
    pub(crate) fn scores(&self) -> Option<Scores> {
        let right = |class: Class| self.0[class as usize][class as usize];
        let labelled = |class: Class| self.0[class as usize].iter().sum::<f64>();
        let predicted = |class: Class| self.0.iter().map(|row| row[class as usize]).sum::<f64>();
        let f1 = |class| ratio(2.0 * right(class), labelled(class) + predicted(class));

        let seen = Class::ALL.into_iter().filter(|&class| f1(class).is_some()).collect_vec();
        let macro_mean =
            |of: &dyn Fn(Class) -> Option<f64>| mean(seen.iter().map(|&class| of(class).unwrap_or(0.0)));
        Some(Scores {
            precision: macro_mean(&|class| ratio(right(class), predicted(class)))?,
            recall: macro_mean(&|class| ratio(right(class), labelled(class)))?,
            f1: macro_mean(&f1)?,
            conflict_f1: f1(Class::Conflict).unwrap_or(0.0),
        })
    }
}

/// Accuracy per kilogram of carbon. The paper defines it by one formula and tabulates it by another, so both
/// are given.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct EcoScore {
    /// Equation 5: the sum of the datasets' macro-F1 over the sum of their kgCO₂e.
    pub sum: f64,
    /// Table III: the mean of the datasets' macro-F1 over the sum of their kgCO₂e.
    pub mean: f64,
}

impl EcoScore {
    /// Takes each dataset's macro-F1 and the total carbon. Returns `None` if the carbon is zero.
    pub(crate) fn of(f1: &[f64], kg_co2e: f64) -> Option<Self> {
        let sum = ratio(f1.iter().sum(), kg_co2e)?;
        Some(Self { sum, mean: ratio(sum, f1.len() as f64)? })
    }
}

/// Returns `None` if there are no values.
pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    ratio(sum, count)
}

/// Returns `None` unless `whole` is above zero.
pub(crate) fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dataset::Class::{Conflict, Duplicate, Neutral};

    fn scores(cells: &[(Class, Class, f64)]) -> Option<String> {
        let mut confusion = Confusion::default();
        cells.iter().for_each(|&(label, predicted, weight)| confusion.add(label, predicted, weight));
        let Scores { precision, recall, f1, conflict_f1 } = confusion.scores()?;
        Some(format!("{precision:.4} {recall:.4} {f1:.4} {conflict_f1:.4}"))
    }

    #[test]
    fn two_classes_count_alike_whatever_their_size() {
        // Conflict: P 8/20, R 8/10, F1 16/30. Neutral: P 78/80, R 78/90, F1 156/170.
        let cells = [
            (Conflict, Conflict, 8.0),
            (Conflict, Neutral, 2.0),
            (Neutral, Conflict, 12.0),
            (Neutral, Neutral, 78.0),
        ];
        assert_eq!(scores(&cells).unwrap(), "0.6875 0.8333 0.7255 0.5333");
    }

    #[test]
    fn a_class_that_is_never_predicted_scores_zero() {
        // Conflict: P 1/2, R 1, F1 2/3. Duplicate: 0. Neutral: 1.
        let cells = [(Conflict, Conflict, 1.0), (Duplicate, Conflict, 1.0), (Neutral, Neutral, 2.0)];
        assert_eq!(scores(&cells).unwrap(), "0.5000 0.6667 0.5556 0.6667");
    }

    #[test]
    fn calling_everything_neutral_scores_nearly_a_half_and_no_pair_scores_nothing() {
        let cells = [(Conflict, Neutral, 1.0), (Neutral, Neutral, 99.0)];
        assert_eq!(scores(&cells).unwrap(), "0.4950 0.5000 0.4975 0.0000");
        assert_eq!(scores(&[]), None);
    }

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
        // Requirement 3 has no conflict, so it is not a query.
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

    #[test]
    fn the_mean_form_gives_the_paper_s_figure_and_equation_5_five_times_that() {
        let score = EcoScore::of(&[0.502, 0.586, 0.688, 0.638, 0.280], 0.363).unwrap();
        assert_eq!(format!("{:.3} {:.3}", score.mean, score.sum), "1.484 7.421");
        assert_eq!(EcoScore::of(&[0.5], 0.0), None);
    }
}
