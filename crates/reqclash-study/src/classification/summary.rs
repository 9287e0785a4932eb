//! Aggregates the rows over the datasets, as in the paper's Table III.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::interval::Simulations;
use super::{Configuration, Interval, Intervals, Row};
use crate::cost::Cost;
use crate::metrics::{EcoScore, Scores, mean, ratio};

/// If a summary covers several prompts and retrievers, they are averaged within each dataset first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Summary {
    #[serde(flatten)]
    pub configuration: Configuration,
    /// The mean over the datasets, or `None` if one has no score.
    pub f1: Option<f64>,
    pub f1_end_to_end: Option<f64>,
    pub conflict_f1_end_to_end: Option<f64>,
    /// The mean cost of one inference.
    pub inference: Option<Cost>,
    /// The sum over the datasets.
    pub total: Cost,
    /// It is computed from the F1 over the retrieved pairs, as in the paper.
    pub eco_score: Option<EcoScore>,
    pub projected: bool,
    /// The 95% intervals of the mean scores, if they are extrapolated.
    #[serde(default)]
    pub intervals: Option<Intervals>,
    /// The 95% margin of error of the inferences' cost, as a share of it.
    #[serde(default)]
    pub inference_margin: Option<f64>,
    pub datasets: Vec<DatasetSummary>,
}

/// The scores and the cost of one dataset within a summary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct DatasetSummary {
    pub dataset: String,
    pub f1: Option<f64>,
    pub f1_end_to_end: Option<f64>,
    pub conflict_f1_end_to_end: Option<f64>,
    pub total: Cost,
}

impl Summary {
    pub(crate) fn by_configuration(rows: &[Row]) -> Vec<Self> {
        groups(rows, |row| row.configuration.clone()).map(Self::of).collect()
    }

    pub(crate) fn by_judge(rows: &[Row]) -> Vec<Self> {
        let judge = |row: &Row| Configuration { prompt: None, retriever: None, ..row.configuration.clone() };
        groups(rows, judge).map(Self::of).collect()
    }

    fn of((configuration, rows): (Configuration, Vec<&Row>)) -> Self {
        let datasets =
            groups(rows.iter().copied(), |row| row.dataset.clone()).map(DatasetSummary::of).collect_vec();
        let each = |score: fn(&DatasetSummary) -> Option<f64>| {
            datasets.iter().map(score).collect::<Option<Vec<_>>>()
        };
        let total: Cost = datasets.iter().map(|it| it.total).sum();
        let inferences: Cost = rows.iter().filter_map(|row| row.inference_total()).sum();
        let projected = rows.iter().any(|row| row.projected);
        Self {
            intervals: intervals(&rows).filter(|_| projected),
            inference_margin: inference_margin(&rows).filter(|_| projected),
            configuration,
            f1: each(|it| it.f1).and_then(mean),
            f1_end_to_end: each(|it| it.f1_end_to_end).and_then(mean),
            conflict_f1_end_to_end: each(|it| it.conflict_f1_end_to_end).and_then(mean),
            inference: inferences.mean_over(rows.iter().map(|row| row.inferences).sum()),
            total,
            eco_score: each(|it| it.f1).zip(total.kg_co2e).and_then(|(f1, kg)| EcoScore::of(&f1, kg)),
            projected,
            datasets,
        }
    }

    /// The EcoScore at the ends of the intervals of both the F1 and the cost.
    pub(crate) fn eco_score_interval(&self) -> Option<Interval> {
        let ([low, high], margin) = (self.intervals?.f1, self.inference_margin?);
        let per_f1 = ratio(self.eco_score?.sum, self.f1?)?;
        Some([ratio(per_f1 * low, 1.0 + margin)?, ratio(per_f1 * high, 1.0 - margin)?])
    }
}

fn intervals(rows: &[&Row]) -> Option<Intervals> {
    let of_dataset = |(_, rows): (_, Vec<&Row>)| {
        let runs: Option<Vec<_>> = rows.iter().map(|row| row.simulations.as_ref()).collect();
        Some(Simulations::mean_of_dependent(&runs?))
    };
    let datasets = groups(rows.iter().copied(), |row| row.dataset.clone())
        .map(of_dataset)
        .collect::<Option<Vec<_>>>()?;
    Some(Simulations::mean_of_independent(&datasets.iter().collect_vec()).intervals())
}

/// The errors within a dataset are added, and those of different datasets are taken to be independent.
fn inference_margin(rows: &[&Row]) -> Option<f64> {
    let cost = |row: &Row| row.inference_total().map_or(0.0, |it| it.kwh.unwrap_or(it.seconds));
    let error = |row: &&Row| if row.projected { Some(row.inference_margin? * cost(row)) } else { Some(0.0) };
    let datasets = groups(rows.iter().copied(), |row| row.dataset.clone());
    let squares = datasets.map(|(_, rows)| Some(rows.iter().map(error).sum::<Option<f64>>()?.powi(2)));
    ratio(squares.sum::<Option<f64>>()?.sqrt(), rows.iter().map(|row| cost(row)).sum())
}

impl DatasetSummary {
    fn of((dataset, rows): (String, Vec<&Row>)) -> Self {
        let score = |of: fn(&Row) -> Option<Scores>, part: fn(Scores) -> f64| {
            rows.iter().map(|row| of(row).map(part)).collect::<Option<Vec<_>>>().and_then(mean)
        };
        Self {
            dataset,
            f1: score(|row| row.retrieved, |it| it.f1),
            f1_end_to_end: score(|row| row.end_to_end, |it| it.f1),
            conflict_f1_end_to_end: score(|row| row.end_to_end, |it| it.conflict_f1),
            total: rows.iter().map(|row| row.total).sum::<Cost>() * (1.0 / rows.len() as f64),
        }
    }
}

/// Groups the rows by key, in the order in which the keys first appear.
pub(crate) fn groups<'r, K: PartialEq>(
    rows: impl IntoIterator<Item = &'r Row>,
    key: impl Fn(&Row) -> K,
) -> impl Iterator<Item = (K, Vec<&'r Row>)> {
    let mut groups = Vec::<(K, Vec<_>)>::new();
    for row in rows {
        match groups.iter_mut().find(|group| group.0 == key(row)) {
            Some((_, members)) => members.push(row),
            None => groups.push((key(row), vec![row])),
        }
    }
    groups.into_iter()
}
