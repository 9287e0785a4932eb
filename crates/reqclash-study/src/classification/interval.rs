//! The 95% intervals of figures that rest on a sample.
//!
//! Within each label, the answers to the pairs that were not asked are simulated by Pólya's urn, which starts with the
//! sample's answers and half a count for each class. That is the posterior under Jeffreys' prior. Unlike a bootstrap,
//! it does not take a sample without a false alarm for proof that there is none. Where every pair was asked, nothing
//! is simulated.

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Run;
use crate::dataset::Class;
use crate::metrics::{Confusion, Scores, mean, ratio};

/// The number of simulations, which puts 25 beyond each end of an interval.
const SIMULATIONS: usize = 1000;
const TAIL: usize = SIMULATIONS / 40;
/// An urn's shares have settled once it has grown to this many times its size, so the rest follow them.
const MAX_GROWTH: usize = 20;
const PRIOR: f64 = 0.5;

/// The lower and the upper end.
pub(crate) type Interval = [f64; 2];

/// The intervals of the scores that the report shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Intervals {
    pub precision: Interval,
    pub recall: Interval,
    pub f1: Interval,
    pub f1_end_to_end: Interval,
    pub conflict_f1_end_to_end: Interval,
}

/// The simulated values of each score of [`Intervals`], sorted, and its estimate.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Simulations([(Vec<f64>, f64); 5]);

fn figures([retrieved, end_to_end]: [Scores; 2]) -> [f64; 5] {
    [retrieved.precision, retrieved.recall, retrieved.f1, end_to_end.f1, end_to_end.conflict_f1]
}

impl Simulations {
    /// `estimate` and `score` give the scores over the retrieved pairs and end to end.
    pub(super) fn of(
        run: &Run<'_>,
        estimate: [Scores; 2],
        score: impl Fn(Confusion) -> Option<[Scores; 2]>,
    ) -> Self {
        let labels = &run.dataset.labels;
        let mut known = Confusion::default();
        for reply in run.screened.iter().chain(&run.replies) {
            reply.class.iter().for_each(|&class| known.add(labels[&reply.pair], class, 1.0));
        }
        let classes =
            Class::ALL.into_iter().filter(|&it| it != Class::Duplicate || run.dataset.has_duplicates());
        let urn = |(label, referred): (Class, usize)| {
            let asked = run
                .replies
                .iter()
                .filter(|it| labels[&it.pair] == label)
                .map(|it| it.class.clone().ok())
                .collect_vec();
            let mut counts: BTreeMap<_, _> = classes.clone().map(|class| (Some(class), PRIOR)).collect();
            asked.iter().for_each(|&answer| *counts.entry(answer).or_default() += 1.0);
            Urn {
                label,
                counts: counts.into_iter().collect(),
                asked: asked.len(),
                unasked: referred - asked.len(),
            }
        };
        let urns =
            run.referred.iter().counts_by(|pair| labels[pair]).into_iter().sorted().map(urn).collect_vec();
        let mut random = Rng::with_seed(0);
        let simulate = |_| {
            let mut confusion = known.clone();
            urns.iter().for_each(|urn| urn.add_unasked(&mut confusion, &mut random));
            figures(score(confusion).unwrap_or(estimate))
        };
        let all = (0..SIMULATIONS).map(simulate).collect_vec();
        Self(std::array::from_fn(|at| (sorted(all.iter().map(|it| it[at])), figures(estimate)[at])))
    }

    /// The mean of runs on one dataset. They share most of their pairs, so their errors are taken to go together.
    pub(super) fn mean_of_dependent(runs: &[&Self]) -> Self {
        Self::mean(runs, |_| {})
    }

    /// The mean of runs on different datasets.
    pub(super) fn mean_of_independent(runs: &[&Self]) -> Self {
        let mut random = Rng::with_seed(0);
        Self::mean(runs, |values| random.shuffle(values))
    }

    fn mean(runs: &[&Self], mut arrange: impl FnMut(&mut [f64])) -> Self {
        Self(std::array::from_fn(|at| {
            let mut all = runs.iter().map(|run| run.0[at].0.clone()).collect_vec();
            all.iter_mut().for_each(|values| arrange(values));
            let means = (0..SIMULATIONS).filter_map(|nth| mean(all.iter().map(|values| values[nth])));
            (sorted(means), mean(runs.iter().map(|run| run.0[at].1)).unwrap_or_default())
        }))
    }

    /// The prior pulls the simulations away from 0 and 1, so an interval is widened to hold its estimate.
    pub(super) fn intervals(&self) -> Intervals {
        let [precision, recall, f1, f1_end_to_end, conflict_f1_end_to_end] =
            self.0.each_ref().map(|(values, estimate)| {
                [values[TAIL].min(*estimate), values[SIMULATIONS - 1 - TAIL].max(*estimate)]
            });
        Intervals { precision, recall, f1, f1_end_to_end, conflict_f1_end_to_end }
    }
}

