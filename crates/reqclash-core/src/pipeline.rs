//! Retrieve, then judge, with every stage metered: for a whole specification, for one requirement, or for one pair.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::cost::{Ledger, Stage};
use crate::finding::NEAREST;
use crate::judge::{Cascade, Classifiers, Comparer, Judge, Judgement};
use crate::models::Models;
use crate::prove::{self, phrase::Matcher};
use crate::retrieve::remote::Stores;
use crate::retrieve::{self, Candidate, Graph, Indexes, NeighbourSearch, Retriever, Vectors};
use crate::spec::{RequirementId, Specification, StatementId, TermStatistics};
use crate::terms::Terms;
use crate::{Error, Finding, Outcome, Settings};

/// How far down a statement's neighbours a trace looks for the other statement.
const MAX_RANK: usize = 1000;

/// The pairs that the checks of other groups of the same requirements have examined. None is judged twice.
pub type Examined = FxHashSet<[RequirementId; 2]>;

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

/// What retrieval and the judge make of one pair.
#[derive(Debug)]
pub struct PairTrace {
    /// How near the two are.
    pub retrieval: RetrievalScores,
    /// The terms that both have, the rarest first.
    pub entities: Vec<String>,
    /// The result of each step.
    pub judgement: Judgement,
    /// What that amounts to, however low the confidence.
    pub finding: Option<Finding>,
    /// Whether the confidence is high enough for a check to report the finding, if the pair is retrieved.
    pub is_confident: bool,
    /// The reported conflicts among three or more that hold both. They replace a finding of the pair itself.
    pub sets: Vec<Finding>,
}

/// What retrieval makes of a pair.
#[derive(Clone, Copy, Debug)]
pub struct RetrievalScores {
    /// Whether a check examines it.
    pub is_retrieved: bool,
    /// The better of the places, from 1, that each has among the other's neighbours.
    pub rank: Option<usize>,
    /// The cosine of their entities, weighted by rarity.
    pub graph: f32,
    /// The cosine of their sentence vectors, if there are any.
    pub vector: Option<f32>,
}

impl<'a, 'p> Pipeline<'a, 'p> {
    /// Checks the specification.
    pub fn run(&mut self, examined: &Examined) -> Result<Outcome, Error> {
        let vectors = self.vectors()?;
        let candidates = self.retrieve(&vectors, examined)?;
        self.ledger.check_budget().map_err(Error::Stopped)?;
        let mut outcome = self.judge(&vectors, &candidates, |_| true)?;
        if self.specification.has_two_sides() {
            let vectors = self.settings.uses_vectors().then_some(&vectors);
            let graph = vectors.is_none().then(|| Graph::new(self.specification, self.settings.graph));
            let indexes = Indexes { graph: graph.as_ref(), vectors };
            outcome.with_counterpart = retrieve::with_counterpart(self.specification, &candidates, indexes);
        }
        Ok(outcome)
    }

    /// The findings of [`Self::run`] that hold any of these requirements, for a part of its cost.
    pub fn around(
        &mut self,
        requirements: &FxHashSet<RequirementId>,
        examined: &Examined,
    ) -> Result<Outcome, Error> {
        let specification = self.specification;
        let is_own = |it| specification.statement(it).copies.iter().any(|copy| requirements.contains(copy));
        let is_wanted = |pair: Candidate| is_own(pair.0) || is_own(pair.1);
        let vectors = self.vectors()?;
        let mut candidates = self.retrieve(&vectors, examined)?;
        // Some features depend on the other candidates of a pair's two statements.
        let near: FxHashSet<_> =
            candidates.iter().filter(|&&it| is_wanted(it)).flat_map(|it| it.statements()).collect();
        candidates.retain(|pair| near.contains(&pair.0) || near.contains(&pair.1));
        let mut outcome = self.judge(&vectors, &candidates, is_wanted)?;
        outcome.findings.retain(|finding| finding.requirements().any(|it| requirements.contains(&it)));
        Ok(outcome)
    }

    /// Screens all candidates, finishes the wanted ones, and adds what the provers find.
    fn judge(
        &mut self,
        vectors: &Vectors,
        candidates: &[Candidate],
        is_wanted: impl Fn(Candidate) -> bool,
    ) -> Result<Outcome, Error> {
        let comparer = self.comparer(vectors, candidates)?;
        let cascade = self.cascade(&comparer);
        let mut judgements = cascade.screen();
        judgements.retain(|judgement| is_wanted(judgement.pair()));
        cascade.finish(&mut judgements, self.models, self.ledger)?;
        let mut outcome = cascade.outcome(&judgements);
        // They hold a third of a large check's memory, which the provers can use.
        drop(judgements);
        prove::add(self.prove(vectors, comparer.statistics())?, &mut outcome);
        Ok(outcome)
    }

