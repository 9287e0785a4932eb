//! reqclash's side of `scripts/bench/compare.py`: runs a model on a JSON list of texts, or of pairs of texts.
//!
//! `throughput MODEL INPUTS.json` prints the outputs, and the time that they took once the model was loaded.

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

use cpu_time::ProcessTime;
use reqclash_infer::{Embedder, Entailer, Hub, Precision, Task};
use serde_json::json;

type Outputs = Result<Vec<Vec<f32>>, Box<dyn Error>>;

/// As in the `reqclash` command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, model, path] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: throughput MODEL INPUTS.json".into());
    };
    let (files, inputs) = (Hub::from_env().fetch(model, &|_| {})?, fs::read(path)?);
    let precision = Precision::for_task(files.task(), Precision::asked()?);
    if files.task() == Task::Embedding {
        let (model, texts) =
            (Embedder::load(&files, precision)?, serde_json::from_slice::<Vec<String>>(&inputs)?);
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        report(precision, || Ok(model.embed(&texts)?))
    } else {
        let (model, pairs) =
            (Entailer::load(&files, precision)?, serde_json::from_slice::<Vec<[String; 2]>>(&inputs)?);
        let pairs: Vec<(&str, &str)> = pairs.iter().map(|[a, b]| (a.as_str(), b.as_str())).collect();
        report(precision, || {
            let answers = model.classify(&pairs)?.into_iter();
            answers.map(|it| Ok(it.map(|it| vec![it.contradiction, it.neutral, it.entailment])?)).collect()
        })
    }
}

fn report(precision: Precision, work: impl FnOnce() -> Outputs) -> Result<(), Box<dyn Error>> {
    let (clock, cpu) = (Instant::now(), ProcessTime::now());
    let outputs = work()?;
    let (seconds, cpu_seconds) = (clock.elapsed().as_secs_f64(), cpu.elapsed().as_secs_f64());
    let precision = precision.to_string();
    println!(
        "{}",
        json!({"precision": precision, "seconds": seconds, "cpu_seconds": cpu_seconds, "outputs": outputs})
    );
    Ok(())
}
