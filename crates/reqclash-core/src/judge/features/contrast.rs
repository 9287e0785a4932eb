//! The differences between two texts that a clash does not account for.
//!
//! A clash matters only if the two are about the same thing. "The hall light goes off after 2 minutes" and "the cellar
//! light goes off after 10" differ twice, and the different lights explain the different times.
//!
//! The inline coefficients are not fitted. They only shape inputs of the fitted classifier.

use crate::Kind;
use crate::frame::{Overlap, Role, Span};
use crate::judge::compare::Comparison;
use crate::judge::compare::align::{Alignment, LOOSELY_SIMILAR, Link, Swap};
use crate::judge::rules::Clash;

/// A place where the two texts name different things.
pub(super) struct Contrast {
    spans: [Span; 2],
    /// How likely it is that these are two things and not two words for one, from 0 to 1.
    pub certainty: f32,
    /// Whether it shows in the whole texts, and not only between the two clauses.
    is_in_text: bool,
}

pub(super) fn contrasts(pair: &Comparison<'_, '_>, text: &Alignment<'_>) -> Vec<Contrast> {
    let mut all = Vec::new();
    for (alignment, is_in_text) in [(text, true), (&pair.effect, false)] {
        // The more the rest agrees, the less likely it is that an author just chose another word.
        let deliberate = text.coverages()[0].powi(2);
        let swapped =
            |swap: &Swap| Contrast { spans: swap.spans, certainty: certainty(swap, deliberate), is_in_text };
        let is_in_one_part =
            |swap: &&Swap| (swap.roles[0] == Role::Condition) == (swap.roles[1] == Role::Condition);
        all.extend(alignment.swaps.iter().filter(is_in_one_part).map(swapped));
        let linked = alignment
            .linked(Link::Opposite)
            .chain(alignment.linked(Link::Alternative))
            .map(|at| alignment.words(at));
        all.extend(linked.map(|words| Contrast {
            spans: words.map(|word| word.term.span),
            certainty: 0.4 + 0.6 * deliberate,
            is_in_text,
        }));
    }
    // Words added on both sides count as a swap in different places: "the room temperature", "the temperature setting".
    let added = [0, 1].map(|side| {
        text.sides[side]
            .iter()
            .filter(|it| it.is_extra() && it.similarity < LOOSELY_SIMILAR)
            .map(|it| it.word.term.span)
            .reduce(Span::to)
    });
    if let ([Some(a), Some(b)], true) = (added, text.swaps.is_empty()) {
        all.push(Contrast { spans: [a, b], certainty: text.coverages()[0].powi(3), is_in_text: true });
    }
    let apart = pair.differing_limits().filter(|(overlap, _)| *overlap != Overlap::Partial);
    all.extend(apart.map(|(_, limits)| Contrast {
        spans: limits.map(|it| it.span),
        certainty: 1.0,
        is_in_text: true,
    }));
    all
}

fn certainty(swap: &Swap, deliberate: f32) -> f32 {
    let by_place = if swap.is_tight || swap.is_modifier { 0.3 + 0.7 * deliberate } else { 0.6 * deliberate };
    let by_words = if swap.is_label || (swap.is_distinct && swap.is_modifier) {
        0.5
    } else {
        0.5 * deliberate * f32::from(swap.is_distinct)
    };
    (by_place + by_words).min(1.0) * (1.0 - 0.5 * swap.similarity)
}

/// The highest certainty of a contrast outside the words of the clash.
pub(super) fn strongest_outside(clash: &Clash, contrasts: &[Contrast]) -> f32 {
    let touches = |contrast: &Contrast| {
        (0..2).any(|side| clash.spans[side].iter().any(|span| span.overlaps(contrast.spans[side])))
    };
    let is_part_of_clash = |contrast: &Contrast| match clash.kind {
        Kind::Order => !contrast.is_in_text,
        // These clashes span whole phrases, so a contrast within them still counts.
        Kind::Negation | Kind::Presupposition | Kind::Scope | Kind::Paraphrase => false,
        _ => touches(contrast),
    };
    contrasts
        .iter()
        .filter(|contrast| !is_part_of_clash(contrast))
        .map(|contrast| contrast.certainty)
        .fold(0.0, f32::max)
}
