//! Features that come from the other pairs. If rules show that A and B both restate or contradict C,
//! then A and B are probably about one obligation too.

use rustc_hash::FxHashMap;

use super::{Features, saturate};
use crate::retrieve::Candidate;
use crate::spec::StatementId;

/// A statement may be the neighbour of thousands. Only this many of its best supported partners are looked at.
const MAX_PARTNERS: usize = 32;

pub(in crate::judge) fn add_cluster_features(pairs: Vec<(Candidate, &mut Features)>) {
    let mut partners = FxHashMap::<StatementId, Vec<(StatementId, f32)>>::default();
    for (Candidate(a, b), features) in &pairs {
        let proof = features.proven_conflict.max(features.proven_other);
        if proof > 0.0 {
            partners.entry(*a).or_default().push((*b, proof));
            partners.entry(*b).or_default().push((*a, proof));
        }
    }
    for list in partners.values_mut() {
        list.sort_by(|a, b| b.1.total_cmp(&a.1));
        list.truncate(MAX_PARTNERS);
    }
    let others =
        |own, other| partners.get(&own).into_iter().flatten().filter(move |partner| partner.0 != other);
    let weight = |own, other| others(own, other).map(|(_, proof)| proof * proof).sum::<f32>();
    for (Candidate(a, b), features) in pairs {
        let common = || {
            others(a, b)
                .filter_map(|(partner, proof)| Some(others(b, a).find(|it| it.0 == *partner)?.1.min(*proof)))
        };
        features.common_partner = common().fold(0.0, f32::max);
        features.common_partners = saturate(common().map(|proof| proof * proof).sum());
        features.other_partners = saturate(weight(a, b).min(weight(b, a)));
    }
}
