//! How each feature is worked out from a comparison.

use itertools::Itertools;

use super::contrast::{self, Contrast};
use super::{Features, saturate};
use crate::frame::{Form, Only, Overlap, Quantifier, Role};
use crate::judge::compare::Comparison;
use crate::judge::compare::align::{Alignment, Swap, Tie};
use crate::judge::probabilities::VerdictProbabilities;
use crate::judge::rules::Clash;
use crate::lexicon::Stem;
use crate::models::DirectionScores;
use crate::retrieve::{Candidate, NeighbourSearch};
use crate::spec::Vocabulary;
use crate::{Kind, Verdict};

/// Added to each probability before its logarithm is taken, so that a zero stays finite.
const PROBABILITY_FLOOR: f32 = 1e-4;

impl Features {
    /// Those that depend on this pair alone.
    pub(in crate::judge) fn new(
        Candidate(a, b): Candidate,
        pair: &Comparison<'_, '_>,
        clashes: &[Clash],
    ) -> Self {
        let (mut features, text) = (Self::default(), pair.whole_texts());
        features.of_text(&text, &pair.aligner.vocabulary);
        features.of_wording(pair.clauses.map(|it| it.frame.wording.as_slice()));
        features.of_effect(pair);
        features.of_situation(pair);
        features.of_rules(clashes, &contrast::contrasts(pair, &text), pair);
        if let Some(embeddings) = &pair.aligner.embeddings {
            features.text_cosine = embeddings.statements.closeness(a, b);
            features.effect_cosine = embeddings.effects.closeness(a, b);
            features.situation_cosine = features.both_conditional * embeddings.situations.closeness(a, b);
        }
        features
    }

    /// With the first classifier's result, and the entailment model's scores in both directions.
    pub(in crate::judge) fn with_entailment(
        mut self,
        prior: VerdictProbabilities,
        [a, b]: [DirectionScores; 2],
    ) -> Self {
        [self.prior_conflict, self.prior_mismatch, self.prior_duplicate] =
            [1, 2, 3].map(|at| ((prior.0[at] + PROBABILITY_FLOOR) / (prior.0[0] + PROBABILITY_FLOOR)).ln());
        [self.contradiction_low, self.contradiction_high] = ordered(a.contradiction, b.contradiction);
        [self.entailment_low, self.entailment_high] = ordered(a.entailment, b.entailment);
        self.contradiction_elsewhere = self.contradiction_high * self.separate_situations;
        self.contradiction_by_contrast = self.contradiction_high * self.contrast;
        self.contradiction_together = self.contradiction_low * self.same_situation;
        self.entailment_elsewhere = self.entailment_high * self.separate_situations;
        self.contradiction_by_rule = self.contradiction_high * self.any_conflict_rule;
        self
    }

