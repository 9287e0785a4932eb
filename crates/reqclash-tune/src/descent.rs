//! Fits a [`Classifier`] by gradient descent. The same examples give the same weights.

use itertools::{Itertools, izip};
use rayon::prelude::*;
use reqclash_core::judge::{CLASSES, Classifier};

const STEPS: i32 = 300;
/// The most examples that one step reads.
const MAX_BATCH: usize = 16_384;
/// The learning rate of the first step. It falls linearly to zero.
const LEARNING_RATE: f32 = 0.05;
/// Inputs are scaled to about this standard deviation, so that weight decay affects all of them equally.
const SPREAD: f32 = 0.3;
/// A feature with a greater standard deviation is scaled as if it had this one, the most that a 0-or-1 feature has.
const MAX_DEVIATION: f32 = 0.5;
/// This is added to each standard deviation, so that a rare feature is not scaled up without bound.
const DEVIATION_OFFSET: f32 = 0.1;
/// Initial weights are drawn from a range of this width around zero.
const INITIAL_RANGE: f32 = 0.5;
/// Each parallel task takes this many examples. It is fixed, so that the sums do not depend on the number of threads.
const CHUNK_SIZE: usize = 1024;
/// Adam adds this to its denominator, which avoids a division by zero.
const EPSILON: f32 = 1e-4;

#[derive(Clone)]
pub(crate) struct Example {
    pub features: Vec<f32>,
    /// An index into [`CLASSES`].
    pub class: usize,
    pub weight: f32,
}

pub(crate) struct Shape<'a> {
    pub hidden: usize,
    /// The L2 penalty on each weight, which is added to the summed log-loss of the examples.
    pub decay: f32,
    /// Whether the class at the first index may have a weight on the feature at the second.
    pub uses: &'a dyn Fn(usize, usize) -> bool,
}

/// Fits `members` networks with different initial weights, and averages them into one wider network. A single
/// network depends too much on its initial weights.
pub(crate) fn fit(examples: &[Example], shape: &Shape<'_>, members: usize) -> Classifier {
    let (inputs, share) = (examples[0].features.len(), 1.0 / members as f32);
    let mut mean = Classifier {
        hidden: Vec::new(),
        output: vec![vec![0.0; inputs + members * shape.hidden + 1]; CLASSES.len()],
    };
    for member in 0..members {
        let network = descend(examples, shape, 1 + member as u64);
        for (sum, row) in mean.output.iter_mut().zip(&network.output) {
            let own_units = inputs + member * shape.hidden..inputs + (member + 1) * shape.hidden;
            let places = (0..inputs).chain(own_units).chain([sum.len() - 1]);
            places.zip(row).for_each(|(at, weight)| sum[at] += share * weight);
        }
        mean.hidden.extend(network.hidden);
    }
    // Four decimal places keep the file of weights small. Adding zero turns -0 into 0.
    weights(&mut mean).for_each(|(weight, _)| *weight = (*weight * 1e4).round() / 1e4 + 0.0);
    mean
}

fn descend(examples: &[Example], shape: &Shape<'_>, seed: u64) -> Classifier {
    let scaling = Scaling::of(examples);
    let mut examples =
        examples.iter().map(|it| Example { features: scaling.apply(&it.features), ..*it }).collect_vec();
    let (inputs, mut random) = (scaling.0.len(), fastrand::Rng::with_seed(seed));
    random.shuffle(&mut examples);
    let batches = examples.chunks(examples.len().div_ceil(examples.len().div_ceil(MAX_BATCH)));
    // The output weights start random too. If they started at zero, decay would shrink the hidden units to
    // nothing before they learnt anything.
    let mut rows = |count: usize, length: usize| {
        (0..count).map(|_| (0..length).map(|_| INITIAL_RANGE * (random.f32() - 0.5)).collect()).collect()
    };
    let mut network = Classifier {
        hidden: rows(shape.hidden, inputs + 1),
        output: rows(CLASSES.len(), inputs + shape.hidden + 1),
    };
    // These are Adam's running means of each gradient and of its square, with the usual decay rates of 0.9 and
    // 0.999.
    let mut moments = vec![(0.0, 0.0); weights(&mut network).count()];
    for (step, batch) in (1..=STEPS).zip(batches.cycle()) {
        let mut parts: Vec<_> = batch.par_chunks(CHUNK_SIZE).map(|chunk| gradient(&network, chunk)).collect();
        let mut sum = vec![0.0; moments.len()];
        for part in &mut parts {
            sum.iter_mut().zip(weights(part)).for_each(|(sum, (slope, _))| *sum += *slope);
        }
        let rate = LEARNING_RATE * (1.0 - (step - 1) as f32 / STEPS as f32);
        for ((weight, is_bias), slope, (mean, square)) in izip!(weights(&mut network), sum, &mut moments) {
            let slope = slope * examples.len() as f32 / batch.len() as f32;
            let slope = slope + if is_bias { 0.0 } else { 2.0 * shape.decay * *weight };
            (*mean, *square) = (0.9 * *mean + 0.1 * slope, 0.999 * *square + 0.001 * slope * slope);
            *weight -= rate * (*mean / (1.0 - 0.9_f32.powi(step)))
                / ((*square / (1.0 - 0.999_f32.powi(step))).sqrt() + EPSILON);
        }
        for (class, row) in network.output.iter_mut().enumerate() {
            (0..inputs).filter(|&at| !(shape.uses)(class, at)).for_each(|at| row[at] = 0.0);
        }
    }
    network.hidden.iter_mut().chain(&mut network.output).for_each(|row| scaling.fold_into(row));

    network
}

