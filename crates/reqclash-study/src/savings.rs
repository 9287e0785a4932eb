//! Question 3: what does retrieval save, compared with sending every pair to the model?

use serde::{Deserialize, Serialize};

use crate::classification::{Configuration, Row, groups};
use crate::cost::Cost;
use crate::dataset::Statistics;
use crate::metrics::ratio;

/// Which pairs an exhaustive search would go through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Basis {
    /// The pairs that have a label, as in the paper.
    Labelled,
    /// All pairs of requirements, as in a real check.
    Possible,
}

/// The paper's Table IV for one configuration, over all datasets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Saving {
    #[serde(flatten)]
    pub configuration: Configuration,
    pub basis: Basis,
    pub exhaustive: Workload,
    /// This includes the cost of retrieval and of the cascade's rules.
    pub pruned: Workload,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Workload {
    pub inferences: usize,
    pub cost: Cost,
    /// Whether the cost is extrapolated from fewer inferences than these.
    pub projected: bool,
}

impl Saving {
    /// The savings on each basis, for each configuration that used a model.
    pub(crate) fn of(rows: &[Row], datasets: &[Statistics]) -> Vec<Self> {
        let configurations = groups(rows, |row| row.configuration.clone());
        let on_each_basis = configurations.flat_map(|(configuration, rows)| {
            [Basis::Labelled, Basis::Possible]
                .map(|basis| Self::on(basis, configuration.clone(), &rows, datasets))
        });
        on_each_basis.flatten().collect()
    }

    /// `rows` has one row for each of the `datasets`, in their order.
    fn on(
        basis: Basis,
        configuration: Configuration,
        rows: &[&Row],
        datasets: &[Statistics],
    ) -> Option<Self> {
        // The mean over all datasets is used for a dataset on which the model never ran.
        let overall_mean = rows.iter().filter_map(|row| row.inference_total()).sum::<Cost>();
        let overall_mean = overall_mean.mean_over(rows.iter().map(|row| row.inferences).sum())?;
        let mut exhaustive = Workload { inferences: 0, cost: Cost::NOTHING, projected: false };
        let mut pruned = Workload { cost: rows.iter().map(|row| row.overhead).sum(), ..exhaustive };
        for (row, statistics) in rows.iter().zip(datasets) {
            let (all, kept) = match basis {
                Basis::Labelled => (statistics.labelled_pairs(), row.inferences),
                Basis::Possible => (statistics.possible_pairs, row.inferences_with_unlabelled),
            };
            for (workload, inferences) in [(&mut exhaustive, all), (&mut pruned, kept)] {
                workload.inferences += inferences;
                workload.cost = workload.cost + row.inference.unwrap_or(overall_mean) * inferences as f64;
                workload.projected |= inferences > row.asked;
            }
        }
        Some(Self { configuration, basis, exhaustive, pruned })
    }

    /// The share of the inferences that is saved.
    pub(crate) fn of_inferences(&self) -> Option<f64> {
        Some(1.0 - ratio(self.pruned.inferences as f64, self.exhaustive.inferences as f64)?)
    }

    /// The share of the energy, and so of the carbon, that is saved.
    pub(crate) fn of_energy(&self) -> Option<f64> {
        Some(1.0 - ratio(self.pruned.cost.kwh?, self.exhaustive.cost.kwh?)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::classification::Summary;
    use crate::dataset::Class;
    use crate::metrics::Scores;

    fn row(dataset: &str, inferences: usize, kwh_each: f64, kwh_overhead: f64, f1: f64) -> Row {
        let cost = |kwh| Cost { kwh: Some(kwh), kg_co2e: Some(kwh / 2.0), ..Cost::NOTHING };
        Row {
            intervals: None,
            inference_margin: None,
            simulations: None,
            dataset: dataset.into(),
            configuration: Configuration { judge: "test".into(), prompt: None, retriever: None },
            retrieved_pairs: inferences,
            inferences,
            asked: inferences,
            not_judged: 0,
            inferences_with_unlabelled: 2 * inferences,
            retrieved: Some(Scores { precision: 0.0, recall: 0.0, f1, conflict_f1: 0.0 }),
            end_to_end: None,
            tokens_in: None,
            tokens_out: None,
            inference: Some(cost(kwh_each)),
            overhead: cost(kwh_overhead),
            total: cost(kwh_overhead + kwh_each * inferences as f64),
            projected: false,
        }
    }

    fn statistics(labelled: usize, possible_pairs: usize) -> Statistics {
        Statistics { pairs: [(Class::Neutral, labelled)].into(), possible_pairs, ..Statistics::default() }
    }

    #[test]
    fn the_paper_s_counts_give_its_table_iv() {
        let saving = &Saving::of(&[row("all", 17_123, 7.25e-5, 0.0, 0.5)], &[statistics(35_498, 0)])[0];
        let [all, kept] = [saving.exhaustive, saving.pruned].map(|it| it.cost.kwh.unwrap());
        assert_eq!(format!("{all:.4} {kept:.4} {:.3}", saving.of_energy().unwrap()), "2.5736 1.2414 0.518");
    }

    #[test]
    fn each_dataset_has_its_own_cost_per_inference_and_retrieval_is_counted() {
        let rows = [row("a", 2, 1.0, 1.0, 0.5), row("b", 4, 3.0, 5.0, 0.75)];
        let savings = Saving::of(&rows, &[statistics(10, 20), statistics(10, 60)]);
        let figures =
            |it: &Saving| (it.of_inferences().unwrap(), it.of_energy().unwrap(), it.pruned.projected);
        assert_eq!(figures(&savings[0]), (1.0 - 6.0 / 20.0, 1.0 - 20.0 / 40.0, false));
        assert_eq!(figures(&savings[1]), (1.0 - 12.0 / 80.0, 1.0 - 34.0 / 200.0, true));

        let summary = &Summary::by_judge(&rows)[0];
        assert_eq!((summary.f1, summary.eco_score.unwrap().sum), (Some(0.625), 1.25 / 10.0));
    }
}
