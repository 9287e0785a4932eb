//! Features that say whether a pair stands alone. An edited copy has one near neighbour. Siblings, which are
//! sentences from one template about different things, have many.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Features, saturate};
use crate::retrieve::Candidate;
use crate::spec::{PerStatement, Specification, StatementId};

/// How many of a statement's closest candidates are kept.
const KEPT: usize = 8;
/// Another statement counts as about as close as the partner if it is at most this much farther away.
const MARGIN: f32 = 0.05;

/// For each statement its closest candidates, closest first: how close, and which.
pub(in crate::judge) struct NearestNeighbours(PerStatement<Vec<(f32, StatementId)>>);

impl NearestNeighbours {
    pub(in crate::judge) fn new(
        specification: &Specification,
        candidates: &[Candidate],
        closeness: impl Fn(Candidate) -> f32 + Sync,
    ) -> Self {
        let measured: Vec<_> = candidates.par_iter().map(|&pair| closeness(pair)).collect();
        let mut nearest = specification.map(|_| Vec::<(f32, StatementId)>::new());
        for (&Candidate(a, b), closeness) in candidates.iter().zip(measured) {
            for (own, other) in [(a, b), (b, a)] {
                let list = &mut nearest[own];
                list.insert(list.partition_point(|it| it.0 >= closeness), (closeness, other));
                list.truncate(KEPT);
            }
        }
        Self(nearest)
    }

    /// Whether one has no closer candidate than the other.
    pub(in crate::judge) fn is_closest(&self, Candidate(a, b): Candidate) -> bool {
        [(a, b), (b, a)].iter().any(|&(own, other)| self.0[own].first().is_some_and(|it| it.1 == other))
    }

    pub(in crate::judge) fn add_features(
        &self,
        Candidate(a, b): Candidate,
        closeness: f32,
        features: &mut Features,
    ) {
        let others = || self.0[a].iter().chain(&self.0[b]).filter(|it| it.1 != a && it.1 != b).map(|it| it.0);
        let runner_up = others().fold(0.0, f32::max);
        // Close neighbours do not count against what a rule has shown, since one ban may clash with many demands.
        let unproven = 1.0 - features.any_conflict_rule.max(features.rule_limit).max(features.rule_strength);
        features.lead = unproven * (closeness - runner_up);
        features.close_neighbours =
            unproven * saturate(others().filter(|&other| other > closeness - MARGIN).count() as f32 / 3.0);
        features.relative_lead =
            features.same_wording * ((closeness - runner_up) / (1.01 - runner_up)).max(0.0);
        features.mutual = f32::from(closeness > runner_up);
        features.mutual_edit = features.relative_lead * features.one_edit;
    }
}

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
