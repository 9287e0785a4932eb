//! Everything that can be said of a pair without the entailment model.

use itertools::Itertools;
use rayon::prelude::*;

use super::align::Aligner;
use super::comparison::Comparison;
use super::crowd::Crowds;
use super::provision::Provision;
use super::rules::{self, Clash};
use super::{Belief, Meanings, Signals, Vocabulary, cluster, explain, question};
use crate::retrieve::Candidate;
use crate::{Kind, Specification, Verdict};

/// The confidences of the two rules that decide alone. They are set by judgement, not fitted.
const ONE_FIGURE: f32 = 0.95;
const REFUSAL: f32 = 0.75;

/// The evidence about one pair.
#[derive(Clone, Debug)]
pub struct Assessment {
    /// The two statements.
    pub pair: Candidate,
    /// The evidence as numbers.
    pub signals: Signals,
    pub(super) clashes: Vec<Clash>,
    /// The clause of each that the evidence is about.
    pub(super) clauses: [usize; 2],
    /// The belief, where it needs no fitted model.
    pub(super) decided: Option<Belief>,
}

/// Why the structure of a pair shows that it is neutral.
#[derive(Clone, Copy, Debug)]
pub enum Dismissal {
    /// Their conditions cannot hold together.
    Exclusive,
    /// One is the other's child, which may narrow it or make an exception.
    Refinement,
    /// One names the other.
    Citation,
}

impl Assessment {
    /// Whether each has a condition that the other lacks.
    pub fn has_separate_situations(&self) -> bool {
        self.signals.separate_situations > 0.0
    }

    /// The smaller of the shares of each text that the other covers.
    pub fn cover(&self) -> f32 {
        self.signals.text_cover_worse
    }

    /// What each rule that fired proposes, and why.
    pub fn proposals(&self) -> impl Iterator<Item = (Verdict, Kind, &str)> {
        self.clashes.iter().map(|clash| (clash.verdict, clash.kind, clash.reason.as_str()))
    }
}

/// The two clauses on which a pair is judged, and what the rules make of them.
struct Focus<'c, 's> {
    clauses: [usize; 2],
    pair: Comparison<'c, 's>,
    clashes: Vec<Clash>,
}

/// Aligns pairs and runs the rules on them.
pub struct Assessor<'a> {
    pub(super) aligner: Aligner<'a>,
    /// Of each statement.
    provisions: Vec<Vec<Provision<'a>>>,
    pub(super) crowds: Crowds,
}

impl<'a> Assessor<'a> {
    /// An assessor for these candidates. Without `meanings` it knows words only by the thesaurus.
    pub fn new(
        vocabulary: &'a Vocabulary<'a>,
        meanings: Option<&'a Meanings<'a>>,
        candidates: &[Candidate],
    ) -> Self {
        let aligner = Aligner { vocabulary, meanings };
        let statements = (0..vocabulary.specification.statements().len()).into_par_iter();
        let provisions = statements.map(|statement| Provision::all_of(statement, &aligner)).collect();
        let mut this = Self { aligner, provisions, crowds: Crowds::default() };
        this.crowds = Crowds::new(candidates, |pair| this.closeness(pair));
        this
    }

