//! The first step of the cascade: everything that can be said of a pair without a classifier or a large model.

use itertools::Itertools;
use rayon::prelude::*;

use super::compare::{Aligner, Comparison, Embeddings, ResolvedClause};
use super::features::{self, Features, NearestNeighbours};
use super::rules::{self, Clash};
use crate::retrieve::{Candidate, NeighbourSearch, Vectors};
use crate::spec::{Context, PerStatement, Specification, StatementId, TermStatistics};
use crate::{Kind, Verdict};

/// From this many statements on, rules alone skip the pairs that have few words in common. Those are most of the
/// cost, and hold under 1% of the conflicts that rules find. With fewer statements there is little time to save.
const PREFILTER_FROM: usize = 20_000;
/// A pair passes that filter if this share of one statement's words is in the other.
const MIN_CONTAINMENT: f32 = 0.4;

/// What comparing two statements has shown.
#[derive(Debug)]
pub struct Evidence {
    /// The classifier's input.
    pub features: Features,
    /// For each statement, the index of the clause that was compared.
    pub(super) clauses: [usize; 2],
    /// What each rule that fired proposes.
    pub(super) clashes: Vec<Clash>,
    /// Whether the refusal rule fired. Its clash is then the only one.
    pub(super) is_refusal: bool,
    /// How many words or figures differ, if the two have equally many. Inflection, articles and units are ignored.
    pub(super) substitutions: Option<usize>,
    /// Whether both have the same context and the same conditions, none of which is an unnamed command.
    pub(super) has_same_conditions: bool,
    /// Whether they differ in a figure or in polarity.
    pub(super) demands_differ: bool,
}

impl Evidence {
    /// Whether each has a condition that the other lacks.
    pub fn has_separate_situations(&self) -> bool {
        self.features.separate_situations > 0.0
    }

    /// The share of a text's words that the other text has too, for the text where it is lower.
    pub fn coverage(&self) -> f32 {
        self.features.text_coverage_worse
    }

    /// What the rule on limits or rates finds, if one figure is all that differs.
    pub(super) fn figure_clash(&self) -> Option<&Clash> {
        self.clashes
            .iter()
            .find(|it| it.is_of_limits())
            .filter(|_| self.substitutions == Some(1) && self.has_same_conditions)
    }

    /// What each rule that fired proposes, and why.
    pub fn proposals(&self) -> impl Iterator<Item = (Verdict, Kind, &str)> {
        self.clashes.iter().map(|clash| (clash.verdict, clash.kind, clash.conclusion))
    }
}

/// Why a pair is neutral without being classified.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NeutralReason {
    /// The specification is very large, and the two have few words in common.
    FewSharedWords,
    /// Their conditions cannot hold together.
    Exclusive,
    /// No rule fires, and the judge needs one.
    NoRule,
    /// One is the other's child, which may narrow it or make an exception.
    Refinement,
    /// One names the other.
    Citation,
}

/// Which pairs the judge needs evidence about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    AllPairs,
    PairsWithARule,
}

/// Aligns the candidates of a specification, and runs the rules on them.
pub struct Comparer<'s> {
    aligner: Aligner<'s>,
    clauses: PerStatement<Vec<ResolvedClause<'s>>>,
    contexts: PerStatement<Context>,
    candidates: &'s [Candidate],
    neighbours: NearestNeighbours,
}

/// The two clauses on which a pair is judged, and what the rules make of them.
struct ClausePair<'c, 's> {
    indices: [usize; 2],
    comparison: Comparison<'c, 's>,
    clashes: Vec<Clash>,
}

impl<'s> Comparer<'s> {
    /// One that knows the meaning of words only from the thesaurus and the glossary.
    pub fn new(specification: &'s Specification, candidates: &'s [Candidate]) -> Self {
        Self::of(Aligner { statistics: TermStatistics::new(specification), embeddings: None }, candidates)
    }

    /// One that also has the `vectors` of the statements, and gets those of words from `embed`.
    pub fn with_embeddings<E>(
        specification: &'s Specification,
        candidates: &'s [Candidate],
        vectors: &'s Vectors,
        embed: impl FnOnce(&[&str]) -> Result<Vectors, E>,
    ) -> Result<Self, E> {
        let statistics = TermStatistics::new(specification);
        let embeddings = Some(Embeddings::new(&statistics, vectors, embed)?);
        Ok(Self::of(Aligner { statistics, embeddings }, candidates))
    }

