//! Whether a pair stands alone. An edited copy has one near neighbour, and a sibling has many.

use rayon::prelude::*;

use super::Signals;
use super::signals::saturate;
use crate::retrieve::Candidate;

/// How many of a statement's closest candidates are remembered.
const KEPT: usize = 8;
/// A third statement this much farther away than the partner still belongs to the crowd.
const MARGIN: f32 = 0.05;

/// For each statement its closest candidates, closest first: how close, and which.
#[derive(Default)]
pub(super) struct Crowds(Vec<Vec<(f32, usize)>>);

impl Crowds {
    pub(super) fn new(candidates: &[Candidate], closeness: impl Fn(Candidate) -> f32 + Sync) -> Self {
        let measured: Vec<_> = candidates.par_iter().map(|&pair| closeness(pair)).collect();
        let mut crowds =
            vec![Vec::<(f32, usize)>::new(); candidates.iter().map(|&(_, b)| b + 1).max().unwrap_or(0)];
        for (&(a, b), closeness) in candidates.iter().zip(measured) {
            for (own, other) in [(a, b), (b, a)] {
                let crowd = &mut crowds[own];
                crowd.insert(crowd.partition_point(|it| it.0 >= closeness), (closeness, other));
                crowd.truncate(KEPT);
            }
        }
        Self(crowds)
    }

    /// Whether one has no closer candidate than the other.
    pub(super) fn is_closest(&self, (a, b): Candidate) -> bool {
        [(a, b), (b, a)].iter().any(|&(own, other)| self.0[own].first().is_some_and(|it| it.1 == other))
    }

    pub(super) fn mark(&self, (a, b): Candidate, closeness: f32, signals: &mut Signals) {
        let others = || self.0[a].iter().chain(&self.0[b]).filter(|it| it.1 != a && it.1 != b).map(|it| it.0);
        let third = others().fold(0.0, f32::max);
        // A crowd says nothing against a proof: one ban may clash with many demands.
        let unproven = 1.0 - signals.any_conflict_rule.max(signals.rule_limit).max(signals.rule_strength);
        signals.lead = unproven * (closeness - third);
        signals.crowd =
            unproven * saturate(others().filter(|&other| other > closeness - MARGIN).count() as f32 / 3.0);
        signals.relative_lead = signals.same_wording * ((closeness - third) / (1.01 - third)).max(0.0);
        signals.mutual = f32::from(closeness > third);
        signals.mutual_edit = signals.relative_lead * signals.one_edit;
    }
}
