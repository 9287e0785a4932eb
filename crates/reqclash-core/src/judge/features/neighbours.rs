//! Features that come from the other candidates. An edited copy has one near neighbour, whereas sentences from one
//! template about different things have many. And if rules show that A and B both restate or contradict C, then A and B
//! are probably about one obligation too.
//!
//! The inline coefficients are not fitted. They only shape inputs of the fitted classifier.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Features, saturate};
use crate::retrieve::Candidate;
use crate::spec::{PerStatement, Specification, StatementId};

/// How many of a statement's closest candidates are kept.
const MAX_NEIGHBOURS: usize = 8;
/// Another statement counts as about as close as the partner if it is at most this much farther away.
const MARGIN: f32 = 0.05;

/// The closest candidates of each statement with their closeness, the closest first.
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
                list.truncate(MAX_NEIGHBOURS);
            }
        }
        Self(nearest)
    }

    /// Whether either statement is the other's closest candidate.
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
        let closest_third = others().fold(0.0, f32::max);
        // Close neighbours do not count against what a rule has shown, since one prohibition may clash with many
        // demands.
        let unproven =
            1.0 - features.any_conflict_rule.max(features.rule_limit_mismatch).max(features.rule_strength);
        features.closeness_margin = unproven * (closeness - closest_third);
        features.close_neighbours =
            unproven * saturate(others().filter(|&other| other > closeness - MARGIN).count() as f32 / 3.0);
        features.relative_margin =
            features.same_wording * ((closeness - closest_third) / (1.01 - closest_third)).max(0.0);
        features.mutually_closest = f32::from(closeness > closest_third);
        features.mutual_edit = features.relative_margin * features.one_edit;
    }
}

/// A statement may be the neighbour of thousands. Only this many of its best supported partners are looked at.
const MAX_PARTNERS: usize = 32;

/// Sets the features that count a pair's partners. A partner is a third statement that a rule relates to one of the
/// two.
pub(in crate::judge) fn add_cluster_features(pairs: Vec<(Candidate, &mut Features)>) {
    let mut partners = FxHashMap::<StatementId, Vec<(StatementId, f32)>>::default();
    for (Candidate(a, b), features) in &pairs {
        let strength = features.squared_support_conflict.max(features.squared_support_other);
        if strength > 0.0 {
            partners.entry(*a).or_default().push((*b, strength));
            partners.entry(*b).or_default().push((*a, strength));
        }
    }
    for list in partners.values_mut() {
        list.sort_by(|a, b| b.1.total_cmp(&a.1));
        list.truncate(MAX_PARTNERS);
    }
    let others =
        |own, other| partners.get(&own).into_iter().flatten().filter(move |partner| partner.0 != other);
    let weight = |own, other| others(own, other).map(|(_, strength)| strength * strength).sum::<f32>();
    for (Candidate(a, b), features) in pairs {
        let common = || {
            others(a, b).filter_map(|(partner, strength)| {
                Some(others(b, a).find(|it| it.0 == *partner)?.1.min(*strength))
            })
        };
        features.common_partner = common().fold(0.0, f32::max);
        features.common_partners = saturate(common().map(|strength| strength * strength).sum());
        features.other_partners = saturate(weight(a, b).min(weight(b, a)));
    }
}