    /// The names and quantities that a person should look at.
    pub fn terms(&mut self) -> Result<Terms, Error> {
        let vectors = self.vectors()?;
        Terms::new(&mut self.matcher(&vectors, &TermStatistics::new(self.specification)))
    }

    /// Only the cascade matches names with models.
    fn matcher<'m>(
        &'m mut self,
        vectors: &'m Vectors,
        statistics: &'m TermStatistics<'m>,
    ) -> Matcher<'m, 'p> {
        let models = (self.settings.judge == Judge::Cascade).then_some((vectors, &mut *self.models));
        Matcher { statistics, models, ledger: self.ledger }
    }

    fn prove(&mut self, vectors: &Vectors, statistics: &TermStatistics<'_>) -> Result<Vec<Finding>, Error> {
        let mut sets = match prove::findings(&mut self.matcher(vectors, statistics)) {
            // A check that has been stopped keeps the pairs that it has, and says that it is incomplete.
            Err(Error::Stopped(_)) => Vec::new(),
            sets => sets?,
        };
        sets.retain(|it| it.confidence >= self.settings.min_confidence);
        Ok(sets)
    }

    /// Checks one requirement against the others. If its text is repeated, it must be the first copy.
    pub fn ask(&mut self, requirement: RequirementId) -> Result<Outcome, Error> {
        let own = self.specification.statement_of(requirement);
        let Some(own) = own.filter(|&it| self.specification.statement(it).first() == requirement) else {
            return Ok(Outcome::default());
        };
        let (vectors, k) = (self.vectors()?, self.settings.neighbours);
        // Some features depend on the pairs around a pair, so the neighbours' neighbours are retrieved too.
        let found = self.search(&vectors, |search| {
            let near = retrieve::candidates(search, &[own], k).into_iter().flat_map(Candidate::statements);
            (retrieve::candidates(search, &near.unique().collect_vec(), k), nearest_to(search, own))
        })?;
        let specification = self.specification;
        let (candidates, nearest) = found.unwrap_or_else(|| {
            let others = specification.ids().filter(|&other| specification.compares(own, other));
            let nearest = nearest_to(&Graph::new(specification, self.settings.graph), own);
            (others.map(|other| Candidate::new(own, other)).collect(), nearest)
        });
        let mut outcome = self.judge(&vectors, &candidates, |pair| pair.contains(own))?;
        outcome.findings.retain(|finding| finding.requirements().contains(&requirement));
        let copies = specification.statement(own).copies.iter().map(|&copy| (copy, 1.0));
        let others =
            nearest.into_iter().map(|(it, closeness)| (specification.statement(it).first(), closeness));
        outcome.nearest = copies.filter(|it| it.0 != requirement).chain(others).collect();
        Ok(outcome)
    }

    /// Judges two different statements exactly as [`Self::run`] does, even if they are not retrieved.
    pub fn trace(
        &mut self,
        pair @ Candidate(a, b): Candidate,
        examined: &Examined,
    ) -> Result<PairTrace, Error> {
        let vectors = self.vectors()?;
        let mut candidates = self.retrieve(&vectors, examined)?;
        let is_retrieved =
            candidates.binary_search(&pair).inspect_err(|&at| candidates.insert(at, pair)).is_ok();
        let rank = self.search(&vectors, |search| {
            let place =
                |of, other| search.neighbours(of, MAX_RANK).iter().position(|it| it.statement == other);
            place(a, b).into_iter().chain(place(b, a)).min().map(|place| place + 1)
        })?;
        let retrieval = RetrievalScores {
            is_retrieved,
            rank: rank.flatten(),
            graph: Graph::new(self.specification, self.settings.graph).closeness(a, b),
            vector: self.settings.uses_vectors().then(|| vectors.closeness(a, b)),
        };

        let comparer = self.comparer(&vectors, &candidates)?;
        let cascade = self.cascade(&comparer);
        let judgement = cascade.screen().into_iter().find(|it| it.pair() == pair);
        let mut judgement = judgement.expect("the pair is among the candidates");
        cascade.finish(std::slice::from_mut(&mut judgement), self.models, self.ledger)?;
        let mut sets = self.prove(&vectors, comparer.statistics())?;
        sets.retain(|set| {
            pair.requirements(self.specification).iter().all(|it| set.requirements().contains(it))
        });
        Ok(PairTrace {
            sets,
            retrieval,
            entities: comparer.statistics().shared(a, b),
            finding: cascade.finding(&judgement),
            is_confident: cascade.is_reported(&judgement),
            judgement,
        })
    }

    /// Only the conflicts among three or more statements.
    pub fn sets(&mut self) -> Result<Vec<Finding>, Error> {
        let vectors = self.vectors()?;
        self.prove(&vectors, &TermStatistics::new(self.specification))
    }

    /// A vector for each statement, or none if the settings need none.
    pub fn vectors(&mut self) -> Result<Vectors, Error> {
        if !self.settings.uses_vectors() {
            return Ok(Vectors::default());
        }
        let texts = self.specification.ids().map(|it| self.specification.text(it)).collect_vec();
        self.models.embed(&texts, self.ledger)
    }

    /// The candidates that are not `examined` yet, sorted.
    pub fn retrieve(&mut self, vectors: &Vectors, examined: &Examined) -> Result<Vec<Candidate>, Error> {
        let (all, k) = (self.specification.ids().collect_vec(), self.settings.neighbours);
        let found = self.search(vectors, |search| retrieve::candidates(search, &all, k))?;
        let mut candidates = found.unwrap_or_else(|| retrieve::all_pairs(self.specification));
        if self.specification.has_two_documents() && self.settings.retriever != Retriever::AllPairs {
            let graph = self.graph();
            let within = self.indexes(graph.as_ref(), vectors).search(|it| retrieve::candidates(it, &all, k));
            candidates = candidates.into_iter().merge(within.unwrap_or_default()).dedup().collect();
        }
        candidates.retain(|pair| !examined.contains(&pair.requirements(self.specification)));
        Ok(candidates)
    }

    /// Prepares the comparison of the candidates, with embeddings if the judge uses them.
    pub fn comparer<'s>(
        &mut self,
        vectors: &'s Vectors,
        candidates: &'s [Candidate],
    ) -> Result<Comparer<'s>, Error>
    where
        'a: 's,
    {
        self.ledger.enter(Stage::Judge);
        if self.settings.judge != Judge::Cascade {
            return Ok(Comparer::new(self.specification, candidates));
        }
        Comparer::with_embeddings(self.specification, candidates, vectors, |texts| {
            let vectors = self.models.embed(texts, self.ledger);
            self.ledger.enter(Stage::Judge);
            vectors
        })
    }

    /// The judge that the settings choose, with the weights that ship.
    pub fn cascade<'c>(&self, comparer: &'c Comparer<'c>) -> Cascade<'c> {
        let Settings { judge, min_confidence, .. } = *self.settings;
        Cascade { comparer, classifiers: Classifiers::fitted(), judge, min_confidence }
    }

    /// Calls `query`, unless every pair is to be judged. With stores, it may take several calls.
    fn search<T>(
        &mut self,
        vectors: &Vectors,
        query: impl Fn(&dyn NeighbourSearch) -> T,
    ) -> Result<Option<T>, Error> {
        self.ledger.enter(Stage::Retrieve);
        let graph = self.graph();
        let indexes = self.indexes(graph.as_ref(), vectors);
        // A store's searches cannot be limited to one side.
        if self.specification.has_two_sides() {
            return Ok(indexes.search_across(self.specification, query));
        }
        let Some(stores) = &mut self.stores else { return Ok(indexes.search(query)) };
        stores.sync(self.specification, indexes.vectors, self.ledger)?;
        stores.search(indexes, self.ledger, query)
    }

    fn graph(&self) -> Option<Graph> {
        self.settings.retriever.has_graph().then(|| Graph::new(self.specification, self.settings.graph))
    }

    fn indexes<'i>(&self, graph: Option<&'i Graph>, vectors: &'i Vectors) -> Indexes<'i> {
        Indexes { graph, vectors: self.settings.retriever.has_vectors().then_some(vectors) }
    }
}

fn nearest_to(search: &dyn NeighbourSearch, own: StatementId) -> Vec<(StatementId, f32)> {
    let neighbours = search.neighbours(own, NEAREST).into_iter();
    neighbours.map(|it| (it.statement, search.closeness(own, it.statement))).collect()
}
