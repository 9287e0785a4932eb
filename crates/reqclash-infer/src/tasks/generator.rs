//! Prompts to replies, by greedy decoding or by scoring given options.

use std::path::PathBuf;

use rayon::prelude::*;
use rten_simd::SimdOp;
use rten_vecmath::Softmax;

use super::tokenizer::Tokenizer;
use super::{INPUTS_PER_ROUND, TooLong};
use crate::architecture::Architecture;
use crate::batch::{self, Batch};
use crate::files::WEIGHTS;
use crate::matrix::Matrix;
use crate::models::{Prompt, Reply, T5};
use crate::{Error, ModelFiles, Precision};

/// A step of the decoder reads all its weights, so this many replies are decoded in each step.
const PROMPTS_PER_GROUP: usize = 32;
/// Bounds the memory for cached keys and values, which take 72 KiB a token in Flan-T5 base.
const PROMPT_TOKENS_PER_GROUP: usize = 4096;

/// Bounds the memory for logits, each row of which is as wide as the vocabulary.
const LOGIT_ROWS_PER_GROUP: usize = 128;

/// The reply to one prompt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generation {
    /// The reply, without special tokens.
    pub text: String,
    /// False if the reply was cut off at the most tokens allowed.
    pub is_complete: bool,
    /// The length of the prompt, its end token included.
    pub tokens_in: usize,
    /// The length of the reply, any end token included.
    pub tokens_out: usize,
}

/// How likely each option is as the reply to one prompt.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// One for each option, summing to one, from the likelihood of that option as the whole reply.
    pub probabilities: Vec<f32>,
    /// The length of the prompt, its end token included.
    pub tokens_in: usize,
    /// The length of all the options together, their end tokens included.
    pub tokens_out: usize,
}

/// A text-to-text model of the Flan-T5 family.
pub struct Generator {
    tokenizer: Tokenizer,
    model: T5,
    weights_path: PathBuf,
}

impl Generator {
    /// Reads the model into memory, converted to `precision`.
    pub fn load(files: &ModelFiles, precision: Precision) -> Result<Self, Error> {
        if files.architecture() != Architecture::T5 {
            let found = format!("the architecture `{}`", files.architecture());
            return Err(files.unsupported(found, "`t5` for generation"));
        }
        let (model, tokenizer) = rayon::join(|| T5::load(files, precision), || Tokenizer::load(files));
        Ok(Self { model: model?, tokenizer: tokenizer?, weights_path: files.path(WEIGHTS) })
    }

    /// Replies to each prompt in at most `max_tokens`. Pass many prompts at once: they are batched here.
    pub fn generate(
        &self,
        prompts: &[&str],
        max_tokens: usize,
    ) -> Result<Vec<Result<Generation, TooLong>>, Error> {
        self.answer(prompts, |sequences, prompts| {
            let generation = |(sequence, reply): (&&[u32], Vec<u32>)| {
                Ok(Generation {
                    text: self.tokenizer.text(&reply)?.trim().to_owned(),
                    is_complete: reply.last() == Some(&self.model.end_token),
                    tokens_in: sequence.len(),
                    tokens_out: reply.len(),
                })
            };
            sequences.iter().zip(self.decode_greedily(prompts, max_tokens)?).map(generation).collect()
        })
    }

    /// Scores `options` as replies to each prompt, which is read once however many options there are.
    ///
    /// An option that is itself too long for the model makes every result [`TooLong`].
    pub fn choose(&self, prompts: &[&str], options: &[&str]) -> Result<Vec<Result<Choice, TooLong>>, Error> {
        if options.is_empty() {
            return Err(Error::NoOptions);
        }
        let options = match self.tokenize(options)?.into_iter().collect::<Result<Vec<_>, _>>() {
            Ok(options) => options,
            Err(too_long) => return Ok(vec![Err(too_long); prompts.len()]),
        };
        let tokens_out = options.iter().map(Vec::len).sum();
        self.answer(prompts, |sequences, prompts| {
            let choice = |(sequence, scores): (&&[u32], &[f32])| {
                let mut probabilities = scores.to_vec();
                Softmax::new_mut(&mut probabilities).dispatch();
                Choice { probabilities, tokens_in: sequence.len(), tokens_out }
            };
            let scores = self.log_likelihoods(prompts, &options)?;
            Ok(sequences.iter().zip(scores.chunks_exact(options.len())).map(choice).collect())
        })
    }

