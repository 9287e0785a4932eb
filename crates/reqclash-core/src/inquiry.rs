//! Questions about a part of a specification: one statement against the rest, or one pair step by step.

use itertools::Itertools;

use crate::judge::{Assessment, Assessor, Belief, Calibration, Dismissal, Meanings, Vocabulary};
use crate::retrieve::{self, Candidate, Graph, Retriever};
use crate::{Error, Finding, Judge, Opinion, Outcome, Pipeline, Settings, Step};

/// How far down a statement's neighbours the other is looked for.
const RANKED: usize = 1000;

/// What each step makes of one pair.
#[derive(Debug)]
pub struct Inquiry {
    /// How near the two are.
    pub nearness: Nearness,
    /// The terms that both have, the most telling first.
    pub entities: Vec<String>,
    /// What alignment and rules make of them, under a judge that has those steps.
    pub screening: Option<Result<(Assessment, Belief), Dismissal>>,
    /// The two texts as the cascade's entailment model read them, and its answer in each direction.
    pub hearing: Option<([String; 2], [Opinion; 2])>,
    /// The last word, however unlikely a finding it is, or why there is none.
    pub conclusion: Result<Option<Finding>, String>,
}

/// What retrieval makes of a pair.
#[derive(Clone, Copy, Debug)]
pub struct Nearness {
    /// Whether a check examines it.
    pub is_retrieved: bool,
    /// The better of the places, from 1, that each has among the other's neighbours.
    pub rank: Option<usize>,
    /// The cosine of their entities, weighted by rarity.
    pub graph: f32,
    /// The cosine of their sentence vectors, if there are any.
    pub vector: Option<f32>,
}

impl Pipeline<'_, '_> {
    /// Checks one requirement against the others. It has to be the first of any copies.
    pub fn ask(&mut self, requirement: usize) -> Result<Outcome, Error> {
        let Some(own) = self.specification.statement_of(requirement) else { return Ok(Outcome::default()) };
        let (count, k) = (self.specification.statements().len(), self.settings.neighbours);
        let vectors = self.vectors()?;
        // The judge looks at a pair's surroundings too, which are the neighbours' neighbours.
        let candidates = self.with_retriever(&vectors, |retriever| {
            let near = retrieve::candidates(retriever, [own], k).into_iter().flat_map(|(a, b)| [a, b]);
            retrieve::candidates(retriever, near.unique().collect_vec(), k)
        })?;
        let with_each = || (0..count).filter(|&at| at != own).map(|at| (at.min(own), at.max(own))).collect();
        let candidates = candidates.unwrap_or_else(with_each);
        let own_pairs =
            |pairs: &[Candidate]| pairs.iter().copied().filter(|&(a, b)| a == own || b == own).collect();
        let mut outcome = self.judge(&vectors, &candidates, own_pairs)?;
        outcome.findings.retain(|finding| finding.requirements.contains(&requirement));
        outcome.examined.retain(|pair| pair.contains(&requirement));
        Ok(outcome)
    }

    /// Takes two different statements through every step as a check would, and goes on where that would stop.
    pub fn inquire(&mut self, pair: Candidate) -> Result<Inquiry, Error> {
        let (specification, (a, b)) = (self.specification, pair);
        let vectors = self.vectors()?;
        let mut candidates = self.retrieve(&vectors)?;
        let missing = candidates.binary_search(&pair).err();
        missing.inspect(|&at| candidates.insert(at, pair));
        let rank = self.with_retriever(&vectors, |retriever| {
            let place =
                |of, other| retriever.neighbours(of, RANKED).iter().position(|it| it.statement == other);
            place(a, b).into_iter().chain(place(b, a)).min().map(|place| place + 1)
        })?;
        let nearness = Nearness {
            is_retrieved: missing.is_none(),
            rank: rank.flatten(),
            graph: Graph::new(specification, self.settings.graph).closeness(a, b),
            vector: self.settings.uses_vectors().then(|| vectors.cosine(a, b)),
        };

        let settings = Settings { min_confidence: 0.0, ..self.settings.clone() };
        let mut lenient = Pipeline {
            specification,
            settings: &settings,
            models: self.models,
            ledger: self.ledger,
            stores: None,
        };
        let outcome = lenient
            .judge(&vectors, &candidates, |open| open.iter().copied().filter(|&it| it == pair).collect())?;
        let requirements = self.requirements(pair);
        let finding = outcome.findings.into_iter().find(|finding| finding.requirements == requirements);

        let vocabulary = Vocabulary::new(specification);
        let (mut screening, mut hearing) = (None, None);
        if matches!(settings.judge, Judge::Cascade | Judge::Rules) {
            let meanings = (settings.judge == Judge::Cascade)
                .then(|| Meanings::new(&vocabulary, &vectors, |texts| self.models.embed(texts, self.ledger)))
                .transpose()?;
            let calibration = Calibration::fitted();
            let network = if meanings.is_some() { &calibration.semantic } else { &calibration.lexical };
            let assessor = Assessor::new(&vocabulary, meanings.as_ref(), &candidates);
            let among_others = assessor.assess(&candidates).into_iter().find(|it| it.pair == pair);
            let assessment = among_others.map_or_else(|| assessor.assess_alone(pair), Ok);
            let is_heard = finding.as_ref().is_some_and(|it| matches!(it.decided_by, Step::Nli | Step::Slm));
            if let Some(question) =
                assessment.as_ref().ok().filter(|_| is_heard).map(|it| assessor.question(it))
            {
                let answers = self.models.entail(&[question.each_ref().map(String::as_str)], self.ledger)?;
                hearing = answers[0].clone().ok().map(|opinions| (question, opinions));
            }
            screening = Some(assessment.map(|it| (it.clone(), it.belief(network))));
        }
        let conclusion = outcome.not_judged.into_iter().next().map_or(Ok(finding), |pair| Err(pair.reason));
        Ok(Inquiry { nearness, entities: vocabulary.shared(a, b), screening, hearing, conclusion })
    }
}
