//! A blocking client for servers with OpenAI's chat API: llama.cpp, Ollama, vLLM, LM Studio.
//!
//! A prompt goes to the one address that the user named, and no further: redirects are not followed,
//! and a loopback address is never reached through a proxy. Whatever goes wrong with one prompt is a
//! [`Fault`] of that prompt, so that the others keep their replies.

mod endpoint;
mod fault;
mod key;
mod reply;
mod retry;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use ureq::Agent;

pub use endpoint::{BadUrl, Endpoint};
pub use fault::Fault;
pub use key::{BadKey, Key};
pub use reply::{FinishReason, Reply, Token, Usage};
use retry::CircuitBreaker;

use crate::http;

/// How many alternatives are asked for at each token. Every known server allows 20.
const ALTERNATIVES: usize = 10;
/// The limit is far above the size of any reply with all its alternatives.
const MAX_BODY_BYTES: u64 = 16 << 20;

/// What is asked of a server, apart from the prompts.
#[derive(Debug)]
pub struct Options {
    /// The model's name, as the server knows it.
    pub model: String,
    /// The JSON schema that a reply must follow.
    pub schema: Value,
    /// The length at which a reply is cut off.
    pub max_tokens: usize,
    /// How many requests may be open at once.
    pub concurrency: usize,
    /// How long one request may take.
    pub timeout: Duration,
}

/// One model on one server.
pub struct Client {
    agent: Agent,
    endpoint: Endpoint,
    key: Key,
    options: Options,
    offers_logprobs: AtomicBool,
    breaker: CircuitBreaker,
}

impl Client {
    /// Creates a client without contacting the server.
    pub fn new(endpoint: Endpoint, key: Key, options: Options) -> Self {
        let config = http::config().max_redirects(0).timeout_global(Some(options.timeout));
        let config = if endpoint.is_loopback() { config.proxy(None) } else { config };
        let agent = config.build().new_agent();
        Self {
            agent,
            endpoint,
            key,
            options,
            offers_logprobs: true.into(),
            breaker: CircuitBreaker::default(),
        }
    }

    /// Where the prompts go.
    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// Completes each prompt at temperature 0. `receive` gets each index once, on this thread, as replies arrive.
    pub fn complete(&self, prompts: &[&str], mut receive: impl FnMut(usize, Result<Reply, Fault>)) {
        let (next, (sender, replies)) = (&AtomicUsize::new(0), mpsc::channel());
        thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, self.options.concurrency.max(1).min(prompts.len())) {
                scope.spawn(move || {
                    loop {
                        let at = next.fetch_add(1, Relaxed);
                        let Some(prompt) = prompts.get(at) else { break };
                        if sender.send((at, self.send_with_retries(prompt))).is_err() {
                            break;
                        }
                    }
                });
            }
            replies.into_iter().for_each(|(at, reply)| receive(at, reply));
        });
    }

    /// Retries while the fault is temporary, and without log-probabilities if the server refuses those.
    fn send_with_retries(&self, prompt: &str) -> Result<Reply, Fault> {
        let mut retries = 0;
        loop {
            if let Some(fault) = self.breaker.open_fault() {
                return Err(fault);
            }
            let with_logprobs = self.offers_logprobs.load(Relaxed);
            let outcome = self.send(prompt, with_logprobs);
            let fault = outcome.as_ref().err();
            if with_logprobs && fault.is_some_and(Fault::is_about_logprobs) {
                self.offers_logprobs.store(false, Relaxed);
            } else if let Some(pause) = fault.and_then(|fault| retry::pause(fault, retries)) {
                thread::sleep(pause);
                retries += 1;
            } else {
                self.breaker.record(fault);
                return outcome;
            }
        }
    }

    fn send(&self, prompt: &str, with_logprobs: bool) -> Result<Reply, Fault> {
        let mut request = self.agent.post(self.endpoint.url()).content_type("application/json");
        if let Some(authorization) = self.key.authorization() {
            request = request.header("authorization", authorization);
        }
        let broken = |error| Fault::of_transport(error, &self.endpoint, self.options.timeout);
        let mut response = request.send(self.body(prompt, with_logprobs).to_string()).map_err(broken)?;
        let retry_after = response.headers().get("retry-after").and_then(|value| value.to_str().ok());
        let retry_after = retry_after.and_then(|value| retry::retry_after(value, SystemTime::now()));
        let body = response.body_mut().with_config().limit(MAX_BODY_BYTES).read_to_vec().map_err(broken)?;
        let reply = reply::read(response.status().as_u16(), retry_after, &body, &self.key)?;
        if reply.shows_truncation_of(prompt) { Err(Fault::TooLong) } else { Ok(reply) }
    }

    /// The prompt is a single user message, since some models' chat templates have no system role.
    fn body(&self, prompt: &str, with_logprobs: bool) -> Value {
        let mut body = json!({
            "model": self.options.model,
            "messages": [{"role": "user", "content": prompt}],
            "temperature": 0,
            "max_tokens": self.options.max_tokens,
            "stream": false,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": true, "schema": self.options.schema},
            },
        });
        if with_logprobs {
            body["logprobs"] = true.into();
            body["top_logprobs"] = ALTERNATIVES.into();
        }
        body
    }
}