    /// Encodes the prompts that fit, a group at a time, and has `reply` give a result for each.
    fn answer<T>(
        &self,
        prompts: &[&str],
        reply: impl Fn(&[&[u32]], &[Prompt]) -> Result<Vec<T>, Error>,
    ) -> Result<Vec<Result<T, TooLong>>, Error> {
        let mut results = Vec::with_capacity(prompts.len());
        for round in prompts.chunks(INPUTS_PER_ROUND) {
            let sequences = self.tokenize(round)?;
            let fitting: Vec<&[u32]> = sequences.iter().flatten().map(Vec::as_slice).collect();
            let groups = batch::group(&fitting, PROMPT_TOKENS_PER_GROUP);
            let mut answers = Vec::with_capacity(fitting.len());
            for group in groups.into_iter().flat_map(|group| group.chunks(PROMPTS_PER_GROUP)) {
                answers.extend(reply(group, &batch::run(group, |batch| self.model.encode(batch))?)?);
            }
            let mut answers = answers.into_iter();
            let mut next = || answers.next().expect("a result for each sequence");
            results.extend(sequences.into_iter().map(|sequence| sequence.map(|_| next())));
        }
        Ok(results)
    }

    fn tokenize(&self, texts: &[&str]) -> Result<Vec<Result<Vec<u32>, TooLong>>, Error> {
        let tokenize = |text: &&str| {
            // Trailing space would become a token, which T5 never saw there in training.
            let sequence = self.tokenizer.single(text.trim())?;
            let (tokens, window) = (sequence.len(), T5::WINDOW);
            Ok(if tokens <= window { Ok(sequence) } else { Err(TooLong { tokens, window }) })
        };
        texts.par_iter().map(tokenize).collect()
    }

    /// The tokens of the greedy reply to each prompt. A reply that has ended takes no further steps.
    fn decode_greedily(&self, prompts: &[Prompt], max_tokens: usize) -> Result<Vec<Vec<u32>>, Error> {
        let mut written = vec![Vec::new(); prompts.len()];
        let mut unfinished: Vec<&mut Vec<u32>> = written.iter_mut().collect();
        let mut replies: Vec<Reply<'_>> = prompts.iter().map(Reply::to).collect();
        while unfinished.first().is_some_and(|tokens| tokens.len() < max_tokens) {
            let latest = unfinished.iter().map(|tokens| tokens.last().unwrap_or(&self.model.start_token));
            let batch = Batch::of(&latest.map(std::slice::from_ref).collect::<Vec<_>>());
            let logits = self.logits(&self.model.decode(&mut replies, &batch)?)?;
            unfinished
                .iter_mut()
                .zip(logits.rows())
                .for_each(|(tokens, logits)| tokens.push(argmax(logits) as u32));
            (unfinished, replies) = unfinished
                .into_iter()
                .zip(replies)
                .filter(|(tokens, _)| tokens.last() != Some(&self.model.end_token))
                .unzip();
        }
        Ok(written)
    }

    /// The log-likelihood of every option after the first prompt, then after the second, and so on.
    fn log_likelihoods(&self, prompts: &[Prompt], options: &[Vec<u32>]) -> Result<Vec<f32>, Error> {
        let candidates: Vec<(&Prompt, &[u32])> = prompts
            .iter()
            .flat_map(|prompt| options.iter().map(move |option| (prompt, option.as_slice())))
            .collect();
        let longest = options.iter().map(Vec::len).max().unwrap_or(1);
        let mut scores = Vec::with_capacity(candidates.len());
        for group in candidates.chunks(LOGIT_ROWS_PER_GROUP.div_ceil(longest)) {
            let (mut replies, options): (Vec<_>, Vec<_>) =
                group.iter().map(|&(prompt, option)| (Reply::to(prompt), option)).unzip();
            // The decoder reads an option shifted right by one, so that each row predicts the next token.
            let mut batch = Batch::of(&options);
            for span in batch.spans.iter() {
                batch.tokens[span.clone()].rotate_right(1);
                batch.tokens[span.start] = self.model.start_token;
            }
            let logits = self.logits(&self.model.decode(&mut replies, &batch)?)?;
            for (span, option) in batch.spans.iter().zip(options) {
                let terms = span.zip(option).map(|(row, &token)| log_probability(logits.row(row), token));
                let unknown = || Error::damaged(&self.weights_path, "it has fewer tokens than the tokenizer");
                scores.push(terms.sum::<Option<f32>>().ok_or_else(unknown)?);
            }
        }
        Ok(scores)
    }

    fn logits(&self, decoded: &Matrix) -> Result<Matrix, Error> {
        let logits = self.model.logits(decoded);
        if !logits.values().iter().all(|logit| logit.is_finite()) {
            return Err(Error::damaged(&self.weights_path, "it gives scores that are not finite"));
        }
        Ok(logits)
    }
}

/// Ties go to the first token.
fn argmax(logits: &[f32]) -> usize {
    (1..logits.len()).fold(0, |best, token| if logits[token] > logits[best] { token } else { best })
}

fn log_probability(logits: &[f32], token: u32) -> Option<f32> {
    let peak = logits[argmax(logits)];
    let total: f64 = logits.iter().map(|logit| f64::from((logit - peak).exp())).sum();
    Some(logits.get(token as usize)? - peak - total.ln() as f32)
}
