//! What the stores should hold: every statement of the files, whatever a filter or a group selects.

use std::hash::{Hash, Hasher};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sha2::{Digest as _, Sha256};

use super::{Entry, Point};
use crate::frame::Role;
use crate::specification::entity_names;
use crate::{Specification, Stem};

/// A hash that is never negative.
pub type Digest = i64;

/// What a graph database keeps of a statement.
#[derive(Clone, Debug, Hash)]
pub struct Record {
    /// The ids of the requirements that make it, in the order of the files.
    pub ids: Vec<String>,
    /// As the first of them writes it.
    pub text: String,
    /// The normalised text, then its context. It breaks ties.
    pub content: String,
    /// One for each entity and role.
    pub links: Vec<Link>,
}

/// An entity of a statement.
#[derive(Clone, Debug, Hash)]
pub struct Link {
    /// What identifies it.
    pub entity: Stem,
    /// Its shortest spelling.
    pub name: String,
    /// What it is to the statement.
    pub role: Role,
}

pub(super) struct Corpus(FxHashMap<Digest, Record>);

/// The selected statements, as the stores know them.
#[derive(Default)]
pub(super) struct View {
    /// For each statement.
    pub keys: Vec<Digest>,
    /// By their keys, all but a draft.
    pub statements: FxHashMap<Digest, usize>,
    /// The statement that no store holds.
    pub draft: Option<usize>,
}

impl Corpus {
    pub(super) fn new(specification: &Specification, draft: Option<usize>) -> Self {
        let (requirements, frames) = (specification.requirements(), specification.frames());
        let own = (0..requirements.len()).filter(|&at| Some(at) != draft);
        let names = entity_names(own.clone().map(|at| &frames[at]));
        let record = |(content, copies): (String, Vec<usize>)| {
            let terms = frames[copies[0]].terms.iter().filter(|term| term.is_entity());
            let links = terms.map(|term| (term.stem, term.role)).unique();
            let record = Record {
                ids: copies.iter().map(|&at| requirements[at].id.clone()).collect(),
                text: requirements[copies[0]].text.clone(),
                content,
                links: links
                    .map(|(entity, role)| Link { entity, name: names[&entity].into(), role })
                    .collect(),
            };
            (digest(&record.content), record)
        };
        Self(own.into_group_map_by(|&at| specification.key(at)).into_iter().map(record).collect())
    }

    pub(super) fn has(&self, key: Digest) -> bool {
        self.0.contains_key(&key)
    }

    pub(super) fn record(&self, key: Digest) -> Entry<Record> {
        let item = self.0[&key].clone();
        Entry { key, version: digest(&item), item }
    }

    pub(super) fn point(&self, key: Digest, vector: &[f32]) -> Entry<Point> {
        let text = self.0[&key].text.clone();
        let version = digest(&(&text, vector.iter().map(|it| it.to_bits()).collect_vec()));
        Entry { key, version, item: Point { text, vector: vector.to_vec() } }
    }

    pub(super) fn view(&self, specification: &Specification) -> View {
        let keys = specification.statements().iter().map(|it| digest(&it.key)).collect_vec();
        View {
            draft: keys.iter().position(|&key| !self.has(key)),
            statements: keys.iter().copied().zip(0..).filter(|&(key, _)| self.has(key)).collect(),
            keys,
        }
    }
}

impl View {
    /// Each statement that belongs in the stores, with its key.
    pub(super) fn stored(&self) -> impl Iterator<Item = (usize, Digest)> {
        self.keys.iter().copied().enumerate().filter(|&(at, _)| Some(at) != self.draft)
    }
}

/// If it ever changes, the next sync writes everything anew, and that is all.
fn digest(value: &impl Hash) -> Digest {
    struct Sha(Sha256);

    impl Hasher for Sha {
        fn write(&mut self, bytes: &[u8]) {
            self.0.update(bytes);
        }

        fn finish(&self) -> u64 {
            self.0.clone().finalize()[..8].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
        }
    }

    let mut hasher = Sha(Sha256::new());
    value.hash(&mut hasher);
    (hasher.finish() >> 1).cast_signed()
}