    fn of(aligner: Aligner<'s>, candidates: &'s [Candidate]) -> Self {
        let specification = aligner.statistics.specification;
        Self {
            clauses: specification.map(|statement| ResolvedClause::all_of(statement, &aligner)),
            contexts: specification.map(|statement| specification.context(statement)),
            neighbours: NearestNeighbours::new(specification, candidates, |pair| closeness(&aligner, pair)),
            aligner,
            candidates,
        }
    }

    pub(super) fn candidates(&self) -> &[Candidate] {
        self.candidates
    }

    pub(crate) fn statistics(&self) -> &TermStatistics<'s> {
        &self.aligner.statistics
    }

    pub(super) fn specification(&self) -> &'s Specification {
        self.aligner.statistics.specification
    }

    /// For each candidate, the evidence or the reason why it is neutral.
    pub(super) fn compare_all(&self, scope: Scope) -> Vec<Result<Box<Evidence>, NeutralReason>> {
        let mut results: Vec<_> = self.candidates.par_iter().map(|&pair| self.compare(pair, scope)).collect();
        let compared = self.candidates.iter().zip(&mut results);
        let compared =
            compared.filter_map(|(&pair, result)| Some((pair, &mut result.as_mut().ok()?.features)));
        features::add_cluster_features(compared.collect());
        results
    }

    /// Aligns a compared pair again. Few candidates become findings, so that costs less than keeping every alignment.
    pub(super) fn realign(&self, pair: Candidate, evidence: &Evidence) -> Comparison<'_, 's> {
        let clauses = [0, 1].map(|side| &self.clauses[pair.statements()[side]][evidence.clauses[side]]);
        Comparison::new(clauses, &self.aligner)
    }

    fn compare(
        &self,
        pair @ Candidate(a, b): Candidate,
        scope: Scope,
    ) -> Result<Box<Evidence>, NeutralReason> {
        let needs_rule = scope == Scope::PairsWithARule;
        if needs_rule && self.specification().len() >= PREFILTER_FROM && !self.passes_prefilter(pair) {
            return Err(NeutralReason::FewSharedWords);
        }
        let ClausePair { indices, comparison, clashes } =
            self.choose_clauses(pair).ok_or(NeutralReason::Exclusive)?;
        let refusal = rules::refusal::check(&comparison);
        if needs_rule && clashes.is_empty() && refusal.is_none() {
            return Err(NeutralReason::NoRule);
        }
        // A child may narrow its parent, or make an exception under a condition of its own.
        let is_plain_conflict =
            comparison.situation.is_same() && clashes.iter().any(|clash| clash.verdict == Verdict::Conflict);
        if (self.refines(a, b) || self.refines(b, a)) && !is_plain_conflict {
            return Err(NeutralReason::Refinement);
        }
        if self.cites(a, b) || self.cites(b, a) {
            return Err(NeutralReason::Citation);
        }
        let mut features = Features::new(pair, &comparison, &clashes);
        self.neighbours.add_features(pair, closeness(&self.aligner, pair), &mut features);
        let [x, y] = comparison.clauses.map(|it| &it.frame.wording);
        Ok(Box::new(Evidence {
            features,
            clauses: indices,
            is_refusal: refusal.is_some(),
            clashes: refusal.map_or(clashes, |refusal| vec![refusal]),
            substitutions: (x.len() == y.len()).then(|| x.iter().zip(y).filter(|(x, y)| x != y).count()),
            has_same_conditions: comparison.situation.is_same()
                && !comparison.situation.is_unnamed
                && self.contexts[a] == self.contexts[b],
            demands_differ: comparison.demands_differ(),
        }))
    }

    fn passes_prefilter(&self, pair @ Candidate(a, b): Candidate) -> bool {
        self.neighbours.is_closest(pair) || self.statistics().containment(a, b) >= MIN_CONTAINMENT
    }

    /// Chooses one clause of each statement. Two clauses qualify if their conditions can hold together and one is the
    /// other's best match. Among those, a serious clash or close agreement wins.
    fn choose_clauses<'c>(&'c self, Candidate(a, b): Candidate) -> Option<ClausePair<'c, 's>> {
        let (a, b) = (&self.clauses[a], &self.clauses[b]);
        let all = (ResolvedClause::worth_comparing(a, b).into_iter())
            .cartesian_product(ResolvedClause::worth_comparing(b, a))
            .map(|(i, j)| ([i, j], Comparison::new([&a[i], &b[j]], &self.aligner)));
        let compatible = all.filter(|(_, pair)| !pair.situation.is_exclusive).collect_vec();
        let agreements = compatible.iter().map(|(at, pair)| (*at, pair.agreement())).collect_vec();
        let is_best = |at: [usize; 2], side: usize, own: f32| {
            agreements.iter().all(|(other, agreement)| other[side] != at[side] || *agreement <= own)
        };
        let matched = compatible
            .into_iter()
            .filter(|(at, pair)| (0..2).any(|side| is_best(*at, side, pair.agreement())));
        let rate = |(indices, comparison): ([usize; 2], Comparison<'c, 's>)| {
            let clashes = rules::clashes(&comparison);
            let rating = clashes.iter().map(|clash| clash.support + seriousness(clash.verdict));
            (rating.fold(comparison.agreement(), f32::max), ClausePair { indices, comparison, clashes })
        };
        matched.map(rate).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, best)| best)
    }

    fn refines(&self, child: StatementId, parent: StatementId) -> bool {
        let [child, parent] = [child, parent].map(|it| self.specification().statement(it));
        let mut ancestors = self.specification().requirements().ancestors(child.first());
        ancestors.any(|ancestor| parent.copies.binary_search(&ancestor).is_ok())
    }

    /// Whether one names the other by id, as in "except as R-12 provides". Its author then knew of both.
    fn cites(&self, citing: StatementId, cited: StatementId) -> bool {
        let specification = self.specification();
        let text = specification.text(citing);
        let is_named = |id: &str| {
            let is_whole = |at: usize| {
                let after = text[at + id.len()..].trim_start_matches(['.', '-', '_']);
                !text[..at].ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
            };
            let looks_like_id =
                id.len() > 2 && id.contains(char::is_alphabetic) && id.contains(char::is_numeric);
            looks_like_id && text.match_indices(id).any(|(at, _)| is_whole(at))
        };
        specification.statement(cited).copies.iter().any(|&it| is_named(&specification.requirements()[it].id))
    }
}

