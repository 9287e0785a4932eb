//! The counterparts of the paper's Figures 3, 4 and 5. Curves are SVG, and bars are plain HTML so that their
//! labels can wrap.

use itertools::Itertools;
use maud::{Markup, html};

use super::number;
use crate::Results;
use crate::classification::DatasetSummary;
use crate::metrics::{Curve, ratio};
use crate::retrieval::Search;

/// The number of colours in the style sheet.
const COLOURS: usize = 6;
/// The left edge of the plot, within a picture of 340 by 200.
const LEFT: f64 = 36.0;
const RIGHT: f64 = 328.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 165.0;
/// The vertical axis starts no higher than this, so that it has a range even if every value is 1.
const MAX_AXIS_START: f64 = 0.8;
/// Up to this K, there is room to label every K. Longer axes get about five labels, at multiples of five.
const MAX_FULLY_LABELLED_K: usize = 12;

pub(super) fn recall(results: &Results) -> Markup {
    html! {
        (legend(&results.settings.retrievers))
        div.figures {
            @for set in &results.retrieval {
                (curves(&set.dataset, &set.searches.iter().map(|it| &it.recall).collect_vec(), set.k))
            }
        }
    }
}

pub(super) fn retrieval(results: &Results) -> Markup {
    let panel = |title, scale, value: fn(&Search, usize) -> Option<f64>| {
        let sets = results.retrieval.iter();
        let groups =
            sets.map(|set| (set.dataset.as_str(), set.searches.iter().map(|it| value(it, set.k)).collect()));
        bars(title, scale, &groups.collect_vec())
    };
    html! {
        (legend(&results.settings.retrievers))
        div.panels {
            (panel("Recall@K", Scale::Score, |it, k| it.recall.at(k)))
            (panel("Time, s", Scale::Amount, |it, _| Some(it.cost().seconds)))
            (panel("Energy, kWh", Scale::Amount, |it, _| it.cost().kwh))
            (panel("Carbon, kgCO₂e", Scale::Amount, |it, _| it.cost().kg_co2e))
        }
    }
}

pub(super) fn judges(results: &Results) -> Markup {
    let panel = |title, scale, value: fn(&DatasetSummary) -> Option<f64>| {
        let values = |at| results.judges.iter().map(|judge| judge.datasets.get(at).and_then(value)).collect();
        let groups = results.datasets.iter().enumerate().map(|(at, set)| (set.name.as_str(), values(at)));
        bars(title, scale, &groups.collect_vec())
    };
    html! {
        (legend(results.judges.iter().map(|it| &it.configuration)))
        div.panels {
            (panel("F1", Scale::Score, |it| it.f1))
            (panel("F1, end to end", Scale::Score, |it| it.f1_end_to_end))
            (panel("Conflict F1, end to end", Scale::Score, |it| it.conflict_f1_end_to_end))
            (panel("Carbon, kgCO₂e", Scale::Amount, |it| it.total.kg_co2e))
        }
    }
}

fn colour(series: usize) -> String {
    format!("series-{}", series % COLOURS)
}

fn legend(names: impl IntoIterator<Item: ToString>) -> Markup {
    html! {
        ul.legend { @for (series, name) in names.into_iter().enumerate() { li class=(colour(series)) { (name.to_string()) } } }
    }
}

/// Plots values from 0 to 1 against K, with a vertical line at the `marked` K.
fn curves(title: &str, curves: &[&Curve], marked: usize) -> Markup {
    let depth = curves.iter().map(|curve| curve.0.len()).fold(2, usize::max);
    let least = curves.iter().flat_map(|curve| &curve.0).copied().fold(MAX_AXIS_START, f64::min);
    // The axis starts at the multiple of 0.2 below the lowest value, which spreads the curves out.
    let floor = (least * 5.0).floor() / 5.0;
    let x = |k: usize| (LEFT + (RIGHT - LEFT) * (k - 1) as f64 / (depth - 1) as f64).round();
    let y = |value: f64| (10.0 * (BOTTOM - (BOTTOM - TOP) * (value - floor) / (1.0 - floor))).round() / 10.0;
    let points =
        |curve: &Curve| curve.0.iter().zip(1..).map(|(&it, k)| format!("{},{}", x(k), y(it))).join(" ");
    let step = depth.div_ceil(25) * if depth > MAX_FULLY_LABELLED_K { 5 } else { 1 };
    html! {
        figure {
            figcaption { (title) ", K = " (marked) }
            svg viewBox="0 0 340 200" role="img" aria-label={ "Recall@K on " (title) } {
                @for value in (0..=4).map(|quarter| floor + (1.0 - floor) * f64::from(quarter) / 4.0) {
                    line.grid x1=(LEFT) x2=(RIGHT) y1=(y(value)) y2=(y(value)) {}
                    text x=(LEFT - 6.0) y=(y(value) + 4.0) text-anchor="end" { (format!("{value:.2}")) }
                }
                @for k in (1..=depth).filter(|&k| k == 1 || k % step == 0) {
                    text x=(x(k)) y=(BOTTOM + 16.0) text-anchor="middle" { (k) }
                }
                text x=(LEFT.midpoint(RIGHT)) y=(BOTTOM + 32.0) text-anchor="middle" { "K" }
                line.mark x1=(x(marked)) x2=(x(marked)) y1=(TOP) y2=(BOTTOM) {}
                @for (series, curve) in curves.iter().enumerate() { polyline class=(colour(series)) points=(points(curve)) {} }
            }
        }
    }
}

/// A label, and a value for each series.
type Group<'g> = (&'g str, Vec<Option<f64>>);

/// The value of a bar of full length.
#[derive(Clone, Copy)]
enum Scale {
    /// A full bar is 1.
    Score,
    /// A full bar is the greatest value in its group, since datasets differ in size by orders of magnitude.
    Amount,
}

fn bars(title: &str, scale: Scale, groups: &[Group<'_>]) -> Markup {
    let bar = |value: f64, group: &[Option<f64>]| match scale {
        Scale::Score => (value, number::score(value)),
        Scale::Amount => {
            let greatest = group.iter().flatten().copied().fold(0.0, f64::max);
            (ratio(value, greatest).unwrap_or(0.0), number::amount(value))
        }
    };
    html! {
        figure.bars {
            figcaption { (title) }
            @for (label, values) in groups {
                p { (label) }
                @for (series, value) in values.iter().enumerate() {
                    @let (length, figure) = value.map_or((0.0, number::UNKNOWN.to_owned()), |it| bar(it, values));
                    div class=(colour(series)) { i style=(format!("--length:{length:.3}")) {} span { (figure) } }
                }
            }
        }
    }
}
