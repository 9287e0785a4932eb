//! Retrievers, prompts and models compared on accuracy against energy, on files of labelled pairs.
//! Internal to reqclash: nothing here is a stable interface.
//!
//! A [`Plan`] asks three questions:
//!
//! 1. `retrieval`: how many of the conflicts does each retriever find, and at what cost?
//! 2. `classification`: how well does each judge label what was retrieved, and at what cost?
//! 3. `savings`: what does retrieval save against judging every pair?
//!
//! All that is metered goes through the `journal`. The [`Results`] are worked out from there, and
//! `output` renders them.

mod bench;
mod classification;
mod cost;
mod dataset;
mod digest;
mod error;
mod hardware;
mod journal;
mod lab;
mod metrics;
mod output;
mod plan;
mod results;
mod retrieval;
mod savings;
mod stores;
mod study;

pub use dataset::{Class, Row, read_rows};
pub use error::Error;
pub use lab::Progress;
pub use output::REPORT;
pub use plan::Plan;
use reqclash_core::retrieve::Retriever;
pub use results::Results;
pub use study::run;

const VERSION: &str = env!("CARGO_PKG_VERSION");
