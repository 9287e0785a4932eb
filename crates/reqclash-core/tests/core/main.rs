//! Frames, retrieval and context, with no model.

mod context;
mod frames;
mod graph;
mod properties;

use reqclash_core::{
    Finding, Glossary, Judge, Ledger, Models, Pipeline, Requirement, Retrieval, Settings, Specification,
};

fn specification<T: AsRef<str>>(texts: &[T]) -> Specification {
    let requirements =
        texts.iter().enumerate().map(|(at, text)| Requirement::new(format!("R-{at}"), text.as_ref()));
    Specification::new(requirements.collect(), &Glossary::default())
}

fn findings(specification: &Specification, min_confidence: f32) -> Vec<Finding> {
    let settings =
        Settings { retrieval: Retrieval::Graph, judge: Judge::Rules, min_confidence, ..Settings::default() };
    let (models, ledger) = (&mut Models::new(&settings, &|_| {}), &mut Ledger::open(None));
    Pipeline { specification, settings: &settings, models, ledger, stores: None }.run().unwrap().findings
}
