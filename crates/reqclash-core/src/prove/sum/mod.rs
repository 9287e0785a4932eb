//! Sums: parts or consecutive stages that add up to more than their limit.
//!
//! This file adds up, and words the proof. The others say which amounts count against which limit.

mod compatible;
mod limit;
mod parts;
mod stages;

use itertools::Itertools;
use limit::{Entry, Scope};

use super::amount::{Amount, Bound};
use super::phrase::{Matcher, Shortlist};
use super::sentence::Sentence;
use super::{MAX_MEMBERS, MIN_MEMBERS, Proof};
use crate::frame::{Term, WrittenUnit};
use crate::lexicon::Cue;
use crate::{Error, Kind, listed};

/// Figures are added as whole numbers, of this many digits for the limit. So 0.1 + 0.2 is not above 0.3.
const DIGITS: i32 = 12;
/// A gigabyte may be 1000 or 1024 megabytes, so amounts of data in different units must exceed a limit by this factor.
const DATA_MARGIN: f64 = 1.05;
/// Inferred parts that come to more than this many times the limit were more likely inferred wrongly.
const MAX_INFERRED_EXCESS: f64 = 1.6;
/// An inferred part is at least this share of the limit.
const MIN_INFERRED_SHARE: f64 = 0.01;
/// A rare word in both sentences adds this much to the relatedness of two amounts.
const SHARED_WORD: f32 = 0.25;
/// A word is rare if at most one in so many statements has it.
const RARE_ONE_IN: usize = 11;
/// And if at most so many have it. In a large specification, unrelated requirements share many words by chance.
const MAX_RARE: usize = 10;
/// So many sentences that may keep two parts apart are read.
const MAX_RELATIONS: usize = 200;

/// The dimensions in which parts add up, each with any rate that gives it when multiplied by a time.
#[rustfmt::skip]
const ADDITIVE: [(&str, Option<&str>); 13] = [
    ("mass", None), ("money", None), ("length", None), ("area", None), ("time", None),
    ("power", None), ("energy", Some("power")),
    ("current", None), ("charge", Some("current")),
    ("data/time", None), ("data", Some("data/time")),
    ("volume/time", None), ("volume", Some("volume/time")),
];

fn rate_of(dimension: &str) -> Option<&'static str> {
    ADDITIVE.iter().find(|it| it.0 == dimension)?.1
}

/// One term of a sum.
#[derive(Clone, Copy)]
struct Part<'s> {
    amount: &'s Amount<'s>,
    /// For how long, if the amount is a rate.
    time: Option<&'s Amount<'s>>,
    /// How many of its periods the limit's period has.
    periods: f64,
    /// How sure it is that it counts against the limit, from 0 to 1.
    similarity: f32,
}

impl<'s> Part<'s> {
    /// In the limit's base unit.
    fn value(&self) -> f64 {
        // A charge is kept in ampere-hours.
        let seconds = if self.amount.dimension == "current" { 3600.0 } else { 1.0 };
        self.amount.number()
            * self.amount.value
            * self.periods
            * self.time.map_or(1.0, |it| it.value / seconds)
    }

    fn amounts(&self) -> impl Iterator<Item = &'s Amount<'s>> + use<'s> {
        [self.amount].into_iter().chain(self.time)
    }
}

/// The search for the terms of one limit's sum.
struct Search<'s, 'm, 'x, 'p> {
    limit: &'s Entry<'s>,
    /// The exact amounts and lower bounds that may count against it.
    near: Vec<&'s Entry<'s>>,
    relations: &'s [&'s Sentence<'s>],
    matcher: &'m Matcher<'x, 'p>,
}

impl<'s> Search<'s, '_, '_, '_> {
    fn relatedness(&self, a: &Amount<'_>, b: &Amount<'_>) -> f32 {
        self.matcher.relatedness(a.sentence.statement, b.sentence.statement)
    }

    /// How likely it is that two amounts belong together. A stage usually names the one before it, and a part its place.
    fn link(&self, a: &Amount<'_>, b: &Amount<'_>) -> f32 {
        let statistics = self.matcher.statistics;
        let most = (statistics.specification.len() / RARE_ONE_IN).clamp(MIN_MEMBERS, MAX_RARE);
        let is_rare = |it: &&Term| {
            !it.is_light()
                && !it.says(Cue::Sequence)
                && !it.says(Cue::Lasting)
                && statistics.statements(it.stem).len() <= most
        };
        let mut rare = a.sentence.frame.terms.iter().filter(is_rare);
        let names_other = rare.any(|term| b.sentence.frame.terms.iter().any(|it| it.stem == term.stem));
        self.relatedness(a, b) + if names_other { SHARED_WORD } else { 0.0 }
    }

    fn times(&self) -> impl Iterator<Item = &'s Entry<'s>> {
        self.near.iter().copied().filter(|it| it.amount.dimension == "time")
    }

    fn is_separate(&self, part: &Part<'_>, others: &[Part<'_>]) -> bool {
        others.iter().all(|it| compatible::are_separate(part.amount, it.amount, self.relations, self.matcher))
    }

    fn is_plausible(&self, part: &Part<'_>) -> bool {
        (MIN_INFERRED_SHARE..1.0).contains(&(part.value() / self.limit.amount.value))
    }

    fn are_plausible(&self, parts: &[Part<'_>]) -> bool {
        parts.iter().map(Part::value).sum::<f64>() <= MAX_INFERRED_EXCESS * self.limit.amount.value
    }
}

