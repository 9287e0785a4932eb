//! A language model with one prompt, behind each retriever.
//!
//! A pair that several retrievers find is asked about once. Each of them is charged for it in full.

use std::collections::BTreeMap;

use itertools::Itertools;
use reqclash_core::models::language::{Answer, Labels, LanguageModel, SlmSettings};
use serde::{Deserialize, Serialize};

use super::run::class_of;
use super::{Configuration, Judged, Reply, Run, sample};
use crate::Error;
use crate::cost::{Cost, Measurement};
use crate::dataset::{Dataset, Pair};
use crate::digest::sha256;
use crate::lab::Lab;
use crate::retrieval::Retrieved;

/// Pairs between two writes to the journal, unless a server takes more at once.
const BATCH: usize = 8;
/// No dataset's pair, so that a server's cache makes none of those cheaper.
const WARM_UP: [&str; 2] = ["The lamp shall light at dusk.", "The lamp shall weigh at most 2 kg."];

/// How a model was asked.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Wording {
    pub model: String,
    pub prompt: String,
    pub votes: usize,
    pub with_frames: bool,
    pub template: String,
}

/// Some replies and their cost, as the journal keeps them.
#[derive(Serialize, Deserialize)]
struct Batch {
    replies: Vec<Reply>,
    measurement: Measurement,
    /// How a server's energy was found.
    assumption: Option<String>,
}

/// Checks the settings, and gives their name and their digest. A digest, since a URL may hold a secret.
pub(super) fn term(settings: &SlmSettings) -> Result<(String, String), Error> {
    let SlmSettings { url, prompt, votes, with_frames, concurrency, pid, joules_per_token, .. } = settings;
    LanguageModel::new(settings, None)?;
    let parts = (url, votes, with_frames, concurrency, pid.is_some(), joules_per_token);
    let digest = sha256(serde_json::json!(parts).to_string().as_bytes());
    Ok((format!("way of asking {} by {prompt}", settings.name()), digest))
}

pub(super) fn judge<'d>(
    lab: &mut Lab<'_>,
    settings: &SlmSettings,
    dataset: &'d Dataset,
    retrieved: &Retrieved,
    judged: &mut Judged<'d>,
) -> Result<(), Error> {
    let labels = if dataset.has_duplicates() { Labels::ConflictDuplicate } else { Labels::Conflict };
    let settings = &SlmSettings { labels, ..settings.clone() };
    let draw = |pairs: &[Pair]| sample::draw(dataset, pairs, lab.plan.sample, lab.plan.seed);
    let samples = retrieved.searches().map(|(_, pairs)| draw(pairs)).collect_vec();
    let pairs = samples.iter().flatten().copied().sorted().dedup().collect_vec();
    let batches = Interview { settings, dataset, slm: None }.hold(lab, &pairs)?;

    let spent: Cost = batches.iter().map(|batch| batch.measurement.cost).sum();
    let replies: BTreeMap<_, _> = batches.iter().flat_map(|it| &it.replies).map(|it| (it.pair, it)).collect();
    let (model, prompt) = (settings.name().to_owned(), settings.prompt.to_string());
    judged.runs.extend(retrieved.searches().zip(samples).map(|((search, open), sample)| Run {
        dataset,
        configuration: Configuration {
            judge: model.clone(),
            prompt: Some(prompt.clone()),
            retriever: Some(search.retriever),
        },
        settled: Vec::new(),
        open: open.clone(),
        replies: sample.iter().filter_map(|pair| replies.get(pair).copied().cloned()).collect(),
        open_in_all: search.candidates,
        overhead: search.cost(),
        inference: spent.each_of(pairs.len()),
    }));
    for Batch { measurement, assumption, .. } in batches {
        judged.measurements.push(measurement);
        judged.assumptions.extend(assumption);
    }
    let SlmSettings { votes, with_frames, .. } = *settings;
    let template = lab.journal.get(&template_term(settings))?;
    judged.prompts.extend(template.map(|template| Wording { model, prompt, votes, with_frames, template }));
    Ok(())
}

/// A model that is opened only if the journal lacks a reply.
struct Interview<'i> {
    settings: &'i SlmSettings,
    dataset: &'i Dataset,
    slm: Option<LanguageModel>,
}

impl Interview<'_> {
    fn hold(&mut self, lab: &mut Lab<'_>, pairs: &[Pair]) -> Result<Vec<Batch>, Error> {
        let (dataset, model, prompt) = (&self.dataset.name, self.settings.name(), self.settings.prompt);
        let (label, size) = (format!("{dataset}: {model}, {prompt}"), BATCH.max(self.settings.concurrency));
        let batch = |(number, part): (usize, &[Pair])| {
            let key = format!("{dataset}/{model}/{prompt}/{number}");
            if let Some(known) = lab.journal.get(&key)? {
                return Ok(known);
            }
            lab.step(&label, number * size, pairs.len());
            let batch = self.ask(lab, part, &key)?;
            // What a server never answered is worth asking again, when the study is resumed.
            let is_unanswered = |reply: &Reply| reply.class.is_err() && reply.tokens == Some([0, 0]);
            let is_final = self.settings.url.is_none() || !batch.replies.iter().any(is_unanswered);
            if is_final { lab.journal.put(&key, batch) } else { Ok(batch) }
        };
        pairs.chunks(size).enumerate().map(batch).collect()
    }

    fn ask(&mut self, lab: &mut Lab<'_>, pairs: &[Pair], key: &str) -> Result<Batch, Error> {
        let dataset = self.dataset;
        let slm = match &mut self.slm {
            Some(slm) => slm,
            none => none.insert(open(lab, self.settings)?),
        };
        let texts = pairs.iter().map(|&pair| dataset.texts(pair)).collect_vec();
        let meter = slm.start_meter(&lab.bench.meters);
        let answers = slm.judge(&texts)?;
        let usage =
            meter.read(&lab.bench.meters, answers.iter().map(|it| it.tokens_in + it.tokens_out).sum());

        let cost = |usage| Cost::of(usage, &lab.bench.grid);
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

fn template_term(settings: &SlmSettings) -> String {
    format!("{} template for {} with the labels {:?}", settings.prompt, settings.name(), settings.labels)
}

fn open(lab: &mut Lab<'_>, settings: &SlmSettings) -> Result<LanguageModel, Error> {
    let mut slm = LanguageModel::new(settings, lab.plan.core_settings()?.models.precision)?;
    let identity = slm.open(lab.plan.offline, lab.on_models)?;
    lab.note_revision(settings.name(), identity.revision())?;
    lab.journal.agree(&[(template_term(settings), slm.template().to_owned())])?;
    slm.judge(&[WARM_UP])?;
    Ok(slm)
}

fn reply(dataset: &Dataset, pair: Pair, Answer { judgement, tokens_in, tokens_out }: Answer) -> Reply {
    let reply = match judgement {
        Ok(it) => Reply {
            confidence: Some(it.confidence),
            reasoning: it.reasoning,
            ..Reply::bare(pair, Ok(class_of(it.verdict, dataset)))
        },
        Err(reason) => Reply::bare(pair, Err(reason.to_string())),
    };
    Reply { tokens: Some([tokens_in, tokens_out]), ..reply }
}
