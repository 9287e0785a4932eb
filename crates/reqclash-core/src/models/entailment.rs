//! Asking the entailment model: within the budget, and only what the cache lacks and the judge needs.

use itertools::Itertools;
use reqclash_energy::Usage;
use reqclash_infer::{Entailer, Entailment, Precision, Task};

use super::{Models, REHEARSED};
use crate::workshop::Outputs;
use crate::{Error, Ledger, Pace, Progress, Stage, cache, pace};

/// Pairs between two reports of progress, and two looks at the budget.
const PAIRS_PER_BATCH: usize = 16;

const TOO_LONG: &str = "together they are too long for the entailment model; split the longer one";

/// A premise and a hypothesis.
type Question<'t> = [&'t str; 2];

/// What was said of a pair, or why it was not judged.
type Heard<T> = Result<T, String>;

/// What the entailment model says of a second text, given a first.
#[derive(Clone, Copy, Debug)]
pub struct Opinion {
    /// The probability that it is false.
    pub contradiction: f32,
    /// The probability that it is true.
    pub entailment: f32,
}

/// The work that a dry run has spared the large models.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rehearsal {
    /// For the entailment model, not counting those in the cache.
    pub entailment_pairs: usize,
    /// At most this many for the language model.
    pub slm_pairs: usize,
    characters: usize,
}

impl Models<'_> {
    /// For each pair of texts an opinion in both directions, or why there is none. The first pairs are asked first.
    pub fn entail(
        &mut self,
        pairs: &[Question<'_>],
        ledger: &mut Ledger,
    ) -> Result<Vec<Heard<[Opinion; 2]>>, Error> {
        let answers = self.entail_while(pairs, |_, _| true, ledger)?;
        Ok(answers.into_iter().filter_map(Result::transpose).collect())
    }

    /// The same, but a pair is turned round only if it `is_open` after the first opinion. If not, it gets `None`.
    pub(crate) fn entail_while(
        &mut self,
        pairs: &[Question<'_>],
        is_open: impl Fn(usize, Opinion) -> bool,
        ledger: &mut Ledger,
    ) -> Result<Vec<Heard<Option<[Opinion; 2]>>>, Error> {
        let questions = pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect_vec();
        let outputs = if self.rehearsal.is_some() {
            // A model that is not here has answered nothing yet.
            _ = self.entailer.fetch(&self.workshop.hub.clone().offline(true), &|_| {});
            self.workshop.look_up(&self.entailer, &questions)
        } else {
            self.workshop.recall(&mut self.entailer, &questions, Stage::Entail, ledger)?
        };
        let mut hearing = Hearing { pairs, is_open, outputs };
        let waiting = (0..pairs.len()).filter(|&at| hearing.next_question(at).is_some()).collect_vec();
        if let Some(rehearsal) = &mut self.rehearsal {
            rehearsal.entailment_pairs += waiting.len();
            // At most: some pairs will be settled by their first direction.
            rehearsal.characters += 2 * pace::characters(&waiting.iter().map(|&at| pairs[at]).collect_vec());
        } else {
            self.hear(&mut hearing, &waiting, ledger)?;
        }
        let unasked = ledger.stopped().map_or(REHEARSED.to_owned(), |stop| stop.to_string());
        let explain = |gap| if let Gap::Unasked(_) = gap { unasked.clone() } else { TOO_LONG.to_owned() };
        Ok((0..pairs.len()).map(|at| hearing.answer(at).map_err(explain)).collect())
    }

    fn hear(
        &mut self,
        hearing: &mut Hearing<'_, '_, impl Fn(usize, Opinion) -> bool>,
        waiting: &[usize],
        ledger: &mut Ledger,
    ) -> Result<(), Error> {
        let mut rest = waiting;
        while !rest.is_empty()
            && let Ok(granted) = ledger.grant(rest.len().min(PAIRS_PER_BATCH))
        {
            let (done, total) = (waiting.len() - rest.len(), waiting.len());
            (self.workshop.progress)(Progress::Judging { done, total });
            let batch;
            (batch, rest) = rest.split_at(granted);
            for _direction in 0..2 {
                let questions =
                    batch.iter().filter_map(|&at| hearing.next_question(at)).unique().collect_vec();
                let model = self.entailer.ready(Entailer::load, Stage::Entail, ledger)?;
                let start = ledger.meters().start();
                let answers = model.classify(&questions.iter().map(|&[a, b]| (a, b)).collect_vec())?;
                self.pace.add(ledger.meters().since(&start), &questions);
                let values = |it: Entailment| vec![it.contradiction, it.entailment];
                let answers = answers.into_iter().map(|it| it.map(values).unwrap_or_default()).collect();
                self.workshop.keep(&mut hearing.outputs, &questions, answers);
            }
        }
        Ok(())
    }

    /// The entailment model's pace in the longest run so far, which the cache remembers.
    pub fn pace(&mut self) -> Option<Pace> {
        let precision = Precision::chosen(Task::Entailment).ok()?.to_string();
        let key = cache::key(self.entailer.name(), &["pace", &precision]);
        let cache = &mut self.workshop.cache;
        let remembered = cache.get(&key).and_then(|values| values.try_into().ok()).map(Pace::from_values);
        let surer = self.pace.surer(remembered.unwrap_or_default())?;
        if remembered.is_none_or(|it| it.to_values() != surer.to_values()) {
            cache.put([(key, &surer.to_values()[..])]);
        }
        Some(surer)
    }

    /// What the entailment model would spend on the pairs of a rehearsal.
    pub fn predict(&mut self, rehearsal: Rehearsal, ledger: &Ledger) -> Result<Usage, Error> {
        Ok(self.pace().map_or_else(|| Pace::probe(ledger), Ok)?.for_characters(rehearsal.characters))
    }
}

/// Some pairs, and what has been said of them so far.
struct Hearing<'a, 't, F> {
    pairs: &'a [Question<'t>],
    is_open: F,
    outputs: Outputs<'t, 2>,
}

/// Why a pair has no answer.
enum Gap<'t> {
    Unasked(Question<'t>),
    TooLong,
}

impl<'t, F: Fn(usize, Opinion) -> bool> Hearing<'_, 't, F> {
    fn answer(&self, at: usize) -> Result<Option<[Opinion; 2]>, Gap<'t>> {
        let opinion = |question| match self.outputs.known.get(&question).ok_or(Gap::Unasked(question))?[..] {
            [contradiction, entailment] => Ok(Opinion { contradiction, entailment }),
            _ => Err(Gap::TooLong),
        };
        let [a, b] = self.pairs[at];
        let first = opinion([a, b])?;
        (self.is_open)(at, first).then(|| Ok([first, opinion([b, a])?])).transpose()
    }

    fn next_question(&self, at: usize) -> Option<Question<'t>> {
        if let Err(Gap::Unasked(question)) = self.answer(at) { Some(question) } else { None }
    }
}
