//! One says all that the other says, and adds an item, a qualifier or a condition.

use itertools::Itertools;

use super::{Clash, Comparison, sided};
use crate::frame::{Only, Span};
use crate::{Kind, Verdict};

/// This much of the shorter must be in the longer.
const CONTAINED: f32 = 0.75;

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    if !pair.point_the_same_way()
        || pair.differing_limits().next().is_some()
        || !pair.effect.swaps.iter().all(|swap| swap.likeness > 0.3)
    {
        return None;
    }
    let longer = usize::from(pair.effect.cover(1) < pair.effect.cover(0));
    [longer, 1 - longer].into_iter().find_map(|side| added_by(side, pair))
}

fn added_by(side: usize, pair: &Comparison<'_, '_>) -> Option<Clash> {
    let (longer, shorter) = (pair.clauses[side], pair.clauses[1 - side]);
    if pair.effect.cover(1 - side) < CONTAINED || !pair.situation.is_implied[1 - side] {
        return None;
    }
    let words = pair.effect.sides[side]
        .iter()
        .filter(|it| it.is_extra() && it.likeness < 0.3)
        .map(|it| it.word.term.span);
    let limits = longer
        .clause
        .quantities
        .iter()
        .filter(|it| shorter.clause.quantities.iter().all(|other| it.overlap(other).is_none()));
    let conditions =
        longer.clause.conditions.iter().filter(|it| it.narrows() && !pair.situation.is_implied[side]);
    let only = longer
        .clause
        .only
        .filter(|_| shorter.clause.only.is_none())
        .map(|(Only::Actor(span) | Only::Value(span))| span);
    let added = Span::merge(
        words.chain(only).chain(limits.map(|it| it.span)).chain(conditions.map(|it| it.span)).collect(),
        longer.text,
    );
    if added.is_empty() {
        return None;
    }
    let reason = format!(
        "They state the same obligation, but only one adds {}.",
        added.iter().take(3).map(|&span| longer.quote(span)).join(", ")
    );
    let spans = sided(side, added, shorter.clause.action_span().into_iter().collect());
    Some(Clash { verdict: Verdict::Mismatch, kind: Kind::Scope, spans, reason, support: pair.agreement() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn an_added_item_or_condition_changes_the_scope() {
        assert_fires(
            check,
            Verdict::Mismatch,
            "The label shall show the price and the weight.",
            "The label shall show the price, the weight and the origin.",
        );
        assert_fires(
            check,
            Verdict::Mismatch,
            "The pump shall sound the horn.",
            "If the tank is dry, the pump shall sound the horn.",
        );
    }

    #[test]
    fn a_different_item_is_no_addition() {
        assert_silent(check, "The label shall show the price.", "The label shall show the origin.");
    }
}
