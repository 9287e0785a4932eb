//! The three retrievers, built from a dataset's texts.

use itertools::Itertools;
use rayon::prelude::*;
use reqclash_core::retrieve::{self, Graph, GraphSettings, Hybrid, Vectors};
use reqclash_core::{Ledger, Models, Specification};

use crate::cost::Cost;
use crate::dataset::Dataset;
use crate::lab::Lab;
use crate::{Error, Retriever};

pub(super) enum Index {
    Graph(Graph),
    Vector(Vectors),
    Hybrid(Graph, Vectors),
}

impl Index {
    /// With its cost from the bare texts on, so framing counts for a graph. Loading a model does not.
    pub(super) fn build(
        lab: &mut Lab<'_>,
        dataset: &Dataset,
        retriever: Retriever,
        tuned: GraphSettings,
    ) -> Result<(Self, Cost), Error> {
        let plan = lab.plan;
        let graph = |lab: &Lab<'_>, settings| {
            let build = || Ok(Graph::new(&dataset.reframe(), settings));
            build().and_then(|_warm_up| lab.bench.repeat(build))
        };
        Ok(match retriever {
            Retriever::Graph => {
                let (graph, cost) = graph(lab, tuned)?;
                (Self::Graph(graph), cost)
            }
            Retriever::Vector => {
                let (vectors, cost) = embed(lab, &dataset.specification, &plan.vector_model)?;
                (Self::Vector(vectors), cost)
            }
            // As `check` has it, and so not tuned.
            Retriever::Hybrid => {
                let (graph, linking) = graph(lab, GraphSettings::default())?;
                let (vectors, embedding) = embed(lab, &dataset.specification, &plan.embedding_model)?;
                (Self::Hybrid(graph, vectors), linking + embedding)
            }
        })
    }

    /// For every requirement its `k` nearest.
    pub(super) fn rank(&self, dataset: &Dataset, k: usize) -> Vec<Vec<usize>> {
        let by = |retriever: &dyn retrieve::Retriever| {
            (0..dataset.len()).into_par_iter().map(|query| dataset.nearest(retriever, query, k)).collect()
        };
        match self {
            Self::Graph(graph) => by(graph),
            Self::Vector(vectors) => by(vectors),
            Self::Hybrid(graph, vectors) => by(&Hybrid(graph, vectors)),
        }
    }
}

fn embed(lab: &mut Lab<'_>, specification: &Specification, model: &str) -> Result<(Vectors, Cost), Error> {
    let texts = (0..specification.statements().len()).map(|at| specification.text(at)).collect_vec();
    let settings = reqclash_core::Settings { embedding_model: model.to_owned(), ..lab.plan.core_settings() };
    let mut models = Models::new(&settings, lab.on_models);
    let mut ledger = Ledger::open(None);
    let mut embed = |texts| models.embed(texts, &mut ledger).map_err(Error::model);
    let _warm_up = embed(&texts[..1])?;
    let metered = lab.bench.repeat(|| embed(&texts))?;
    lab.note_revisions(models)?;
    Ok(metered)
}
