//! Frames, retrieval and judging. Internal to reqclash: nothing here is a stable interface.
//!
//! Three types are central. A [`spec::Requirement`] is what a file states, a [`frame::Frame`] is its
//! structure, and a [`Finding`] is what is wrong with some of them. A [`spec::Specification`] holds the
//! first two, and a [`Pipeline`] leads from there to the third.
//!
//! Each folder imports only from those before it: `cost`, `lexicon`, `frame`, `spec`, `retrieve`, `models`, `judge`,
//! `prove`, `terms`.

pub mod atomic;
pub mod cost;
mod error;
mod finding;
pub mod frame;
pub mod judge;
pub mod lexicon;
mod message;
pub mod models;
mod pipeline;
mod prove;
pub mod retrieve;
mod settings;
pub mod spec;
pub mod terms;

pub use error::Error;
pub use finding::{DryRunCounts, Finding, Kind, Member, Outcome, Step, Unjudged, Verdict};
pub use message::{Message, Setting, listed};
pub use pipeline::{Examined, PairTrace, Pipeline, RetrievalScores};
pub use settings::Settings;
