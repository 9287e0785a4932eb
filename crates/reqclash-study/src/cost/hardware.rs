//! The machine that a study ran on.

use std::env::consts::{ARCH, OS};

use itertools::Itertools;
use reqclash_infer::{Precision, Task};
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hardware {
    pub cpu_model: String,
    /// How many threads the work is spread over.
    pub threads: usize,
    pub memory_gib: f64,
    pub os: String,
    pub precision: String,
}

impl Hardware {
    pub(crate) fn detect() -> Self {
        let system = System::new_with_specifics(
            RefreshKind::nothing()
                .with_cpu(CpuRefreshKind::nothing())
                .with_memory(MemoryRefreshKind::nothing().with_ram()),
        );
        Self {
            cpu_model: system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim()).to_owned(),
            threads: rayon::current_num_threads(),
            memory_gib: system.total_memory() as f64 / f64::from(1 << 30),
            os: format!("{OS} {ARCH}"),
            precision: model_precision(),
        }
    }
}

/// The numeric precision of the embedded models. If the encoders and T5 differ, it names both.
pub(crate) fn model_precision() -> String {
    let of = |task| Precision::asked().map(|asked| Precision::for_task(task, asked));
    [Task::Entailment, Task::Generation].into_iter().flat_map(of).dedup().join(" and ")
}
