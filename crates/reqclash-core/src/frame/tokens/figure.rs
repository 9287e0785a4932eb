//! Reads numbers with their units, ranges and tolerances.

use super::{Shape, Token};
use crate::frame::Interval;
use crate::lexicon::Unit;

#[derive(Clone, Copy)]
pub(super) struct Reader<'t> {
    pub tokens: &'t [Token],
    pub at: usize,
}

impl<'t> Reader<'t> {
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

pub(super) fn unit_of(token: &Token) -> Option<Unit> {
    Unit::named(&token.written, &token.lower)
}

impl Reader<'_> {
    /// "5 kg", "$5", "between 5 and 10 kg", "from 5 g to 10 kg".
    pub(super) fn measure(&mut self) -> Option<Measure> {
        self.attempt(|reader| {
            let is_between = reader.eat(&["between"]);
            let needs_range = is_between || reader.eat(&["from"]);
            let (low, low_unit) = reader.figure()?;
            let upper = reader.attempt(|reader| {
                reader.attempt(Self::denominator);
                // A unit that is not in the table: "between 20 NTU and 50 NTU".
                reader.attempt(|reader| {
                    reader.next().filter(|token| needs_range && token.shape == Shape::Name)
                });
                let joined = reader.eat(&["to", "-", "–", "through"]) || is_between && reader.eat(&["and"]);
                reader.figure().filter(|(_, unit)| {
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

    fn figure(&mut self) -> Option<(f64, Option<Unit>)> {
        let currency = self.attempt(|reader| reader.unit().filter(|unit| unit.dimension == "money"));
        self.eat(&["+"]);
        let sign = if self.eat(&["minus"]) { -1.0 } else { 1.0 };
        let value = sign * self.number()?;
        let unit = self.attempt(|reader| {
            reader.eat(&["-", "a", "an", "calendar", "working", "business", "consecutive", "full"]);
            reader.unit()
        });
        Some((value, currency.or(unit)))
    }

    /// "a day", as in "within a day".
    pub(super) fn one_unit(&mut self) -> Option<Measure> {
        self.attempt(|reader| reader.eat(&["a", "an"]).then(|| reader.bare_unit()).flatten())
    }

    pub(super) fn bare_unit(&mut self) -> Option<Measure> {
        self.unit()
            .map(|unit| Measure { interval: Interval::between(unit.size, unit.size), unit: Some(unit) })
    }

    /// "± 0.1 V" or "± 5 %" of `value`, in base units.
    pub(super) fn tolerance(&mut self, value: f64, unit: Unit) -> Option<f64> {
        let (margin, own) = self.eat(&["±", "+/-", "+-"]).then(|| self.figure())??;
        let own = own.unwrap_or(unit);
        Some(if own.dimension == "share" && unit.dimension != "share" {
            value.abs() * margin / 100.0
        } else {
            margin * own.size
        })
    }

    /// "/h", "per second".
    pub(super) fn denominator(&mut self) -> Option<Unit> {
        self.eat(&["/", "per"]).then(|| {
            let squared = Unit { dimension: "time²", ..Unit::COUNT };
            self.eat(&["s²", "s2"]).then_some(squared).or_else(|| self.unit())
        })?
    }

    fn unit(&mut self) -> Option<Unit> {
        let unit = self.attempt(|reader| unit_of(reader.next()?))?;
        // "degrees Celsius"
        let scale = self.attempt(|reader| {
            unit_of(reader.next()?)
                .filter(|scale| unit.dimension == "angle" && scale.dimension == "temperature")
        });
        scale.or(Some(unit))
    }

    /// A number, with words such as "two hundred and five" or "3 million" multiplied out.
    pub(super) fn number(&mut self) -> Option<f64> {
        let spelt = |reader: &mut Self| match reader.next()? {
            Token { shape: Shape::Number(value), lower, .. } if lower.starts_with(char::is_alphabetic) => {
                Some(*value)
            }
            _ => None,
        };
        let Shape::Number(mut group) = self.peek()?.shape else { return None };
        self.at += 1;
        let mut total = 0.0;
        loop {
            let after_scale = group >= 100.0 || group == 0.0 && total > 0.0;
            let next = self.attempt(|reader| {
                let _ = after_scale && reader.eat(&["and"]);
                spelt(reader).filter(|&next| next >= 100.0 || after_scale || group >= 20.0 && next < 10.0)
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
