//! Access control. It protects a confidential specification from other users of the machine, and from other
//! sites in the browser.
//!
//! The token is the first part of every path. A cookie would also be sent to every other port of this machine.

use std::sync::Arc;

use anyhow::anyhow;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

const SECURITY_HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
];

pub(super) struct AccessControl {
    token: String,
}

impl AccessControl {
    pub(super) fn new() -> anyhow::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|cause| anyhow!("cannot make a token: {cause}"))?;
        Ok(Self { token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub(super) fn token(&self) -> &str {
        &self.token
    }

    fn reason_to_refuse(&self, request: &Request) -> Option<&'static str> {
        let headers = request.headers();
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        // The port is not checked, since an SSH tunnel may change it.
        let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
        let token = request.uri().path().strip_prefix('/').and_then(|path| path.split_once('/'));
        if !["127.0.0.1", "localhost"].contains(&name) {
            Some("This page is served only as 127.0.0.1 or localhost.")
        } else if headers.get(header::ORIGIN).is_some_and(|origin| *origin != format!("http://{host}")) {
            Some("Requests from other sites are refused.")
        } else if !token.is_some_and(|(token, _)| self.is_token(token)) {
            Some("The token is missing or old. Open the whole address that `reqclash review` printed.")
        } else {
            None
        }
    }

    /// Compares in constant time, so that timing does not reveal the token.
    fn is_token(&self, candidate: &str) -> bool {
        candidate.as_bytes().ct_eq(self.token.as_bytes()).into()
    }
}

pub(super) async fn enforce(
    State(access): State<Arc<AccessControl>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match access.reason_to_refuse(&request) {
        Some(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in SECURITY_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