    pub(super) fn specification(&self) -> &'a Specification {
        self.aligner.vocabulary.specification
    }

    /// The evidence about each candidate, except those whose structure shows that they are neutral.
    pub fn assess(&self, candidates: &[Candidate]) -> Vec<Assessment> {
        self.assess_where(candidates, |_| true)
    }

    /// The same, for those on which a rule fires. The others prove nothing, so they are not missed in a cluster.
    pub(super) fn assess_clashing(&self, candidates: &[Candidate]) -> Vec<Assessment> {
        self.assess_where(candidates, |it| {
            !it.clashes.is_empty() || rules::refusal::check(&it.pair).is_some()
        })
    }

    fn assess_where(
        &self,
        candidates: &[Candidate],
        is_wanted: fn(&Focus<'_, '_>) -> bool,
    ) -> Vec<Assessment> {
        let assess = |&pair: &Candidate| self.measure(pair, self.most_telling(pair).filter(is_wanted)?).ok();
        let mut assessments: Vec<_> = candidates.par_iter().filter_map(assess).collect();
        cluster::mark(&mut assessments);
        assessments
    }

    pub(crate) fn assess_alone(&self, pair: Candidate) -> Result<Assessment, Dismissal> {
        self.measure(pair, self.most_telling(pair).ok_or(Dismissal::Exclusive)?)
    }

    fn measure(&self, (a, b): Candidate, focus: Focus<'_, '_>) -> Result<Assessment, Dismissal> {
        let Focus { clauses, pair, mut clashes } = focus;
        let is_family = self.is_refinement(a, b) || self.is_refinement(b, a);
        // A child may narrow its parent, or make an exception under a condition of its own.
        let is_plain_conflict =
            clashes.iter().any(|clash| clash.verdict == Verdict::Conflict) && pair.situation.is_same();
        if is_family && !is_plain_conflict {
            return Err(Dismissal::Refinement);
        }
        if self.cites(a, b) || self.cites(b, a) {
            return Err(Dismissal::Citation);
        }
        let mut signals = Signals::new(&pair, &pair.whole_texts(), &clashes);
        self.crowds.mark((a, b), self.closeness((a, b)), &mut signals);
        if let Some(meanings) = self.aligner.meanings {
            signals.text_cosine = meanings.statements.cosine(a, b);
            signals.effect_cosine = meanings.effects.cosine(a, b);
            signals.situation_cosine = signals.both_conditional * meanings.situations.cosine(a, b);
        }
        let [x, y] = pair.provisions.map(|it| &it.frame.wording);
        // A copy differs only in inflection, articles, units, or "shall" and "must".
        let is_copy = x == y
            && pair.situation.is_same()
            && !pair.situation.is_unnamed
            && signals.has_placeholder == 0.0;
        // Where one figure is all that differs, the intervals are the whole story.
        let differs_once = x.len() == y.len() && x.iter().zip(y).filter(|(x, y)| x != y).count() == 1;
        let by_limits = clashes.iter().find(|clash| matches!(clash.kind, Kind::Bound | Kind::Frequency));
        let by_limits =
            by_limits.filter(|_| differs_once && pair.situation.is_same() && !pair.situation.is_unnamed);
        let by_limits = by_limits.map(|clash| Belief::only(clash.verdict, ONE_FIGURE));
        let mut decided = is_copy.then(|| Belief::only(Verdict::Duplicate, 1.0)).or(by_limits);
        if let Some(refusal) = rules::refusal::check(&pair) {
            (clashes, decided) = (vec![refusal], Some(Belief::only(Verdict::Conflict, REFUSAL)));
        }
        Ok(Assessment { pair: (a, b), signals, clashes, clauses, decided })
    }

    /// The two texts in the form in which the entailment model is asked about them.
    pub fn question(&self, assessment: &Assessment) -> [String; 2] {
        let (a, b) = assessment.pair;
        [0, 1].map(|side| question::text(self.specification(), [a, b][side], assessment.clauses[side]))
    }

    /// Words the verdict on an assessed pair. It is aligned anew: few candidates become findings, so that
    /// costs less than keeping the alignment of each.
    pub(super) fn explain(&self, assessment: &Assessment, verdict: Verdict) -> explain::Explanation {
        let (a, b) = assessment.pair;
        let provisions = [0, 1].map(|side| &self.provisions[[a, b][side]][assessment.clauses[side]]);
        explain::explain(&Comparison::new(provisions, &self.aligner), assessment, verdict)
    }

    /// Among the clauses that can apply together and are each other's best match, the pair with the gravest clash.
    fn most_telling<'c>(&'c self, (a, b): Candidate) -> Option<Focus<'c, 'a>> {
        let (a, b) = (&self.provisions[a], &self.provisions[b]);
        let all = (0..a.len())
            .cartesian_product(0..b.len())
            .map(|(i, j)| ([i, j], Comparison::new([&a[i], &b[j]], &self.aligner)));
        let open = all.filter(|(_, pair)| !pair.situation.is_exclusive).collect_vec();
        let agreements = open.iter().map(|(at, pair)| (*at, pair.agreement())).collect_vec();
        let is_best = |at: [usize; 2], side: usize, own: f32| {
            agreements.iter().all(|(other, agreement)| other[side] != at[side] || *agreement <= own)
        };
        let matched =
            open.into_iter().filter(|(at, pair)| (0..2).any(|side| is_best(*at, side, pair.agreement())));
        let weigh = |(at, pair): ([usize; 2], Comparison<'c, 'a>)| {
            let clashes = rules::clashes(&pair);
            let gravity = |clash: &Clash| clash.support + [0.25, 0.1, 0.0][clash.verdict as usize];
            (
                clashes.iter().map(gravity).fold(pair.agreement(), f32::max),
                Focus { clauses: at, pair, clashes },
            )
        };
        matched.map(weigh).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, best)| best)
    }

    fn closeness(&self, (a, b): Candidate) -> f32 {
        let words = self.aligner.vocabulary.overlap(a, b);
        self.aligner.meanings.map_or(words, |meanings| words.midpoint(meanings.statements.cosine(a, b)))
    }

    fn is_refinement(&self, child: usize, parent: usize) -> bool {
        let statements = self.specification().statements();
        self.specification()
            .ancestors(statements[child].first())
            .any(|ancestor| statements[parent].copies.binary_search(&ancestor).is_ok())
    }

    /// Whether one names the other by id, as in "except as R-12 provides". Its author knew of both.
    fn cites(&self, citing: usize, cited: usize) -> bool {
        let specification = self.specification();
        let id = &specification.requirements()[specification.statements()[cited].first()].id;
        let text = specification.text(citing);
        let is_whole = |at: usize| {
            let after = text[at + id.len()..].trim_start_matches(['.', '-', '_']);
            !text[..at].ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
        };
        let looks_like_id = id.len() > 2 && id.contains(char::is_alphabetic) && id.contains(char::is_numeric);
        looks_like_id && text.match_indices(id.as_str()).any(|(at, _)| is_whole(at))
    }
}
