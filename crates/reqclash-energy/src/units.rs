//! Units as types, so that joules, watts and grams cannot be taken for one another.

use std::iter::Sum;
use std::ops::Add;

/// An amount of energy.
#[derive(Debug, Default, Clone, Copy, PartialEq, PartialOrd)]
pub struct Joules(pub f64);

/// A mass of greenhouse gases, as the carbon dioxide that would warm as much.
#[derive(Debug, Default, Clone, Copy, PartialEq, PartialOrd)]
pub struct GramsCo2e(pub f64);

/// A rate of using energy.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Watts(pub f64);

impl Joules {
    /// The same energy in watt-hours.
    pub fn watt_hours(self) -> f64 {
        self.0 / 3600.0
    }
}

impl Watts {
    /// The power of one busy thread unless the user gives one. CodeCarbon assumes the same for an unknown CPU.
    pub const DEFAULT_PER_CORE: Self = Self(4.0);

    /// The power of one busy thread, as the user gives it.
    ///
    /// # Errors
    ///
    /// Unless the number is finite and above zero.
    pub fn per_core(watts: f64) -> Result<Self, &'static str> {
        if watts.is_finite() && watts > 0.0 {
            Ok(Self(watts))
        } else {
            Err("the watts per core must be finite, and above zero")
        }
    }

    pub(crate) fn for_seconds(self, seconds: f64) -> Joules {
        Joules(self.0 * seconds)
    }
}

impl Add for Joules {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sum for Joules {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}
