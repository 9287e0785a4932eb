//! How much a check may spend, and why it stopped early.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::Serialize;

/// What a check may spend. Downloading a model does not count, and neither does what the cache already holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Budget {
    /// Energy in watt-hours, as the footprint counts it.
    WattHours(f64),
    /// Elapsed time.
    Time(Duration),
    /// Pairs that go to a large model. Unlike the others, it stops at the same pair on every machine.
    Pairs(usize),
}

/// Why a check ended with work left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stop {
    /// Its budget was spent.
    Budget,
    /// It was interrupted.
    Interrupt,
}

/// A text that is not a valid budget.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("write a number above zero and a unit: mWh, Wh, kWh, J, s, min, h or pairs, as in 2Wh or 10min")]
#[non_exhaustive]
pub struct ParseBudgetError;

/// Parses `2Wh`, `10min` or `500 pairs`.
impl FromStr for Budget {
    type Err = ParseBudgetError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).ok_or(ParseBudgetError)?);
        let amount = number
            .trim()
            .parse()
            .ok()
            .filter(|it: &f64| it.is_finite() && *it > 0.0)
            .ok_or(ParseBudgetError)?;
        let time = |seconds: f64| {
            Duration::try_from_secs_f64(amount * seconds).map(Self::Time).map_err(|_| ParseBudgetError)
        };
        match unit.trim() {
            "mWh" => Ok(Self::WattHours(amount / 1e3)),
            "Wh" | "wh" => Ok(Self::WattHours(amount)),
            "kWh" | "kwh" => Ok(Self::WattHours(amount * 1e3)),
            "J" => Ok(Self::WattHours(amount / 3600.0)),
            "s" | "sec" => time(1.0),
            "min" => time(60.0),
            "h" => time(3600.0),
            "pair" | "pairs" if amount.fract() == 0.0 => Ok(Self::Pairs(amount as usize)),
            _ => Err(ParseBudgetError),
        }
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WattHours(amount) => write!(f, "{amount}Wh"),
            Self::Time(time) => write!(f, "{}s", time.as_secs_f64()),
            Self::Pairs(count) => write!(f, "{count}pairs"),
        }
    }
}

/// The text is a clause, which can be part of a longer message.
impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Budget => "the budget ran out; with the cache on, the next run goes on from here",
            Self::Interrupt => "the check was interrupted; with the cache on, the next run goes on from here",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_has_an_amount_and_a_unit() {
        assert_eq!("500 mWh".parse::<Budget>().unwrap(), Budget::WattHours(0.5));
        assert_eq!("1.5min".parse::<Budget>().unwrap(), Budget::Time(Duration::from_secs(90)));
        for text in ["", "2", "Wh", "-1s", "0Wh", "2MWh", "1.5pairs", "1e999h", "99999999999999999999999h"] {
            assert!(text.parse::<Budget>().is_err(), "{text}");
        }
    }
}
