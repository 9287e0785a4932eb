//! Is a pair a finding? The cheapest step comes first.
//!
//! 1. Each clause is set in its context (`provision`), and two clauses are lined up word by word (`align`).
//! 2. If their conditions cannot hold together, the pair is neutral (`situation`).
//! 3. `rules` propose a verdict, with the words that prove it.
//! 4. A small fitted model weighs that and the rest of the evidence (`signals`, `calibration`).
//! 5. Only what stays in doubt goes to the entailment model, whose answer is one more signal (`cascade`).

mod align;
mod assessment;
mod calibration;
mod cascade;
mod cluster;
mod comparison;
mod contrast;
mod crowd;
mod explain;
mod hearing;
mod meanings;
mod provision;
mod question;
mod rules;
mod signals;
mod situation;
mod triage;
#[cfg(test)]
mod trial;
mod vocabulary;

pub use assessment::{Assessment, Assessor, Dismissal};
pub use calibration::{Belief, Calibration, Network, OUTCOMES};

pub use meanings::Meanings;
pub use signals::Signals;
pub use vocabulary::Vocabulary;
