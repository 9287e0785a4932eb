//! What a check costs, and how much it may spend.

mod budget;
mod ledger;
mod server;

pub use budget::{Budget, ParseBudgetError, Stop};
pub use ledger::{Ledger, Stage};
pub(crate) use server::ChatServer;
pub use server::{ServerEnergy, ServerLocation, ServerMeter, ServerUsage};
