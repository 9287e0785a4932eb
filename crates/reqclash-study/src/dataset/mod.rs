//! A file of labelled pairs, as a specification of its distinct texts and a label for each pair.
//!
//! Here a requirement is a text exactly as the file has it. The core merges texts that differ only in case or
//! spacing into one statement, so a result for a statement applies to each of its copies.

mod rows;
mod statistics;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use itertools::Itertools;
use reqclash_core::retrieve::{Candidate, NeighbourSearch};
use reqclash_core::spec::{Glossary, Requirement, RequirementId, Specification, StatementId};
pub use rows::{Row, read_rows};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
pub(crate) use statistics::Statistics;

use crate::Error;

/// The label of a pair. The most severe comes first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the labels are those of the files")]
pub enum Class {
    Conflict,
    Duplicate,
    Neutral,
}

impl Class {
    pub(crate) const ALL: [Self; 3] = [Self::Conflict, Self::Duplicate, Self::Neutral];
}

/// Two requirements by index, the lower first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Pair(pub usize, pub usize);

impl Pair {
    pub(crate) fn new(a: usize, b: usize) -> Self {
        Self(a.min(b), a.max(b))
    }
}

/// One pair file.
#[derive(Debug)]
pub(crate) struct Dataset {
    pub name: String,
    pub specification: Specification,
    pub labels: BTreeMap<Pair, Class>,
    /// The statement of each requirement.
    statements: Vec<StatementId>,
}

impl Dataset {
    pub(crate) fn read(path: &Path) -> Result<(Self, Statistics), Error> {
        Self::parse(path, &fs::read(path).map_err(|cause| Error::in_file(path, cause))?)
    }

    pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<(Self, Statistics), Error> {
        let rows = rows::parse(path, bytes)?;
        let texts = rows.iter().flat_map(|row| &row.texts).unique().collect_vec();
        let indices: BTreeMap<_, _> = texts.iter().copied().zip(0..).collect();
        let mut given = BTreeMap::<Pair, BTreeSet<Class>>::new();
        for row in rows.iter().filter(|row| row.texts[0] != row.texts[1]) {
            let [a, b] = row.texts.each_ref().map(|text| indices[text]);
            given.entry(Pair::new(a, b)).or_default().insert(row.class);
        }
        let labels: BTreeMap<_, _> =
            given.iter().filter_map(|(&pair, classes)| Some((pair, *classes.first()?))).collect();
        if !labels.values().contains(&Class::Conflict) {
            return Err(Error::in_file(
                path,
                "no two texts are labelled Conflict, so there is nothing to find",
            ));
        }

        let requirements =
            texts.into_iter().zip(1..).map(|(text, id)| Requirement::new(format!("R{id}"), text));
        let specification = Specification::new(requirements.collect(), &Glossary::default());
        let statement = |it| specification.statement_of(it).expect("every requirement is in the one group");
        let statements = specification.requirements().ids().map(statement).collect();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let dataset = Self { name, specification, labels, statements };
        let statistics = Statistics {
            sha256: hex::encode(Sha256::digest(bytes)),
            contradictory_pairs: given.values().filter(|classes| classes.len() > 1).count(),
            ..Statistics::of(&rows, &dataset)
        };
        Ok((dataset, statistics))
    }

    /// The number of requirements.
    pub(crate) fn len(&self) -> usize {
        self.statements.len()
    }

    pub(crate) fn text(&self, requirement: usize) -> &str {
        &self.specification.requirements()[RequirementId::new(requirement)].text
    }

    pub(crate) fn texts(&self, Pair(a, b): Pair) -> [&str; 2] {
        [a, b].map(|at| self.text(at))
    }

    /// The statements of two requirements. Both may be the same statement.
    pub(crate) fn statements(&self, Pair(a, b): Pair) -> Candidate {
        Candidate::new(self.statements[a], self.statements[b])
    }

    pub(crate) fn has_duplicates(&self) -> bool {
        self.labels.values().contains(&Class::Duplicate)
    }

    pub(crate) fn conflicts(&self) -> impl Iterator<Item = Pair> {
        self.labels.iter().filter(|&(_, &class)| class == Class::Conflict).map(|(&pair, _)| pair)
    }

    /// Frames the texts again, so that the cost of framing can be measured.
    pub(crate) fn reframe(&self) -> Specification {
        Specification::new(
            self.specification.requirements().iter().map(|(_, it)| it.clone()).collect(),
            &Glossary::default(),
        )
    }

    /// The `k` other requirements nearest to one. Each copy of a statement counts towards `k`.
    pub(crate) fn nearest(&self, retriever: &dyn NeighbourSearch, to: usize, k: usize) -> Vec<usize> {
        let own = self.statements[to];
        let others = retriever.neighbours(own, k).into_iter().map(|it| it.statement);
        let copies =
            std::iter::once(own).chain(others).flat_map(|at| &self.specification.statement(at).copies);
        copies.map(|it| it.index()).filter(|&at| at != to).take(k).collect()
    }

    /// A key that sorts pairs into a random order. It depends only on the seed, the purpose and the two texts.
    pub(crate) fn shuffle_key(&self, pair: Pair, seed: u64, purpose: &str) -> [u8; 32] {
        let parts = self.texts(pair).into_iter().sorted().chain([purpose]);
        let seeded = Sha256::new().chain_update(seed.to_le_bytes());
        parts.fold(seeded, |hash, part| hash.chain_update(part).chain_update([0])).finalize().into()
    }
}

#[cfg(test)]
impl Dataset {
    pub(crate) fn of(rows: &str) -> (Self, Statistics) {
        Self::parse(Path::new("test.csv"), format!("Text1,Text2,Class\n{rows}").as_bytes()).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use reqclash_core::retrieve::{Graph, GraphSettings};

    use super::*;

    #[test]
    fn a_pair_counts_once_under_its_most_severe_label_and_faulty_rows_are_counted() {
        let (dataset, statistics) =
            Dataset::of("a,b c,Neutral\nb c, a ,conflict\na,a,Conflict\na,d,Neutral\nd,a,Neutral\n");
        assert_eq!(dataset.labels, [(Pair(0, 1), Class::Conflict), (Pair(0, 2), Class::Neutral)].into());
        assert_eq!(statistics.rows, [(Class::Conflict, 2), (Class::Neutral, 3)].into());
        assert_eq!(
            (statistics.self_pairs, statistics.contradictory_pairs, statistics.possible_pairs),
            (1, 1, 3)
        );
        assert_eq!((statistics.mean_words, statistics.vocabulary), ([1.2, 1.2], 4));
    }

    #[test]
    fn texts_that_differ_in_case_are_separate_neighbours() {
        let (dataset, _) = Dataset::of(
            "The lid shall lock.,The lid shall not lock.,Conflict\n\
             THE LID SHALL LOCK.,The lid shall hum.,Neutral\n",
        );
        let graph = Graph::new(&dataset.specification, GraphSettings::default());
        assert_eq!(dataset.nearest(&graph, 0, 2), [2, 1]);
        assert_eq!(dataset.nearest(&graph, 1, 2), [0, 2]);
    }
}
