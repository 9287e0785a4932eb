//! Finds quantities among tokens, and folds each into one token so that the "to" of "5 to 10"
//! and the "not" of "not more than" never reach the grammar.

use std::sync::LazyLock;

use smol_str::{SmolStr, format_smolstr};

use super::figure::{Cursor, Measure, unit_of};
use super::{Token, TokenKind, span_of};
use crate::frame::{Interval, Quantity};
use crate::lexicon::{Stem, Table, Tags, Unit};

pub(super) fn fold(tokens: &[Token]) -> (Vec<Token>, Vec<Quantity>) {
    let (mut folded, mut quantities) = (Vec::<Token>::with_capacity(tokens.len()), Vec::new());
    let last_figure = tokens
        .iter()
        .rposition(|token| matches!(token.kind, TokenKind::Number(_)) || unit_of(token).is_some());
    let mut at = 0;
    while at < tokens.len() {
        let mut cursor = Cursor { tokens, at };
        match last_figure.filter(|&last| at <= last).and_then(|_| cursor.quantity(&folded)) {
            Some(quantity) => {
                let is_deadline = quantity.dimension == "time"
                    && tokens[at..cursor.at].iter().any(|token| token.is("within") || token.is("later"));
                folded.push(Token::new("", TokenKind::Quantity { is_deadline }, quantity.span));
                quantities.push(quantity);
                at = cursor.at;
            }
            None => {
                folded.push(tokens[at].clone());
                at += 1;
            }
        }
    }
    (folded, quantities)
}

impl Cursor<'_> {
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
            self.attempt(|cursor| cursor.comparator(true).filter(|_| cursor.number().is_none()))
        {
            interval = limit.on(interval);
        } else if limit.is_none()
            && dimension != Quantity::PERIOD
            && let Some(limit) = implied_limit(before)
        {
            interval = limit.on(interval);
            is_definition = before.last().is_some_and(|token| token.has(Tags::BE));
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

    /// Reads any quantity but a frequency, and returns its dimension, unit size and values.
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
        if let Some(margin) = self.attempt(|cursor| cursor.tolerance(interval.low.value, unit)) {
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

    /// Whether the plain number just read is a quantity, and not a label ("level 2") or a pronoun ("one of").
    fn counts_something(&self, number: &Token, before: &[Token]) -> bool {
        if number.is("one") || number.is("single") || number.is("half") {
            return before.last().is_some_and(|token| token.has(Tags::ONLY));
        }
        let follows_noun = before.last().is_some_and(|token| {
            (token.is_content() && !token.has(Tags::VERB | Tags::LIGHT)) || token.is("level")
        });
        !follows_noun
            || (self.tokens[self.at..]
                .iter()
                .take(3)
                .take_while(|token| token.is_content())
                .any(Token::has_s)
                && before.last().is_some_and(|token| token.has(Tags::ANY_VERB)))
    }

    /// Reads "every 10 s", "twice a day" or "3 times per hour", and returns the period and the size of its unit.
    fn period(&mut self) -> Option<(Interval, f64)> {
        let times = if self.eat(&["once"]) {
            Some(1.0)
        } else if self.eat(&["twice"]) {
            Some(2.0)
        } else {
            self.attempt(|cursor| {
                cursor.number().filter(|&times| times > 0.0 && cursor.eat(&["times", "time"]))
            })
        };
        if times.is_some() {
            self.attempt(|cursor| {
                (cursor.eat(&["once", "in"]) && cursor.peek()?.has(Tags::DETERMINER)).then_some(())
            });
        }
        if !(self.eat(&["every", "each"]) || (times.is_some() && self.eat(&["per", "a", "an", "in", "/"]))) {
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
}

/// A "maximum" or "limit" applies to a plain figure at most this many tokens after it.
const LIMIT_REACH: usize = 12;

struct Comparator {
    words: Vec<&'static str>,
    sign: &'static str,
    /// Whether it stands after the figure, as "or more" does.
    follows: bool,
}

static COMPARATORS: LazyLock<Vec<Comparator>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for entry in Table::Comparators.entries() {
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

/// A comparator as read: its sign, and whether "no" or "not" reverses it.
#[derive(Clone, Copy)]
struct Limit {
    sign: &'static str,
    is_reversed: bool,
}

impl Limit {
    fn on(self, figure: Interval) -> Interval {
        let interval = match self.sign {
            "<" | "<=" if figure.is_point() => Interval::below(figure.high.value, self.sign == "<="),
            ">" | ">=" if figure.is_point() => Interval::above(figure.low.value, self.sign == ">="),
            _ => figure,
        };
        interval.complement().filter(|_| self.is_reversed).unwrap_or(interval)
    }
}

impl Cursor<'_> {
    fn comparator(&mut self, follows: bool) -> Option<Limit> {
        self.attempt(|cursor| {
            let reversed = !follows && cursor.eat(&["no", "not"]);
            let rest = &cursor.tokens[cursor.at..];
            let found = COMPARATORS.iter().find(|comparator| {
                comparator.follows == follows
                    && rest
                        .iter()
                        .map(|token| token.lower.as_str())
                        .take(comparator.words.len())
                        .eq(comparator.words.iter().copied())
            })?;
            cursor.at += found.words.len();
            Some(Limit { sign: found.sign, is_reversed: reversed })
        })
    }
}

/// The limit that "limit the dose to" or "the minimum length shall be" puts on the next figure.
fn implied_limit(before: &[Token]) -> Option<Limit> {
    let same_clause = |token: &&Token| {
        !(matches!(token.kind, TokenKind::SentenceEnd | TokenKind::Comma | TokenKind::Quantity { .. })
            || token.has(Tags::SUBORDINATOR))
    };
    let word = before
        .iter()
        .rev()
        .take(LIMIT_REACH)
        .take_while(same_clause)
        .find(|token| token.has(Tags::CEILING | Tags::FLOOR))?;
    Some(Limit { sign: if word.has(Tags::CEILING) { "<=" } else { ">=" }, is_reversed: false })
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
            ("for three quarters of an hour", "time = 2700"),
            ("1 h 30 min for 2 cubic metres", "time = 5400; volume = 2000"),
            ("within an hour and a half", "time ≤ 5400"),
            ("at least two and a half minutes", "time ≥ 150"),
            ("5 mJ, 5 MJ and 2 MBps", "energy = 0.005; energy = 5000000; data/time = 2000000"),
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
    fn labels_and_pronouns_are_not_quantities() {
        assert_reads(&[
            ("on channel 2", ""),
            ("from U+0030 on", ""),
            ("use one of the pumps", ""),
            ("hold 20 trays", "count = 20"),
        ]);
    }
}
