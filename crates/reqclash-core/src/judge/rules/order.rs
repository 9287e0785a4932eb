//! One puts A before B, the other B before A.

use super::{Clash, Comparison};
use crate::frame::{Role, Span, Trigger};
use crate::judge::compare::ResolvedClause;
use crate::judge::compare::align::Word;
use crate::{Kind, Verdict};

/// The steps must match this much better in reverse order than in the same order, so that similar steps do not clash.
const MARGIN: f32 = 0.15;

struct Sequence<'s> {
    earlier: Vec<Word<'s>>,
    later: Vec<Word<'s>>,
    span: Span,
}

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let (a, b) = (sequence(pair.clauses[0], pair)?, sequence(pair.clauses[1], pair)?);
    let fit = |a: &[Word<'_>], b: &[Word<'_>]| pair.aligner.align(a, b).coverages().iter().sum::<f32>() / 2.0;
    let crossed = [fit(&a.earlier, &b.later), fit(&a.later, &b.earlier)];
    let support = crossed[0].midpoint(crossed[1]);
    let straight = fit(&a.earlier, &b.earlier).midpoint(fit(&a.later, &b.later));
    if support < straight + MARGIN || crossed.contains(&0.0) || pair.both_are_abilities() {
        return None;
    }
    // The support rises further by how much better the reverse order matches.
    let (spans, support) = ([a.span, b.span], (2.0 * support - straight).min(1.0).midpoint(support));
    let conclusion = "they put two steps in opposite orders";
    Some(Clash { support, ..Clash::new(Verdict::Conflict, Kind::Order, pair, spans, conclusion) })
}

fn sequence<'s>(clause: &ResolvedClause<'s>, pair: &Comparison<'_, 's>) -> Option<Sequence<'s>> {
    let own = || clause.effect.iter().filter(|word| word.role != Role::Actor).copied().collect();
    if let Some(span) = clause.parsed.previous_action {
        return Some(Sequence {
            earlier: clause.words_in(span, pair.aligner),
            later: own(),
            span: span.to(clause.parsed.action_span()?),
        });
    }
    let is_ordering = |trigger| matches!(trigger, Trigger::Before | Trigger::After);
    let resolved = clause.conditions.iter().rfind(|it| !it.is_inherited && is_ordering(it.parsed.trigger))?;
    let (earlier, later) = if resolved.parsed.trigger == Trigger::Before {
        (own(), resolved.words.clone())
    } else {
        (resolved.words.clone(), own())
    };
    Some(Sequence { earlier, later, span: resolved.parsed.span })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn two_steps_in_opposite_orders_conflict() {
        assert_fires(
            check,
            Verdict::Conflict,
            "The robot shall scan the label before lifting the tote.",
            "The robot shall lift the tote before scanning the label.",
        );
        assert_fires(
            check,
            Verdict::Conflict,
            "The shop shall charge the card only after it ships the parcel.",
            "The shop shall charge the card before it ships the parcel.",
        );
    }

    #[test]
    fn one_order_said_two_ways_agrees() {
        assert_silent(
            check,
            "The robot shall scan the label before lifting the tote.",
            "The robot shall lift the tote after scanning the label.",
        );
    }
}
