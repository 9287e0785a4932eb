//! Accuracy for each kilogram of carbon.

use serde::{Deserialize, Serialize};

use super::ratio;

/// The paper defines it by one formula and tabulates it by another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct EcoScore {
    /// Equation 5: the sum of the datasets' macro-F1 over the sum of their kgCO₂e.
    pub sum: f64,
    /// Table III: their mean macro-F1 over the same.
    pub mean: f64,
}

impl EcoScore {
    /// From each dataset's macro-F1, and the carbon of all. None if there was no carbon.
    pub(crate) fn of(f1: &[f64], kg_co2e: f64) -> Option<Self> {
        let sum = ratio(f1.iter().sum(), kg_co2e)?;
        Some(Self { sum, mean: ratio(sum, f1.len() as f64)? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_form_gives_the_paper_s_figure_and_equation_5_five_times_that() {
        let score = EcoScore::of(&[0.502, 0.586, 0.688, 0.638, 0.280], 0.363).unwrap();
        assert_eq!(format!("{:.3} {:.3}", score.mean, score.sum), "1.484 7.421");
        assert_eq!(EcoScore::of(&[0.5], 0.0), None);
    }
}
