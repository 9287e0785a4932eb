//! What a server's answer means. Servers agree on the shape of a completion, but not on that of an error.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::{Fault, Key};

/// A server's message is quoted up to this many characters.
const MAX_QUOTED_CHARS: usize = 200;
/// How llama.cpp, vLLM, Ollama and LM Studio say that a prompt does not fit.
const TOO_LONG_PHRASES: [&str; 5] =
    ["context size", "context length", "context window", "context overflow", "maximum model length"];
/// A prompt with fewer words fits any server's default context.
const WORDS_THAT_ALWAYS_FIT: usize = 1000;

/// What a model wrote.
#[derive(Clone, Debug)]
pub struct Reply {
    /// The text, which may be empty.
    pub text: String,
    /// Why the text ends where it does.
    pub finish_reason: FinishReason,
    /// The text token by token, or nothing if the server offers no log-probabilities.
    pub tokens: Vec<Token>,
    /// The counts of tokens, if the server reports them.
    pub usage: Option<Usage>,
}

/// Why a model stopped writing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FinishReason {
    /// It had finished.
    Complete,
    /// It ran out of tokens.
    CutOff,
    /// It declined, or a filter stopped it.
    Refused,
}

/// A token that a model wrote, or might have.
#[derive(Clone, Debug, Deserialize)]
pub struct Token {
    /// Its characters.
    #[serde(rename = "token")]
    pub text: String,
    /// The natural logarithm of its probability, unless that is zero.
    pub logprob: Option<f32>,
    /// The likeliest tokens in its place, which may include itself.
    #[serde(default, rename = "top_logprobs")]
    pub alternatives: Vec<Token>,
}

/// The server's count of tokens.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Usage {
    /// The tokens of the prompt.
    pub prompt_tokens: u32,
    /// The tokens of the reply.
    pub completion_tokens: u32,
}

impl Reply {
    /// Whether the model has written nothing but its thoughts. Most servers keep those out of the text.
    pub(super) fn is_only_thought(&self) -> bool {
        let text = self.text.trim_start();
        let answer = text.rsplit_once("</think>").map(|(_, answer)| answer.trim());
        answer.map_or(text.is_empty() || text.starts_with("<think>"), str::is_empty)
    }

    /// Ollama truncates a long prompt silently, and then reports fewer prompt tokens than there are words.
    pub(super) fn shows_truncation_of(&self, prompt: &str) -> bool {
        let words = prompt.split_whitespace().count();
        words > WORDS_THAT_ALWAYS_FIT
            && self.usage.is_some_and(|it| (1..words).contains(&(it.prompt_tokens as usize)))
    }
}

pub(super) fn read(
    status: u16,
    retry_after: Option<Duration>,
    body: &[u8],
    key: &Key,
) -> Result<Reply, Fault> {
    let body = String::from_utf8_lossy(body);
    let json: Value = serde_json::from_str(&body).unwrap_or_default();
    if status == 200 && json["error"].is_null() && json["object"] != "error" {
        return completion(&json).ok_or(Fault::Malformed);
    }
    let places = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]];
    let said = key.redact(places.into_iter().find_map(Value::as_str).unwrap_or(&body));
    let message = quote(&said);
    Err(match status {
        300..=399 => Fault::Redirected(status),
        401 | 403 => Fault::Denied { status, message },
        429 | 502..=504 => Fault::Busy { status, message, retry_after },
        _ if status == 413 || TOO_LONG_PHRASES.iter().any(|words| said.to_lowercase().contains(words)) => {
            Fault::TooLong
        }
        _ => Fault::Rejected { status, message },
    })
}

/// Everything but the message is optional, and counts as absent if it has an unknown shape.
fn completion(json: &Value) -> Option<Reply> {
    let choice = &json["choices"][0];
    let message = choice.get("message").filter(|message| message.is_object())?;
    let finish_reason = match choice["finish_reason"].as_str() {
        _ if message["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty()) => FinishReason::Refused,
        Some("content_filter") => FinishReason::Refused,
        Some("length" | "abort") => FinishReason::CutOff,
        _ => FinishReason::Complete,
    };
    let field = |name: &str| message[name].as_str().filter(|text| !text.trim().is_empty());
    // With a schema, LM Studio gives a thinking model's whole answer as its reasoning.
    let reasoning = field("reasoning_content").filter(|_| finish_reason == FinishReason::Complete);
    Some(Reply {
        text: field("content").or(reasoning).unwrap_or_default().to_owned(),
        finish_reason,
        tokens: Vec::deserialize(&choice["logprobs"]["content"]).unwrap_or_default(),
        usage: Usage::deserialize(&json["usage"]).ok(),
    })
}

/// Shortens a message to one line.
fn quote(message: &str) -> String {
    match message.split_whitespace().collect::<Vec<_>>().join(" ") {
        line if line.is_empty() => "no message".to_owned(),
        line => line.chars().take(MAX_QUOTED_CHARS).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault(status: u16, body: &str) -> Fault {
        read(status, None, body.as_bytes(), &Key::new("sk-secret").unwrap()).unwrap_err()
    }

    #[test]
    fn the_message_is_found_in_each_shape_of_error() {
        let bodies = [
            r#"{"error": {"message": "no such model", "code": 404}}"#,
            r#"{"error": "no such model"}"#,
            r#"{"object": "error", "message": "no such model"}"#,
            r#"{"detail": "no such model"}"#,
            "no such\n model\n",
        ];
        for body in bodies {
            assert_eq!(
                fault(404, body),
                Fault::Rejected { status: 404, message: "no such model".to_owned() }
            );
        }
    }

    #[test]
    fn a_key_is_redacted_even_where_the_quotation_ends_inside_it() {
        let fault = fault(401, &format!("{}sk-secret", "x".repeat(MAX_QUOTED_CHARS - 6)));
        assert!(fault.to_string().contains("x[key])"), "{fault}");
    }

    #[test]
    fn json_of_another_kind_is_no_completion() {
        for body in ["", "<html>", "[]", "7", r#"{"choices": []}"#, r#"{"choices": [{"message": 1}]}"#] {
            assert_eq!(fault(200, body), Fault::Malformed, "{body}");
        }
    }
}
