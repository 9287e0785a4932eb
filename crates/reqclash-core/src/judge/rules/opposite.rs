//! The two demand opposite actions or states. Being able to do both is no conflict.

use super::{Clash, Comparison, quotes};
use crate::frame::Role;
use crate::{Kind, Verdict};

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let words = pair.effect.words(pair.reversals().next().filter(|_| pair.both_affirm())?);
    if pair.both_enable() && words.iter().all(|word| word.role == Role::Action) {
        return None;
    }
    let spans = words.map(|word| word.term.span);
    let [a, b] = quotes(pair, spans);
    let reason = match words.map(|word| word.term.negated) {
        [true, false] => format!("One demands {b}, which the other leaves out."),
        [false, true] => format!("One demands {a}, which the other leaves out."),
        _ => format!("One demands {a}, the other its opposite, {b}."),
    };
    Some(Clash::new(Verdict::Conflict, Kind::Opposite, pair, spans, reason))
}
