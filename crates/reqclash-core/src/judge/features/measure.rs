//! Computes the features of one pair from its comparison.
//!
//! The inline coefficients are not fitted. They only shape inputs of the fitted classifier.

use itertools::Itertools;

use super::contrast::{self, Contrast};
use super::{Features, saturate};
use crate::frame::{Overlap, Quantifier, Role, TermKind};
use crate::judge::compare::Comparison;
use crate::judge::compare::align::{Alignment, Link};
use crate::judge::probabilities::VerdictProbabilities;
use crate::judge::rules::Clash;
use crate::lexicon::Stem;
use crate::retrieve::{Candidate, NeighbourSearch};
use crate::spec::TermStatistics;
use crate::{Kind, Verdict};

/// Added to each probability before its logarithm is taken, so that a zero stays finite.
const PROBABILITY_FLOOR: f32 = 1e-4;

impl Features {
    /// Computes the features that depend on this pair alone.
    pub(in crate::judge) fn new(
        Candidate(a, b): Candidate,
        pair: &Comparison<'_, '_>,
        clashes: &[Clash],
    ) -> Self {
        let (mut features, text) = (Self::default(), pair.whole_texts());
        features.of_text(&text, &pair.aligner.statistics);
        features.of_wording(pair.clauses.map(|it| it.frame.wording.as_slice()));
        features.of_effect(pair);
        features.of_situation(pair);
        features.of_rules(clashes, &contrast::contrasts(pair, &text), pair);
        if let Some(embeddings) = &pair.aligner.embeddings {
            features.text_cosine = embeddings.statements.closeness(a, b);
        }
        features
    }

    /// Adds the features from the first classifier's result, and from the entailment model's.
    pub(in crate::judge) fn with_entailment(
        mut self,
        prior: VerdictProbabilities,
        model: VerdictProbabilities,
    ) -> Self {
        let log_odds = |VerdictProbabilities([neutral, findings @ ..]): VerdictProbabilities| {
            findings.map(|it| ((it + PROBABILITY_FLOOR) / (neutral + PROBABILITY_FLOOR)).ln())
        };
        [self.prior_conflict, self.prior_mismatch, self.prior_duplicate] = log_odds(prior);
        [self.model_conflict, self.model_mismatch, self.model_duplicate] = log_odds(model);
        self
    }

