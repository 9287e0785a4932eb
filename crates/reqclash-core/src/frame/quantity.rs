//! Quantities as intervals in base units, so that "within 2 s" and "at most 2000 ms" are equal.

use std::fmt;

use smol_str::SmolStr;

use super::Span;
use crate::lexicon::Stem;

/// Figures in different units are equal within this relative error, since 100 m is written as 330 ft.
const ROUNDING_ACROSS_UNITS: f64 = 0.015;
/// The relative error that is allowed between figures in one unit, for floating-point arithmetic.
const ROUNDING: f64 = 1e-9;

/// One end of an interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct End {
    /// In the dimension's base unit; infinite where there is no limit.
    pub value: f64,
    /// Whether the value itself belongs to the interval.
    pub included: bool,
}

/// The values that a quantity admits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The lower end.
    pub low: End,
    /// The upper end.
    pub high: End,
}

/// How the intervals of two quantities overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    Equal,
    /// They are limits in the same direction, or one range lies inside the other.
    Nested,
    /// They share some values, as "at least 2" and "at most 5" do.
    Partial,
    Disjoint,
}

impl Interval {
    pub(super) fn between(a: f64, b: f64) -> Self {
        let end = |value: f64| End { value, included: value.is_finite() };
        Self { low: end(a.min(b)), high: end(a.max(b)) }
    }

    pub(super) fn below(value: f64, included: bool) -> Self {
        Self { high: End { value, included }, ..Self::between(f64::NEG_INFINITY, value) }
    }

    pub(super) fn above(value: f64, included: bool) -> Self {
        Self { low: End { value, included }, ..Self::between(value, f64::INFINITY) }
    }

    pub(crate) fn is_point(self) -> bool {
        self.low.value == self.high.value
    }

    /// Whether one ends where the other starts.
    pub(crate) fn touches(self, other: Self) -> bool {
        self.high.value == other.low.value || other.high.value == self.low.value
    }

    /// All other values, where they form one interval.
    pub(crate) fn complement(self) -> Option<Self> {
        match (self.low.value.is_finite(), self.high.value.is_finite()) {
            (true, false) => Some(Self::below(self.low.value, !self.low.included)),
            (false, true) => Some(Self::above(self.high.value, !self.high.included)),
            _ => None,
        }
    }

    /// Turns an interval of rates into one of periods, or the reverse.
    pub(super) fn reciprocal(self) -> Self {
        let flip = |end: End, unbounded: f64| End {
            value: if end.value.is_finite() { end.value.recip() } else { unbounded },
            ..end
        };
        Self { low: flip(self.high, f64::NEG_INFINITY), high: flip(self.low, f64::INFINITY) }
    }

    fn overlap(self, other: Self, rounding: f64) -> Overlap {
        let same = |a: End, b: End| {
            let gap = (a.value - b.value).abs();
            a.value == b.value || (gap.is_finite() && gap <= rounding * a.value.abs().min(b.value.abs()))
        };
        let ends_before = |high: End, low: End| {
            if same(high, low) { !(high.included && low.included) } else { high.value < low.value }
        };
        let holds = |outer: Self, inner: Self| {
            (outer.low.value <= inner.low.value || same(outer.low, inner.low))
                && (inner.high.value <= outer.high.value || same(outer.high, inner.high))
        };
        if same(self.low, other.low) && same(self.high, other.high) {
            Overlap::Equal
        } else if ends_before(self.high, other.low) || ends_before(other.high, self.low) {
            Overlap::Disjoint
        } else if holds(self, other) || holds(other, self) {
            Overlap::Nested
        } else {
            Overlap::Partial
        }
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = [self.low, self.high].map(|end| end.value as f32);
        match (low.is_finite(), high.is_finite()) {
            _ if self.is_point() => write!(f, "= {low}"),
            (true, true) => write!(f, "{low} to {high}"),
            (true, false) => write!(f, "{} {low}", if self.low.included { '≥' } else { '>' }),
            (false, _) => write!(f, "{} {high}", if self.high.included { '≤' } else { '<' }),
        }
    }
}

/// A figure with its comparator and unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    /// Its words.
    pub span: Span,
    /// What it measures: `time`, `volume/time`, `count`. A frequency is a `period`.
    pub dimension: SmolStr,
    /// The values that it admits, in the dimension's base unit.
    pub interval: Interval,
    /// The size of the unit as written.
    pub(crate) unit_size: f64,
    /// The noun that follows a plain number.
    pub(crate) counts: Option<Stem>,
    /// Whether it says how long something lasts ("for 2 s"), which a negation leaves as it is.
    pub(crate) is_duration: bool,
    /// Whether it says what the limit is ("the maximum is 5"), so that another figure is not just stricter.
    pub(crate) is_definition: bool,
}

impl Quantity {
    pub(crate) const PERIOD: &str = "period";

    pub(crate) fn is_frequency(&self) -> bool {
        self.dimension == Self::PERIOD
    }

    /// How the two overlap, if they have the same dimension.
    pub(crate) fn overlap(&self, other: &Self) -> Option<Overlap> {
        let rounding = if self.unit_size == other.unit_size { ROUNDING } else { ROUNDING_ACROSS_UNITS };
        (self.dimension == other.dimension).then(|| self.interval.overlap(other.interval, rounding))
    }

    /// Applies a negation, if this is a limit that it can reverse: "not exceed 5" is "at most 5".
    pub(crate) fn apply_negation(&mut self) -> bool {
        let complement = self.interval.complement().filter(|_| !self.is_duration);
        complement.map(|interval| self.interval = interval).is_some()
    }
}