pub(super) fn prove(sentences: &[Sentence<'_>], matcher: &mut Matcher<'_, '_>) -> Result<Vec<Proof>, Error> {
    let amounts =
        sentences.iter().flat_map(Amount::all).filter(|it| ADDITIVE.iter().any(|own| own.0 == it.dimension));
    let mut entries =
        limit::entries(amounts.collect(), sentences, matcher.statistics.specification.requirements());
    // Stages are related by their statements, which have vectors already.
    let limits = entries.iter().filter(|it| it.scope.is_some_and(|scope| scope != Scope::Deadline));
    let with_rate = |dimension| {
        [dimension].into_iter().chain(rate_of(dimension).into_iter().flat_map(|rate| [rate, "time"]))
    };
    let compared = limits.flat_map(|it| with_rate(it.amount.dimension)).unique().collect_vec();
    let compared = entries.iter_mut().filter(|it| compared.contains(&it.amount.dimension));
    matcher.embed(compared.flat_map(|it| it.listed.iter_mut().chain([&mut it.amount.thing])))?;

    let needed = entries.iter().filter(|it| it.amount.can_be_part() && it.scope.is_none()).collect_vec();
    let shortlist = Shortlist::new(needed.iter().map(|it| &it.amount.sentence.frame.terms));
    let relations = sentences.iter().filter(|it| compatible::relates(it)).take(MAX_RELATIONS).collect_vec();
    let proof = |limit: &Entry<'_>| {
        let scope = limit.scope?;
        let words =
            limit.listed.iter().flat_map(|it| &it.terms).copied().chain(&limit.amount.sentence.frame.terms);
        let near = shortlist.near(words).into_iter().map(|at| needed[at]).collect();
        let search = Search { limit, near, relations: &relations, matcher };
        let parts = if scope == Scope::Deadline { search.stages() } else { search.parts(scope) };
        let mut parts = excess(&limit.amount, parts)?;
        parts.sort_by_key(|it| matcher.place(it.amount.sentence));
        Some(proof(&limit.amount, &parts, matcher))
    };
    Ok(entries.iter().filter_map(proof).collect())
}

fn exceeds(limit: &Amount<'_>, parts: &[Part<'_>]) -> bool {
    let is_ambiguous = limit.dimension == "data" && parts.iter().any(|it| it.amount.unit != limit.unit);
    let most = if is_ambiguous { DATA_MARGIN * limit.value } else { limit.value };
    let step = 10f64.powi(limit.value.log10().floor() as i32 + 1 - DIGITS);
    let steps = |value: f64| (value / step).round() as i128;
    let sum = parts.iter().map(|it| steps(it.value())).fold(0, i128::saturating_add);
    sum > steps(most) || (sum == steps(most) && limit.bound == Bound::Below)
}

/// Some of the parts that exceed the limit, and of which none can be left out.
fn excess<'s>(limit: &Amount<'_>, mut parts: Vec<Part<'s>>) -> Option<Vec<Part<'s>>> {
    if !exceeds(limit, &parts) {
        return None;
    }
    parts.sort_by(|a, b| b.value().total_cmp(&a.value()));
    parts.truncate((1..=parts.len()).find(|&count| exceeds(limit, &parts[..count]))?);
    (parts.len() < MAX_MEMBERS).then_some(parts)
}

fn proof(limit: &Amount<'_>, parts: &[Part<'_>], matcher: &Matcher<'_, '_>) -> Proof {
    // Every figure is shown in one of the units that the requirements use: the one that needs the fewest digits.
    let summed =
        || parts.iter().map(|it| it.amount).filter(|it| it.dimension == limit.dimension).chain([limit]);
    let length =
        |unit: &&WrittenUnit| summed().map(|it| unit.convert(it.value).to_string().len()).sum::<usize>();
    let unit = [&limit.unit]
        .into_iter()
        .chain(summed().map(|it| &it.unit))
        .min_by_key(length)
        .unwrap_or(&limit.unit);
    let term = |part: &Part<'_>| {
        let Part { amount, .. } = part;
        let count = amount.count.map(|(count, _)| WrittenUnit::plain(count));
        let factors = match part.time {
            Some(time) => vec![amount.unit.show(amount.value), time.unit.show(time.value)],
            None => vec![unit.show(amount.value)],
        };
        let periods = (part.periods != 1.0).then(|| WrittenUnit::plain(part.periods));
        count.into_iter().chain(periods).chain(factors).join(" × ")
    };
    let name = |part: &Part<'_>| {
        let names = part.amounts().map(|it| matcher.name(it.sentence)).dedup().join(", ");
        format!("“{}” ({names})", part.amount.name())
    };
    let reason = format!(
        "{} = {}, {} the {} of {}. This takes {} to be {}.",
        parts.iter().map(term).join(" + "),
        unit.show(parts.iter().map(Part::value).sum()),
        if limit.bound == Bound::Below { "not below" } else { "above" },
        unit.show(limit.value),
        matcher.name(limit.sentence),
        listed(parts.iter().map(name)),
        if limit.dimension == "time" { "stages that follow one another" } else { "separate parts of it" },
    );
    let spans = |it: &Amount<'_>| {
        let count = it.count.map(|(_, at)| it.sentence.tokens[at].span);
        (it.sentence.statement, count.into_iter().chain([it.quantity.span]).collect())
    };
    Proof {
        kind: Kind::Sum,
        members: [limit].into_iter().chain(parts.iter().flat_map(Part::amounts)).map(spans).collect(),
        reason,
        similarity: parts.iter().map(|it| it.similarity).sum::<f32>() / parts.len() as f32,
    }
}
