//! A seeded sample that is stratified by class, so that rare classes are kept.

use itertools::Itertools;

use crate::dataset::{Dataset, Pair};

/// Returns at most `size` of the labelled `pairs`, sorted. Each class gets an equal share, and what a rare
/// class cannot fill goes to the others. A pair has the same random key in every draw, so the samples of two
/// retrievers overlap as far as possible.
pub(super) fn draw(dataset: &Dataset, pairs: &[Pair], size: Option<usize>, seed: u64) -> Vec<Pair> {
    let size = size.unwrap_or(pairs.len());
    let shuffled =
        pairs.iter().copied().sorted_by_cached_key(|&pair| dataset.shuffle_key(pair, seed, "sample"));
    let classes = shuffled.into_group_map_by(|pair| dataset.labels[pair]);
    let mut sample = Vec::new();
    let rarest_first = classes.iter().sorted_by_key(|&(class, members)| (members.len(), class));
    for (done, (_, members)) in rarest_first.enumerate() {
        let share = (size - sample.len()) / (classes.len() - done);
        sample.extend(members.iter().take(share));
    }
    sample.sort_unstable();
    sample
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rare_conflicts_are_all_kept_and_the_seed_decides_the_rest() {
        let row = |at| format!("hub,spoke {at},{}\n", if at < 3 { "Conflict" } else { "Neutral" });
        let (dataset, _) = Dataset::of(&(0..100).map(row).join(""));
        let pairs = dataset.labels.keys().copied().collect_vec();
        let sample = |size, seed| draw(&dataset, &pairs, size, seed);
        let counts =
            |sample: Vec<Pair>| (dataset.conflicts().filter(|it| sample.contains(it)).count(), sample.len());

        assert_eq!([4, 10, 500].map(|size| counts(sample(Some(size), 1))), [(2, 4), (3, 10), (3, 100)]);
        assert_eq!(sample(None, 1), pairs);
        assert_eq!(sample(Some(10), 1), sample(Some(10), 1));
        assert_ne!(sample(Some(10), 1), sample(Some(10), 2));
    }
}
