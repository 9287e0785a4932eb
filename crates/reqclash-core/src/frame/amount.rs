//! Finds quantities among tokens, and folds each into one token so that the "to" of "5 to 10"
//! and the "not" of "not more than" never reach the grammar.

use std::sync::LazyLock;

use smol_str::{SmolStr, format_smolstr};

use super::quantity::{Interval, Quantity};
use super::token::{Shape, Token, span_of};
use crate::lexicon::{Stem, Tags, Unit, entries};

/// How far back "maximum" or "limit" reaches for a plain figure, in tokens.
const LIMIT_REACH: usize = 12;

struct Comparator {
    words: Vec<&'static str>,
    sign: &'static str,
    follows: bool,
}

static COMPARATORS: LazyLock<Vec<Comparator>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for entry in entries(include_str!("../../data/comparators.txt")) {
        let (name, phrases) = entry.split_once(':').expect("each list of comparators has a name");
        let (place, sign) = name.split_once(' ').expect("the name has a place and a sign");
        all.extend(phrases.split('|').map(|phrase| Comparator {
            words: phrase.split_whitespace().collect(),
            sign,
            follows: place == "after",
        }));
    }
    all.sort_by_key(|comparator| std::cmp::Reverse(comparator.words.len()));
    all
});

pub(super) fn fold(tokens: &[Token]) -> (Vec<Token>, Vec<Quantity>) {
    let (mut folded, mut quantities) = (Vec::<Token>::with_capacity(tokens.len()), Vec::new());
    let last_figure =
        tokens.iter().rposition(|token| matches!(token.shape, Shape::Number(_)) || unit_of(token).is_some());
    let mut at = 0;
    while at < tokens.len() {
        let mut reader = Reader { tokens, at };
        match last_figure.filter(|&last| at <= last).and_then(|_| reader.quantity(&folded)) {
            Some(quantity) => {
                let is_deadline = quantity.dimension == "time"
                    && tokens[at..reader.at].iter().any(|token| token.is("within") || token.is("later"));
                folded.push(Token::new("", Shape::Amount { is_deadline }, quantity.span));
                quantities.push(quantity);
                at = reader.at;
            }
            None => {
                folded.push(tokens[at].clone());
                at += 1;
            }
        }
    }
    (folded, quantities)
}

fn unit_of(token: &Token) -> Option<Unit> {
    Unit::named(&token.written, &token.lower)
}

/// A comparator as read: its sign, and whether "no" or "not" reverses it.
#[derive(Clone, Copy)]
struct Limit(&'static str, bool);

impl Limit {
    fn on(self, figure: Interval) -> Interval {
        let interval = match self.0 {
            "<" | "<=" if figure.is_point() => Interval::below(figure.high.value, self.0 == "<="),
            ">" | ">=" if figure.is_point() => Interval::above(figure.low.value, self.0 == ">="),
            _ => figure,
        };
        interval.complement().filter(|_| self.1).unwrap_or(interval)
    }
}

/// A figure or range in base units.
struct Measure {
    interval: Interval,
    unit: Option<Unit>,
}

#[derive(Clone, Copy)]
struct Reader<'t> {
    tokens: &'t [Token],
    at: usize,
}

impl<'t> Reader<'t> {
    fn quantity(&mut self, before: &[Token]) -> Option<Quantity> {
        let start = self.at;
        let is_duration = self.eat(&["for"]);
        let mut is_definition = false;
        let is_delay = !is_duration && self.eat(&["after"]);
        let limit = self.comparator(false);
        let (mut dimension, unit_size, mut interval) = match self.attempt(Self::period) {
            // "At least every 10 s" limits the rate, not the period.
            Some((period, size)) => (
                Quantity::PERIOD.into(),
                size,
                limit.map_or(period, |limit| limit.on(period.reciprocal()).reciprocal()),
            ),
            None => self.amount(limit, before)?,
        };
        if (is_duration || is_delay) && dimension != "time" {
            return None;
        }
        if let Some(limit) =
            self.attempt(|reader| reader.comparator(true).filter(|_| reader.number().is_none()))
        {
            interval = limit.on(interval);
        } else if limit.is_none() && dimension != Quantity::PERIOD {
            if let Some(limit) = implied_limit(before) {
                interval = limit.on(interval);
                is_definition = before.last().is_some_and(|token| token.has(Tags::BE));
            }
        }
        if dimension == "count/time"
            && self.tokens[start..self.at]
                .iter()
                .any(|token| unit_of(token).is_some_and(|unit| unit.dimension == dimension))
        {
            (dimension, interval) = (Quantity::PERIOD.into(), interval.reciprocal());
        }
        let is_interval = before.iter().rev().take(3).any(|token| token.stem == Stem::of("interval"));
        if dimension == "time"
            && (is_interval || self.peek().is_some_and(|next| next.is("apart") || next.is("between")))
        {
            dimension = Quantity::PERIOD.into();
        }
        let nouns = self.tokens[self.at..]
            .iter()
            .skip_while(|token| token.is("-"))
            .take_while(|token| token.is_content());
        let counted = nouns.clone().find(|token| token.has_s()).or(nouns.take(2).last());
        let counts = counted.filter(|_| dimension.starts_with("count")).map(|token| token.stem);
        Some(Quantity {
            span: span_of(&self.tokens[start..self.at])?,
            dimension,
            interval,
            unit_size,
            counts,
            is_duration,
            is_definition,
        })
    }

