//! Finds the requirements in a specification that conflict, says why, and says what the search cost.
//!
//! ```
//! use reqclash::{Check, Judge, Retriever, Verdict};
//!
//! let report = Check::new().retriever(Retriever::Graph).judge(Judge::Rules).texts([
//!     ("R-1", "The brake shall engage within 500 ms."),
//!     ("R-2", "The brake shall engage no sooner than 2 s."),
//! ])?;
//! assert_eq!(report.findings[0].verdict, Verdict::Conflict);
//! # Ok::<(), reqclash::Error>(())
//! ```
//!
//! Those two settings need no model. The defaults find much more, and download two models on first use.
//!
//! A [`Check`] holds the settings, and does the work of these commands:
//!
//! | Command | Method | Result |
//! |---|---|---|
//! | `check` | [`Check::files`], [`Check::texts`] | [`Report`] |
//! | `check --dry-run` | [`Check::forecast`] | [`Forecast`] |
//! | `check --against`, `--since` | [`Check::against`], [`Check::since_revision`] or [`Check::since_copy`], and then [`Check::files`] | [`Report`] |
//! | `ask`, `ask --replaces` | [`Check::ask`], [`Check::ask_instead_of`] | [`Report`] |
//! | `explain` | [`Check::explain`] | [`Explanation`] |
//! | `terms` | [`Check::terms`] | [`Terms`] |
//! | `read` | [`Check::read`] | [`Reading`] |
//!
//! With `serde`, each result serialises to the JSON of its command. [`Decisions`] stores reviewers' decisions.
//!
//! The library never prints or exits. Its calls block, and use all cores. If a parser panics on a file, the
//! panic is returned as an error about that file, though your panic hook is still called.
//!
//! # Stability
//!
//! Everything that is documented here stays compatible. Structs may gain fields, and every enum but [`Verdict`]
//! and [`Party`] may gain variants. Findings may improve, and the wording of reasons, notices and errors may change. The
//! crates named `reqclash-*` are internal.
//!
//! # Features
//!
//! `stores`, on by default, adds the clients for Neo4j and Milvus. The crate compiles much faster without it.

mod change;
mod check;
mod decisions;
mod error;
mod explanation;
mod finding;
mod loaded;
mod notice;
mod parties;
mod reading;
mod report;
mod run;
mod terms;

pub use change::Change;
pub use check::{Check, LanguageModel};
pub use decisions::{Decisions, Replaced};
pub use error::{Error, ErrorKind};
pub use explanation::{Explanation, Note};
pub use finding::{Decision, Edit, Finding, Neighbour, Quote, Record, Side, State, Status, Unjudged};
pub use notice::Notice;
pub use parties::Parties;
pub use reading::{Clause, Condition, Entity, Quantity, Reading, Requirement, Skipped};
pub use report::{Cost, Counts, Footprint, Forecast, Input, Method, Model, Report, Stage};
#[doc(inline)]
pub use reqclash_core::{
    Kind, Setting, Step, Verdict,
    cost::{Budget, ParseBudgetError, Stop},
    frame::{Modality, Role, Trigger},
    judge::Judge,
    models::{Progress, language::Prompt},
    retrieve::{Retriever, Weighting},
    spec::Party,
};
#[doc(inline)]
pub use reqclash_read::Rows;
pub use terms::{Name, RepeatedQuantity, StatedValue, Terms};

/// The version of the JSON that the results serialise to.
const SCHEMA: u32 = 1;
