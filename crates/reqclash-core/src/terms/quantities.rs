//! Quantities that are stated more than once.

use itertools::Itertools;

use crate::Error;
use crate::frame::Span;
use crate::prove::amount::Amount;
use crate::prove::phrase::{Matcher, Phrase, Shortlist};
use crate::prove::sentence::Sentence;
use crate::spec::RequirementId;

/// Two figures of one dimension are of one quantity if the words around them are this similar.
const SAME_QUANTITY: f32 = 0.66;

/// And if what they measure is this alike.
const SAME_THING: f32 = 0.45;

/// The figures that several requirements give for what is probably one quantity.
#[derive(Debug)]
pub struct RepeatedQuantity {
    /// What the first of them measures.
    pub name: String,
    /// As in a frame: `time`, `length/time`.
    pub dimension: String,
    /// The unit of the first, in which all are given. It is empty for a count.
    pub unit: String,
    /// Two or more, in the order of the files.
    pub values: Vec<Value>,
}

/// One statement of a quantity.
#[derive(Debug)]
pub struct Value {
    /// Where it stands.
    pub requirement: RequirementId,
    /// Its words.
    pub span: Span,
    /// The lower and the upper end, where there is one.
    pub ends: [Option<f64>; 2],
}

pub(super) fn repeated(
    sentences: &[Sentence<'_>],
    matcher: &mut Matcher<'_, '_>,
) -> Result<Vec<RepeatedQuantity>, Error> {
    let specification = matcher.statistics.specification;
    let requirement = |it: &Amount<'_>| specification.statement(it.sentence.statement).first();
    let mut amounts = sentences.iter().flat_map(Amount::all).sorted_by_key(requirement).collect_vec();
    let mut words: Vec<Phrase<'_>> =
        amounts.iter().map(|it| it.sentence.terms(it.sentence.main()).collect()).collect();
    matcher.embed(words.iter_mut().chain(amounts.iter_mut().map(|it| &mut it.thing)))?;
    let shortlist = Shortlist::new(words.iter().map(|it| it.terms.iter().copied()));
    let (mut is_listed, mut all) = (vec![false; amounts.len()], Vec::new());
    for (first, amount) in amounts.iter().enumerate() {
        let is_same = |&at: &usize| {
            let other = &amounts[at];
            (other.quantity.dimension == amount.quantity.dimension
                && other.quantity.counts == amount.quantity.counts)
                && other.unit.currency() == amount.unit.currency()
                && (at == first || matcher.likeness(&other.thing, &amount.thing) >= SAME_THING)
                && (at == first || requirement(other) != requirement(amount))
                && matcher.similarity(&words[first], &words[at]) >= SAME_QUANTITY
        };
        let near = shortlist.near(words[first].terms.iter().copied()).into_iter();
        let same = near.filter(|&at| at >= first && !is_listed[at]).filter(is_same).collect_vec();
        if is_listed[first] || same.len() < 2 {
            continue;
        }
        let unit = amount.quantity.unit(amount.sentence.text).expect("an amount has a unit");
        let value = |&at: &usize| {
            is_listed[at] = true;
            let quantity = amounts[at].quantity;
            let ends = [quantity.interval.low, quantity.interval.high];
            let ends = ends.map(|end| end.value.is_finite().then(|| unit.convert(end.value)));
            Value { requirement: requirement(&amounts[at]), span: quantity.span, ends }
        };
        all.push(RepeatedQuantity {
            values: same.iter().map(value).collect(),
            name: amount.name(),
            dimension: amount.quantity.dimension.to_string(),
            unit: unit.to_string(),
        });
    }
    Ok(all)
}