    /// Any quantity but a frequency: its dimension, unit size and values.
    fn amount(&mut self, limit: Option<Limit>, before: &[Token]) -> Option<(SmolStr, f64, Interval)> {
        if self.eat(&["±", "+/-"]) {
            let Measure { interval, unit } = self.measure()?;
            let unit = unit.unwrap_or(Unit::COUNT);
            return Some((
                format_smolstr!("±{}", unit.dimension),
                unit.size,
                Interval::below(interval.high.value, true),
            ));
        }
        let first = self.peek()?;
        let Measure { mut interval, unit } =
            self.measure().or_else(|| limit.and_then(|_| self.one_unit()))?;
        let mut ahead = *self;
        if unit.is_none()
            && limit.is_none()
            && interval.is_point()
            && ahead.comparator(true).is_none()
            && !self.counts_something(first, before)
        {
            return None;
        }
        let unit = unit.unwrap_or(Unit::COUNT);
        if let Some(margin) = self.attempt(|reader| reader.tolerance(interval.low.value, unit)) {
            interval = Interval::between(interval.low.value - margin, interval.high.value + margin);
        }
        let (dimension, size) = match self.attempt(Self::denominator) {
            Some(per) => {
                interval = Interval::between(interval.low.value / per.size, interval.high.value / per.size);
                (format_smolstr!("{}/{}", unit.dimension, per.dimension), unit.size / per.size)
            }
            None => (unit.dimension.into(), unit.size),
        };
        Some((dimension, size, limit.map_or(interval, |limit| limit.on(interval))))
    }

    /// Whether the plain number just read is an amount, and not a label ("level 2") or a pronoun ("one of").
    fn counts_something(&self, number: &Token, before: &[Token]) -> bool {
        if number.is("one") || number.is("single") || number.is("half") {
            return before.last().is_some_and(|token| token.has(Tags::ONLY));
        }
        let follows_noun = before.last().is_some_and(|token| {
            token.is_content() && !token.has(Tags::VERB | Tags::LIGHT) || token.is("level")
        });
        !follows_noun
            || self.tokens[self.at..].iter().take(3).take_while(|token| token.is_content()).any(Token::has_s)
                && before.last().is_some_and(|token| token.has(Tags::ANY_VERB))
    }

    /// "every 10 s", "twice a day", "3 times per hour": the period, and the size of its unit.
    fn period(&mut self) -> Option<(Interval, f64)> {
        let times = if self.eat(&["once"]) {
            Some(1.0)
        } else if self.eat(&["twice"]) {
            Some(2.0)
        } else {
            self.attempt(|reader| {
                reader.number().filter(|&times| times > 0.0 && reader.eat(&["times", "time"]))
            })
        };
        if times.is_some() {
            self.attempt(|reader| {
                (reader.eat(&["once", "in"]) && reader.peek()?.has(Tags::DETERMINER)).then_some(())
            });
        }
        if !(self.eat(&["every", "each"]) || times.is_some() && self.eat(&["per", "a", "an", "in", "/"])) {
            return None;
        }
        let limit = self.comparator(false);
        self.eat(&["calendar", "working", "business"]);
        let Measure { interval, unit } = self.attempt(Self::bare_unit).or_else(|| self.measure())?;
        let unit = unit.filter(|unit| unit.is_time())?;
        let [low, high] = [interval.low, interval.high].map(|end| end.value / times.unwrap_or(1.0));
        let period = Interval::between(low, high);
        Some((limit.map_or(period, |limit| limit.on(period)), unit.size))
    }