/// Added to a clash's support when clauses are chosen, so that a conflict is not hidden by a clause that merely repeats.
fn seriousness(verdict: Verdict) -> f32 {
    match verdict {
        Verdict::Conflict => 0.25,
        Verdict::Mismatch => 0.1,
        Verdict::Duplicate => 0.0,
    }
}

/// The overlap of their words, averaged with the cosine of their vectors if there are any.
fn closeness(aligner: &Aligner<'_>, Candidate(a, b): Candidate) -> f32 {
    let words = aligner.statistics.overlap(a, b);
    aligner
        .embeddings
        .as_ref()
        .map_or(words, |embeddings| words.midpoint(embeddings.statements.closeness(a, b)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::specification;
    use crate::retrieve::all_pairs;

    #[test]
    fn a_pair_passes_the_prefilter_if_one_contains_the_other_or_has_no_closer_partner() {
        let specification = specification(&[
            "The fan shall not run.",
            "The fan shall run at night in the cellar until the damp air is gone from the walls.",
            "The fan shall run at noon in the cellar until the damp air is gone from the walls.",
            "The lamp shall glow red at noon.",
        ]);
        let pairs = all_pairs(&specification);
        let comparer = Comparer::new(&specification, &pairs);
        let passing = pairs.iter().filter(|&&pair| comparer.passes_prefilter(pair));
        let passing = passing.map(|pair| pair.statements().map(StatementId::index)).collect_vec();
        assert_eq!(passing, [[0, 1], [0, 2], [1, 2], [2, 3]]);
        let results = comparer.compare_all(Scope::PairsWithARule);
        assert!(
            !results.iter().any(|it| matches!(it, Err(NeutralReason::FewSharedWords))),
            "it is too small to filter"
        );
    }
}
