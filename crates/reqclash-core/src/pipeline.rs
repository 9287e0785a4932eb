//! Retrieve, then judge, with every stage metered.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::judge::{Assessor, Meanings, Vocabulary};
use crate::retrieve::{self, Candidate, Graph, Retriever, Vectors};
use crate::store::{Halves, Stores};
use crate::{Error, Finding, Judge, Ledger, Models, Outcome, Settings, Specification, Stage, Unjudged};

/// After the entailment model, a pair with such a confidence gets a language model's second opinion.
const STILL_DOUBTFUL: Range<f32> = 0.2..0.8;

/// One check in progress.
pub struct Pipeline<'a, 'p> {
    /// What is checked.
    pub specification: &'a Specification,
    /// How it is checked.
    pub settings: &'a Settings,
    /// With which models.
    pub models: &'a mut Models<'p>,
    /// Where the cost is booked.
    pub ledger: &'a mut Ledger,
    /// The servers that retrieve, if any do.
    pub stores: Option<&'a mut Stores>,
}

impl Pipeline<'_, '_> {
    /// Runs every stage after framing.
    pub fn run(&mut self) -> Result<Outcome, Error> {
        self.run_after(&Outcome::default())
    }

    /// The same, without the pairs that an `earlier` run on other statements of the same requirements examined.
    pub fn run_after(&mut self, earlier: &Outcome) -> Result<Outcome, Error> {
        let vectors = self.vectors()?;
        let mut candidates = self.retrieve(&vectors)?;
        candidates.retain(|&pair| !earlier.examined.contains(&self.requirements(pair)));
        self.ledger.proceed().map_err(Error::Stopped)?;
        self.judge(&vectors, &candidates, <[_]>::to_vec)
    }

    /// Judges the candidates. Of the pairs that need a large model, it goes on with those that `choose`
    /// returns, and says nothing of the others.
    pub fn judge(
        &mut self,
        vectors: &Vectors,
        candidates: &[Candidate],
        choose: impl FnOnce(&[Candidate]) -> Vec<Candidate>,
    ) -> Result<Outcome, Error> {
        self.ledger.enter(Stage::Judge);
        let vocabulary = Vocabulary::new(self.specification);
        let mut outcome = Outcome { findings: vocabulary.copies(), ..Outcome::default() };
        outcome.examined = candidates.iter().map(|&pair| self.requirements(pair)).collect();
        match self.settings.judge {
            Judge::Rules => outcome.findings.extend(
                Assessor::new(&vocabulary, None, candidates)
                    .by_rules(candidates, self.settings.min_confidence),
            ),
            Judge::Cascade => self.cascade(&vocabulary, vectors, candidates, choose, &mut outcome)?,
            Judge::Nli => {
                self.entailment(&vocabulary, &vocabulary.most_alike_first(choose(candidates)), &mut outcome)?
            }
            Judge::Slm => self.consult(
                &vocabulary,
                vocabulary
                    .most_alike_first(choose(candidates))
                    .into_iter()
                    .map(|pair| (pair, None))
                    .collect(),
                &mut outcome,
            )?,
        }
        outcome.findings.retain(|finding| finding.confidence >= self.settings.min_confidence);
        for finding in
            outcome.findings.iter_mut().filter(|finding| finding.requirements[0] > finding.requirements[1])
        {
            finding.requirements.reverse();
            finding.spans.reverse();
        }
        outcome.rank();
        Ok(outcome)
    }

    /// A vector for each statement.
    pub fn embed(&mut self) -> Result<Vectors, Error> {
        let texts =
            (0..self.specification.statements().len()).map(|at| self.specification.text(at)).collect_vec();
        self.models.embed(&texts, self.ledger)
    }

    /// The candidates. `vectors` may be empty if the retriever needs none.
    pub fn retrieve(&mut self, vectors: &Vectors) -> Result<Vec<Candidate>, Error> {
        let (count, k) = (self.specification.statements().len(), self.settings.neighbours);
        let found = self.with_retriever(vectors, |retriever| retrieve::candidates(retriever, 0..count, k))?;
        Ok(found.unwrap_or_else(|| retrieve::all_pairs(count)))
    }

    /// Calls `search`, unless every pair is to be judged. With stores, it may take several calls.
    pub(crate) fn with_retriever<T>(
        &mut self,
        vectors: &Vectors,
        search: impl Fn(&dyn Retriever) -> T,
    ) -> Result<Option<T>, Error> {
        self.ledger.enter(Stage::Retrieve);
        let retrieval = self.settings.retrieval;
        let graph = retrieval.has_graph().then(|| Graph::new(self.specification, self.settings.graph));
        let halves = Halves { graph: graph.as_ref(), vectors: retrieval.has_vectors().then_some(vectors) };
        let Some(stores) = &mut self.stores else { return Ok(halves.search(search)) };
        stores.sync(self.specification, halves.vectors, self.ledger)?;
        stores.search(halves, self.ledger, search)
    }

    /// A vector for each statement, if the settings call for any.
    pub(crate) fn vectors(&mut self) -> Result<Vectors, Error> {
        if self.settings.uses_vectors() { self.embed() } else { Ok(Vectors::default()) }
    }