    /// "5 kg", "$5", "between 5 and 10 kg", "from 5 g to 10 kg".
    fn measure(&mut self) -> Option<Measure> {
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
    fn one_unit(&mut self) -> Option<Measure> {
        self.attempt(|reader| reader.eat(&["a", "an"]).then(|| reader.bare_unit()).flatten())
    }

    fn bare_unit(&mut self) -> Option<Measure> {
        self.unit()
            .map(|unit| Measure { interval: Interval::between(unit.size, unit.size), unit: Some(unit) })
    }

    /// "± 0.1 V" or "± 5 %" of `value`, in base units.
    fn tolerance(&mut self, value: f64, unit: Unit) -> Option<f64> {
        let (margin, own) = self.eat(&["±", "+/-"]).then(|| self.figure())??;
        let own = own.unwrap_or(unit);
        Some(if own.dimension == "share" && unit.dimension != "share" {
            value.abs() * margin / 100.0
        } else {
            margin * own.size
        })
    }

    /// "/h", "per second".
    fn denominator(&mut self) -> Option<Unit> {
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
    fn number(&mut self) -> Option<f64> {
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

    fn comparator(&mut self, follows: bool) -> Option<Limit> {
        self.attempt(|reader| {
            let reversed = !follows && reader.eat(&["no", "not"]);
            let rest = &reader.tokens[reader.at..];
            let found = COMPARATORS.iter().find(|comparator| {
                comparator.follows == follows
                    && rest
                        .iter()
                        .map(|token| token.lower.as_str())
                        .take(comparator.words.len())
                        .eq(comparator.words.iter().copied())
            })?;
            reader.at += found.words.len();
            Some(Limit(found.sign, reversed))
        })
    }

    /// Runs `read`, and steps back if it finds nothing.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    fn eat(&mut self, words: &[&str]) -> bool {
        let found = self.peek().is_some_and(|token| words.iter().any(|word| token.is(word)));
        self.at += usize::from(found);
        found
    }

    fn peek(&self) -> Option<&'t Token> {
        self.tokens.get(self.at)
    }

    fn next(&mut self) -> Option<&'t Token> {
        self.peek().inspect(|_| self.at += 1)
    }
}

/// The limit that "limit the dose to" or "the minimum length shall be" puts on the next figure.
fn implied_limit(before: &[Token]) -> Option<Limit> {
    let same_clause = |token: &&Token| {
        !(matches!(token.shape, Shape::Stop | Shape::Comma | Shape::Amount { .. })
            || token.has(Tags::SUBORDINATOR))
    };
    let word = before
        .iter()
        .rev()
        .take(LIMIT_REACH)
        .take_while(same_clause)
        .find(|token| token.has(Tags::CEILING | Tags::FLOOR))?;
    Some(Limit(if word.has(Tags::CEILING) { "<=" } else { ">=" }, false))
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use crate::frame::Frame;

    #[track_caller]
    fn assert_reads(cases: &[(&str, &str)]) {
        for (text, expected) in cases {
            let frame = Frame::parse(text);
            let read = frame
                .quantities
                .iter()
                .map(|quantity| format!("{} {}", quantity.dimension, quantity.interval))
                .join("; ");
            assert_eq!(read, *expected, "{text}");
        }
    }

    #[test]
    fn limits_become_intervals_in_base_units() {
        assert_reads(&[
            ("within 500ms", "time ≤ 0.5"),
            ("no sooner than two minutes", "time ≥ 120"),
            ("2100 g or more", "mass ≥ 2.1"),
            ("≤ 36 km/h", "length/time ≤ 10"),
            ("above 212 degrees Fahrenheit", "temperature > 100"),
            ("limit the load to two hundred and fifty kg", "mass ≤ 250"),
            ("within an hour", "time ≤ 3600"),
            ("under $20", "money < 20"),
        ]);
    }

    #[test]
    fn ranges_and_tolerances_have_two_ends() {
        assert_reads(&[
            ("from -20 °C to 60 °C", "temperature -20 to 60"),
            ("between 1 and 2 kV", "voltage 1000 to 2000"),
            ("10-20 %", "share 10 to 20"),
            ("at 12 V ± 5 %", "voltage 11.4 to 12.6"),
        ]);
    }

    #[test]
    fn frequencies_become_periods() {
        assert_reads(&[
            ("every 10 s", "period = 10"),
            ("at least twice a minute", "period ≤ 30"),
            ("at least every 5 s", "period ≤ 5"),
            ("no more often than hourly", "period ≥ 3600"),
            ("at 50 Hz or more", "period ≤ 0.02"),
        ]);
    }

    #[test]
    fn labels_and_pronouns_are_not_amounts() {
        assert_reads(&[("on channel 2", ""), ("use one of the pumps", ""), ("hold 20 trays", "count = 20")]);
    }
}
