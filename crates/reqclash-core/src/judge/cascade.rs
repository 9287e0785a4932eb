//! The order of the judge's steps. No other file decides it.
//!
//! A check, an explanation, a dry run, the study and the fitting all call [`Cascade::screen`] and then
//! [`Cascade::finish`]. Between the two, a caller may drop the pairs that it does not care about.

use itertools::Itertools;
use rayon::prelude::*;

use super::decide::classifier::{Classifier, Classifiers};
use super::decide::entailment::WORTH_A_SECOND_READING;
use super::decide::{entailment, language_model, overrides, routing};
use super::evidence::{Comparer, Scope};
use super::judgement::{Conclusion, Judgement, LargeModel, Score, StepResult};
use super::{families, wording};
use crate::cost::{Ledger, Stage};
use crate::models::{Entailment, Models, NoAnswer};
use crate::{Error, Finding, Outcome, Unjudged};

/// How candidate pairs are judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Judge {
    /// Alignment and rules, then the entailment model for the pairs that may be findings.
    #[default]
    Cascade,
    /// Alignment and rules, which need no model.
    Rules,
    /// The entailment model on every candidate. It is slow, and has more false alarms.
    Nli,
    /// A language model on every candidate, as in the paper.
    Slm,
}

/// Judges the candidates of one specification. Every [`Judge`] is a choice among the cascade's steps.
#[derive(Clone, Copy)]
pub struct Cascade<'a> {
    /// Holds the candidates, and gathers the evidence about them.
    pub comparer: &'a Comparer<'a>,
    /// The fitted weights.
    pub classifiers: &'a Classifiers,
    /// Which steps are taken.
    pub judge: Judge,
    /// A pair with a lower confidence is not reported.
    pub min_confidence: f32,
}

impl Cascade<'_> {
    /// Takes every candidate through the steps that need no large model. It drops those within one of two documents,
    /// which only serve as context.
    pub fn screen(&self) -> Vec<Judgement> {
        let mut all = self.comparer.candidates().iter().map(|&pair| Judgement::new(pair)).collect_vec();
        let specification = self.comparer.specification();
        match self.judge {
            Judge::Rules => {
                self.compare(&mut all, Scope::PairsWithARule);
                classify(&mut all, &self.classifiers.without_models);
                for_each(&mut all, choose_rule_verdict);
            }
            Judge::Cascade => {
                self.compare(&mut all, Scope::AllPairs);
                classify(&mut all, &self.classifiers.with_embeddings);
                overrides::complete_clusters(&mut all);
            }
            Judge::Nli | Judge::Slm => {}
        }
        all.retain(|it| specification.compares(it.pair().0, it.pair().1));
        match self.judge {
            Judge::Rules => {}
            Judge::Cascade => routing::refer_likely(&mut all, specification),
            Judge::Nli => routing::refer_all(&mut all, LargeModel::Entailment, self.comparer.statistics()),
            Judge::Slm => routing::refer_all(&mut all, LargeModel::Language, self.comparer.statistics()),
        }
        all
    }

    /// Takes screened pairs through the remaining steps. A large model sees only the pairs that were referred to it.
    pub fn finish(
        &self,
        all: &mut [Judgement],
        models: &mut Models<'_>,
        ledger: &mut Ledger,
    ) -> Result<(), Error> {
        let specification = self.comparer.specification();
        match self.judge {
            Judge::Rules => {}
            Judge::Cascade => {
                let needs_reverse = |it: Entailment| WORTH_A_SECOND_READING.contains(&(1.0 - it.neutral));
                entailment::ask(all, specification, needs_reverse, models, ledger)?;
                ledger.enter(Stage::Judge);
                let classifier = self.classifiers.after_entailment(models);
                for_each(all, |it| entailment::reclassify(it, classifier));
                for_each(all, |it| overrides::same_text(it, specification));
                for_each(all, overrides::overlapping_limits);
                for_each(all, overrides::equal_limits);
                for_each(all, overrides::different_demands);
                // A check that has been stopped keeps the scores that it has.
                if models.has_language_model() && ledger.stopped().is_none() {
                    for_each(all, routing::refer_still_doubtful);
                    language_model::ask(all, specification, models, ledger)?;
                }
            }
            Judge::Nli => {
                entailment::ask(all, specification, |_| true, models, ledger)?;
                for_each(all, entailment::own_verdict);
            }
            Judge::Slm => language_model::ask(all, specification, models, ledger)?,
        }
        ledger.enter(Stage::Judge);
        Ok(())
    }

    /// Whether a finished pair is a finding at the minimum confidence.
    pub fn is_reported(&self, judgement: &Judgement) -> bool {
        matches!(judgement.conclusion(), Conclusion::Scored(score) if score.confidence >= self.min_confidence)
    }

    /// The finding that a finished pair amounts to, however low its confidence.
    pub fn finding(&self, judgement: &Judgement) -> Option<Finding> {
        wording::finding(self.comparer, judgement)
    }

    /// The findings among finished pairs and among copies of one text, and the counts of what was done.
    pub fn outcome(&self, all: &[Judgement]) -> Outcome {
        let specification = self.comparer.specification();
        let mut reported = all.iter().filter(|it| self.is_reported(it)).collect_vec();
        let mut outcome = Outcome {
            thinned: families::thin(&mut reported, specification.len()),
            findings: reported.par_iter().filter_map(|it| self.finding(it)).collect(),
            examined: all.iter().map(|it| it.pair().requirements(specification)).collect(),
            ..Outcome::default()
        };
        outcome.findings.extend(wording::copies(self.comparer.statistics()));
        outcome.rank();
        for judgement in all.iter().filter(|it| it.rank().is_some()).sorted_by_key(|it| it.rank()) {
            count_model_work(judgement, &mut outcome);
            if let Conclusion::NotJudged(why) = judgement.conclusion() {
                let requirements = judgement.pair().requirements(specification);
                outcome.not_judged.push(Unjudged { requirements, reason: why.clone().into() });
            }
        }
        outcome
    }

    fn compare(&self, all: &mut [Judgement], scope: Scope) {
        for (judgement, evidence) in all.iter_mut().zip_eq(self.comparer.compare_all(scope)) {
            judgement.record(evidence.map_or_else(StepResult::RuledOut, StepResult::Compared));
        }
    }
}

