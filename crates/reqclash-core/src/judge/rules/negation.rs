//! One demands or allows what the other rules out.

use super::{Clash, Comparison, sided};
use crate::frame::Overlap;
use crate::{Kind, Span, Verdict};

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let side = pair.denier().filter(|_| !pair.point_the_same_way())?;
    if pair.differing_limits().any(|(overlap, _)| overlap == Overlap::Disjoint) {
        return None;
    }
    let (denier, affirmer) = (pair.provisions[side], pair.provisions[1 - side]);
    let denial = denier.clause.negations.iter().copied().chain(denier.clause.deed()).reduce(Span::to)?;
    let demand = affirmer.clause.deed()?;
    let verb = if affirmer.clause.is_ability { "allows" } else { "demands" };
    let reason = format!("One {verb} {}, the other says {}.", affirmer.quote(demand), denier.quote(denial));
    // A broad ban covers a narrow demand, so what counts is how much of the ban the demand meets.
    let support = 0.7 * pair.effect.cover(side) + 0.3 * pair.effect.cover(1 - side);
    Some(Clash {
        support,
        ..Clash::new(Verdict::Conflict, Kind::Negation, pair, sided(side, denial, demand), reason)
    })
}