    fn of_wording(&mut self, [a, b]: [&[Stem]; 2]) {
        let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        let end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| a == b).count();
        self.common_ends = (start + end) as f32 / a.len().min(b.len()).max(1) as f32;
        self.one_edit = flag(a.len().max(b.len()) - start - end <= 3) * saturate((start + end) as f32 / 8.0);
    }

    fn of_text(&mut self, text: &Alignment<'_>, vocabulary: &Vocabulary<'_>) {
        [self.text_cover_worse, self.text_cover_better] = text.covers();
        let [a, b] = text
            .sides
            .each_ref()
            .map(|side| side.iter().map(|it| it.word.term.stem).tuple_windows::<(_, _)>().collect_vec());
        let in_other = |own: &[_], other: &[_]| own.iter().filter(|pair| other.contains(*pair)).count();
        self.same_wording = (in_other(&a, &b) + in_other(&b, &a)) as f32 / (a.len() + b.len()).max(1) as f32;
        self.shared_weight = saturate(text.shared_weight() / 4.0);
        self.only_adds = flag(
            (0..2).any(|side| text.sides[side].iter().all(|it| it.is_matched() || it.word.term.is_light())),
        );
        let edits =
            |side: usize| text.sides[side].iter().filter(|it| !matches!(it.tie, Some((Tie::Same, _))));
        self.few_edits = self.same_wording * 0.6_f32.powf((edits(0).count() + edits(1).count()) as f32 / 2.0);
        self.long_copy = self.few_edits * saturate(text.shared_weight() / 4.0);
        self.novel_edit = self.few_edits
            * flag(edits(0).chain(edits(1)).any(|it| vocabulary.statements(it.word.term.stem).len() == 1));
        self.names_differ =
            flag((0..2).all(|side| text.extras(side).any(|word| word.term.form != Form::Word)));
        self.has_placeholder =
            flag(text.sides.iter().flatten().any(|it| it.word.term.form == Form::Placeholder));
    }

    fn of_effect(&mut self, pair: &Comparison<'_, '_>) {
        let effect = &pair.effect;
        let covers = |role: Role| [0, 1].map(|side| effect.cover_of(side, |word| word.role == role));
        [self.effect_cover_worse, self.effect_cover_better] = effect.covers();
        self.action_cover = pair.action_cover();
        let [a, b] = covers(Role::Object);
        [self.object_cover_worse, self.object_cover_better] =
            ordered(a.unwrap_or(effect.cover(0)), b.unwrap_or(effect.cover(1)));
        if let [Some(a), Some(b)] = covers(Role::Actor) {
            self.actors_differ = 1.0 - a.max(b);
        }
        self.both_enable = flag(pair.both_enable());
        self.both_deny = flag(pair.clauses.iter().all(|it| it.clause.negated));

        if let Some(side) = pair.denier() {
            self.denies_by_verb = flag(pair.clauses[side].clause.denies_by_verb());
            let is_named = effect.extras(side).next().is_none()
                && effect.sides[side].iter().any(|it| it.word.role == Role::Object);
            let is_blanket = is_named && pair.situation.is_implied[side] && !pair.point_the_same_way();
            self.blanket_ban = flag(is_blanket) * self.action_cover * self.action_cover;
            self.denies_as_exception = flag(!pair.situation.is_implied[side]);
        }

        let swapped = |test: &dyn Fn(&Swap) -> bool| {
            effect.swaps.iter().filter(|swap| test(swap)).map(|swap| 1.0 - swap.likeness).fold(0.0, f32::max)
        };
        self.swap_action = swapped(&|swap| swap.roles.contains(&Role::Action));
        self.swap_object = swapped(&|swap| swap.roles.contains(&Role::Object));
        self.swap_attribute = swapped(&|swap| swap.roles == [Role::Attribute; 2]);
        self.swap_modifier = swapped(&|swap| swap.is_modifier);
        self.swap_label = swapped(&|swap| swap.is_label);
        self.swap_distinct = swapped(&|swap| swap.is_distinct);
        self.swap_established = swapped(&|swap| swap.is_established);
        self.opposite_things = flag(
            effect
                .tied(Tie::Opposite)
                .chain(effect.tied(Tie::Alternative))
                .any(|at| pair.picks_out(at) || pair.both_enable()),
        );
        let extra = |side: usize| effect.extras(side).map(|word| word.weight).sum::<f32>();
        self.extra_on_both = saturate(extra(0).min(extra(1)));

        let [a, b] = pair.clauses.map(|it| &it.frame.quantities);
        self.limits_compatible =
            flag(pair.differing_limits().next().is_some_and(|(overlap, _)| overlap == Overlap::Partial));
        self.limits_equal =
            flag(a.iter().cartesian_product(b).any(|(a, b)| a.overlap(b) == Some(Overlap::Equal)));
    }

    fn of_situation(&mut self, pair: &Comparison<'_, '_>) {
        let situation = &pair.situation;
        let both = situation.is_conditional == [true; 2];
        self.one_conditional = flag(situation.is_conditional[0] != situation.is_conditional[1]);
        self.both_conditional = flag(both);
        self.same_situation = flag(both && situation.is_same());
        self.nested_situation = flag(both && situation.is_implied[0] != situation.is_implied[1]);
        self.separate_situations = flag(situation.is_implied == [false; 2] && situation.thresholds.is_none());
        self.situation_lookalikes = flag(situation.has_lookalikes);
        self.situation_overlaps = flag(situation.thresholds.is_some());
        self.situation_unnamed = flag(situation.is_unnamed);
        self.same_effect_elsewhere = self.separate_situations * self.effect_cover_worse;
        let [a, b] =
            pair.clauses.map(|it| it.narrowing().flat_map(|resolved| &resolved.words).copied().collect_vec());
        self.situation_cover = pair.aligner.align(&a, &b).covers().iter().sum::<f32>() / 2.0;
    }

    fn of_rules(&mut self, clashes: &[Clash], contrasts: &[Contrast], pair: &Comparison<'_, '_>) {
        self.contrast = contrasts.iter().map(|it| it.certainty).fold(0.0, f32::max);
        self.contrasts = saturate(contrasts.iter().map(|it| it.certainty).sum::<f32>() / 2.0);
        self.one_says_all = flag(
            pair.clauses
                .iter()
                .filter(|it| matches!(it.clause.quantifier, Some((Quantifier::All, _))))
                .count()
                == 1,
        );
        let apply_together = self.separate_situations == 0.0 && !pair.situation.is_unnamed
            || pair.situation.outside_only.is_some();
        for clash in clashes {
            let beside = contrast::beside(clash, contrasts);
            let proof = clash.support * (1.0 - beside);
            let feature = match (clash.verdict, clash.kind) {
                (_, Kind::Opposite) => &mut self.rule_opposite,
                (_, Kind::Value) => &mut self.rule_value,
                (_, Kind::Permission)
                    if pair.clauses.iter().any(|it| matches!(it.clause.only, Some(Only::Actor(_)))) =>
                {
                    &mut self.rule_reserved_actor
                }
                (_, Kind::Permission) => &mut self.rule_permission,
                (_, Kind::Order) => &mut self.rule_order,
                (_, Kind::Presupposition) => &mut self.rule_presupposition,
                (_, Kind::Strength) => &mut self.rule_strength,
                (Verdict::Conflict, Kind::Bound | Kind::Frequency) => &mut self.rule_bound,
                (Verdict::Conflict, _) => &mut self.rule_negation,
                (Verdict::Mismatch, Kind::Scope) => &mut self.rule_scope,
                (Verdict::Mismatch, _) => &mut self.rule_limit,
                (Verdict::Duplicate, _) => &mut self.rule_restatement,
            };
            *feature = feature.max(proof);
            let proven = flag(apply_together || clash.kind == Kind::Order) * proof * proof;
            if clash.verdict == Verdict::Conflict {
                self.any_conflict_rule = self.any_conflict_rule.max(proof);
                self.proven_conflict = self.proven_conflict.max(proven);
                self.explained_away = self.explained_away.max(clash.support * beside);
            } else {
                self.proven_other = self.proven_other.max(proven);
            }
        }
    }
}

fn flag(holds: bool) -> f32 {
    f32::from(holds)
}

fn ordered(a: f32, b: f32) -> [f32; 2] {
    [a.min(b), a.max(b)]
}
