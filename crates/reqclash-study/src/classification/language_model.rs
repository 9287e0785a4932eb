//! Measures a language model with one prompt on the pairs of each retriever.
//!
//! The model is asked only once about a pair that several retrievers find. Its full cost counts for each of
//! them.

use std::collections::BTreeMap;

use itertools::Itertools;
use reqclash_core::models::language::{Answer, Labels, LanguageModel, SlmSettings};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::run::class_of;
use super::{Configuration, Judged, Reply, Run, interval, sample};
use crate::Error;
use crate::context::StudyContext;
use crate::cost::{Cost, Measurement};
use crate::dataset::{Dataset, Pair};
use crate::retrieval::Retrieved;

/// The number of pairs between two writes to the journal, unless the concurrency is higher.
const BATCH_SIZE: usize = 8;
/// This pair is in no dataset, so a server's cache cannot make a measured request cheaper.
const WARM_UP: [&str; 2] = ["The lamp shall light at dusk.", "The lamp shall weigh at most 2 kg."];

/// The prompt and the settings that a model was run with.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct PromptRecord {
    pub model: String,
    pub prompt: String,
    pub votes: usize,
    pub with_frames: bool,
    pub template: String,
}

/// A batch of replies and its cost, as the journal stores it.
#[derive(Serialize, Deserialize)]
struct Batch {
    replies: Vec<Reply>,
    measurement: Measurement,
    /// How a server's energy was measured or estimated.
    assumption: Option<String>,
}

/// Validates the settings, and returns their journal key and their hash. Only the hash is stored, since a URL
/// may contain a secret.
pub(super) fn journal_setting(settings: &SlmSettings) -> Result<(String, String), Error> {
    let SlmSettings { url, prompt, votes, with_frames, concurrency, pid, joules_per_token, .. } = settings;
    LanguageModel::new(settings, None)?;
    let parts = (url, votes, with_frames, concurrency, pid.is_some(), joules_per_token);
    let digest = hex::encode(Sha256::digest(serde_json::json!(parts).to_string()));
    // The wording of this key is part of the journal's format.
    Ok((format!("way of asking {} by {prompt}", settings.name()), digest))
}

pub(super) fn judge<'d>(
    context: &mut StudyContext<'_>,
    settings: &SlmSettings,
    dataset: &'d Dataset,
    retrieved: &Retrieved,
    judged: &mut Judged<'d>,
) -> Result<(), Error> {
    let labels = if dataset.has_duplicates() { Labels::ConflictDuplicate } else { Labels::Conflict };
    let settings = &SlmSettings { labels, ..settings.clone() };
    let draw = |pairs: &[Pair]| sample::draw(dataset, pairs, context.plan.sample, context.plan.seed);
    let samples = retrieved.searches().map(|(_, pairs)| draw(pairs)).collect_vec();
    let pairs = samples.iter().flatten().copied().sorted().dedup().collect_vec();
    let batches = BatchRunner { settings, dataset, slm: None }.run(context, &pairs)?;

    let spent: Cost = batches.iter().map(|batch| batch.measurement.cost).sum();
    let cost = |it: &Batch| it.measurement.cost.kwh.unwrap_or(it.measurement.cost.seconds);
    let cost_margin =
        interval::margin_of_mean(&batches.iter().map(|it| (cost(it), it.replies.len())).collect_vec());
    let replies: BTreeMap<_, _> = batches.iter().flat_map(|it| &it.replies).map(|it| (it.pair, it)).collect();
    let (model, prompt) = (settings.name().to_owned(), settings.prompt.to_string());
    judged.runs.extend(retrieved.searches().zip(samples).map(|((search, found), sample)| Run {
        dataset,
        configuration: Configuration {
            judge: model.clone(),
            prompt: Some(prompt.clone()),
            retriever: Some(search.retriever),
        },
        screened: Vec::new(),
        referred: found.clone(),
        replies: sample.iter().filter_map(|pair| replies.get(pair).copied().cloned()).collect(),
        referred_with_unlabelled: search.candidates,
        overhead: search.cost(),
        inference: spent.mean_over(pairs.len()),
        cost_margin,
    }));
    for Batch { measurement, assumption, .. } in batches {
        judged.measurements.push(measurement);
        judged.assumptions.extend(assumption);
    }
    let SlmSettings { votes, with_frames, .. } = *settings;
    let template = context.journal.get(&template_key(settings))?;
    judged.prompts.extend(template.map(|template| PromptRecord {
        model,
        prompt,
        votes,
        with_frames,
        template,
    }));
    Ok(())
}

