//! One speaks of all. The other makes an exception that the first does not allow, or speaks of some.

use super::{Clash, Comparison, negation, quotes, sided};
use crate::frame::Quantifier;
use crate::{Kind, Verdict};

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let quantifiers = pair.clauses.map(|it| it.clause.quantifier);
    let side = quantifiers.iter().position(|it| matches!(it, Some((Quantifier::All, _))))?;
    let (_, all) = quantifiers[side]?;
    match quantifiers[1 - side] {
        Some((Quantifier::Some, some)) if pair.point_the_same_way() => {
            let spans = sided(side, all, some);
            let [a, b] = quotes(pair, spans);
            Some(Clash::new(
                Verdict::Mismatch,
                Kind::Quantifier,
                pair,
                spans,
                format!("One says {a} where the other says {b}."),
            ))
        }
        Some((Quantifier::All, _)) => None,
        _ => {
            let mut clash =
                negation::check(pair).filter(|_| pair.effect.extras(1 - side).next().is_some())?;
            let (general, special) = (pair.clauses[side], pair.clauses[1 - side]);
            clash.reason = format!(
                "One says {} without exception, the other makes one: {}.",
                general.quote(all),
                special.quote(clash.spans[1 - side][0])
            );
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
    fn all_admits_no_exception_and_is_more_than_some() {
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
    fn all_covers_each_case() {
        assert_silent(
            check,
            "The gateway shall encrypt all messages.",
            "The gateway shall encrypt heartbeat messages.",
        );
    }
}
