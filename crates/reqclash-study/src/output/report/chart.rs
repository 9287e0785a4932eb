//! Curves in SVG, and bars in plain HTML, whose labels can wrap.

use itertools::Itertools;
use maud::{Markup, html};

use super::number;
use crate::metrics::{Curve, ratio};

/// The number of colours in the style sheet.
const COLOURS: usize = 6;
/// The plot within a picture of 340 by 200.
const LEFT: f64 = 36.0;
const RIGHT: f64 = 328.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 165.0;

fn colour(series: usize) -> String {
    format!("series-{}", series % COLOURS)
}

pub(super) fn legend(names: impl IntoIterator<Item: ToString>) -> Markup {
    html! {
        ul.legend { @for (series, name) in names.into_iter().enumerate() { li class=(colour(series)) { (name.to_string()) } } }
    }
}

/// Values from 0 to 1 over K, with a line at one K.
pub(super) fn curves(title: &str, curves: &[&Curve], marked: usize) -> Markup {
    let depth = curves.iter().map(|curve| curve.0.len()).fold(2, usize::max);
    let least = curves.iter().flat_map(|curve| &curve.0).copied().fold(0.8, f64::min);
    // The axis starts at a multiple of a fifth, to leave room for where the curves differ.
    let floor = (least * 5.0).floor() / 5.0;
    let x = |k: usize| (LEFT + (RIGHT - LEFT) * (k - 1) as f64 / (depth - 1) as f64).round();
    let y = |value: f64| (10.0 * (BOTTOM - (BOTTOM - TOP) * (value - floor) / (1.0 - floor))).round() / 10.0;
    let points =
        |curve: &Curve| curve.0.iter().zip(1..).map(|(&it, k)| format!("{},{}", x(k), y(it))).join(" ");
    let step = depth.div_ceil(25) * if depth > 12 { 5 } else { 1 };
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
pub(super) type Group<'g> = (&'g str, Vec<Option<f64>>);

/// What a bar of full length stands for.
#[derive(Clone, Copy)]
pub(super) enum Scale {
    /// One.
    Score,
    /// The greatest in its group, since datasets differ in size by orders of magnitude.
    Amount,
}

pub(super) fn bars(title: &str, scale: Scale, groups: &[Group<'_>]) -> Markup {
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
