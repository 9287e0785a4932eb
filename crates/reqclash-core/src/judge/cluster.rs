//! What the other pairs say about a pair. If rules show that A and B both restate or contradict C,
//! then A and B are probably about one obligation too.

use rustc_hash::FxHashMap;

use super::Assessment;
use super::signals::saturate;

pub(super) fn mark(assessments: &mut [Assessment]) {
    let mut partners = FxHashMap::<usize, Vec<(usize, f32)>>::default();
    for it in assessments.iter().filter(|it| it.signals.proof() > 0.0) {
        let (a, b) = it.pair;
        partners.entry(a).or_default().push((b, it.signals.proof()));
        partners.entry(b).or_default().push((a, it.signals.proof()));
    }
    // A requirement may be the neighbour of thousands. Its surest partners say enough.
    for list in partners.values_mut() {
        list.sort_by(|a, b| b.1.total_cmp(&a.1));
        list.truncate(32);
    }
    for it in assessments {
        let (a, b) = it.pair;
        let others = |own: usize, other: usize| {
            partners.get(&own).into_iter().flatten().filter(move |partner| partner.0 != other)
        };
        let common = || {
            others(a, b)
                .filter_map(|(third, proof)| Some(others(b, a).find(|it| it.0 == *third)?.1.min(*proof)))
        };
        let weight = |own, other| others(own, other).map(|(_, proof)| proof * proof).sum::<f32>();
        it.signals.common_partner = common().fold(0.0, f32::max);
        it.signals.common_partners = saturate(common().map(|proof| proof * proof).sum());
        it.signals.other_partners = saturate(weight(a, b).min(weight(b, a)));
    }
}
