//! The counterparts of the paper's Figures 3, 4 and 5.

use itertools::Itertools;
use maud::{Markup, html};

use super::chart::{self, Scale};
use crate::Results;
use crate::classification::Share;
use crate::retrieval::Search;

pub(super) fn recall(results: &Results) -> Markup {
    html! {
        (chart::legend(&results.settings.retrievers))
        div.figures {
            @for set in &results.retrieval {
                (chart::curves(&set.dataset, &set.searches.iter().map(|it| &it.recall).collect_vec(), set.k))
            }
        }
    }
}

pub(super) fn retrieval(results: &Results) -> Markup {
    let bars = |title, scale, value: fn(&Search, usize) -> Option<f64>| {
        let sets = results.retrieval.iter();
        let groups =
            sets.map(|set| (set.dataset.as_str(), set.searches.iter().map(|it| value(it, set.k)).collect()));
        chart::bars(title, scale, &groups.collect_vec())
    };
    html! {
        (chart::legend(&results.settings.retrievers))
        div.panels {
            (bars("Recall@K", Scale::Score, |it, k| it.recall.at(k)))
            (bars("Time, s", Scale::Amount, |it, _| Some(it.cost().seconds)))
            (bars("Energy, kWh", Scale::Amount, |it, _| it.cost().kwh))
            (bars("Carbon, kgCO₂e", Scale::Amount, |it, _| it.cost().kg_co2e))
        }
    }
}

pub(super) fn judges(results: &Results) -> Markup {
    let bars = |title, scale, value: fn(&Share) -> Option<f64>| {
        let values = |at| results.judges.iter().map(|judge| judge.datasets.get(at).and_then(value)).collect();
        let groups = results.datasets.iter().enumerate().map(|(at, set)| (set.name.as_str(), values(at)));
        chart::bars(title, scale, &groups.collect_vec())
    };
    html! {
        (chart::legend(results.judges.iter().map(|it| &it.configuration)))
        div.panels {
            (bars("F1", Scale::Score, |it| it.f1))
            (bars("F1, end to end", Scale::Score, |it| it.f1_end_to_end))
            (bars("Conflict F1, end to end", Scale::Score, |it| it.conflict_f1_end_to_end))
            (bars("Carbon, kgCO₂e", Scale::Amount, |it| it.total.kg_co2e))
        }
    }
}
