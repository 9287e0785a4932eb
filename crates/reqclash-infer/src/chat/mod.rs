//! A blocking client for servers with OpenAI's chat API: llama.cpp, Ollama, vLLM, LM Studio.
//!
//! A prompt goes to the one address that the user named, and no further: redirects are not followed,
//! and a loopback address is never reached through a proxy. Whatever goes wrong with one prompt is a
//! [`Fault`] of that prompt, so that the others keep their replies.

mod breaker;
mod endpoint;
mod extras;
mod fault;
mod key;
mod reply;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::Agent;

use breaker::CircuitBreaker;
pub use endpoint::{BadUrl, Endpoint};
use extras::Extra;
pub use fault::Fault;
pub use key::{BadKey, Key};
pub use reply::{FinishReason, Reply, Token, Usage};

use crate::http::{self, backoff, proxy};

/// The pause between requests to a server that is still loading its model.
const LOADING_PAUSE: Duration = Duration::from_secs(1);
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
    /// Those that the server is not known to refuse.
    extras: Mutex<Vec<Extra>>,
    breaker: CircuitBreaker,
}

impl Client {
    /// Creates a client without contacting the server.
    pub fn new(endpoint: Endpoint, key: Key, options: Options) -> Self {
        let config = http::config().max_redirects(0).timeout_global(Some(options.timeout));
        let proxy = proxy::for_url(&endpoint.url()).filter(|_| !endpoint.is_loopback());
        let agent = config.proxy(proxy).build().new_agent();
        Self {
            agent,
            endpoint,
            key,
            options,
            extras: Mutex::new(Extra::ALL.into()),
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

    /// Retries while the fault is temporary, and without the extra fields that the server may have refused.
    fn send_with_retries(&self, prompt: &str) -> Result<Reply, Fault> {
        let (start, mut retries, mut extras) = (Instant::now(), 0, self.extras().clone());
        let outcome = loop {
            if let Some(fault) = self.breaker.open_fault() {
                return Err(fault);
            }
            let fault = match self.send(prompt, &extras) {
                Err(fault) => fault,
                reply => break reply,
            };
            if let suspected @ [_, ..] = &Extra::suspected(&extras, &fault)[..] {
                extras.retain(|it| !suspected.contains(it));
            } else if fault.is_loading() && start.elapsed() < self.options.timeout {
                thread::sleep(LOADING_PAUSE);
            } else if let Some(pause) = fault.pause(retries) {
                thread::sleep(pause);
                retries += 1;
            } else {
                break Err(fault);
            }
        };
        if matches!(outcome, Ok(_) | Err(Fault::Thinking(_))) {
            self.extras().retain(|it| extras.contains(it));
        }
        self.breaker.record(outcome.as_ref().err());
        outcome
    }

    fn extras(&self) -> MutexGuard<'_, Vec<Extra>> {
        self.extras.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn send(&self, prompt: &str, extras: &[Extra]) -> Result<Reply, Fault> {
        let mut request = self.agent.post(self.endpoint.url()).content_type("application/json");
        if let Some(authorization) = self.key.authorization() {
            request = request.header("authorization", authorization);
        }
        let broken = |error| Fault::of_transport(error, &self.endpoint, self.options.timeout);
        let mut response = request.send(self.body(prompt, extras).to_string()).map_err(broken)?;
        let retry_after = backoff::retry_after(response.headers());
        let body = response.body_mut().with_config().limit(MAX_BODY_BYTES).read_to_vec().map_err(broken)?;
        let reply = reply::read(response.status().as_u16(), retry_after, &body, &self.key)?;
        match reply.finish_reason {
            _ if reply.shows_truncation_of(prompt) => Err(Fault::TooLong),
            FinishReason::CutOff if reply.is_only_thought() => Err(Fault::Thinking(self.options.max_tokens)),
            _ => Ok(reply),
        }
    }

    /// The prompt is a single user message, since some models' chat templates have no system role.
    fn body(&self, prompt: &str, extras: &[Extra]) -> Value {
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
        extras.iter().for_each(|extra| extra.add_to(&mut body));
        body
    }
}
