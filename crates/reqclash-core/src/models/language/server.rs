//! A model behind a chat server, which replies in JSON.

use std::collections::BTreeSet;

use itertools::Itertools;
use reqclash_infer::chat::{Client, Endpoint, Fault, FinishReason, Key, Options, Reply, Token};
use serde::Deserialize;
use serde_json::{Value, json};

use super::answer::{CUT_OFF, EMPTY, Label};
use super::template::Question;
use super::{Answer, Labels, ModelVerdict, Prompt, SlmSettings};
use crate::models::NoAnswer;
use crate::{Message, Setting};

/// The tokens allowed for the JSON with the label, however the model spaces it.
const LABEL_TOKENS: usize = 48;
/// The further tokens allowed for a chain of thought.
const REASONING_TOKENS: usize = 320;

const NO_LOGPROBS: &str =
    "the server tells no log-probabilities, so a confidence is only the share of the votes";
const NO_USAGE: &str = "the server does not count the tokens of every reply, so the counts are too low";

pub(super) struct ServerBackend {
    pub client: Client,
    labels: Labels,
    /// Notices about data that the server has left out of its replies.
    pub notices: BTreeSet<&'static str>,
}

/// The JSON that a reply must contain.
#[derive(Deserialize)]
struct ReplyJson {
    reasoning: Option<String>,
    verdict: String,
}

impl ServerBackend {
    pub(super) fn new(url: &str, settings: &SlmSettings) -> Result<Self, Message> {
        let reasons = settings.prompt == Prompt::Cot;
        let options = Options {
            model: settings.name().to_owned(),
            schema: schema(settings.labels, reasons),
            max_tokens: settings
                .max_tokens
                .unwrap_or(LABEL_TOKENS + if reasons { REASONING_TOKENS } else { 0 }),
            concurrency: settings.concurrency,
            timeout: settings.timeout,
        };
        let endpoint = Endpoint::parse(url).map_err(|error| Message::new(error, &[Setting::SlmUrl]))?;
        let client = Client::new(endpoint, Key::from_env().map_err(|error| error.to_string())?, options);
        Ok(Self { client, labels: settings.labels, notices: BTreeSet::new() })
    }

    pub(super) fn ask(&mut self, questions: &[&Question], mut receive: impl FnMut(usize, Answer)) {
        let prompts = questions.iter().map(|question| question.before_reasoning.as_str()).collect_vec();
        self.client.complete(&prompts, |at, reply| match reply {
            Ok(reply) => receive(at, answer(&reply, self.labels, &mut self.notices)),
            Err(fault) => receive(
                at,
                Answer::without_tokens(Err(NoAnswer::Failed(Message::new(&fault, related_settings(&fault))))),
            ),
        });
    }
}

/// The settings that the message of a fault refers to.
fn related_settings(fault: &Fault) -> &'static [Setting] {
    match fault {
        Fault::TimedOut(_) => &[Setting::SlmTimeout, Setting::SlmConcurrency],
        Fault::Redirected(_) | Fault::Malformed => &[Setting::SlmUrl],
        Fault::Thinking(_) => &[Setting::SlmMaxTokens],
        Fault::CircuitOpen(last) => related_settings(last),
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
    let result = read(reply).and_then(|json| {
        let label = labels.find(json.verdict.trim()).ok_or("the model's reply names none of the labels")?;
        let neutral = neutral_probability(&reply.tokens, label, labels).unwrap_or_else(|| {
            notices.insert(NO_LOGPROBS);
            f32::from(label.verdict.is_none())
        });
        Ok(ModelVerdict::new(label.verdict, neutral, json.reasoning.filter(|it| !it.trim().is_empty())))
    });
    notices.extend(reply.usage.is_none().then_some(NO_USAGE));
    Answer {
        result: result.map_err(Into::into),
        tokens_in: reply.usage.map_or(0, |usage| usage.prompt_tokens as usize),
        tokens_out: reply.usage.map_or(0, |usage| usage.completion_tokens as usize),
    }
}

