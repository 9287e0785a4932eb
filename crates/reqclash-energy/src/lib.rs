//! What a span of work cost in time, energy and carbon, and whether that was measured or estimated.
//!
//! This crate is internal to reqclash; its interface may change in any release.
//!
//! ```
//! use reqclash_energy::{Intensity, Meters};
//!
//! let meters = Meters::detect(None);
//! let start = meters.start();
//! // The work goes here.
//! let usage = meters.since(&start);
//! let carbon = Intensity::of_country("France")?.emissions(usage.energy);
//! println!("{} Wh, {} gCO2e ({})", usage.energy.watt_hours(), carbon.0, usage.method);
//! # Ok::<(), reqclash_energy::Error>(())
//! ```

mod grid;
mod hardware;
mod meters;
mod process;
mod units;
mod usage;

pub use grid::{Error, Intensity, country_code_and_name};
pub use meters::{Meters, SpanStart};
pub use process::cpu_time_of;
pub use units::{GramsCo2e, Joules, Watts};
pub use usage::{Method, Usage};
