//! The three retrievers, built from a dataset's texts.

use itertools::Itertools;
use rayon::prelude::*;
use reqclash_core::cost::Ledger;
use reqclash_core::models::{ModelSettings, Models};
use reqclash_core::retrieve::remote::Stores;
use reqclash_core::retrieve::{Graph, GraphSettings, Indexes, NeighbourSearch, Vectors};
use reqclash_core::spec::Specification;

use crate::bench::Bench;
use crate::cost::Cost;
use crate::dataset::Dataset;
use crate::lab::Lab;
use crate::{Error, Retriever};

/// For every requirement its nearest.
type Rankings = Vec<Vec<usize>>;

pub(super) struct Index {
    graph: Option<Graph>,
    vectors: Option<Vectors>,
    /// With an account that nobody reads, since the bench does the metering.
    stores: Option<(Stores, Ledger)>,
}

impl Index {
    /// With its cost from the bare texts on, so framing counts for a graph. Loading a model does not.
    pub(super) fn build(
        lab: &mut Lab<'_>,
        dataset: &Dataset,
        retriever: Retriever,
        tuned: GraphSettings,
    ) -> Result<(Self, Cost), Error> {
        let (plan, specification) = (lab.plan, &dataset.specification);
        let mut stores = lab.stores(dataset, retriever)?.map(|it| (it, Ledger::open(None)));
        // The hybrid is as `check` has it, and so not tuned.
        let settings = if retriever == Retriever::Graph { tuned } else { GraphSettings::default() };
        let build = || Ok(Graph::new(&dataset.reframe(), settings));
        let link = || build().and_then(|_warm_up| lab.bench.repeat(build));
        let (graph, linking) = retriever.has_graph().then(link).transpose()?.unzip();
        let (vectors, embedding) =
            plan.model_of(retriever).map(|model| embed(lab, specification, model)).transpose()?.unzip();
        let write = |(stores, ledger): &mut (Stores, Ledger)| {
            // Only once, since a second sync has nothing to do.
            let ((), cost) =
                lab.bench.once(|| Ok(stores.sync(specification, vectors.as_ref(), ledger)?))?;
            Ok::<_, Error>(cost.with_stores(Some(stores.location())))
        };
        let writing = stores.as_mut().map(write).transpose()?;
        Ok((Self { graph, vectors, stores }, [linking, embedding, writing].into_iter().flatten().sum()))
    }

    pub(super) fn rank(&mut self, dataset: &Dataset, k: usize) -> Result<Rankings, Error> {
        let indexes = Indexes { graph: self.graph.as_ref(), vectors: self.vectors.as_ref() };
        let search = |retriever: &dyn NeighbourSearch| rank(retriever, dataset, k);
        let rankings = match &mut self.stores {
            Some((stores, ledger)) => stores.search(indexes, ledger, search)?,
            None => indexes.search(search),
        };
        Ok(rankings.expect("every retriever has a half"))
    }

    /// The cost of one query for every requirement.
    pub(super) fn meter(&mut self, bench: &Bench, dataset: &Dataset, k: usize) -> Result<Cost, Error> {
        let site = self.stores.as_ref().map(|(stores, _)| stores.location());
        Ok(bench.repeat(|| self.rank(dataset, k))?.1.with_stores(site))
    }
}

pub(super) fn rank(retriever: &dyn NeighbourSearch, dataset: &Dataset, k: usize) -> Rankings {
    (0..dataset.len()).into_par_iter().map(|query| dataset.nearest(retriever, query, k)).collect()
}

fn embed(lab: &mut Lab<'_>, specification: &Specification, model: &str) -> Result<(Vectors, Cost), Error> {
    let texts = specification.ids().map(|at| specification.text(at)).collect_vec();
    let settings = ModelSettings { embedding_model: model.to_owned(), ..lab.plan.core_settings()?.models };
    let mut models = Models::new(&settings, lab.on_models);
    let mut ledger = Ledger::open(None);
    let mut embed = |texts| models.embed(texts, &mut ledger).map_err(Error::from);
    let _warm_up = embed(&texts[..1])?;
    let metered = lab.bench.repeat(|| embed(&texts))?;
    lab.note_revisions(&models)?;
    Ok(metered)
}
