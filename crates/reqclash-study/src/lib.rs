//! Compares retrievers, prompts and models by accuracy and by energy, on files of labelled pairs. Internal to
//! reqclash: nothing here is a stable interface.
//!
//! A [`Plan`] asks three questions:
//!
//! 1. `retrieval`: how many of the conflicts does each retriever find, and at what cost?
//! 2. `classification`: how well does each judge label what was retrieved, and at what cost?
//! 3. `savings`: what does retrieval save against judging every pair?
//!
//! All metered work is recorded in the `journal`. The [`Results`] are computed from it, and `output` renders
//! them.

mod classification;
mod context;
mod cost;
mod dataset;
mod error;
mod journal;
mod metrics;
mod output;
mod plan;
mod results;
mod retrieval;
mod savings;
mod study;

pub use context::Progress;
pub use dataset::{Class, Row, read_rows};
pub use error::Error;
pub use output::REPORT;
pub use plan::Plan;
pub use results::Results;
pub use study::run;

const VERSION: &str = env!("CARGO_PKG_VERSION");
