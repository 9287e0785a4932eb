//! What the stores should hold: every statement of the files, whatever a filter or a group selects.

use std::hash::{Hash, Hasher};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sha2::{Digest as _, Sha256};

use super::backend::{Digest, Entry, Link, Point, Record};
use crate::spec::{PerStatement, RequirementId, Specification, StatementId};

/// The record of every statement, by its key.
pub(super) struct Records(FxHashMap<Digest, Record>);

/// The keys under which the stores hold the selected statements.
#[derive(Default)]
pub(super) struct SelectedKeys {
    pub keys: PerStatement<Digest>,
    /// The statement of each key, without the draft.
    pub statements: FxHashMap<Digest, StatementId>,
    /// The statement that no store holds.
    pub draft: Option<StatementId>,
}

impl Records {
    pub(super) fn new(specification: &Specification, draft: Option<RequirementId>) -> Self {
        let requirements = specification.requirements();
        let own = requirements.ids().filter(|&at| Some(at) != draft);
        let names = requirements.entity_names(own.clone());
        let record = |(content, copies): (String, Vec<RequirementId>)| {
            let terms = requirements.frame(copies[0]).terms.iter().filter(|term| term.is_entity());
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
        Self(own.into_group_map_by(|&at| requirements.key(at)).into_iter().map(record).collect())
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

    pub(super) fn selected_keys(&self, specification: &Specification) -> SelectedKeys {
        let keys = specification.map(|it| digest(&specification.statement(it).key));
        SelectedKeys {
            draft: specification.ids().find(|&it| !self.has(keys[it])),
            statements: specification
                .ids()
                .map(|it| (keys[it], it))
                .filter(|&(key, _)| self.has(key))
                .collect(),
            keys,
        }
    }
}

impl SelectedKeys {
    /// Each statement that belongs in the stores, with its key.
    pub(super) fn stored(&self) -> impl Iterator<Item = (StatementId, Digest)> {
        StatementId::all(self.keys.0.len())
            .map(|it| (it, self.keys[it]))
            .filter(|&(at, _)| Some(at) != self.draft)
    }
}

/// This hash need not be stable. If it changes, the next sync only writes every entry again.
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
