//! One speaks of all. The other makes an exception that the first does not allow, or speaks of some.

use super::{Clash, Comparison, by_side, negation};
use crate::frame::Quantifier;
use crate::{Kind, Verdict};

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let quantifiers = pair.clauses.map(|it| it.parsed.quantifier);
    let side = quantifiers.iter().position(|it| matches!(it, Some((Quantifier::All, _))))?;
    let (_, all) = quantifiers[side]?;
    match quantifiers[1 - side] {
        Some((Quantifier::Some, some)) if pair.have_same_polarity() => {
            let spans = by_side(side, all, some);
            Some(Clash::new(
                Verdict::Mismatch,
                Kind::Quantifier,
                pair,
                spans,
                "one covers all cases, and the other only some",
            ))
        }
        Some((Quantifier::All, _)) => None,
        _ => {
            let mut clash =
                negation::check(pair).filter(|_| pair.effect.extras(1 - side).next().is_some())?;
            clash.conclusion = "one makes an exception that the other does not allow";
            clash.spans[side].push(all);
            Some(Clash { kind: Kind::Quantifier, support: pair.agreement(), ..clash })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn all_conflicts_with_an_exception_and_mismatches_some() {
        assert_fires(
            check,
            Verdict::Conflict,
            "The gateway shall encrypt all messages.",
            "The gateway shall not encrypt heartbeat messages.",
        );
        assert_fires(
            check,
            Verdict::Mismatch,
            "The gateway shall encrypt all messages.",
            "The gateway shall encrypt some messages.",
        );
    }

    #[test]
    fn all_does_not_clash_with_one_of_its_cases() {
        assert_silent(
            check,
            "The gateway shall encrypt all messages.",
            "The gateway shall encrypt heartbeat messages.",
        );
    }
}
