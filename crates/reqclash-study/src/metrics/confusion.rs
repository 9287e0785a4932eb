//! Precision, recall and F1, averaged over the classes.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{mean, ratio};
use crate::dataset::Class;

/// How many pairs of each label got each prediction. A sampled pair counts for all that it stands for.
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

    /// None if nothing was added. A share of nothing is 0.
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
}