/// The answers for one label. `None` is a pair that was not judged.
struct Urn {
    label: Class,
    counts: Vec<(Option<Class>, f64)>,
    asked: usize,
    unasked: usize,
}

impl Urn {
    fn add_unasked(&self, confusion: &mut Confusion, random: &mut Rng) {
        let draws = self.unasked.min(MAX_GROWTH * (self.asked + 1));
        let (mut counts, mut total) = (self.counts.clone(), self.counts.iter().map(|it| it.1).sum::<f64>());
        for _ in 0..draws {
            let mut point = random.f64() * total;
            let drawn = counts.iter().position(|(_, count)| {
                point -= count;
                point < 0.0
            });
            counts[drawn.unwrap_or_default()].1 += 1.0;
            total += 1.0;
        }
        let scale = ratio(self.unasked as f64, draws as f64).unwrap_or_default();
        for ((answer, before), (_, after)) in self.counts.iter().zip(counts) {
            answer.iter().for_each(|&class| confusion.add(self.label, class, (after - before) * scale));
        }
    }
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    values.sorted_by(f64::total_cmp).collect()
}

/// The margin of error of a mean cost, as a share of it, from each batch's cost and size.
pub(super) fn margin_of_mean(batches: &[(f64, usize)]) -> Option<f64> {
    let (total, size) = batches.iter().fold((0.0, 0), |(total, size), it| (total + it.0, size + it.1));
    let (each, count) = (ratio(total, size as f64)?, batches.len() as f64);
    let squares: f64 = batches.iter().map(|&(cost, size)| (cost - each * size as f64).powi(2)).sum();
    ratio(student(count - 1.0) * (squares * ratio(count, count - 1.0)?).sqrt(), total)
}

/// The 97.5% quantile of Student's t, by the first terms of its Cornish–Fisher expansion. From three degrees of freedom
/// on, it is right to 1%.
fn student(freedom: f64) -> f64 {
    1.96 + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::classification::{Configuration, Reply, Row};
    use crate::cost::Cost;
    use crate::dataset::{Dataset, Pair};

    const CONFLICTS: usize = 20;
    const PAIRS: usize = 420;

    /// A judge that finds every conflict, and is asked about those and about the `asked` neutral pairs.
    fn row(asked: &[usize], is_false_alarm: impl Fn(usize) -> bool) -> Row {
        let label = |at| if at <= CONFLICTS { Class::Conflict } else { Class::Neutral };
        let (dataset, _) =
            Dataset::of(&(1..=PAIRS).map(|at| format!("hub,spoke {at},{}\n", label(at))).join(""));
        let reply =
            |at| Reply::new(Pair(0, at), Ok(if is_false_alarm(at) { Class::Conflict } else { label(at) }));
        Row::of(&Run {
            dataset: &dataset,
            configuration: Configuration { judge: "test".into(), prompt: None, retriever: None },
            screened: Vec::new(),
            referred: (1..=PAIRS).map(|at| Pair(0, at)).collect(),
            replies: (1..=CONFLICTS).chain(asked.iter().copied()).map(reply).collect(),
            referred_with_unlabelled: PAIRS,
            overhead: Cost::NOTHING,
            inference: None,
            cost_margin: None,
        })
    }

    #[test]
    fn most_intervals_hold_the_score_of_all_pairs() {
        let (mut neutral, is_false_alarm) = ((CONFLICTS + 1..=PAIRS).collect_vec(), |at| at % 10 == 0);
        let whole = row(&neutral, is_false_alarm);
        assert_eq!(whole.intervals, None);
        let mut random = Rng::with_seed(1);
        let holds = (0..20).filter(|_| {
            random.shuffle(&mut neutral);
            let [low, high] = row(&neutral[..40], is_false_alarm).intervals.unwrap().f1;
            high - low < 0.4 && (low..=high).contains(&whole.retrieved.unwrap().f1)
        });
        assert!(holds.count() >= 17);
    }

    #[test]
    fn a_sample_without_a_false_alarm_leaves_room_for_some() {
        let [low, high] =
            row(&(101..=140).collect_vec(), |_| false).intervals.unwrap().conflict_f1_end_to_end;
        assert!((0.55..0.75).contains(&low) && high == 1.0, "{low}");
    }

    #[test]
    fn a_cost_has_the_margin_of_a_t_interval() {
        let margin = margin_of_mean(&[8.0, 9.0, 10.0, 11.0, 12.0].map(|cost| (cost, 8))).unwrap();
        assert!((margin - 2.776 * 2.5_f64.sqrt() / 5_f64.sqrt() / 10.0).abs() < 0.002, "{margin}");
        assert_eq!(margin_of_mean(&[(1.0, 8)]), None);
    }
}
