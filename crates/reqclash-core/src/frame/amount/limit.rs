//! The words that turn a figure into a limit.

use std::sync::LazyLock;

use super::reader::Reader;
use crate::frame::Interval;
use crate::frame::token::{Shape, Token};
use crate::lexicon::{Table, Tags};

/// How far back "maximum" or "limit" reaches for a plain figure, in tokens.
const LIMIT_REACH: usize = 12;

struct Comparator {
    words: Vec<&'static str>,
    sign: &'static str,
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
pub(super) struct Limit(&'static str, bool);

impl Limit {
    pub(super) fn on(self, figure: Interval) -> Interval {
        let interval = match self.0 {
            "<" | "<=" if figure.is_point() => Interval::below(figure.high.value, self.0 == "<="),
            ">" | ">=" if figure.is_point() => Interval::above(figure.low.value, self.0 == ">="),
            _ => figure,
        };
        interval.complement().filter(|_| self.1).unwrap_or(interval)
    }
}

impl Reader<'_> {
    pub(super) fn comparator(&mut self, follows: bool) -> Option<Limit> {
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
}

/// The limit that "limit the dose to" or "the minimum length shall be" puts on the next figure.
pub(super) fn implied_limit(before: &[Token]) -> Option<Limit> {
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