/// Judges pairs in batches. The model is opened only if the journal lacks a batch.
struct BatchRunner<'i> {
    settings: &'i SlmSettings,
    dataset: &'i Dataset,
    slm: Option<LanguageModel>,
}

impl BatchRunner<'_> {
    fn run(&mut self, context: &mut StudyContext<'_>, pairs: &[Pair]) -> Result<Vec<Batch>, Error> {
        let (dataset, model, prompt) = (&self.dataset.name, self.settings.name(), self.settings.prompt);
        let (label, size) =
            (format!("{dataset}: {model}, {prompt}"), BATCH_SIZE.max(self.settings.concurrency));
        let batch = |(number, part): (usize, &[Pair])| {
            let key = format!("{dataset}/{model}/{prompt}/{number}");
            if let Some(known) = context.journal.get(&key)? {
                return Ok(known);
            }
            context.report_progress(&label, number * size, pairs.len());
            let batch = self.ask(context, part, &key)?;
            // A batch with a request that the server never answered is not recorded, so that a resumed study
            // repeats it.
            let is_unanswered = |reply: &Reply| reply.class.is_err() && reply.tokens == Some([0, 0]);
            let is_final = self.settings.url.is_none() || !batch.replies.iter().any(is_unanswered);
            if is_final { context.journal.put(&key, batch) } else { Ok(batch) }
        };
        pairs.chunks(size).enumerate().map(batch).collect()
    }

    fn ask(&mut self, context: &mut StudyContext<'_>, pairs: &[Pair], key: &str) -> Result<Batch, Error> {
        let dataset = self.dataset;
        let slm = match &mut self.slm {
            Some(slm) => slm,
            none => none.insert(open(context, self.settings)?),
        };
        let texts = pairs.iter().map(|&pair| dataset.texts(pair)).collect_vec();
        let meter = slm.start_meter(&context.meter.meters);
        let answers = slm.judge(&texts)?;
        let usage =
            meter.read(&context.meter.meters, answers.iter().map(|it| it.tokens_in + it.tokens_out).sum());

        let cost = |usage| Cost::of(usage, &context.meter.grid);
        Ok(Batch {
            replies: pairs.iter().zip(answers).map(|(&pair, answer)| reply(dataset, pair, answer)).collect(),
            measurement: Measurement::now(
                key.to_owned(),
                usage.total().map_or(cost(usage.own).unmeasured(), cost),
            ),
            assumption: usage.server.assumption().map(str::to_owned),
        })
    }
}

fn template_key(settings: &SlmSettings) -> String {
    format!("{} template for {} with the labels {:?}", settings.prompt, settings.name(), settings.labels)
}

fn open(context: &mut StudyContext<'_>, settings: &SlmSettings) -> Result<LanguageModel, Error> {
    let mut slm = LanguageModel::new(settings, context.plan.core_settings()?.models.precision)?;
    let identity = slm.open(context.plan.offline, context.on_models)?;
    context.pin_revision(settings.name(), identity.revision())?;
    context.journal.pin(&[(template_key(settings), slm.template().to_owned())])?;
    slm.judge(&[WARM_UP])?;
    Ok(slm)
}

fn reply(dataset: &Dataset, pair: Pair, Answer { result, tokens_in, tokens_out }: Answer) -> Reply {
    let reply = match result {
        Ok(it) => Reply {
            confidence: Some(it.confidence),
            reasoning: it.reasoning,
            ..Reply::new(pair, Ok(class_of(it.verdict, dataset)))
        },
        Err(reason) => Reply::new(pair, Err(reason.to_string())),
    };
    Reply { tokens: Some([tokens_in, tokens_out]), ..reply }
}
