//! What the other pairs say about a pair. If rules show that A and B both restate or contradict C,
//! then A and B are probably about one obligation too.

use rustc_hash::FxHashMap;

use super::signals::saturate;
use super::{Assessment, Belief};

/// A pair completes a cluster if this many thirds make a finding with both,
const THIRDS: usize = 2;
/// and the two are not much less alike than each is to such a third. The demands under one broad ban are.
const SLACK: f32 = 0.1;
/// Of such pairs that the network alone calls neutral, about nine in ten are findings in the tuning sets.
const COMPLETED: f32 = 0.8;

/// Adds the signals that come from the proofs about other pairs.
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

/// Fills the gaps in clusters of findings: among many drafts of one requirement, every two are a finding.
pub(super) fn complete(pairs: &mut [(Assessment, Belief)]) {
    let alikeness = |it: &Assessment| it.signals.text_cosine.midpoint(it.signals.text_cover_worse);
    let mut partners = FxHashMap::<usize, FxHashMap<usize, f32>>::default();
    for (it, _) in pairs.iter().filter(|(_, belief)| belief.confidence() > 0.5) {
        let (a, b) = it.pair;
        partners.entry(a).or_default().insert(b, alikeness(it));
        partners.entry(b).or_default().insert(a, alikeness(it));
    }
    for (it, belief) in pairs.iter_mut().filter(|(_, belief)| belief.confidence() < COMPLETED) {
        let Some((a, b)) = partners.get(&it.pair.0).zip(partners.get(&it.pair.1)) else { continue };
        let (fewer, more) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        let thirds = fewer.iter().filter_map(|(third, own)| Some(own.min(*more.get(third)?)));
        if thirds.filter(|third| alikeness(it) >= third - SLACK).nth(THIRDS - 1).is_some() {
            *belief = belief.with_confidence(COMPLETED);
            it.decided = Some(*belief);
        }
    }
}
