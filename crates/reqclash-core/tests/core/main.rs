//! Frames, retrieval and context, with no model.

mod cascade;
mod context;
mod frames;
mod graph;
mod properties;
mod sets;

use reqclash_core::cost::Ledger;
use reqclash_core::judge::Judge;
use reqclash_core::models::{ModelSettings, Models};
use reqclash_core::retrieve::Retriever;
use reqclash_core::spec::{Glossary, Requirement, Specification};
use reqclash_core::{Examined, Finding, Pipeline, Settings};

fn specification<T: AsRef<str>>(texts: &[T]) -> Specification {
    let requirements =
        texts.iter().enumerate().map(|(at, text)| Requirement::new(format!("R-{at}"), text.as_ref()));
    Specification::new(requirements.collect(), &Glossary::default())
}

fn findings(specification: &Specification, min_confidence: f32) -> Vec<Finding> {
    let settings =
        Settings { retriever: Retriever::Graph, judge: Judge::Rules, min_confidence, ..Settings::default() };
    let uncached = ModelSettings { cache: None, ..ModelSettings::default() };
    let (models, ledger) = (&mut Models::new(&uncached, &|_| {}), &mut Ledger::open(None));
    Pipeline { specification, settings: &settings, models, ledger, stores: None }
        .run(&Examined::default())
        .unwrap()
        .findings
}
