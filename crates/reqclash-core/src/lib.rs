//! Frames, retrieval and judging. Internal to reqclash: nothing here is a stable interface.
//!
//! Three types are central. A [`Requirement`] is what a file states, a [`frame::Frame`] is its
//! structure, and a [`Finding`] is what is wrong with two of them. A [`Specification`] holds the
//! first two, and a [`Pipeline`] leads from there to the third.

pub mod atomic;
mod budget;
mod cache;
mod display;
mod dot;
mod error;
mod finding;
pub mod frame;
mod glossary;
mod inquiry;
pub mod judge;
mod lazy;
mod ledger;
mod lexicon;
mod models;
mod name;
mod outcome;
mod pace;
mod pipeline;
mod progress;
mod reading;
mod requirement;
pub mod retrieve;
mod selection;
mod settings;
pub mod slm;
mod span;
mod specification;
pub mod store;
mod workshop;

pub use budget::{Budget, ParseBudgetError, Stop};
pub use error::Error;
pub use finding::{Finding, Kind, Step, Verdict};
pub use glossary::{Glossary, GlossaryError};
pub use inquiry::{Inquiry, Nearness};
pub use ledger::{Ledger, Stage};
pub use lexicon::Stem;
pub use models::{Models, Opinion, Rehearsal};
pub use name::is_named;
pub use outcome::{Outcome, Unjudged};
pub use pace::Pace;
pub use pipeline::Pipeline;
pub use progress::Progress;
pub use reading::{Reading, Skipped};

pub use requirement::Requirement;
pub use selection::{Filter, Selection, SelectionError};
pub use settings::{Judge, Retrieval, Settings};
pub use span::Span;
pub use specification::{Specification, Statement, normalise};
