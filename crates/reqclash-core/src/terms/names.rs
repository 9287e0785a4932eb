//! Names that probably mean one thing.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;

use crate::Error;
use crate::frame::{Term, Token, TokenKind};
use crate::lexicon::{Stem, Tags};
use crate::prove::phrase::{Matcher, Phrase};
use crate::prove::sentence::Sentence;
use crate::spec::{RequirementId, Specification, StatementId};

/// Only so many names are compared, the most frequent ones, since each is compared with all.
const MAX_NAMES: usize = 1000;
/// A longer run of words is a description.
const MAX_WORDS: usize = 3;
/// So many statements of each name are compared with those of the other.
const SAMPLED_STATEMENTS: usize = 12;
/// The least score of two names that are listed.
const MIN_SCORE: f32 = 0.61;
/// The weights in that score of the names' likeness, of what is said of them, of their being rivals, and of the rarer
/// one being frequent. Rivals have different authors, or are both often the subject.
const WEIGHTS: [f32; 4] = [0.5, 0.15, 0.15, 0.2];
/// Less alike names are not listed, whatever else speaks for them.
const MIN_LIKENESS: f32 = 0.45;
/// A name with so many uses is frequent.
const FREQUENT: usize = 4;
/// The likeness of an abbreviation to a name with its initials.
const INITIALS: f32 = 0.9;
/// A name is often the subject if it is that of this share of the sentences.
const MIN_SUBJECT_SHARE: f32 = 0.05;

/// A name, and rarer ones that probably mean the same.
#[derive(Debug)]
pub struct SimilarNames {
    /// Two or more, the most frequent first.
    pub names: Vec<Name>,
}

/// A name as the specification writes it.
#[derive(Debug)]
pub struct Name {
    /// Its shortest spelling.
    pub name: String,
    /// How many different texts use it.
    pub count: usize,
    /// The first of them.
    pub example: RequirementId,
}

/// A name with its uses.
struct Usage<'s> {
    written: String,
    phrase: Phrase<'s>,
    /// Each of its words alone.
    words: Vec<Phrase<'s>>,
    statements: Vec<StatementId>,
    is_often_subject: bool,
    /// The files that use it, each with its modal verbs. One author writes "must" and another "shall".
    authors: Vec<(&'s str, Stem)>,
}

pub(super) fn similar(
    sentences: &[Sentence<'_>],
    matcher: &mut Matcher<'_, '_>,
) -> Result<Vec<SimilarNames>, Error> {
    let specification = matcher.statistics.specification;
    let mut usages = usages(sentences, specification);
    matcher.embed(usages.iter_mut().flat_map(|it| it.words.iter_mut().chain([&mut it.phrase])))?;
    let scored = (0..usages.len())
        .tuple_combinations()
        .filter_map(|(a, b)| Some((a, b, score(&usages[a], &usages[b], matcher)?)));
    // A name joins one group at most, and only through that group's most frequent name.
    let mut groups = Vec::<Vec<usize>>::new();
    for (common, rare, _) in scored.sorted_by(|x, y| y.2.total_cmp(&x.2)) {
        let group_of = |name| groups.iter().position(|group| group.contains(&name));
        match (group_of(common), group_of(rare)) {
            (None, None) => groups.push(vec![common, rare]),
            (Some(group), None) if groups[group][0] == common => groups[group].push(rare),
            _ => {}
        }
    }
    let name = |at: usize| {
        let Usage { written, statements, .. } = &usages[at];
        let example =
            statements.iter().map(|&it| specification.statement(it).first()).min().expect("a name is used");
        Name { name: written.clone(), count: statements.len(), example }
    };
    Ok(groups
        .into_iter()
        .map(|group| SimilarNames { names: group.into_iter().sorted().map(name).collect() })
        .collect())
}

/// One use of a name.
struct Use<'s> {
    sentence: &'s Sentence<'s>,
    tokens: Range<usize>,
}

impl<'s> Use<'s> {
    fn all(sentence: &'s Sentence<'s>) -> impl Iterator<Item = Self> {
        let tokens = &sentence.tokens;
        sentence.runs(sentence.whole()).into_iter().filter_map(move |run| {
            let is_noun = |it: &Token| !it.is_adverb() && !it.is_participle() && !it.is_particle();
            let run = run.start..run.clone().rfind(|&at| is_noun(&tokens[at]))? + 1;
            let has_article = tokens[..run.start].last().is_some_and(|it| it.has(Tags::DETERMINER));
            let is_name =
                (has_article || run.start == sentence.subject().start) && !run.contains(&sentence.verb);
            let says_something = sentence.terms(run.clone()).any(|it| !it.is_light() && it.word.len() > 1);
            (is_name && says_something && run.len() <= MAX_WORDS).then_some(Self { sentence, tokens: run })
        })
    }

