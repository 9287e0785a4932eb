//! Retrieve, then judge, with every stage metered.

use itertools::Itertools;
use reqclash_infer::Error;

use crate::judge::{Assessor, Meanings, Vocabulary};
use crate::retrieve::{self, Candidate, Graph, Hybrid, Retriever, Vectors};
use crate::{Finding, Judge, Ledger, Models, Retrieval, Settings, Specification, Stage};

/// What a check found, and how much it looked at.
#[derive(Debug, Default)]
pub struct Outcome {
    /// The gravest and surest first.
    pub findings: Vec<Finding>,
    /// The pairs of requirements that needed the entailment model and are too long for it.
    pub not_judged: Vec<[usize; 2]>,
    /// How many pairs were retrieved.
    pub candidates: usize,
    /// How many of those were put to the entailment model, or found in the cache of its answers.
    pub model_judged: usize,
}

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
}

impl Pipeline<'_, '_> {
    /// Runs every stage after framing.
    pub fn run(&mut self) -> Result<Outcome, Error> {
        let vectors = if self.settings.uses_vectors() { self.embed()? } else { Vectors::default() };
        let candidates = self.retrieve(&vectors);
        self.ledger.enter(Stage::Judge);
        let vocabulary = Vocabulary::new(self.specification);
        let mut outcome =
            Outcome { findings: vocabulary.copies(), candidates: candidates.len(), ..Outcome::default() };
        match self.settings.judge {
            Judge::Rules => outcome.findings.extend(
                Assessor::new(&vocabulary, None, &candidates)
                    .by_rules(&candidates, self.settings.min_confidence),
            ),
            Judge::Cascade => self.cascade(&vocabulary, &vectors, &candidates, &mut outcome)?,
            Judge::Nli => self.entailment(&vocabulary, &candidates, &mut outcome)?,
        }
        outcome.findings.retain(|finding| finding.confidence >= self.settings.min_confidence);
        for finding in
            outcome.findings.iter_mut().filter(|finding| finding.requirements[0] > finding.requirements[1])
        {
            finding.requirements.reverse();
            finding.spans.reverse();
        }
        outcome.findings.sort_by(|a, b| {
            a.verdict
                .cmp(&b.verdict)
                .then(b.confidence.total_cmp(&a.confidence))
                .then(a.requirements.cmp(&b.requirements))
        });
        Ok(outcome)
    }

    /// A vector for each statement.
    pub fn embed(&mut self) -> Result<Vectors, Error> {
        let texts =
            (0..self.specification.statements().len()).map(|at| self.specification.text(at)).collect_vec();
        self.models.embed(&texts, self.ledger)
    }

    /// The candidates. `vectors` may be empty if the retriever needs none.
    pub fn retrieve(&mut self, vectors: &Vectors) -> Vec<Candidate> {
        self.ledger.enter(Stage::Retrieve);
        let count = self.specification.statements().len();
        let graph = || Graph::new(self.specification, self.settings.graph);
        let around =
            |retriever: &dyn Retriever| retrieve::candidates(retriever, count, self.settings.neighbours);
        match self.settings.retrieval {
            Retrieval::Hybrid => around(&Hybrid(&graph(), vectors)),
            Retrieval::Graph => around(&graph()),
            Retrieval::Vector => around(vectors),
            Retrieval::AllPairs => retrieve::all_pairs(count),
        }
    }

    fn cascade(
        &mut self,
        vocabulary: &Vocabulary<'_>,
        vectors: &Vectors,
        candidates: &[Candidate],
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let meanings = Meanings::new(vocabulary, vectors, |texts| self.models.embed(texts, self.ledger))?;
        self.ledger.enter(Stage::Judge);
        let assessor = Assessor::new(vocabulary, Some(&meanings), candidates);
        let screening = assessor.screen(candidates, self.settings.min_confidence);
        outcome.findings.extend(
            screening
                .settled
                .iter()
                .map(|(assessment, belief)| assessor.conclude(assessment, *belief, false)),
        );

        let questions =
            screening.doubtful.iter().map(|(assessment, _)| assessor.question(assessment)).collect_vec();
        let questions = questions.iter().map(|texts| texts.each_ref().map(String::as_str)).collect_vec();
        let answers = self.models.entail(&questions, self.ledger)?;
        self.ledger.enter(Stage::Judge);
        outcome.model_judged = answers.iter().flatten().count();
        for ((mut assessment, prior), answer) in screening.doubtful.into_iter().zip(answers) {
            let Some(opinions) = answer else {
                outcome.not_judged.push(self.requirements(assessment.pair));
                continue;
            };
            let belief = assessment.hear(prior, opinions);
            outcome.findings.push(assessor.conclude(&assessment, belief, true));
        }
        Ok(())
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
                Some(opinions) => outcome.findings.push(vocabulary.by_entailment(pair, opinions)),
                None => outcome.not_judged.push(self.requirements(pair)),
            }
        }
        Ok(())
    }

    fn requirements(&self, (a, b): Candidate) -> [usize; 2] {
        let [a, b] = [a, b].map(|at| self.specification.statements()[at].first());
        [a.min(b), a.max(b)]
    }
}
