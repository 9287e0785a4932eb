//! Reads numbers with their units, ranges and tolerances.

use super::{Token, TokenKind};
use crate::frame::Interval;
use crate::lexicon::Unit;

/// A position among tokens, with backtracking.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    pub tokens: &'t [Token],
    pub at: usize,
}

impl<'t> Cursor<'t> {
    /// Runs `read`, and steps back if it finds nothing.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    pub(super) fn eat(&mut self, words: &[&str]) -> bool {
        let found = self.peek().is_some_and(|token| words.iter().any(|word| token.is(word)));
        self.at += usize::from(found);
        found
    }

    pub(super) fn peek(&self) -> Option<&'t Token> {
        self.tokens.get(self.at)
    }

    pub(super) fn next(&mut self) -> Option<&'t Token> {
        self.peek().inspect(|_| self.at += 1)
    }
}

/// A figure or range in base units.
pub(super) struct Measure {
    pub interval: Interval,
    pub unit: Option<Unit>,
}

pub(in crate::frame) fn unit_of(token: &Token) -> Option<Unit> {
    Unit::named(&token.written, &token.lower)
}

impl Cursor<'_> {
    /// Reads "5 kg", "$5", "between 5 and 10 kg" or "from 5 g to 10 kg".
    pub(super) fn measure(&mut self) -> Option<Measure> {
        self.attempt(|cursor| {
            let is_between = cursor.eat(&["between"]);
            let needs_range = is_between || cursor.eat(&["from"]);
            let (low, low_unit) = cursor.figure()?;
            let upper = cursor.attempt(|cursor| {
                cursor.attempt(Self::denominator);
                // This skips a unit that is not in the table, as in "between 20 NTU and 50 NTU".
                cursor.attempt(|cursor| {
                    cursor.next().filter(|token| needs_range && token.kind == TokenKind::Name)
                });
                let joined = cursor.eat(&["to", "-", "–", "through"]) || (is_between && cursor.eat(&["and"]));
                cursor.figure().filter(|(_, unit)| {
                    joined && unit.zip(low_unit).is_none_or(|(a, b)| a.dimension == b.dimension)
                })
            });
            let (high, high_unit) = upper.or((!needs_range).then_some((low, low_unit)))?;
            let in_base =
                |value: f64, unit: Option<Unit>| unit.map_or(value, |unit| value * unit.size + unit.offset);
            let unit = high_unit.or(low_unit);
            Some(Measure {
                interval: Interval::between(in_base(low, low_unit.or(unit)), in_base(high, unit)),
                unit,
            })
        })
    }

    /// Reads "a quarter of an hour" or "three quarters of a second", which are no quarters of a year.
    fn quarters(&mut self) -> Option<(f64, Option<Unit>)> {
        let count = if self.eat(&["a"]) { 1.0 } else { self.number()? };
        (self.eat(&["quarter", "quarters"]) && self.eat(&["of"]) && self.eat(&["a", "an"])).then_some(())?;
        Some((count / 4.0, Some(self.unit()?)))
    }

    fn figure(&mut self) -> Option<(f64, Option<Unit>)> {
        if let Some(quarters) = self.attempt(Self::quarters) {
            return Some(quarters);
        }
        let currency = self.attempt(|cursor| cursor.unit().filter(|unit| unit.dimension == "money"));
        self.eat(&["+"]);
        let sign = if self.eat(&["minus"]) { -1.0 } else { 1.0 };
        let value = self.number()? + self.half();
        let unit = self.attempt(|cursor| {
            cursor.eat(&["-", "a", "an", "calendar", "working", "business", "consecutive", "full"]);
            // In "$5 a month", the month is no unit of the figure.
            cursor.unit().filter(|unit| currency.is_none() || !unit.is_time())
        });
        let more = unit.map_or(0.0, |unit| self.half() + self.smaller_time(unit));
        Some((sign * (value + more), currency.or(unit)))
    }

    /// Reads the "30 min" of "1 h 30 min", as a share of the hour.
    fn smaller_time(&mut self, larger: Unit) -> f64 {
        let seconds = self.attempt(|cursor| {
            let (value, unit) = (cursor.number()?, cursor.unit()?);
            Some(value * unit.size).filter(|&it| larger.is_time() && unit.is_time() && it < larger.size)
        });
        seconds.unwrap_or(0.0) / larger.size
    }

    /// Reads any "and a half".
    fn half(&mut self) -> f64 {
        self.attempt(|cursor| ["and", "a", "half"].iter().all(|word| cursor.eat(&[word])).then_some(0.5))
            .unwrap_or(0.0)
    }

    /// Reads the "a day" of "within a day".
    pub(super) fn one_unit(&mut self) -> Option<Measure> {
        self.attempt(|cursor| cursor.eat(&["a", "an"]).then(|| cursor.bare_unit()).flatten())
    }

    pub(super) fn bare_unit(&mut self) -> Option<Measure> {
        let unit = self.unit()?;
        let value = unit.size * (1.0 + self.half());
        Some(Measure { interval: Interval::between(value, value), unit: Some(unit) })
    }

    /// Reads "± 0.1 V", or "± 5 %" of `value`, as a margin in base units.
    pub(super) fn tolerance(&mut self, value: f64, unit: Unit) -> Option<f64> {
        let (margin, own) = self.eat(&["±", "+/-", "+-"]).then(|| self.figure())??;
        let own = own.unwrap_or(unit);
        Some(if own.dimension == "share" && unit.dimension != "share" {
            value.abs() * margin / 100.0
        } else {
            margin * own.size
        })
    }

    /// Reads "/h" or "per second".
    pub(super) fn denominator(&mut self) -> Option<Unit> {
        self.eat(&["/", "per"]).then(|| {
            let squared = Unit { dimension: "time²", ..Unit::COUNT };
            self.eat(&["s²", "s2"]).then_some(squared).or_else(|| self.unit())
        })?
    }

    fn unit(&mut self) -> Option<Unit> {
        let is_cubic = |cursor: &mut Self| {
            (cursor.eat(&["cubic"]) && cursor.eat(&["metres", "meters", "metre", "meter"])).then_some(())
        };
        if self.attempt(is_cubic).is_some() {
            return Unit::named("m³", "m³");
        }
        let unit = self.attempt(|cursor| unit_of(cursor.next()?))?;
        // In "degrees Celsius", the second word is the unit.
        let scale = self.attempt(|cursor| {
            unit_of(cursor.next()?)
                .filter(|scale| unit.dimension == "angle" && scale.dimension == "temperature")
        });
        scale.or(Some(unit))
    }

    /// Reads a number, and multiplies out words such as "two hundred and five" or "3 million".
    pub(super) fn number(&mut self) -> Option<f64> {
        let spelt = |cursor: &mut Self| match cursor.next()? {
            Token { kind: TokenKind::Number(value), lower, .. } if lower.starts_with(char::is_alphabetic) => {
                Some(*value)
            }
            _ => None,
        };
        let TokenKind::Number(mut group) = self.peek()?.kind else { return None };
        self.at += 1;
        let mut total = 0.0;
        loop {
            let after_scale = group >= 100.0 || (group == 0.0 && total > 0.0);
            let next = self.attempt(|cursor| {
                let _ = after_scale && cursor.eat(&["and"]);
                spelt(cursor).filter(|&next| next >= 100.0 || after_scale || (group >= 20.0 && next < 10.0))
            });
            match next {
                Some(scale) if scale >= 1000.0 => (total, group) = (total + group * scale, 0.0),
                Some(100.0) => group *= 100.0,
                Some(value) => group += value,
                None => return Some(total + group).filter(|value| value.is_finite()),
            }
        }
    }
}
