//! The connection to a server. Every request has a deadline, and no error message contains a secret.

use std::env::{self, VarError};
use std::time::Duration;

use reqclash_core::{Message, Setting};
use tokio::runtime::{Builder, Runtime};

use super::address::Address;

const REPAIR_HINT: &str = "the next run repairs any incomplete update";
/// A server's error message may repeat a whole request, so it is cut to this many characters.
const MAX_DETAIL_LENGTH: usize = 400;

/// Why a request failed. Each client converts its driver's errors to this.
pub(super) enum Failure {
    /// There is no connection, or it broke.
    Unreachable(String),
    /// The credentials were not accepted.
    Login(String),
    /// The server rejected the request, or its response is malformed.
    Request(String),
    /// Like `Request`, with what the user can do about it.
    Known { detail: String, remedy: &'static str },
}

pub(super) struct Connection {
    /// This is `None` only during `drop`.
    runtime: Option<Runtime>,
    address: Address,
    timeout: Duration,
    secret: String,
}

impl Connection {
    /// Reads the password or token from the environment variable `secret_variable`.
    pub(super) fn new(address: &Address, timeout: Duration, secret_variable: &str) -> Result<Self, Message> {
        let runtime =
            Some(Builder::new_current_thread().enable_all().build().map_err(|error| error.to_string())?);
        Ok(Self {
            runtime,
            address: address.clone(),
            timeout,
            secret: env_var(secret_variable)?.unwrap_or_default(),
        })
    }

    pub(super) fn secret(&self) -> &str {
        &self.secret
    }

    pub(super) fn call<T: Send, E: Into<Failure> + Send>(
        &self,
        request: impl Future<Output = Result<T, E>> + Send,
    ) -> Result<T, Message> {
        let runtime = self.runtime.as_ref().expect("only `drop` takes the runtime");
        let wait = || runtime.block_on(async { tokio::time::timeout(self.timeout, request).await });
        // The request gets its own thread, because the caller's may be running another runtime, and because a
        // driver may panic on a response in another protocol.
        match std::thread::scope(|scope| scope.spawn(wait).join()) {
            Ok(Ok(answer)) => answer.map_err(|failure| self.error(failure.into())),
            Ok(Err(_)) => Err(Message::new(
                format!(
                    "{} gave no answer in {:?}; check that it is working, or raise the time-out; {REPAIR_HINT}",
                    self.address, self.timeout
                ),
                &[Setting::StoreTimeout],
            )),
            Err(_) => Err(self.error(Failure::Request("its response cannot be read".to_owned()))),
        }
    }

    pub(super) fn error(&self, failure: Failure) -> Message {
        let address = &self.address;
        let (what, detail, remedy) = match failure {
            Failure::Unreachable(detail) if detail.to_lowercase().contains("certificate") => (
                "is not trusted",
                detail,
                "add its certificate to the system's, or on Linux name it in SSL_CERT_FILE".to_owned(),
            ),
            Failure::Known { detail, remedy } => ("failed", detail, remedy.to_owned()),
            Failure::Unreachable(detail) => (
                "cannot be reached",
                detail,
                format!("check that it is running at that address; {REPAIR_HINT}"),
            ),
            Failure::Login(detail) => {
                ("refused the login", detail, format!("set {}", address.kind.login_variables))
            }
            Failure::Request(detail) => ("failed", detail, REPAIR_HINT.to_owned()),
        };
        format!("{address} {what} ({}); {remedy}", self.redact(&detail)).into()
    }

    /// An error for a namespace that holds data which reqclash must not remove.
    pub(super) fn namespace_error(&self, problem: &str) -> Message {
        Message::new(format!("{} {problem}", self.address), &[Setting::Namespace])
    }

    /// Removes the secret from a server's message, since some servers repeat the credentials that they reject.
    /// A token may have the form `user:password`.
    fn redact(&self, message: &str) -> String {
        let password = self.secret.split_once(':').map_or("", |(_, password)| password);
        let secrets = [self.secret.as_str(), password].into_iter().filter(|it| !it.is_empty());
        let safe = secrets.fold(message.to_owned(), |message, secret| message.replace(secret, "[secret]"));
        safe.chars().take(MAX_DETAIL_LENGTH).collect()
    }
}

/// The runtime is shut down without waiting, because waiting would panic inside another runtime.
impl Drop for Connection {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

/// The value of an environment variable, or `None` if it is unset or empty.
pub(super) fn env_var(name: &str) -> Result<Option<String>, Message> {
    match env::var(name) {
        Ok(value) => Ok(Some(value).filter(|it| !it.is_empty())),
        Err(VarError::NotPresent) => Ok(None),
        Err(VarError::NotUnicode(_)) => Err(format!("{name} must be valid Unicode").into()),
    }
}
