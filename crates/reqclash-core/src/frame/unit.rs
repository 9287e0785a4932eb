//! The unit in which a quantity was written, to show other figures in it.

use super::tokens::{Token, TokenKind, tokenize, unit_of};
use super::{Quantity, Span};

/// A figure is shown with at most this many significant digits.
const DIGITS: i32 = 6;

/// A unit as a text has it: "kg", "km/h", "€".
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WrittenUnit {
    name: String,
    size: f64,
    offset: f64,
    /// The name and size of the unit after any "per" or "/".
    per: Option<(String, f64)>,
}

impl Quantity {
    /// Its unit, in the `text` that it was read from. A frequency is a period in seconds.
    pub(crate) fn unit(&self, text: &str) -> Option<WrittenUnit> {
        if self.is_frequency() || self.dimension == "count" {
            let name = if self.is_frequency() { "s" } else { "" };
            return Some(WrittenUnit { name: name.to_owned(), size: 1.0, offset: 0.0, per: None });
        }
        if self.dimension == "volume" && self.span.of(text).contains("cubic") {
            return Some(WrittenUnit { name: "m³".to_owned(), size: 1e3, offset: 0.0, per: None });
        }
        let words = self.span.of(text);
        let tokens = tokenize(words);
        let is_figure = |it: &Token| matches!(it.kind, TokenKind::Number(_));
        // A currency may stand before the figure, and so does the unit of "an hour and a half".
        let (before, after) = tokens.split_at(tokens.iter().position(is_figure).unwrap_or_default());
        let mut units = before
            .last()
            .into_iter()
            .chain(after)
            .chain(before)
            .filter(|it| !(it.lower.starts_with("quarter") && words.contains(" of a")))
            .filter_map(|it| Some((it.span, unit_of(it)?)));
        let mut dimensions = self.dimension.split('/');
        let mut next = || {
            let dimension = dimensions.next()?;
            units.find(|(_, unit)| unit.dimension == dimension || unit.dimension == self.dimension)
        };
        let name = |span: Span| span.of(words).to_owned();
        let (span, unit) = next()?;
        let per =
            next().filter(|_| unit.dimension != self.dimension).map(|(span, unit)| (name(span), unit.size));
        Some(WrittenUnit { name: name(span), size: unit.size, offset: unit.offset, per })
    }
}

impl WrittenUnit {
    /// Removes a "per day", if it is at least so many seconds long, and returns those.
    pub(crate) fn take_period(&mut self, least: f64) -> Option<f64> {
        let is_time = |name: &str| tokenize(name).first().and_then(unit_of).is_some_and(|it| it.is_time());
        self.per.take_if(|(name, size)| *size >= least && is_time(name)).map(|(_, size)| size)
    }

    /// Which currency it is, if it is one. All of them have one dimension, though none converts to another.
    pub(crate) fn currency(&self) -> Option<char> {
        let name = self.name.to_lowercase();
        let names = [('€', "eur"), ('$', "usd"), ('$', "dollar"), ('£', "gbp")];
        names
            .into_iter()
            .find(|&(sign, word)| name.contains(sign) || name.contains(word))
            .map(|(sign, _)| sign)
    }

    /// A value of the base unit, in this one.
    pub(crate) fn show(&self, value: f64) -> String {
        let figure = self.convert(value);
        match &self.per {
            None if self.name.starts_with(['$', '€', '£']) => format!("{}{figure}", self.name),
            _ => format!("{figure} {self}"),
        }
    }

    pub(crate) fn convert(&self, value: f64) -> f64 {
        let exact = (value * self.per.as_ref().map_or(1.0, |(_, size)| *size) - self.offset) / self.size;
        Self::plain(exact).parse().unwrap_or(exact)
    }

    /// A number without the digits that a conversion leaves.
    pub(crate) fn plain(number: f64) -> String {
        let places = (DIGITS - 1 - number.abs().log10().floor().max(-12.0) as i32).max(0) as usize;
        let digits = format!("{number:.places$}");
        if places == 0 { digits } else { digits.trim_end_matches('0').trim_end_matches('.').to_owned() }
    }
}

impl std::fmt::Display for WrittenUnit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)?;
        self.per.as_ref().map_or(Ok(()), |(per, _)| write!(f, "/{per}"))
    }
}
