//! How fast the entailment model is on this machine, for predicting its cost.

use reqclash_energy::{Joules, Method, Usage};
use reqclash_infer::{Precision, SpeedProbe};

use super::cache::{decode_floats, encode_floats};
use crate::Error;
use crate::cost::Ledger;

/// The default model multiplies each token by this many weights.
const WEIGHTS: f64 = 79e6;
/// The time for attention, activations and fetching weights from memory, as a factor on that of the large products.
const OVERHEAD: f64 = 1.25;
/// The mean in English requirements.
const CHARACTERS_PER_TOKEN: f64 = 4.4;

/// Some work of the entailment model, and its cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Throughput {
    seconds: f64,
    cpu_seconds: f64,
    joules: f64,
    /// Each direction of a pair is one input.
    inputs: f64,
    characters: f64,
}

impl Throughput {
    /// Times a few matrix products, and scales that to a model of the default's size. The result counts no inputs.
    pub(super) fn estimate(precision: Precision, ledger: &Ledger) -> Result<Self, Error> {
        let probe = SpeedProbe::new(precision)?;
        let start = ledger.meters().start();
        let characters = probe.run() / (WEIGHTS * OVERHEAD) * CHARACTERS_PER_TOKEN;
        let mut throughput = Self { characters, ..Self::default() };
        throughput.add(ledger.meters().since(&start), &[]);
        Ok(throughput)
    }

    pub(super) fn add(&mut self, usage: Usage, inputs: &[[&str; 2]]) {
        self.seconds += usage.seconds;
        self.cpu_seconds += usage.cpu_seconds;
        self.joules += usage.energy.0;
        self.inputs += inputs.len() as f64;
        self.characters += inputs.as_flattened().iter().map(|text| text.len()).sum::<usize>() as f64;
    }

    /// The one that was measured on more inputs, unless neither has any.
    pub(super) fn longer_run(self, other: Self) -> Option<Self> {
        Some(if other.inputs > self.inputs { other } else { self }).filter(|it| it.inputs > 0.0)
    }

    /// The estimated cost of both directions of so many pairs like those measured.
    pub fn for_pairs(&self, pairs: u64) -> Usage {
        self.times(2.0 * pairs as f64 / self.inputs)
    }

    pub(super) fn for_characters(&self, characters: usize) -> Usage {
        self.times(characters as f64 / self.characters)
    }

    fn times(&self, factor: f64) -> Usage {
        let (seconds, cpu_seconds) = (self.seconds * factor, self.cpu_seconds * factor);
        Usage { seconds, cpu_seconds, energy: Joules(self.joules * factor), method: Method::Estimated }
    }

    pub(super) fn encode(self) -> Vec<u8> {
        encode_floats(
            &[self.seconds, self.cpu_seconds, self.joules, self.inputs, self.characters].map(|it| it as f32),
        )
    }

    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        let values: [f32; 5] = decode_floats(bytes).try_into().ok()?;
        let [seconds, cpu_seconds, joules, inputs, characters] = values.map(f64::from);
        Some(Self { seconds, cpu_seconds, joules, inputs, characters })
    }
}
