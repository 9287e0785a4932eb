//! The result of a check, from which every output format is rendered.

mod footprint;
mod forecast;

use std::collections::BTreeMap;

pub use footprint::{Cost, Footprint, Method, Stage};
pub use forecast::Forecast;
use reqclash_core::Outcome;
use reqclash_core::models::Identity;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::finding::sentence;
use crate::loaded::LoadedSpecification;
use crate::{
    Change, Finding, Neighbour, Notice, Parties, Party, Record, SCHEMA, Side, Skipped, Stop, Unjudged,
};

/// The result of a check.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of this structure as JSON.
    pub schema: u32,
    /// The version of reqclash.
    pub version: String,
    /// The files, pages and rows that may hold requirements and could not be read.
    pub unread: Vec<Skipped>,
    /// The conflicts, then the mismatches, then the duplicates. Within each verdict the most confident comes
    /// first.
    pub findings: Vec<Finding>,
    /// The decided findings that no longer occur because a requirement was edited or removed.
    pub resolved: Vec<Record>,
    /// The decided findings that this check did not examine: a filter or a budget left them out, their files
    /// were not read, or they were found with other settings.
    pub unexamined: Vec<Record>,
    /// The pairs that needed a model and got no answer. They are not known to be neutral.
    pub not_judged: Vec<Unjudged>,
    /// The two sides, in a check against other files.
    pub against: Option<Parties>,
    /// What became of the other findings, in a check since an older version. `findings` then holds only the new ones.
    pub since: Option<Change>,
    /// For a draft, the requirements that are nearest to it, the nearest first.
    pub nearest: Option<Vec<Neighbour>>,
    /// For a draft that replaces a requirement, the findings of that requirement that would go away.
    pub would_resolve: Option<Vec<Finding>>,
    /// Why the check ended with work left, if it did.
    pub stopped: Option<Stop>,
    /// How many requirements and pairs were examined.
    pub counts: Counts,
    /// The files that requirements were read from.
    pub inputs: Vec<Input>,
    /// The settings that affect the findings, by their keys in `reqclash.toml`.
    pub settings: BTreeMap<String, String>,
    /// The models that were needed.
    pub models: Vec<Model>,
    /// Problems that did not stop the check, such as a cache that cannot be written.
    pub notices: Vec<Notice>,
    /// What the check cost.
    pub footprint: Footprint,
}

/// How many requirements and pairs a check examined.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// The requirements that were checked.
    pub requirements: usize,
    /// The files, rows and sentences that are not requirements, and the requirements that a filter left out.
    pub skipped: usize,
    /// All pairs of requirements or, in a check against other files, those with one on each side.
    pub possible_pairs: u64,
    /// The pairs that were retrieved and examined. Identical requirements count as one.
    pub candidates: usize,
    /// The possible pairs that were not retrieved.
    pub never_examined: u64,
    /// The candidates that a large model judged, in this run or in a cached one.
    pub model_judged: usize,
    /// The candidates that the language model judged. They also count in `model_judged`.
    pub slm_judged: usize,
    /// The candidates that needed a model and got no answer.
    pub not_judged: usize,
    /// The tokens that the language model read in this run. A cached reply takes none.
    pub tokens_in: usize,
    /// The tokens that the language model wrote in this run.
    pub tokens_out: usize,
}

/// A file that a check read.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Input {
    /// The file's path, as it was given.
    pub source: String,
    /// The SHA-256 hash of the file, in hexadecimal.
    pub sha256: String,
    /// Whose it is, in a check against other files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub party: Option<Party>,
}

/// A model that a check used.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Model {
    /// Its name on the hub or on a chat server, or its folder.
    pub name: String,
    /// The revision that identifies its files, or the server's address.
    pub revision: String,
    /// Its numeric precision, which changes confidences slightly: `int8`, `bf16` or `f32`. A server has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub precision: Option<String>,
}

impl Model {
    pub(crate) fn new(identity: &Identity) -> Self {
        Self {
            name: identity.name().to_owned(),
            revision: identity.revision().to_owned(),
            precision: identity.precision().map(|it| it.to_string()),
        }
    }
}

impl Report {
    /// Whether all input was read, the check ran to its end, and every pair that needed a model got an answer.
    pub fn is_complete(&self) -> bool {
        self.unread.is_empty() && self.stopped.is_none() && self.not_judged.is_empty()
    }

    /// Marks every finding as new. The caller fills in the decisions, the models and the settings.
    pub(crate) fn new(
        loaded: LoadedSpecification,
        outcome: Outcome,
        possible_pairs: u64,
        footprint: Footprint,
    ) -> Self {
        let (all, requirements) = (&loaded.requirements, loaded.selected().count());
        let parties: FxHashMap<_, _> =
            all.iter().filter_map(|(_, it)| Some((&*it.source, it.party?))).collect();
        let input = |(source, sha256): &(String, String)| Input {
            source: source.clone(),
            sha256: sha256.clone(),
            party: parties.get(source.as_str()).copied(),
        };
        let unjudged = |pair: &reqclash_core::Unjudged| Unjudged {
            reason: sentence(&pair.reason.text),
            settings: pair.reason.settings.clone(),
            a: Side::new(&all[pair.requirements[0]], &[]),
            b: Side::new(&all[pair.requirements[1]], &[]),
        };

        Self {
            schema: SCHEMA,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            unread: loaded.unread().map(Skipped::new).collect(),
            findings: Finding::numbered(all, outcome.findings, 'F'),
            resolved: Vec::new(),
            unexamined: Vec::new(),
            not_judged: outcome.not_judged.iter().map(unjudged).collect(),
            against: None,
            since: None,
            nearest: None,
            would_resolve: None,
            stopped: None,
            counts: Counts {
                requirements,
                skipped: loaded.skipped.len(),
                possible_pairs,
                candidates: outcome.examined.len(),
                never_examined: possible_pairs.saturating_sub(outcome.examined.len() as u64),
                model_judged: outcome.model_judged,
                slm_judged: outcome.slm_judged,
                not_judged: outcome.not_judged.len(),
                tokens_in: outcome.tokens_in,
                tokens_out: outcome.tokens_out,
            },
            inputs: loaded.hashes.iter().map(input).collect(),
            settings: BTreeMap::new(),
            models: Vec::new(),
            notices: loaded.notices,
            footprint,
        }
    }
}
