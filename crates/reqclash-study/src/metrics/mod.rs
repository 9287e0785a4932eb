//! The arithmetic of the study, apart from any model or file.

mod confusion;
mod eco_score;
mod recall;

pub(crate) use confusion::{Confusion, Scores};
pub(crate) use eco_score::EcoScore;
pub(crate) use recall::{Curve, Partners};

/// None of no values.
pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    ratio(sum, count)
}

/// None where there is nothing to divide by.
pub(crate) fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}
