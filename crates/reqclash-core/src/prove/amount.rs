//! An amount: a figure, with the thing that it measures, how many of those there are, and over which period.

use std::ops::Range;

use itertools::Itertools;

use super::phrase::Phrase;
use super::sentence::Sentence;
use crate::frame::{Quantity, Span, Term, Token, TokenKind, WrittenUnit};
use crate::lexicon::{Cue, Tags, Unit};

/// A figure per hour or less is a flow or a speed. One per day or more is a sum over that period.
const MIN_PERIOD: f64 = 86_400.0;
/// A count belongs to a plural noun within so many words.
const MAX_COUNTED_WORDS: usize = 4;

/// Which values an amount rules out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    AtLeast,
    Exactly,
    AtMost,
    /// "Less than".
    Below,
}

#[derive(Clone)]
pub(crate) struct Amount<'s> {
    pub sentence: &'s Sentence<'s>,
    /// The index of its token.
    pub at: usize,
    pub quantity: &'s Quantity,
    /// Without any period: "€5 per month" is `money`.
    pub dimension: &'s str,
    /// In the base unit, for one thing and one period. Of a range it is the lower end.
    pub value: f64,
    pub bound: Bound,
    /// In seconds.
    pub period: Option<f64>,
    pub unit: WrittenUnit,
    /// The "two" of "two pumps of 5 kg each", and its token.
    pub count: Option<(f64, usize)>,
    /// What is measured.
    pub thing: Phrase<'s>,
}

impl<'s> Amount<'s> {
    /// The amounts that a sentence demands. A figure in a condition demands nothing.
    pub(crate) fn all(sentence: &'s Sentence<'s>) -> impl Iterator<Item = Self> {
        let is_condition = |quantity: &Quantity| {
            let mut conditions = sentence.frame.clauses.iter().flat_map(|clause| &clause.conditions);
            quantity.dimension != "time"
                && conditions.any(|it| it.narrows() && it.span.contains(quantity.span))
        };
        let demanded = sentence.quantities(sentence.subject().start..sentence.tokens.len());
        demanded.filter(move |(_, it)| !is_condition(it)).filter_map(|(at, it)| Self::new(sentence, at, it))
    }

    fn new(sentence: &'s Sentence<'s>, at: usize, quantity: &'s Quantity) -> Option<Self> {
        let (low, high) = (quantity.interval.low, quantity.interval.high);
        let (value, bound) = match (low.value.is_finite(), high.included) {
            _ if quantity.interval.is_point() => (low.value, Bound::Exactly),
            (true, _) => (low.value, Bound::AtLeast),
            (false, true) => (high.value, Bound::AtMost),
            (false, false) => (high.value, Bound::Below),
        };
        let mut unit = quantity.unit(sentence.text)?;
        let own_period = unit.take_period(MIN_PERIOD);
        let dimension =
            own_period.and_then(|_| quantity.dimension.strip_suffix("/time")).unwrap_or(&quantity.dimension);
        let count = count(sentence, at);
        let thing = thing(sentence, at, count.map(|(_, at)| at));
        Some(Self {
            value: value * own_period.unwrap_or(1.0),
            period: own_period.or_else(|| period(sentence, at)),
            thing: sentence.terms(thing).filter(|it| !names_no_thing(it)).collect(),
            sentence,
            at,
            quantity,
            dimension,
            bound,
            unit,
            count,
        })
        .filter(|it| it.value > 0.0)
    }

    /// Only an exact value or a lower bound can add up against a limit.
    pub(crate) fn can_be_part(&self) -> bool {
        matches!(self.bound, Bound::AtLeast | Bound::Exactly)
    }

    /// Whether it measures this very thing, as "the mass of the drone" does the drone, and "the drone battery" does not.
    pub(crate) fn is_of(&self, thing: &Phrase<'_>) -> bool {
        let stems = |it: &Phrase<'_>| {
            it.terms.iter().filter(|term| !term.says(Cue::Having)).map(|term| term.stem).collect_vec()
        };
        !stems(thing).is_empty() && stems(&self.thing) == stems(thing)
    }

    /// What is measured, in the words of its text.
    pub(crate) fn name(&self) -> String {
        let span = self.thing.terms.iter().map(|it| it.span).reduce(Span::to);
        span.unwrap_or(self.quantity.span).quote(self.sentence.text)
    }

    /// How many of the thing there are.
    pub(crate) fn number(&self) -> f64 {
        self.count.map_or(1.0, |(count, _)| count)
    }
}