/// The classifier, and the three overrides that look at one pair's evidence.
fn classify(all: &mut [Judgement], classifier: &Classifier) {
    for_each(all, |it| Some(StepResult::Classified(classifier.classify(&it.evidence()?.features))));
    for_each(all, overrides::copy);
    for_each(all, overrides::one_figure);
    for_each(all, overrides::refusal);
}

/// Without models a finding needs a rule behind it, so the verdict is the likeliest of those that rules propose.
fn choose_rule_verdict(judgement: &Judgement) -> Option<StepResult> {
    let (evidence, probabilities) = judgement.evidence_and_probabilities()?;
    let verdict = probabilities.likeliest_of(evidence.proposals().map(|(verdict, ..)| verdict))?;
    Some(StepResult::RuleVerdict(Score { verdict, confidence: probabilities.confidence() }))
}

/// Records the result of a step for each pair that it applies to.
fn for_each(all: &mut [Judgement], step: impl Fn(&Judgement) -> Option<StepResult> + Sync) {
    all.par_iter_mut().for_each(|judgement| {
        if let Some(result) = step(judgement) {
            judgement.record(result);
        }
    });
}

fn count_model_work(judgement: &Judgement, outcome: &mut Outcome) {
    let (entailed, answer) = (judgement.entailed(), judgement.language_model_answer());
    let is_answered = !matches!(judgement.conclusion(), Conclusion::NotJudged(_));
    outcome.model_judged += usize::from(is_answered && (entailed.is_some() || answer.is_some()));
    if let Some(entailed) = entailed.filter(|it| matches!(it.probabilities, Err(NoAnswer::DryRun))) {
        outcome.dry_run.entailment_pairs += 1;
        outcome.dry_run.entailment_characters +=
            entailed.inputs.as_flattened().iter().map(String::len).sum::<usize>();
    }
    if let Some(answer) = answer {
        outcome.slm_judged += usize::from(is_answered);
        outcome.dry_run.slm_pairs += usize::from(matches!(answer.result, Err(NoAnswer::DryRun)));
        outcome.tokens_in += answer.tokens_in;
        outcome.tokens_out += answer.tokens_out;
    }
}
