//! Formats numbers for the report.

use itertools::Itertools;

pub(super) const UNKNOWN: &str = "–";

/// Puts a comma between the thousands.
pub(super) fn count(value: usize) -> String {
    value.to_string().as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// Shows three significant digits, or the whole number if that has more. Very small and very large values get
/// an exponent.
pub(super) fn amount(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        size @ 0.01..100.0 => format!("{value:.*}", (2.0 - size.log10().floor()) as usize),
        100.0..1e7 if value > 0.0 => count(value.round() as usize),
        _ => format!("{value:.2e}"),
    }
}

pub(super) fn score(value: f64) -> String {
    format!("{value:.3}")
}

pub(super) fn share(value: f64) -> String {
    format!("{:.1}%", 100.0 * value)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_small_amount_never_reads_as_zero() {
        let amounts = [0.0, 7.25e-9, 0.05, 1.0, -18.44, 35_498.4].map(super::amount);
        assert_eq!(amounts, ["0", "7.25e-9", "0.0500", "1.00", "-18.4", "35,498"]);
    }
}
