//! How long to wait before a request is repeated.

use std::time::{Duration, SystemTime};

use ureq::http::HeaderMap;

const MAX_RETRIES: u32 = 3;
/// The pause doubles with each retry.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// A longer `Retry-After` is cut to this, so that a server cannot stall a run.
const MAX_PAUSE: Duration = Duration::from_secs(30);

/// The pause after so many retries, or `None` if there are to be no more. `asked` is the server's own wish.
pub(crate) fn pause(asked: Option<Duration>, retries: u32) -> Option<Duration> {
    (retries < MAX_RETRIES).then(|| asked.unwrap_or(FIRST_PAUSE * (1 << retries)).min(MAX_PAUSE))
}

/// The pause that a response asks for.
pub(crate) fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    seconds_or_date(headers.get("retry-after")?.to_str().ok()?, SystemTime::now())
}

fn seconds_or_date(value: &str, now: SystemTime) -> Option<Duration> {
    let until = || Some(httpdate::parse_http_date(value).ok()?.duration_since(now).unwrap_or_default());
    value.parse().ok().map(Duration::from_secs).or_else(until)
}

/// Whether a connection was made, and then ended early.
pub(crate) fn is_dropped(error: &ureq::Error) -> bool {
    use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(error, ureq::Error::Io(cause) if matches!(cause.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_double_and_then_end() {
        let pauses = [0, 1, 2, 3].map(|retries| pause(None, retries).map(|it| it.as_millis()));
        assert_eq!(pauses, [Some(500), Some(1000), Some(2000), None]);
    }

    #[test]
    fn retry_after_is_honoured_up_to_a_cap() {
        assert_eq!(pause(Some(Duration::from_secs(7)), 0), Some(Duration::from_secs(7)));
        assert_eq!(pause(Some(Duration::MAX), 0), Some(MAX_PAUSE));
    }

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(60);
        let values = ["12", "Thu, 01 Jan 1970 00:01:09 GMT", "Thu, 01 Jan 1970 00:00:01 GMT", "-1", "soon"];
        let seconds = values.map(|value| seconds_or_date(value, now).map(|it| it.as_secs()));
        assert_eq!(seconds, [Some(12), Some(9), Some(0), None, None]);
    }
}
