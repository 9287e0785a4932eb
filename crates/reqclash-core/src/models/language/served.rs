//! A model behind a chat server, which replies in JSON.

use std::collections::BTreeSet;

use itertools::Itertools;
use reqclash_infer::chat::{Client, Ending, Endpoint, Fault, Key, Options, Reply};
use serde::Deserialize;
use serde_json::{Value, json};

use super::answer::{CUT_OFF, EMPTY};
use super::template::Question;
use super::{Answer, Labels, ModelVerdict, Prompt, SlmSettings, odds};
use crate::models::NoAnswer;
use crate::{Message, Setting};

/// Room for the JSON, however the model spaces it.
const LABEL_TOKENS: usize = 48;
const REASONING_TOKENS: usize = 320;

const NO_ODDS: &str = "the server tells no log-probabilities, so a confidence is only the share of the votes";
const NO_USAGE: &str = "the server does not count the tokens of every reply, so the counts are too low";

pub(super) struct Served {
    pub client: Client,
    labels: Labels,
    /// What the server has left out of its replies.
    pub notices: BTreeSet<&'static str>,
}

/// What a reply must hold.
#[derive(Deserialize)]
struct Form {
    reasoning: Option<String>,
    verdict: String,
}

impl Served {
    pub(super) fn new(url: &str, settings: &SlmSettings) -> Result<Self, Message> {
        let reasons = settings.prompt == Prompt::Cot;
        let options = Options {
            model: settings.name().to_owned(),
            schema: schema(settings.labels, reasons),
            max_tokens: LABEL_TOKENS + if reasons { REASONING_TOKENS } else { 0 },
            concurrency: settings.concurrency,
            timeout: settings.timeout,
        };
        let endpoint = Endpoint::parse(url).map_err(|error| Message::new(error, &[Setting::SlmUrl]))?;
        let client = Client::new(endpoint, Key::from_env().map_err(|error| error.to_string())?, options);
        Ok(Self { client, labels: settings.labels, notices: BTreeSet::new() })
    }

    pub(super) fn ask(&mut self, questions: &[&Question], mut receive: impl FnMut(usize, Answer)) {
        let prompts = questions.iter().map(|question| question.opening.as_str()).collect_vec();
        self.client.complete(&prompts, |at, reply| match reply {
            Ok(reply) => receive(at, answer(&reply, self.labels, &mut self.notices)),
            Err(fault) => receive(
                at,
                Answer::without_tokens(Err(NoAnswer::Failed(Message::new(&fault, remedies(&fault))))),
            ),
        });
    }
}

/// The settings that the message of a fault refers to.
fn remedies(fault: &Fault) -> &'static [Setting] {
    match fault {
        Fault::TimedOut(_) => &[Setting::SlmTimeout, Setting::SlmConcurrency],
        Fault::Redirected(_) | Fault::Malformed => &[Setting::SlmUrl],
        Fault::GivenUp(last) => remedies(last),
        _ => &[],
    }
}

/// Servers have the model write the properties in the order given, so the reasoning comes first.
fn schema(labels: Labels, reasons: bool) -> Value {
    let verdict = json!({"type": "string", "enum": labels.words()});
    let (properties, required) = if reasons {
        (json!({"reasoning": {"type": "string"}, "verdict": verdict}), json!(["reasoning", "verdict"]))
    } else {
        (json!({"verdict": verdict}), json!(["verdict"]))
    };
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn answer(reply: &Reply, labels: Labels, notices: &mut BTreeSet<&'static str>) -> Answer {
    let judgement = read(reply).and_then(|form| {
        let label = labels.find(form.verdict.trim()).ok_or("the model's reply names none of the labels")?;
        let neutral = odds::of_neutral(&reply.tokens, label, labels).unwrap_or_else(|| {
            notices.insert(NO_ODDS);
            f32::from(label.verdict.is_none())
        });
        Ok(ModelVerdict::new(label.verdict, neutral, form.reasoning.filter(|it| !it.trim().is_empty())))
    });
    notices.extend(reply.usage.is_none().then_some(NO_USAGE));
    Answer {
        judgement: judgement.map_err(Into::into),
        tokens_in: reply.usage.map_or(0, |usage| usage.prompt_tokens as usize),
        tokens_out: reply.usage.map_or(0, |usage| usage.completion_tokens as usize),
    }
}

/// A server that ignores the schema may let the model think aloud first, or put a fence around its JSON.
fn read(reply: &Reply) -> Result<Form, &'static str> {
    let text = reply.text.rsplit("</think>").next().unwrap_or_default();
    let form = || serde_json::from_str(text.get(text.find('{')?..=text.rfind('}')?)?).ok();
    match reply.ending {
        Ending::Refused => Err("the model refused to answer"),
        Ending::CutOff => Err(CUT_OFF),
        Ending::Complete if text.trim().is_empty() => Err(EMPTY),
        Ending::Complete => form().ok_or("the model's reply is not the JSON that was asked for"),
    }
}
