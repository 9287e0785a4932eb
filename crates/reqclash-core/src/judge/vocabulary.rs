//! What the specification itself says about its words: which are telling, and which name different things.

use std::cmp::Reverse;
use std::sync::OnceLock;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::Specification;
use crate::frame::{Form, Term};
use crate::glossary::Contrast;
use crate::lexicon::{Stem, Tags};
use crate::retrieve::Candidate;

/// What a word such as "provide" weighs beside one that names something.
const LIGHT: f32 = 0.3;
/// How many of a word's statements are searched for another word.
const SAMPLE: usize = 64;
/// The terms of a sentence of ordinary length.
const SHORT: usize = 32;

#[derive(Debug)]
struct Entry {
    number: usize,
    statements: Vec<u32>,
    /// The stems of a sample of those statements.
    companions: OnceLock<FxHashSet<Stem>>,
}

/// The terms of a specification.
#[derive(Debug)]
pub struct Vocabulary<'s> {
    pub(super) specification: &'s Specification,
    entries: FxHashMap<Stem, Entry>,
    words: Vec<SmolStr>,
    /// For each statement its terms, in the order of the text.
    weights: Vec<Vec<(Stem, f32)>>,
    /// For each statement its stems, ascending.
    stems: Vec<Vec<Stem>>,
}

impl<'s> Vocabulary<'s> {
    /// Counts the terms of every statement.
    pub fn new(specification: &'s Specification) -> Self {
        let (mut entries, mut words) = (FxHashMap::<Stem, Entry>::default(), Vec::<SmolStr>::new());
        for statement in 0..specification.statements().len() {
            for term in &specification.frame(statement).terms {
                let entry = entries.entry(term.stem).or_insert_with(|| {
                    words.push(term.word.clone());
                    Entry { number: words.len() - 1, statements: Vec::new(), companions: OnceLock::new() }
                });
                if term.word.len() < words[entry.number].len() {
                    words[entry.number] = term.word.clone();
                }
                if entry.statements.last() != Some(&(statement as u32)) {
                    entry.statements.push(statement as u32);
                }
            }
        }
        let mut this = Self { specification, entries, words, weights: Vec::new(), stems: Vec::new() };
        let weigh = |statement: usize| {
            let terms = &specification.frame(statement).terms;
            let weights = terms.iter().map(|term| (term.stem, this.weight(term))).collect_vec();
            (weights, terms.iter().map(|term| term.stem).sorted_unstable().collect_vec())
        };
        (this.weights, this.stems) = (0..specification.statements().len()).into_par_iter().map(weigh).unzip();
        this
    }

    /// The shortest spelling of each stem, by its number.
    pub(super) fn words(&self) -> &[SmolStr] {
        &self.words
    }

    pub(super) fn number(&self, stem: Stem) -> Option<usize> {
        self.entries.get(&stem).map(|entry| entry.number)
    }

    /// How much a term says about what is governed, from 0 to 1. It depends on the share of
    /// statements that use the term, and so not on the size of the specification.
    pub(super) fn weight(&self, term: &Term) -> f32 {
        let share =
            self.statements(term.stem).len() as f32 / (self.specification.statements().len() + 20) as f32;
        let is_light = term.is_light() || term.form == Form::Placeholder;
        (if is_light { LIGHT } else { 1.0 }) / (1.0 + 6.0 * share)
    }

    /// The share of two statements' weight that lies in terms of both.
    pub(super) fn overlap(&self, a: usize, b: usize) -> f32 {
        self.share(&[(a, b), (b, a)])
    }

    /// The same for the one of the two that has more of its weight there.
    pub(super) fn containment(&self, a: usize, b: usize) -> f32 {
        self.share(&[(a, b)]).max(self.share(&[(b, a)]))
    }

    fn share(&self, sides: &[(usize, usize)]) -> f32 {
        let (mut shared, mut all) = (0.0, f32::EPSILON);
        for &(own, other) in sides {
            for &(stem, weight) in &self.weights[own] {
                all += weight;
                shared += weight * f32::from(self.uses(other, stem));
            }
        }
        shared / all
    }

    /// The order of promise, for a judge that knows nothing else of the pairs.
    pub(crate) fn most_alike_first(&self, mut pairs: Vec<Candidate>) -> Vec<Candidate> {
        // The bits of a float that is not negative sort as it does.
        pairs.sort_by_cached_key(|&(a, b)| Reverse(self.overlap(a, b).to_bits()));
        pairs
    }

    /// The terms that two statements share, the most telling first.
    pub(crate) fn shared(&self, a: usize, b: usize) -> Vec<String> {
        let is_shared = |term: &&Term| {
            !term.is_light()
                && !term.has(Tags::FUNCTION)
                && term.form != Form::Placeholder
                && self.uses(b, term.stem)
        };
        let terms = self.specification.frame(a).terms.iter().filter(is_shared).unique_by(|term| term.stem);
        terms
            .sorted_by_key(|term| self.statements(term.stem).len())
            .map(|term| term.word.to_string())
            .collect()
    }

    /// The statements that use a stem, ascending.
    pub(super) fn statements(&self, stem: Stem) -> &[u32] {
        self.entries.get(&stem).map_or(&[], |entry| &entry.statements)
    }

    fn uses(&self, statement: usize, stem: Stem) -> bool {
        let stems = &self.stems[statement];
        // A short list is read whole, since that has no branch to mispredict.
        if stems.len() <= SHORT {
            stems.iter().fold(false, |found, &own| found | (own == stem))
        } else {
            stems.binary_search(&stem).is_ok()
        }
    }

    /// Whether one statement uses both stems. An author who writes both means two things.
    pub(super) fn are_used_together(&self, a: Stem, b: Stem) -> bool {
        let Some((x, y)) = self.entries.get(&a).zip(self.entries.get(&b)) else { return false };
        let (rarer, other) = if x.statements.len() <= y.statements.len() { (x, b) } else { (y, a) };
        let sample = rarer.statements.iter().take(SAMPLE).flat_map(|&at| &self.stems[at as usize]);
        rarer.companions.get_or_init(|| sample.copied().collect()).contains(&other)
    }

    pub(super) fn contrast(&self, a: Stem, b: Stem) -> Option<Contrast> {
        self.specification.contrasts.get(&(a, b)).copied()
    }
}
