//! What the entailment model costs on this machine.

use reqclash_energy::{Joules, Method, Usage};
use reqclash_infer::{Precision, Probe, Task};

use crate::{Error, Ledger};

/// bart-large multiplies each token by this many weights.
const WEIGHTS: f64 = 340e6;
/// Attention, activations and fetching weights from memory, as a factor on the large products.
const OVERHEAD: f64 = 1.25;
/// In English requirements.
const CHARACTERS_PER_TOKEN: f64 = 4.4;

/// Some work of the entailment model, and its cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pace {
    seconds: f64,
    cpu_seconds: f64,
    joules: f64,
    /// One for each direction of a pair.
    questions: f64,
    characters: f64,
}

impl Pace {
    /// From this machine's speed of arithmetic, for a model of the default's size. It says nothing of pairs.
    pub(crate) fn probe(ledger: &Ledger) -> Result<Self, Error> {
        let probe = Probe::new(Precision::chosen(Task::Entailment)?)?;
        let start = ledger.meters().start();
        let characters = probe.run() / (WEIGHTS * OVERHEAD) * CHARACTERS_PER_TOKEN;
        let mut pace = Self { characters, ..Self::default() };
        pace.add(ledger.meters().since(&start), &[]);
        Ok(pace)
    }

    pub(crate) fn add(&mut self, usage: Usage, questions: &[[&str; 2]]) {
        self.seconds += usage.seconds;
        self.cpu_seconds += usage.cpu_seconds;
        self.joules += usage.energy.0;
        self.questions += questions.len() as f64;
        self.characters += characters(questions) as f64;
    }

    /// The one that rests on more work, unless neither rests on any.
    pub(crate) fn surer(self, other: Self) -> Option<Self> {
        Some(if other.questions > self.questions { other } else { self }).filter(|it| it.questions > 0.0)
    }

    /// The estimated cost of so many pairs like those seen.
    pub fn for_pairs(&self, pairs: u64) -> Usage {
        self.times(2.0 * pairs as f64 / self.questions)
    }

    pub(crate) fn for_characters(&self, characters: usize) -> Usage {
        self.times(characters as f64 / self.characters)
    }

    fn times(&self, factor: f64) -> Usage {
        let (seconds, cpu_seconds) = (self.seconds * factor, self.cpu_seconds * factor);
        Usage { seconds, cpu_seconds, energy: Joules(self.joules * factor), method: Method::Estimated }
    }

    pub(crate) fn to_values(self) -> [f32; 5] {
        [self.seconds, self.cpu_seconds, self.joules, self.questions, self.characters].map(|it| it as f32)
    }

    pub(crate) fn from_values(values: [f32; 5]) -> Self {
        let [seconds, cpu_seconds, joules, questions, characters] = values.map(f64::from);
        Self { seconds, cpu_seconds, joules, questions, characters }
    }
}

pub(crate) fn characters(questions: &[[&str; 2]]) -> usize {
    questions.as_flattened().iter().map(|text| text.len()).sum()
}
