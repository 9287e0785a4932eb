//! Sums: parts or consecutive stages that add up to more than their limit.
//!
//! This file adds up and words the proof. `parts` says which amounts belong to a limit.

use itertools::Itertools;

use super::amount::{Amount, Bound};
use super::parts::{Part, Parts};
use super::phrase::Matcher;
use super::sentence::Sentence;
use super::{MAX_MEMBERS, Proof};
use crate::frame::WrittenUnit;
use crate::{Error, Kind};

/// Figures are added as whole numbers, of this many digits for the limit. So 0.1 + 0.2 is not above 0.3.
const DIGITS: i32 = 12;

pub(super) fn prove(sentences: &[Sentence<'_>], matcher: &mut Matcher<'_, '_>) -> Result<Vec<Proof>, Error> {
    let requirements = matcher.statistics.specification.requirements();
    let parts = Parts::new(sentences.iter().flat_map(Amount::all).collect(), requirements, matcher)?;
    let proof = |(limit, parts)| {
        let mut parts = excess(limit, parts)?;
        parts.sort_by_key(|it| matcher.place(it.amount.sentence));
        Some(proof(limit, &parts, matcher))
    };
    Ok(parts.of_each_limit(matcher).filter_map(proof).collect())
}

fn exceeds<'x>(limit: &Amount<'_>, parts: impl IntoIterator<Item = &'x Part<'x>>) -> bool {
    let step = 10f64.powi(limit.value.log10().floor() as i32 + 1 - DIGITS);
    let steps = |value: f64| (value / step).round() as i128;
    let sum = parts.into_iter().map(|it| steps(it.value())).fold(0, i128::saturating_add);
    sum > steps(limit.value) || (sum == steps(limit.value) && limit.bound == Bound::Below)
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
    let length = |unit: &&WrittenUnit| summed().map(|it| unit.show(it.value).len()).sum::<usize>();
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
        super::listed(&parts.iter().map(name).collect_vec()),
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
