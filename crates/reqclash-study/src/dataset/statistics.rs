//! Statistics of a file of pairs: the paper's Table I, and counts of faulty labels.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::rows::Row;
use super::{Class, Dataset};

/// The counts of one pair file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Statistics {
    pub name: String,
    pub sha256: String,
    pub requirements: usize,
    pub possible_pairs: usize,
    /// The number of rows with each label.
    pub rows: BTreeMap<Class, usize>,
    /// The number of pairs with each label. A pair counts once, in whichever order and however often the file
    /// has it.
    pub pairs: BTreeMap<Class, usize>,
    /// Rows that pair a text with itself. They are left out.
    pub self_pairs: usize,
    /// Pairs with more than one label. The most severe label is used.
    pub contradictory_pairs: usize,
    /// The mean number of words in `Text1` and in `Text2`.
    pub mean_words: [f64; 2],
    /// The number of different words, in lower case.
    pub vocabulary: usize,
}

impl Statistics {
    /// Fills in all fields except `sha256` and `contradictory_pairs`.
    pub(super) fn of(rows: &[Row], dataset: &Dataset) -> Self {
        let requirements = dataset.len();
        let mean_words = |side: usize| {
            rows.iter().map(|row| words(&row.texts[side]).count()).sum::<usize>() as f64 / rows.len() as f64
        };
        let all_words = (0..requirements).flat_map(|at| words(dataset.text(at)));
        Self {
            name: dataset.name.clone(),
            requirements,
            possible_pairs: requirements * requirements.saturating_sub(1) / 2,
            rows: rows.iter().map(|row| row.class).counts().into_iter().collect(),
            pairs: dataset.labels.values().copied().counts().into_iter().collect(),
            self_pairs: rows.iter().filter(|row| row.texts[0] == row.texts[1]).count(),
            mean_words: [0, 1].map(mean_words),
            vocabulary: all_words.map(str::to_lowercase).unique().count(),
            ..Self::default()
        }
    }

    pub(crate) fn labelled_pairs(&self) -> usize {
        self.pairs.values().sum()
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}
