//! Frames, retrieval and judging. Internal to reqclash: nothing here is a stable interface.
//!
//! Three types are central. A [`Requirement`] is what a file states, a [`frame::Frame`] is its
//! structure, and a [`Finding`] is what is wrong with two of them. A [`Specification`] holds the
//! first two, and a [`Pipeline`] leads from there to the third.

mod cache;
mod dot;
mod finding;
pub mod frame;
mod glossary;
mod inquiry;
pub mod judge;
mod lazy;
mod ledger;
mod lexicon;
mod models;
mod outcome;
mod pipeline;
mod reading;
mod requirement;
pub mod retrieve;
mod selection;
mod settings;
pub mod slm;
mod span;
mod specification;

pub use finding::{Finding, Kind, Step, Verdict};
pub use glossary::{Glossary, GlossaryError};
pub use inquiry::{Inquiry, Nearness};
pub use ledger::{Ledger, Stage};
pub use lexicon::Stem;
pub use models::{Models, Opinion, Pace, Progress};
pub use outcome::{Outcome, Unjudged};
pub use pipeline::Pipeline;
pub use reading::{Reading, Skipped};
pub use reqclash_infer::Error as ModelError;
pub use requirement::Requirement;
pub use selection::{Filter, Selection, SelectionError};
pub use settings::{Judge, Retrieval, Settings};
pub use span::Span;
pub use specification::{Specification, Statement, normalise};
