//! Why a prompt got no reply, worded for the person who has to fix it.

use std::time::Duration;

use super::Endpoint;
use crate::http::backoff;

/// A prompt without a reply.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields hold")]
pub enum Fault {
    /// There was no connection.
    #[error("cannot reach {endpoint} ({reason}); check that the server is running")]
    Unreachable { endpoint: String, reason: String },
    /// The connection ended before the reply did.
    #[error("the server closed the connection before it had answered")]
    Dropped,
    /// The time ran out.
    #[error("the server did not answer within {0:?}; raise the time-out, or send fewer requests at once")]
    TimedOut(Duration),
    /// The server points to another address.
    #[error(
        "the server redirects (HTTP {0}), which is not followed; give the final address as the server's URL"
    )]
    Redirected(u16),
    /// The server refuses the key, or needs one.
    #[error("the server denies access (HTTP {status}: {message}); check REQCLASH_SLM_KEY")]
    Denied { status: u16, message: String },
    /// The server is loading, overloaded, or behind a gateway that cannot reach it.
    #[error("the server stays busy (HTTP {status}: {message})")]
    Busy { status: u16, message: String, retry_after: Option<Duration> },
    /// The prompt does not fit the model's context.
    #[error("the prompt is too long for the model; split the longer text, or give the server more context")]
    TooLong,
    /// The model used up this many tokens before it began its answer.
    #[error(
        "the model thinks before it answers, and used all {0} tokens for that; turn thinking off on the server, or \
         allow a few thousand tokens"
    )]
    Thinking(usize),
    /// Any other error, which some servers report under status 200.
    #[error("the server reports an error (HTTP {status}: {message})")]
    Rejected { status: u16, message: String },
    /// The body does not follow the chat API.
    #[error("the server's answer is no chat completion; check the server's URL")]
    Malformed,
    /// The prompt was not sent, because too many earlier ones failed. This is the last of their faults.
    #[error("the server was given up after several failures in a row, the last being that {0}")]
    CircuitOpen(Box<Fault>),
}

impl Fault {
    pub(super) fn of_transport(error: ureq::Error, endpoint: &Endpoint, timeout: Duration) -> Self {
        match error {
            ureq::Error::Timeout(ureq::Timeout::Global) => Self::TimedOut(timeout),
            _ if backoff::is_dropped(&error) => Self::Dropped,
            ureq::Error::Protocol(_) | ureq::Error::BodyExceedsLimit(_) => Self::Malformed,
            other => Self::Unreachable { endpoint: endpoint.to_string(), reason: other.to_string() },
        }
    }

    /// How long to wait before another retry, if there is to be one. A time-out is not retried, since the server may
    /// still be working on the first request.
    pub(super) fn pause(&self, retries: u32) -> Option<Duration> {
        match self {
            Self::Busy { retry_after, .. } => backoff::pause(*retry_after, retries),
            Self::Dropped => backoff::pause(None, retries),
            _ => None,
        }
    }

    /// Whether the server is still loading its model, which may take minutes.
    pub(super) fn is_loading(&self) -> bool {
        matches!(self, Self::Busy { status: 503, message, .. } if message.to_lowercase().contains("loading"))
    }
}
