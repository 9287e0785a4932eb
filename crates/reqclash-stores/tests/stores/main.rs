//! One suite for the embedded back end and the servers. The tests named `on_servers` need `GRAPH_URL` and
//! `VECTOR_URL`, which `scripts/stores` sets, and work in namespaces that start with `test_`.

mod contract;
mod faults;
mod foreign;
mod proxy;
mod syncing;

use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use reqclash_core::cost::Ledger;
use reqclash_core::models::{ModelSettings, Models};
use reqclash_core::retrieve::remote::Stores;
use reqclash_core::retrieve::{Candidate, Retriever, Vectors};
use reqclash_core::spec::{Glossary, Requirement, RequirementId, Requirements, Specification};
use reqclash_core::{Error, Examined, Pipeline, Settings};
use reqclash_stores::StoreSettings;

const DIMENSIONS: usize = 24;

/// The settings for the servers that the environment names.
fn servers(namespace: &str) -> StoreSettings {
    let url =
        |name| Some(env::var(name).unwrap_or_else(|_| panic!("set {name}, or run this in scripts/stores")));
    StoreSettings {
        graph_url: url("GRAPH_URL"),
        vector_url: url("VECTOR_URL"),
        namespace: Some(format!("test_{namespace}")),
        nlist: Some(8),
        ..StoreSettings::default()
    }
}

/// The settings for those servers, after the namespace has been emptied.
fn emptied(namespace: &str) -> StoreSettings {
    let settings = servers(namespace);
    open(&settings)
        .unwrap()
        .unwrap()
        .sync(&specification([""; 0]), Some(&Vectors::default()), &mut Ledger::open(None))
        .unwrap();
    settings
}

fn open(settings: &StoreSettings) -> Result<Option<Stores>, Error> {
    settings.servers(&[Retriever::Hybrid]).unwrap().map(|it| it.open()).transpose().map_err(Error::Store)
}

fn specification(texts: impl IntoIterator<Item: Into<String>>) -> Specification {
    Specification::new(requirements(texts), &Glossary::default())
}

/// A specification with only the `selected` texts in its group.
fn group(texts: impl IntoIterator<Item: Into<String>>, selected: &[usize]) -> Specification {
    let all = Arc::new(Requirements::new(requirements(texts), &Glossary::default()));
    Specification::of_group(
        &all,
        &reqclash_core::spec::Group::Whole(selected.iter().copied().map(RequirementId::new).collect()),
    )
}

fn requirements(texts: impl IntoIterator<Item: Into<String>>) -> Vec<Requirement> {
    texts.into_iter().zip(1..).map(|(text, number)| Requirement::new(format!("R-{number}"), text)).collect()
}

/// Sentences from one template, so that many scores tie.
fn templated_texts(count: usize) -> Vec<String> {
    let pick = |words: &'static str, at: usize| words.split(' ').cycle().nth(at).unwrap();
    let sentence = |at: usize| {
        format!(
            "When the {} fails, the {} shall {} the {} within {} s.",
            pick("pump valve heater sensor mixer", at),
            pick("controller operator pump gateway monitor logger valve", at),
            pick("open close test", at),
            pick("valve door vent hatch tank heater filter gate drain lid pipe", at),
            at % 13,
        )
    };
    (0..count).map(sentence).collect()
}

/// Replaces an embedding model: a text's vector is the sum of a pseudo-random vector for each word.
fn vectors(specification: &Specification, dimensions: usize) -> Vectors {
    let share = |word: &str, axis: usize| {
        let mut hasher = DefaultHasher::new();
        (word, axis).hash(&mut hasher);
        (hasher.finish() % 2001) as f32 - 1000.0
    };
    let row = |at| {
        let words = specification.text(at).split(' ').filter(|word| word.parse::<u32>().is_err()).take(50);
        let sums: Vec<f32> =
            (0..dimensions).map(|axis| words.clone().map(|it| share(it, axis)).sum()).collect();
        let length = sums.iter().map(|it| it * it).sum::<f32>().sqrt();
        sums.iter().map(|it| it / length).collect::<Vec<_>>()
    };
    Vectors::new(&specification.ids().map(row).collect::<Vec<_>>())
}

fn retrieve(
    specification: &Specification,
    settings: &Settings,
    stores: Option<&mut Stores>,
) -> Result<Vec<Candidate>, Error> {
    let uncached = ModelSettings { cache: None, ..ModelSettings::default() };
    let (models, ledger) = (&mut Models::new(&uncached, &|_| {}), &mut Ledger::open(None));
    Pipeline { specification, settings, models, ledger, stores }
        .retrieve(&vectors(specification, DIMENSIONS), &Examined::default())
}

/// Compares each retriever separately, since in the hybrid one could hide the other's faults. Returns any
/// notice.
#[track_caller]
fn assert_same_candidates(specification: &Specification, stores: &StoreSettings) -> Option<String> {
    let mut stores = open(stores).unwrap();
    for retriever in [Retriever::Graph, Retriever::Vector] {
        assert_matches_embedded(
            specification,
            &Settings { retriever, neighbours: Some(3), ..Settings::default() },
            stores.as_mut(),
        );
    }
    stores?.notice()
}

#[track_caller]
fn assert_matches_embedded(specification: &Specification, settings: &Settings, stores: Option<&mut Stores>) {
    let embedded = retrieve(specification, settings, None).unwrap();
    assert!(!embedded.is_empty());
    assert_eq!(retrieve(specification, settings, stores).unwrap(), embedded, "{settings:?}");
}
