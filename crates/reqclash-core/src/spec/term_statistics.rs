//! Word counts of a specification. They show which words are distinctive, and which name different things.

use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{Distinction, PerStatement, Specification, StatementId};
use crate::frame::{Term, TermKind};
use crate::lexicon::{Stem, Tags};

/// The weight of a light word such as "provide", where a word that names something has 1.
const LIGHT_WEIGHT: f32 = 0.3;
/// How steeply a word's weight falls with its share of the statements. A word that all use weighs a seventh.
const FREQUENCY_PENALTY: f32 = 6.0;
/// Added to the number of statements, so that words do not all look common in a very short specification.
const SMOOTHING: usize = 20;
/// How many of a word's statements are searched for another word.
const SAMPLED_STATEMENTS: usize = 64;
/// Up to this many stems, a linear search is faster than a binary one, since it has no branch to mispredict.
const LINEAR_SEARCH_LIMIT: usize = 32;

#[derive(Debug)]
struct Entry {
    number: usize,
    statements: Vec<StatementId>,
    /// The stems that occur in a sample of those statements.
    co_occurring: OnceLock<FxHashSet<Stem>>,
}

/// The terms of a specification.
#[derive(Debug)]
pub(crate) struct TermStatistics<'s> {
    pub specification: &'s Specification,
    entries: FxHashMap<Stem, Entry>,
    words: Vec<SmolStr>,
    /// Each statement's terms and their weights, in the order of the text.
    weights: PerStatement<Vec<(Stem, f32)>>,
    /// Each statement's stems, sorted.
    stems: PerStatement<Vec<Stem>>,
}

impl<'s> TermStatistics<'s> {
    /// Counts the terms of every statement.
    pub(crate) fn new(specification: &'s Specification) -> Self {
        let (mut entries, mut words) = (FxHashMap::<Stem, Entry>::default(), Vec::<SmolStr>::new());
        for statement in specification.ids() {
            for term in &specification.frame(statement).terms {
                let entry = entries.entry(term.stem).or_insert_with(|| {
                    words.push(term.word.clone());
                    Entry { number: words.len() - 1, statements: Vec::new(), co_occurring: OnceLock::new() }
                });
                if term.word.len() < words[entry.number].len() {
                    words[entry.number] = term.word.clone();
                }
                if entry.statements.last() != Some(&statement) {
                    entry.statements.push(statement);
                }
            }
        }
        let terms = |statement| specification.frame(statement).terms.iter();
        let stems = specification.map(|it| terms(it).map(|term| term.stem).sorted_unstable().collect());
        let mut this = Self { specification, entries, words, weights: PerStatement::default(), stems };
        this.weights = specification.map(|it| terms(it).map(|term| (term.stem, this.weight(term))).collect());
        this
    }

    /// The shortest spelling of each stem, by its number.
    pub(crate) fn words(&self) -> &[SmolStr] {
        &self.words
    }

    pub(crate) fn number(&self, stem: Stem) -> Option<usize> {
        self.entries.get(&stem).map(|entry| entry.number)
    }

    /// How much a term says about a statement's topic, from 0 to 1. It depends on the share of statements that use the
    /// term, and so not on the size of the specification.
    pub(crate) fn weight(&self, term: &Term) -> f32 {
        let share = self.statements(term.stem).len() as f32 / (self.specification.len() + SMOOTHING) as f32;
        let is_light = term.is_light() || term.kind == TermKind::Placeholder;
        (if is_light { LIGHT_WEIGHT } else { 1.0 }) / (1.0 + FREQUENCY_PENALTY * share)
    }

    /// The share of two statements' weight that lies in terms of both.
    pub(crate) fn overlap(&self, a: StatementId, b: StatementId) -> f32 {
        self.share(&[(a, b), (b, a)])
    }

    /// The share of one statement's weight that lies in terms of both, for the statement where it is higher.
    pub(crate) fn containment(&self, a: StatementId, b: StatementId) -> f32 {
        self.share(&[(a, b)]).max(self.share(&[(b, a)]))
    }

    fn share(&self, sides: &[(StatementId, StatementId)]) -> f32 {
        let (mut shared, mut all) = (0.0, f32::EPSILON);
        for &(own, other) in sides {
            for &(stem, weight) in &self.weights[own] {
                all += weight;
                shared += weight * f32::from(self.uses(other, stem));
            }
        }
        shared / all
    }

    /// The terms that two statements share, the rarest first.
    pub(crate) fn shared(&self, a: StatementId, b: StatementId) -> Vec<String> {
        let is_shared = |term: &&Term| {
            !term.is_light()
                && !term.has(Tags::FUNCTION)
                && term.kind != TermKind::Placeholder
                && self.uses(b, term.stem)
        };
        let terms = self.specification.frame(a).terms.iter().filter(is_shared).unique_by(|term| term.stem);
        terms
            .sorted_by_key(|term| self.statements(term.stem).len())
            .map(|term| term.word.to_string())
            .collect()
    }

    /// The statements that use a stem, ascending.
    pub(crate) fn statements(&self, stem: Stem) -> &[StatementId] {
        self.entries.get(&stem).map_or(&[], |entry| &entry.statements)
    }

    fn uses(&self, statement: StatementId, stem: Stem) -> bool {
        let stems = &self.stems[statement];
        if stems.len() <= LINEAR_SEARCH_LIMIT {
            stems.iter().fold(false, |found, &own| found | (own == stem))
        } else {
            stems.binary_search(&stem).is_ok()
        }
    }

    /// Whether one statement uses both stems, which suggests that they name different things.
    pub(crate) fn are_used_together(&self, a: Stem, b: Stem) -> bool {
        let Some((x, y)) = self.entries.get(&a).zip(self.entries.get(&b)) else { return false };
        let (rarer, other) = if x.statements.len() <= y.statements.len() { (x, b) } else { (y, a) };
        let sample = rarer.statements.iter().take(SAMPLED_STATEMENTS).flat_map(|&at| &self.stems[at]);
        rarer.co_occurring.get_or_init(|| sample.copied().collect()).contains(&other)
    }

    /// What the glossary says of two stems.
    pub(crate) fn distinction(&self, a: Stem, b: Stem) -> Option<Distinction> {
        self.specification.requirements().distinctions.get(&(a, b)).copied()
    }
}
