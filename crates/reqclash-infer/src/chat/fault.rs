//! Why a prompt got no reply, worded for the person who has to fix it.

use std::io::ErrorKind;
use std::time::Duration;

use super::Endpoint;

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
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        match error {
            ureq::Error::Timeout(ureq::Timeout::Global) => Self::TimedOut(timeout),
            ureq::Error::Io(cause)
                if matches!(
                    cause.kind(),
                    BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof
                ) =>
            {
                Self::Dropped
            }
            ureq::Error::Protocol(_) | ureq::Error::BodyExceedsLimit(_) => Self::Malformed,
            other => Self::Unreachable { endpoint: endpoint.to_string(), reason: other.to_string() },
        }
    }

    /// Whether the server refuses the request only because it asks for log-probabilities.
    pub(super) fn is_about_logprobs(&self) -> bool {
        matches!(self, Self::Rejected { message, .. } if message.to_lowercase().contains("logprobs"))
    }
}