    fn terms(&self) -> impl Iterator<Item = &'s Term> {
        self.sentence.terms(self.tokens.clone())
    }

    fn is_subject(&self) -> bool {
        self.tokens.end == self.sentence.verb
    }
}

/// The names that are a subject or are used repeatedly, the most frequent first. Other runs of words are seldom names.
fn usages<'s>(sentences: &'s [Sentence<'s>], specification: &'s Specification) -> Vec<Usage<'s>> {
    let usage = |uses: Vec<Use<'s>>| {
        let (statements, subjects) = (
            uses.iter().map(|it| it.sentence.statement).dedup().collect_vec(),
            uses.iter().filter(|it| it.is_subject()).count(),
        );
        let spellings = uses.iter().map(|it| (written(it.sentence, it.tokens.clone()), it));
        let (written, shortest) = spellings.min_by_key(|(written, _)| (written.len(), written.clone()))?;
        let author = |Use { sentence, .. }: &Use<'s>| {
            let source =
                &specification.requirements()[specification.statement(sentence.statement).first()].source;
            (&**source, sentence.tokens[sentence.verb].stem)
        };
        (subjects > 0 || statements.len() > 1).then(|| Usage {
            written,
            phrase: shortest.terms().collect(),
            words: shortest.terms().map(|it| Phrase::from_iter([it])).collect(),
            statements,
            is_often_subject: subjects as f32 >= (MIN_SUBJECT_SHARE * sentences.len() as f32).max(2.0),
            authors: uses.iter().map(author).unique().collect(),
        })
    };
    // Stems would take "imager" for "image".
    let key = |it: &Use<'s>| it.terms().map(|term| term.word.trim_end_matches('s')).collect_vec();
    let all = sentences.iter().flat_map(Use::all).into_group_map_by(key).into_values().filter_map(usage);
    all.sorted_by_cached_key(|it| (Reverse(it.statements.len()), it.written.clone()))
        .take(MAX_NAMES)
        .collect()
}

/// Without the capital that only opens a sentence.
fn written(sentence: &Sentence<'_>, run: Range<usize>) -> String {
    let has_name = sentence.tokens[run.clone()].iter().any(|it| it.kind == TokenKind::Name);
    let words = sentence.quote(run);
    let words = words.trim_end_matches("'s").trim_end_matches("’s");
    if has_name { words.to_owned() } else { words.to_lowercase() }
}

fn score(a: &Usage<'_>, b: &Usage<'_>, matcher: &Matcher<'_, '_>) -> Option<f32> {
    // "Main pump" and "spare pump" are alike only in what they share, so their other words must be alike too.
    let own = |of: &'_ Usage<'_>, other: &Usage<'_>| {
        of.words.iter().positions(|it| !other.phrase.has(it.terms[0].stem)).collect_vec()
    };
    let differing = own(a, b).into_iter().cartesian_product(own(b, a));
    let by_words =
        differing.map(|(x, y)| matcher.similarity_of_names(&a.words[x], &b.words[y])).reduce(f32::max)?;
    let mut likeness = matcher.similarity_of_names(&a.phrase, &b.phrase);
    if a.phrase.terms.iter().any(|it| b.phrase.has(it.stem)) {
        likeness = likeness.min(by_words);
    }
    let are_subjects = a.is_often_subject && b.is_often_subject;
    let context = || {
        let [x, y] = [a, b].map(|it| &it.statements[..it.statements.len().min(SAMPLED_STATEMENTS)]);
        let nearest = |&of: &StatementId| x.iter().map(|&it| matcher.relatedness(of, it)).fold(0.0, f32::max);
        y.iter().map(nearest).sum::<f32>() / y.len() as f32
    };
    for (short, long) in [(a, b), (b, a)].into_iter().filter(|(short, _)| short.is_abbreviation()) {
        let initials: String = long.phrase.terms.iter().filter_map(|it| it.word.chars().next()).collect();
        if short.written.eq_ignore_ascii_case(&initials) {
            likeness = INITIALS;
        } else if are_subjects && !long.is_abbreviation() {
            // The embedding of an abbreviation says little, so what is said of it has to do.
            likeness = likeness.max(context());
        }
    }
    // An author who uses two names in one sentence means two things.
    if likeness < MIN_LIKENESS || a.statements.iter().any(|it| b.statements.binary_search(it).is_ok()) {
        return None;
    }
    let are_rivals = are_subjects || a.authors.iter().all(|it| !b.authors.contains(it));
    let frequency = b.statements.len().min(FREQUENT) as f32 / FREQUENT as f32;
    let signs = [likeness, context(), f32::from(are_rivals), frequency];
    Some(signs.iter().zip(WEIGHTS).map(|(sign, weight)| sign * weight).sum()).filter(|&it| it >= MIN_SCORE)
}

impl Usage<'_> {
    fn is_abbreviation(&self) -> bool {
        self.words.len() == 1
            && self.written.len() > 1
            && self.written.chars().all(|it| it.is_ascii_uppercase())
    }
}
