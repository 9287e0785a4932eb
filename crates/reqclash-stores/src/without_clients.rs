//! Replaces `servers` in a build without the feature `clients`, so that callers need no `cfg` of their own.

use std::convert::Infallible;

use reqclash_core::Message;
use reqclash_core::cost::ServerLocation;
use reqclash_core::retrieve::Retriever;
use reqclash_core::retrieve::remote::Stores;

use crate::StoreSettings;

/// This build cannot use servers, so no value of this type exists.
#[derive(Clone, Debug)]
pub struct Servers(Infallible);

#[allow(missing_docs, reason = "the methods are documented in `servers`")]
impl Servers {
    pub(crate) fn new(_: &StoreSettings, _: &[Retriever]) -> Result<Self, Message> {
        Err("this reqclash was built without the cargo feature `stores`; install it with that feature".into())
    }

    pub fn open(&self) -> Result<Stores, Message> {
        match self.0 {}
    }

    pub fn sub_namespace(&self, _: &str, _: Retriever) -> Option<Self> {
        match self.0 {}
    }

    pub fn location(&self) -> ServerLocation {
        match self.0 {}
    }

    pub fn summary(&self) -> Vec<(String, String)> {
        match self.0 {}
    }
}