    fn cascade(
        &mut self,
        vocabulary: &Vocabulary<'_>,
        vectors: &Vectors,
        candidates: &[Candidate],
        choose: impl FnOnce(&[Candidate]) -> Vec<Candidate>,
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let meanings = Meanings::new(vocabulary, vectors, |texts| self.models.embed(texts, self.ledger))?;
        self.ledger.enter(Stage::Judge);
        let assessor = Assessor::new(vocabulary, Some(&meanings), candidates);
        let mut screening = assessor.screen(candidates, self.settings.min_confidence);
        if !self.settings.entails {
            screening.settled.append(&mut screening.doubtful);
        }
        let doubtful = screening.doubtful.iter().map(|(assessment, _)| assessment.pair).collect_vec();
        let chosen = FxHashSet::from_iter(choose(&doubtful));
        screening.doubtful.retain(|(assessment, _)| chosen.contains(&assessment.pair));
        outcome.findings.extend(
            screening
                .settled
                .iter()
                .filter(|(_, belief)| belief.confidence() >= self.settings.min_confidence)
                .map(|(assessment, belief)| assessor.conclude(assessment, *belief, false)),
        );

        let questions =
            screening.doubtful.iter().map(|(assessment, _)| assessor.question(assessment)).collect_vec();
        let questions = questions.iter().map(|texts| texts.each_ref().map(String::as_str)).collect_vec();
        let least =
            if self.models.has_slm() { STILL_DOUBTFUL.start } else { 1.0 }.min(self.settings.min_confidence);
        let is_open = |at: usize, first| {
            let (assessment, prior) = &screening.doubtful[at];
            assessment.may_reach(least, *prior, first)
        };
        let answers = self.models.entail_while(&questions, is_open, self.ledger)?;
        self.ledger.enter(Stage::Judge);
        let mut referred = Vec::new();
        for ((assessment, prior), answer) in screening.doubtful.into_iter().zip(answers) {
            let Some(answer) = answer.transpose() else {
                outcome.model_judged += 1;
                continue;
            };
            let heard = answer.map(|opinions| {
                let belief = assessment.hear(prior, opinions);
                assessor.conclude(&assessment, belief, true)
            });
            let is_doubtful = heard
                .as_ref()
                .map_or(self.ledger.stopped().is_none(), |it| STILL_DOUBTFUL.contains(&it.confidence));
            match heard {
                heard if is_doubtful && self.models.has_slm() => referred.push((assessment.pair, heard.ok())),
                Ok(finding) => {
                    outcome.model_judged += 1;
                    outcome.findings.push(finding);
                }
                Err(reason) => outcome.not_judged.push(self.unjudged(assessment.pair, &reason)),
            }
        }
        self.consult(vocabulary, referred, outcome)
    }

    fn entailment(
        &mut self,
        vocabulary: &Vocabulary<'_>,
        candidates: &[Candidate],
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let questions =
            candidates.iter().map(|&(a, b)| [a, b].map(|at| self.specification.text(at))).collect_vec();
        let answers = self.models.entail(&questions, self.ledger)?;
        self.ledger.enter(Stage::Judge);
        outcome.model_judged = answers.iter().flatten().count();
        for (&pair, answer) in candidates.iter().zip(answers) {
            match answer {
                Ok(opinions) => outcome.findings.push(vocabulary.by_entailment(pair, opinions)),
                Err(reason) => outcome.not_judged.push(self.unjudged(pair, &reason)),
            }
        }
        Ok(())
    }

    /// Has the language model decide pairs, each of which may come with a first opinion.
    fn consult(
        &mut self,
        vocabulary: &Vocabulary<'_>,
        pairs: Vec<(Candidate, Option<Finding>)>,
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let texts = pairs.iter().map(|&((a, b), _)| [a, b].map(|at| vocabulary.in_context(at))).collect_vec();
        let texts = texts.iter().map(|texts| texts.each_ref().map(String::as_str)).collect_vec();
        let answers = self.models.consult(&texts, self.ledger)?;
        self.ledger.enter(Stage::Judge);
        for ((pair, first), answer) in pairs.into_iter().zip(answers) {
            outcome.tokens_in += answer.tokens_in;
            outcome.tokens_out += answer.tokens_out;
            match answer.judgement {
                Ok(judgement) => {
                    outcome.model_judged += 1;
                    outcome.slm_judged += 1;
                    outcome.findings.extend(vocabulary.by_language_model(pair, judgement, first));
                }
                Err(reason) => outcome.not_judged.push(self.unjudged(pair, &reason)),
            }
        }
        Ok(())
    }

    fn unjudged(&self, pair: Candidate, reason: &str) -> Unjudged {
        Unjudged { requirements: self.requirements(pair), reason: reason.to_owned() }
    }

    /// The requirements that stand for two statements, in the order of the files.
    pub(crate) fn requirements(&self, (a, b): Candidate) -> [usize; 2] {
        let [a, b] = [a, b].map(|at| self.specification.statements()[at].first());
        [a.min(b), a.max(b)]
    }
}
