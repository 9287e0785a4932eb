//! Finds the requirements in a specification that conflict, says why, and says what the search cost.
//!
//! ```
//! use reqclash::{Check, Judge, Retrieval, Verdict};
//!
//! let report = Check::new().retrieval(Retrieval::Graph).judge(Judge::Rules).texts([
//!     ("R-1", "The brake shall engage within 500 ms."),
//!     ("R-2", "The brake shall engage no sooner than 2 s."),
//! ])?;
//! assert_eq!(report.findings[0].verdict, Verdict::Conflict);
//! # Ok::<(), reqclash::Error>(())
//! ```
//!
//! Those two settings need no model. The defaults find much more, and download two models on first use.
//!
//! The library never prints or exits. Its results serialise to the JSON of the `reqclash` command,
//! and may gain fields and variants. Work is spread over the ambient `rayon` pool.

mod check;
mod decisions;
mod error;
mod explanation;
mod footprint;
mod forecast;
mod language_model;
mod reading;
mod report;

pub use check::Check;
pub use decisions::{Decision, Decisions, Quote, Record, State, Status};
pub use error::{Error, ErrorKind};
pub use explanation::{Explanation, Note};
pub use footprint::{Cost, Footprint, Method, Stage};
pub use forecast::Forecast;
pub use language_model::LanguageModel;
pub use reading::{Clause, Condition, Entity, Quantity, Reading, Requirement, Skipped};
pub use report::{Counts, Finding, Input, Model, Report, Side, Unjudged};
pub use reqclash_core::frame::{Modality, Role, Trigger};
pub use reqclash_core::retrieve::Weighting;
pub use reqclash_core::slm::Prompt;
pub use reqclash_core::{Budget, Judge, Kind, ParseBudgetError, Progress, Retrieval, Step, Stop, Verdict};

pub use reqclash_read::Rows;

/// The version of the JSON that [`Report`] and [`Reading`] serialise to.
const SCHEMA: u32 = 1;
