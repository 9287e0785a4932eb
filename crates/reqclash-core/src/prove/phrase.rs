//! Whether two phrases name one thing, by their words and by their embeddings.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::Error;
use crate::cost::{Ledger, Stage};
use crate::frame::{Term, TermKind};
use crate::lexicon::{Stem, WordRelation};
use crate::models::Models;
use crate::retrieve::{Vectors, dot};
use crate::spec::{StatementId, TermStatistics};

/// Among this many phrases, each is compared with all. Among more, it is compared only with those that share a word.
const MAX_EXHAUSTIVE: usize = 500;
/// A word that more phrases use than this is then too common to say which to compare.
const MAX_SHARING: usize = 100;

/// Some content words that name a thing, a step or a situation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Phrase<'s> {
    pub terms: Vec<&'s Term>,
    /// Empty until [`Matcher::embed`] has seen it, and without a model.
    vector: Vec<f32>,
}

impl<'s> FromIterator<&'s Term> for Phrase<'s> {
    fn from_iter<I: IntoIterator<Item = &'s Term>>(terms: I) -> Self {
        Self { terms: terms.into_iter().collect(), vector: Vec::new() }
    }
}

impl Phrase<'_> {
    pub(crate) fn text(&self) -> String {
        self.terms.iter().map(|term| &term.word).join(" ")
    }

    pub(crate) fn has(&self, stem: Stem) -> bool {
        self.terms.iter().any(|term| term.stem == stem)
    }
}

/// Compares phrases and statements of one specification.
pub(crate) struct Matcher<'a, 'p> {
    pub statistics: &'a TermStatistics<'a>,
    /// A vector for each statement, and the models. Without them only words are compared.
    pub models: Option<(&'a Vectors, &'a mut Models<'p>)>,
    pub ledger: &'a mut Ledger,
}

impl Matcher<'_, '_> {
    pub(crate) fn embed<'x, 's: 'x>(
        &mut self,
        phrases: impl IntoIterator<Item = &'x mut Phrase<'s>>,
    ) -> Result<(), Error> {
        let Some((_, models)) = &mut self.models else { return Ok(()) };
        let phrases = phrases.into_iter().filter(|it| !it.terms.is_empty()).collect_vec();
        let texts = phrases.iter().map(|it| it.text()).collect_vec();
        if !texts.is_empty() {
            let vectors = models.embed(&texts.iter().map(String::as_str).collect_vec(), self.ledger)?;
            self.ledger.enter(Stage::Judge);
            phrases.into_iter().enumerate().for_each(|(at, phrase)| phrase.vector = vectors.row(at).to_vec());
        }
        Ok(())
    }

    /// How likely it is that the two name one thing, from 0 to 1.
    pub(crate) fn similarity(&self, a: &Phrase<'_>, b: &Phrase<'_>) -> f32 {
        if self.are_contrasted(a, b) { 0.0 } else { self.likeness(a, b) }
    }

    /// Like [`Self::similarity`], but by the embeddings alone if there are any. The thesaurus lists every sense of a
    /// word, so it takes a "terminal" for an "end".
    pub(crate) fn similarity_of_names(&self, a: &Phrase<'_>, b: &Phrase<'_>) -> f32 {
        let similarity = self.similarity(a, b);
        if self.models.is_some() { similarity.min(dot(&a.vector, &b.vector)) } else { similarity }
    }

    /// How alike the two are, even if they are opposites.
    pub(crate) fn likeness(&self, a: &Phrase<'_>, b: &Phrase<'_>) -> f32 {
        let by_words = self.coverage(a, b).midpoint(self.coverage(b, a));
        if a.vector.is_empty() || b.vector.is_empty() {
            by_words
        } else {
            by_words.max(dot(&a.vector, &b.vector))
        }
    }

    /// The share of the first phrase's weight that the second has too, in the same words or in synonyms.
    pub(crate) fn coverage(&self, of: &Phrase<'_>, by: &Phrase<'_>) -> f32 {
        let weight = |term: &&Term| self.statistics.weight(term);
        let covered = of.terms.iter().filter(|term| is_among(term, by));
        covered.map(weight).sum::<f32>() / of.terms.iter().map(weight).sum::<f32>().max(f32::EPSILON)
    }

    /// Whether they differ in a way that is surely meant: "pump 1" and "pump 2", "open" and "close", "fill" and "refill".
    pub(crate) fn are_contrasted(&self, a: &Phrase<'_>, b: &Phrase<'_>) -> bool {
        let is_label = |term: &Term| term.kind == TermKind::Number || term.word.len() == 1;
        let repeats =
            |x: &Term, y: &Term| x.word.strip_prefix("re").is_some_and(|root| Stem::of(root) == y.stem);
        let differ = |(x, y): (&&Term, &&Term)| {
            (is_label(x) && is_label(y))
                || x.senses.relation(y.senses).is_some()
                || repeats(x, y)
                || repeats(y, x)
                || self.statistics.distinction(x.stem, y.stem).is_some()
        };
        let own = |of: &Phrase<'_>, term: &Term| !is_among(term, of);
        a.terms
            .iter()
            .filter(|it| own(b, it))
            .cartesian_product(b.terms.iter().filter(|it| own(a, it)))
            .any(differ)
    }

    /// How near the topics of two statements are, from 0 to 1.
    pub(crate) fn relatedness(&self, a: StatementId, b: StatementId) -> f32 {
        match &self.models {
            Some((vectors, _)) => vectors.cosine(a.index(), b.index()).max(self.statistics.overlap(a, b)),
            None => self.statistics.containment(a, b).midpoint(self.statistics.overlap(a, b)),
        }
    }
}

fn is_among(term: &Term, phrase: &Phrase<'_>) -> bool {
    let is_same =
        |it: &&Term| it.stem == term.stem || it.senses.relation(term.senses) == Some(WordRelation::Synonyms);
    phrase.terms.iter().any(is_same)
}

/// Says which items are worth comparing with some words, so that the work grows linearly.
pub(crate) struct Shortlist {
    count: usize,
    by_stem: FxHashMap<Stem, Vec<usize>>,
}

impl Shortlist {
    /// Takes the words of each item.
    pub(crate) fn new<'t>(items: impl ExactSizeIterator<Item: IntoIterator<Item = &'t Term>>) -> Self {
        let (count, mut by_stem) = (items.len(), FxHashMap::<_, Vec<_>>::default());
        for (at, terms) in items.enumerate().filter(|_| count > MAX_EXHAUSTIVE) {
            terms.into_iter().for_each(|term| by_stem.entry(term.stem).or_default().push(at));
        }
        Self { count, by_stem }
    }

    /// The indices of the items, ascending.
    pub(crate) fn near<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> Vec<usize> {
        if self.count <= MAX_EXHAUSTIVE {
            return (0..self.count).collect();
        }
        let sharing = terms.into_iter().filter_map(|term| self.by_stem.get(&term.stem));
        sharing.filter(|it| it.len() <= MAX_SHARING).flatten().copied().sorted_unstable().dedup().collect()
    }
}