/// A server that ignores the schema may put a `<think>` block before the JSON, or a code fence around it.
fn read(reply: &Reply) -> Result<ReplyJson, &'static str> {
    let text = reply.text.rsplit("</think>").next().unwrap_or_default();
    let json = || serde_json::from_str(text.get(text.find('{')?..=text.rfind('}')?)?).ok();
    match reply.finish_reason {
        FinishReason::Refused => Err("the model refused to answer"),
        FinishReason::CutOff => Err(CUT_OFF),
        FinishReason::Complete if text.trim().is_empty() => Err(EMPTY),
        FinishReason::Complete => json().ok_or("the model's reply is not the JSON that was asked for"),
    }
}

/// The probability of neutral among the labels, from the alternatives to the token at which the `chosen` label begins.
fn neutral_probability(tokens: &[Token], chosen: Label, labels: Labels) -> Option<f32> {
    let (token, prefix) = start_of(chosen, tokens)?;
    let (mut neutral, mut all) = (0.0, 0.0);
    for it in std::iter::once(token).chain(&token.alternatives).unique_by(|it| &it.text) {
        let Some(start) = it.text.strip_prefix(prefix).filter(|start| !start.is_empty()) else { continue };
        // Only tokens that the schema allows are counted. A model may prefer "Conflict", but cannot write it.
        let begins = |label: &&Label| label.word.starts_with(start) || start.starts_with(label.word);
        if let Some((label, logprob)) = labels.all().iter().find(begins).zip(it.logprob) {
            let probability = f64::from(logprob.min(0.0)).exp();
            all += probability;
            neutral += if label.verdict.is_none() { probability } else { 0.0 };
        }
    }
    (all > 0.0 && !token.alternatives.is_empty()).then(|| (neutral / all) as f32)
}

/// The token that contains the label's first letter, and its text before that letter.
fn start_of(label: Label, tokens: &[Token]) -> Option<(&Token, &str)> {
    let text: String = tokens.iter().map(|token| token.text.as_str()).collect();
    let key = text.rfind("\"verdict\"")?;
    let mut offset = key + text[key..].find(label.word)?;
    for token in tokens {
        match offset.checked_sub(token.text.len()) {
            Some(rest) => offset = rest,
            None => return Some((token, &token.text[..offset])),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn token(text: &str, probability: f32) -> Token {
        Token { text: text.to_owned(), logprob: Some(probability.ln()), alternatives: Vec::new() }
    }

    /// The percentage of neutral, where `before`, the first choice and `after` spell a conflict.
    fn percent(before: &str, choices: &[(&str, f32)], after: &str) -> Option<f32> {
        let alternatives = choices.iter().map(|&(text, probability)| token(text, probability)).collect_vec();
        let first = Token { alternatives, ..token(choices[0].0, choices[0].1) };
        let tokens = [token(before, 1.0), first, token(after, 1.0)];
        let conflict = Labels::Conflict.find("conflict").unwrap();
        neutral_probability(&tokens, conflict, Labels::Conflict).map(|it| (it * 100.0).round())
    }

    #[test]
    fn only_tokens_that_begin_an_offered_label_count() {
        let choices = [("conf", 0.2), ("con", 0.1), ("neutral", 0.1), ("duplicate", 0.3), ("cat", 0.3)];
        assert_eq!(percent(r#"{"verdict": ""#, &choices, r#"lict"}"#), Some(25.0));
    }

    #[test]
    fn a_label_may_begin_inside_a_token_and_one_in_the_reasoning_is_passed_over() {
        let before = r#"{"reasoning": "é conflict", "verdict":"#;
        let choices = [(" \"conflict", 0.6), (" \"ne", 0.15), (" \"", 0.25)];
        assert_eq!(percent(before, &choices, "\"}"), Some(20.0));
    }

    #[test]
    fn tokens_without_a_verdict_give_no_probability() {
        assert_eq!(percent("", &[("conflict", 0.9), ("neutral", 0.1)], ""), None);
    }
}
