//! Transformer models on the CPU, in process. Internal to reqclash: nothing here is a stable interface.
//!
//! A [`Hub`] turns a model's name or folder into [`ModelFiles`]. From those, an [`Embedder`] maps texts
//! to unit vectors, an [`Entailer`] says whether one sentence contradicts or follows from another,
//! and a [`Generator`] replies to prompts.
//!
//! ```no_run
//! use reqclash_infer::{Embedder, Hub, Precision};
//!
//! let files = Hub::from_env().fetch("sentence-transformers/all-MiniLM-L6-v2", &|_| {})?;
//! let embedder = Embedder::load(&files, Precision::best(files.task()))?;
//! let vectors = embedder.embed(&["The valve shall close within 2 s."])?;
//! assert_eq!(vectors[0].len(), embedder.dimensions());
//! # Ok::<(), reqclash_infer::Error>(())
//! ```
//!
//! Work is spread over the ambient rayon pool. For one model and [`Precision`], a result depends on its own
//! input alone, to the last bit: not on the rest of the batch, the number of threads, or the
//! [`InstructionSet`]. That is what makes results safe to cache.
//!
//! Inside, `tasks` join a tokenizer to one of the `models`. Those are assembled from `layers`, which read
//! their tensors through `weights` and leave their inner loops to `kernels`. A new family of models needs a
//! variant in `architecture`, a file in `models`, and a branch in its task's `load`.

mod architecture;
mod batch;
pub mod chat;
#[cfg(all(test, target_arch = "x86_64"))]
mod emulated_models;
mod error;
mod files;
mod http;
mod hub;
mod kernels;
mod layers;
mod matrix;
mod models;
mod precision;
mod probe;
mod tasks;
mod weights;

pub use architecture::Task;
pub use error::Error;
pub use files::{Integrity, ModelFiles, ModelId};
pub use hub::{Download, Hub};
pub use kernels::cpu::InstructionSet;
pub use precision::Precision;
pub use probe::SpeedProbe;
pub use tasks::{Choice, Embedder, Entailer, Entailment, Generation, Generator, TooLong};
