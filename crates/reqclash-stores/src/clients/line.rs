//! The line to a server: every request has a deadline, and every failure is put into words with no secret.

use std::env::{self, VarError};
use std::time::Duration;

use reqclash_core::{Message, Setting};
use tokio::runtime::{Builder, Runtime};

use crate::address::Address;

const REPAIR: &str = "the next run repairs what is half done";
/// A server's message may repeat a whole request.
const LONGEST_MESSAGE: usize = 400;

/// What went wrong, in the terms that both clients share.
pub(super) enum Fault {
    /// There is no connection, or it broke.
    Unreachable(String),
    /// The credentials were not accepted.
    Login(String),
    /// The server objects to a request, or its answer makes no sense.
    Objection(String),
}

pub(super) struct Line {
    /// Until it is dropped.
    runtime: Option<Runtime>,
    address: Address,
    timeout: Duration,
    secret: String,
}

impl Line {
    /// With the password or token in this variable.
    pub(super) fn new(address: &Address, timeout: Duration, secret: &str) -> Result<Self, Message> {
        let runtime =
            Some(Builder::new_current_thread().enable_all().build().map_err(|error| error.to_string())?);
        Ok(Self { runtime, address: address.clone(), timeout, secret: variable(secret)?.unwrap_or_default() })
    }

    pub(super) fn secret(&self) -> &str {
        &self.secret
    }

    pub(super) fn call<T: Send, E: Into<Fault> + Send>(
        &self,
        request: impl Future<Output = Result<T, E>> + Send,
    ) -> Result<T, Message> {
        let runtime = self.runtime.as_ref().expect("the line is not dropped");
        let wait = || runtime.block_on(async { tokio::time::timeout(self.timeout, request).await });
        // The caller's thread may be running another runtime, and a driver may panic at a stranger's answer.
        match std::thread::scope(|scope| scope.spawn(wait).join()) {
            Ok(Ok(answer)) => answer.map_err(|fault| self.error(fault.into())),
            Ok(Err(_)) => Err(Message::new(
                format!(
                    "{} gave no answer in {:?}; check that it is working, or raise the time-out; {REPAIR}",
                    self.address, self.timeout
                ),
                &[Setting::StoreTimeout],
            )),
            Err(_) => Err(self.error(Fault::Objection("its answer cannot be read".to_owned()))),
        }
    }

    pub(super) fn error(&self, fault: Fault) -> Message {
        let address = &self.address;
        let (what, detail, remedy) = match fault {
            Fault::Unreachable(detail) => {
                ("cannot be reached", detail, format!("see that it is running at that address; {REPAIR}"))
            }
            Fault::Login(detail) => ("refused the login", detail, format!("set {}", address.kind.variables)),
            Fault::Objection(detail) => ("failed", detail, REPAIR.to_owned()),
        };
        format!("{address} {what} ({}); {remedy}", self.conceal(&detail)).into()
    }

    /// The namespace holds something that only the user may remove.
    pub(super) fn namespace_error(&self, problem: &str) -> Message {
        Message::new(format!("{} {problem}", self.address), &[Setting::Namespace])
    }

    /// Some servers repeat what they reject. A token may be `user:password`.
    fn conceal(&self, message: &str) -> String {
        let password = self.secret.split_once(':').map_or("", |(_, password)| password);
        let secrets = [self.secret.as_str(), password].into_iter().filter(|it| !it.is_empty());
        let safe = secrets.fold(message.to_owned(), |message, secret| message.replace(secret, "[secret]"));
        safe.chars().take(LONGEST_MESSAGE).collect()
    }
}

/// Without waiting, which would panic within another runtime.
impl Drop for Line {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

/// Its value, unless that is empty.
pub(super) fn variable(name: &str) -> Result<Option<String>, Message> {
    match env::var(name) {
        Ok(value) => Ok(Some(value).filter(|it| !it.is_empty())),
        Err(VarError::NotPresent) => Ok(None),
        Err(VarError::NotUnicode(_)) => Err(format!("{name} must be valid Unicode").into()),
    }
}