/// Each weight, and whether it is a bias.
fn weights(network: &mut Classifier) -> impl Iterator<Item = (&mut f32, bool)> {
    network.hidden.iter_mut().chain(&mut network.output).flat_map(|row| {
        let last = row.len() - 1;
        row.iter_mut().enumerate().map(move |(at, weight)| (weight, at == last))
    })
}

/// The gradient of the summed log-loss with respect to each weight.
fn gradient(network: &Classifier, examples: &[Example]) -> Classifier {
    let mut slopes = network.clone();
    weights(&mut slopes).for_each(|(slope, _)| *slope = 0.0);
    let add = |row: &mut [f32], inputs: &[f32], error: f32| {
        row.iter_mut().zip(inputs).for_each(|(slope, input)| *slope += error * input);
        row[inputs.len()] += error;
    };
    for Example { features, class, weight } in examples {
        let activations = network.activations(features);
        let mut errors = network.probabilities(&activations).0;
        errors[*class] -= 1.0;
        for (row, error) in slopes.output.iter_mut().zip(errors) {
            add(row, &activations, weight * error);
        }
        for (row, unit) in
            slopes.hidden.iter_mut().zip(features.len()..).filter(|(_, unit)| activations[*unit] > 0.0)
        {
            add(
                row,
                features,
                weight * network.output.iter().zip(errors).map(|(row, error)| row[unit] * error).sum::<f32>(),
            );
        }
    }
    slopes
}

/// The mean and the scale factor of each input. The factor is 0 if the input never varies.
struct Scaling(Vec<(f32, f32)>);

impl Scaling {
    fn of(examples: &[Example]) -> Self {
        let column = |at: usize| {
            let mean_of = |value: &dyn Fn(f32) -> f32| {
                examples.iter().map(|it| value(it.features[at])).sum::<f32>() / examples.len() as f32
            };
            let mean = mean_of(&|value| value);
            let deviation = mean_of(&|value| (value - mean).powi(2)).sqrt();
            (
                mean,
                if deviation > 0.0 {
                    SPREAD / (deviation.min(MAX_DEVIATION) + DEVIATION_OFFSET)
                } else {
                    0.0
                },
            )
        };
        Self((0..examples[0].features.len()).map(column).collect())
    }

    fn apply(&self, features: &[f32]) -> Vec<f32> {
        features.iter().zip(&self.0).map(|(value, (mean, factor))| (value - mean) * factor).collect()
    }

    /// Converts a row of weights for scaled inputs into one for unscaled inputs.
    fn fold_into(&self, row: &mut [f32]) {
        for (at, (mean, factor)) in self.0.iter().enumerate() {
            row[at] *= factor;
            row[row.len() - 1] -= row[at] * mean;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hidden_layer_learns_noisy_xor_with_the_right_probabilities() {
        // The class is 1 nine times in ten where exactly one input is high.
        let corners = [[5.0, 5.0], [5.0, 6.0], [6.0, 5.0], [6.0, 6.0]];
        let example = |features: [f32; 2], is_usual: bool| Example {
            features: features.to_vec(),
            class: usize::from((features[0] != features[1]) == is_usual),
            weight: if is_usual { 900.0 } else { 100.0 },
        };
        let examples =
            corners.iter().flat_map(|&corner| [example(corner, true), example(corner, false)]).collect_vec();
        let network = fit(&examples, &Shape { hidden: 12, decay: 0.01, uses: &|_, _| true }, 2);
        for (corner, expected) in corners.iter().zip([0.1, 0.9, 0.9, 0.1]) {
            let found = network.probabilities(&network.activations(corner)).0[1];
            assert!((found - expected).abs() < 0.03, "{corner:?}: {found}");
        }
    }
}
