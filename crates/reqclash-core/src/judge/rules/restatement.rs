//! The same demand, with equal limits, in the same situation.

use super::{Clash, Comparison};
use crate::frame::{Modality, Overlap, Quantity, TermKind};
use crate::judge::compare::align::{LOOSELY_SIMILAR, Link};
use crate::{Kind, Verdict};

/// At least this much of each clause must be in the other.
const MIN_COVERAGE: f32 = 0.7;

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let [a, b] = pair.clauses.map(|it| it.parsed);
    let covered = |own: &[Quantity], others: &[Quantity]| {
        own.iter().all(|it| others.iter().any(|other| it.overlap(other) == Some(Overlap::Equal)))
    };
    let has_placeholder =
        pair.effect.sides.iter().flatten().any(|it| it.word.term.kind == TermKind::Placeholder);
    let contrasts = pair.effect.linked(Link::Alternative).next().is_some()
        || pair.effect.linked(Link::Opposite).any(|at| pair.identifies_thing(at));
    let is_same = pair.effect.coverages()[0] >= MIN_COVERAGE
        && pair.effect.swaps.iter().all(|swap| swap.similarity > LOOSELY_SIMILAR)
        && a.only.is_some() == b.only.is_some()
        && (a.modality == Modality::Recommended) == (b.modality == Modality::Recommended)
        && pair.situation.is_same()
        && pair.have_same_polarity()
        && covered(&a.quantities, &b.quantities)
        && covered(&b.quantities, &a.quantities)
        && !(has_placeholder || contrasts);
    let spans = [a.action_span()?, b.action_span()?];
    is_same.then(|| Clash::new(Verdict::Duplicate, Kind::Paraphrase, pair, spans, "they say the same"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn voice_synonyms_and_units_do_not_change_the_meaning() {
        assert_fires(
            check,
            Verdict::Duplicate,
            "The kiosk shall display the fare within 2 s.",
            "The fare shall be shown by the kiosk in at most 2000 ms.",
        );
    }

    #[test]
    fn another_limit_or_a_placeholder_is_not_a_restatement() {
        assert_silent(
            check,
            "The kiosk shall show the fare within 2 s.",
            "The kiosk shall show the fare within 3 s.",
        );
        assert_silent(check, "The queue shall hold <SIZE> jobs.", "The queue must hold <SIZE> jobs.");
    }
}