    fn of_wording(&mut self, [a, b]: [&[Stem]; 2]) {
        let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        let end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| a == b).count();
        self.common_ends = (start + end) as f32 / a.len().min(b.len()).max(1) as f32;
        self.one_edit = flag(a.len().max(b.len()) - start - end <= 3) * saturate((start + end) as f32 / 8.0);
    }

    fn of_text(&mut self, text: &Alignment<'_>, statistics: &TermStatistics<'_>) {
        [self.text_coverage_worse, self.text_coverage_better] = text.coverages();
        let [a, b] = text
            .sides
            .each_ref()
            .map(|side| side.iter().map(|it| it.word.term.stem).tuple_windows::<(_, _)>().collect_vec());
        let in_other = |own: &[_], other: &[_]| own.iter().filter(|pair| other.contains(*pair)).count();
        self.same_wording = (in_other(&a, &b) + in_other(&b, &a)) as f32 / (a.len() + b.len()).max(1) as f32;
        self.shared_weight = saturate(text.shared_weight() / 4.0);
        let edits =
            |side: usize| text.sides[side].iter().filter(|it| !matches!(it.link, Some((Link::Same, _))));
        self.few_edits = self.same_wording * 0.6_f32.powf((edits(0).count() + edits(1).count()) as f32 / 2.0);
        self.long_copy = self.few_edits * saturate(text.shared_weight() / 4.0);
        self.novel_edit = self.few_edits
            * flag(edits(0).chain(edits(1)).any(|it| statistics.statements(it.word.term.stem).len() == 1));
        self.has_placeholder =
            flag(text.sides.iter().flatten().any(|it| it.word.term.kind == TermKind::Placeholder));
    }

    fn of_effect(&mut self, pair: &Comparison<'_, '_>) {
        let effect = &pair.effect;
        [self.effect_coverage_worse, self.effect_coverage_better] = effect.coverages();
        self.action_coverage = pair.action_coverage();
        if let [Some(a), Some(b)] =
            [0, 1].map(|side| effect.coverage_of(side, |word| word.role == Role::Actor))
        {
            self.actors_differ = 1.0 - a.max(b);
        }
        self.both_are_abilities = flag(pair.both_are_abilities());
        self.both_negated = flag(pair.clauses.iter().all(|it| it.parsed.negated));

        if let Some(side) = pair.negated_side() {
            self.negated_by_verb = flag(pair.clauses[side].parsed.is_negated_by_verb());
            let is_named = effect.extras(side).next().is_none()
                && effect.sides[side].iter().any(|it| it.word.role == Role::Object);
            let is_general =
                is_named && pair.situation.is_subset_of_other[side] && !pair.have_same_polarity();
            self.general_prohibition = flag(is_general) * self.action_coverage * self.action_coverage;
            self.negated_as_exception = flag(!pair.situation.is_subset_of_other[side]);
        }

        let [a, b] = pair.clauses.map(|it| &it.frame.quantities);
        let overlap = pair.differing_limits().next().map(|(overlap, _)| overlap);
        [self.limits_disjoint, self.limits_nested, self.limits_compatible] =
            [Overlap::Disjoint, Overlap::Nested, Overlap::Partial].map(|it| flag(overlap == Some(it)));
        self.limits_equal =
            flag(a.iter().cartesian_product(b).any(|(a, b)| a.overlap(b) == Some(Overlap::Equal)));
    }

    fn of_situation(&mut self, pair: &Comparison<'_, '_>) {
        let situation = &pair.situation;
        let both = situation.is_conditional == [true; 2];
        self.one_conditional = flag(situation.is_conditional[0] != situation.is_conditional[1]);
        self.both_conditional = flag(both);
        self.same_situation = flag(both && situation.is_same());
        self.separate_situations =
            flag(situation.is_subset_of_other == [false; 2] && situation.thresholds.is_none());
    }

    fn of_rules(&mut self, clashes: &[Clash], contrasts: &[Contrast], pair: &Comparison<'_, '_>) {
        self.one_says_all = flag(
            pair.clauses
                .iter()
                .filter(|it| matches!(it.parsed.quantifier, Some((Quantifier::All, _))))
                .count()
                == 1,
        );
        let apply_together = (self.separate_situations == 0.0 && !pair.situation.is_unnamed)
            || pair.situation.violated_only_when.is_some();
        for clash in clashes {
            let outside = contrast::strongest_outside(clash, contrasts);
            let strength = clash.support * (1.0 - outside);
            let is_conflict = clash.verdict == Verdict::Conflict;
            // Every kind is listed, so that a new one cannot feed another rule's feature by accident.
            let feature = match clash.kind {
                Kind::Opposite => &mut self.rule_opposite,
                Kind::Value => &mut self.rule_value,
                Kind::Permission => &mut self.rule_permission,
                Kind::Order => &mut self.rule_order,
                Kind::Presupposition => &mut self.rule_presupposition,
                Kind::Strength => &mut self.rule_strength,
                Kind::Bound | Kind::Frequency if is_conflict => &mut self.rule_limit_conflict,
                Kind::Negation | Kind::Quantifier | Kind::Scope if is_conflict => &mut self.rule_negation,
                Kind::Bound | Kind::Frequency | Kind::Negation | Kind::Quantifier => {
                    &mut self.rule_limit_mismatch
                }
                Kind::Scope => &mut self.rule_scope,
                Kind::Paraphrase => &mut self.rule_restatement,
                Kind::Wording
                | Kind::Contradiction
                | Kind::Identical
                | Kind::Sum
                | Kind::Cycle
                | Kind::Chain
                | Kind::Manual => {
                    unreachable!("no rule proposes this kind")
                }
            };
            *feature = feature.max(strength);
            let squared = flag(apply_together || clash.kind == Kind::Order) * strength * strength;
            if is_conflict {
                self.any_conflict_rule = self.any_conflict_rule.max(strength);
                self.squared_support_conflict = self.squared_support_conflict.max(squared);
            } else {
                self.squared_support_other = self.squared_support_other.max(squared);
            }
        }
    }
}

fn flag(holds: bool) -> f32 {
    f32::from(holds)
}