pub(super) fn names_no_thing(term: &Term) -> bool {
    [Cue::Total, Cue::Whole, Cue::Capacity].iter().any(|&cue| term.says(cue))
}

/// The count of "three pumps of 2 kg each" or "each of the three pumps shall weigh 2 kg".
fn count(sentence: &Sentence<'_>, figure: usize) -> Option<(f64, usize)> {
    let tokens = &sentence.tokens;
    let says_each = |count: usize| {
        let near = count.saturating_sub(3)..tokens.len().min(figure + 3);
        tokens[near].iter().any(|it| it.says(Cue::Each) && !it.is("per"))
            || counted(&tokens[count + 1..])
                .iter()
                .any(|noun| tokens[figure..].iter().take(3).any(|it| it.stem == noun.stem))
    };
    let count = |at: usize| {
        let value = match (tokens[at].kind, sentence.quantity(at)) {
            (TokenKind::Number(value), _) => value,
            (_, Some(it)) if it.dimension == "count" => it.interval.low.value,
            _ => return None,
        };
        let is_count =
            value >= 2.0 && value.fract() == 0.0 && counted(&tokens[at + 1..]).iter().any(Token::has_s);
        // The 3 of "class 3 lamps" is a label.
        let is_label = at > 0
            && at != sentence.verb + 2
            && tokens[at - 1].is_content()
            && !tokens[at - 1].has(Tags::ANY_VERB | Tags::LIGHT)
            && !tokens[at - 1].is_participle();
        (is_count && !is_label && says_each(at)).then_some((value, at))
    };
    (0..figure).rev().find_map(count)
}

fn counted(after: &[Token]) -> &[Token] {
    let words = &after[..after.iter().take(MAX_COUNTED_WORDS).take_while(|it| it.is_content()).count()];
    &words[..words.iter().position(Token::has_s).map_or(words.len(), |plural| plural + 1)]
}

/// What is counted, or else the subject. If the subject is "we" or only acts, it is the words next to the figure.
fn thing(sentence: &Sentence<'_>, figure: usize, count: Option<usize>) -> Range<usize> {
    let tokens = &sentence.tokens;
    if let Some(count) = count {
        return count + 1..count + 1 + counted(&tokens[count + 1..]).len();
    }
    let of_what = tokens
        .get(figure + 1)
        .is_some_and(|it| it.is("of"))
        .then(|| sentence.runs(figure + 1..tokens.len()).into_iter().next());
    let first = sentence.up_to_comma(sentence.subject());
    let is_list = sentence.find(first.end..sentence.verb, |it| it.has(Tags::AND)).is_some()
        && tokens[first.end + 1].has(Tags::DETERMINER);
    let subject = if is_list { sentence.subject() } else { first };
    let subject = subject.start..sentence.find(subject.clone(), Token::is_quantity).unwrap_or(subject.end);
    // In "the pump, weighing 5 kg, shall", the name ends before its property.
    let subject = subject.start
        ..subject
            .clone()
            .skip(1)
            .find(|&at| tokens[at].is_gerund() && tokens[at].says(Cue::Having))
            .unwrap_or(subject.end);
    let has_subject = sentence.terms(subject.clone()).next().is_some();
    of_what.flatten().unwrap_or(if has_subject { subject } else { sentence.main() })
}

/// The period of "5 GB a month", "€9 per user per year" or "every day".
fn period(sentence: &Sentence<'_>, figure: usize) -> Option<f64> {
    let after = &sentence.tokens[figure + 1..];
    let named = after.iter().tuple_windows().find_map(|(word, unit)| {
        let size = Unit::named(&unit.written, &unit.lower).filter(|it| it.is_time()).map(|it| it.size);
        let size = size.or(unit.is("annum").then_some(365.0 * MIN_PERIOD));
        size.filter(|_| word.is("per") || (word.has(Tags::DETERMINER) && !word.is("the")))
    });
    let every =
        || sentence.quantities(sentence.whole()).find(|(_, it)| it.is_frequency() && it.interval.is_point());
    named.or_else(|| Some(every()?.1.interval.low.value)).filter(|&it| it >= MIN_PERIOD)
}
