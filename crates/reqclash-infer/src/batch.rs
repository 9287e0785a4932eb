//! Groups token sequences into batches with no padding, and spreads the batches over the threads.
//!
//! Whole batches are the coarse unit of parallel work, so busy threads never wait for each other.
//! The layers split their work too, which matters only when there are fewer batches than threads.

use std::ops::Range;

use rayon::prelude::*;

use crate::Error;

/// Enough rows to amortise reading each weight from memory, and few enough to stay in a core's cache.
const TOKENS_PER_BATCH: usize = 128;

/// Which rows of a matrix belong to which sequence.
pub(crate) struct Spans(Vec<Range<usize>>);

impl Spans {
    pub(crate) fn from_lengths(lengths: impl IntoIterator<Item = usize>) -> Self {
        let mut end = 0;
        let next = |length| {
            end += length;
            end - length..end
        };
        Self(lengths.into_iter().map(next).collect())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Range<usize>> {
        self.0.iter().cloned()
    }
}

/// Non-empty sequences of token ids, concatenated.
pub(crate) struct Batch {
    pub(crate) tokens: Vec<u32>,
    pub(crate) spans: Spans,
}

impl Batch {
    pub(crate) fn of(sequences: &[&[u32]]) -> Self {
        Self { tokens: sequences.concat(), spans: Spans::from_lengths(sequences.iter().map(|s| s.len())) }
    }
}

/// Runs `model`, which gives a result for each sequence of a batch, on all `sequences`, keeping their order.
pub(crate) fn run<T: Send>(
    sequences: &[&[u32]],
    model: impl Fn(&Batch) -> Result<Vec<T>, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let results = group(sequences, TOKENS_PER_BATCH)
        .into_par_iter()
        .with_max_len(1)
        .map(|group| model(&Batch::of(group)));
    Ok(results.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

/// Cuts `sequences` into groups of about equal size, which exceed `limit` tokens by less than one sequence.
pub(crate) fn group<'a, 's>(mut sequences: &'a [&'s [u32]], limit: usize) -> Vec<&'a [&'s [u32]]> {
    let mut remaining: usize = sequences.iter().map(|sequence| sequence.len()).sum();
    let mut groups = Vec::new();
    while !sequences.is_empty() {
        let share = remaining.div_ceil(remaining.div_ceil(limit));
        let (mut count, mut tokens) = (0, 0);
        while tokens < share {
            tokens += sequences[count].len();
            count += 1;
        }
        groups.push(&sequences[..count]);
        sequences = &sequences[count..];
        remaining -= tokens;
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_their_sequences_across_batches() {
        let sequences: Vec<Vec<u32>> = (0..200).map(|id| vec![id; 1 + (id as usize * 37) % 500]).collect();
        let slices: Vec<&[u32]> = sequences.iter().map(Vec::as_slice).collect();
        let echo = |batch: &Batch| Ok(batch.spans.iter().map(|span| batch.tokens[span].to_vec()).collect());
        assert_eq!(run(&slices, echo).unwrap(), sequences);
    }

    #[test]
    fn a_small_overflow_makes_two_even_batches() {
        let sequences = vec![[7; 4].as_slice(); TOKENS_PER_BATCH / 4 + 2];
        let sizes: Vec<usize> = group(&sequences, TOKENS_PER_BATCH).iter().map(|group| group.len()).collect();
        assert_eq!(sizes, [sequences.len() / 2; 2]);
    }
}
