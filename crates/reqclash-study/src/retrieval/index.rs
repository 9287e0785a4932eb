//! The three retrievers, built from a dataset's texts.

use itertools::Itertools;
use rayon::prelude::*;
use reqclash_core::cost::Ledger;
use reqclash_core::models::{ModelSettings, Models};
use reqclash_core::retrieve::remote::Stores;
use reqclash_core::retrieve::{Graph, GraphSettings, Indexes, NeighbourSearch, Retriever, Vectors};
use reqclash_core::spec::Specification;

use crate::Error;
use crate::context::StudyContext;
use crate::cost::{Cost, CostMeter};
use crate::dataset::Dataset;

/// The nearest neighbours of each requirement, nearest first.
type Rankings = Vec<Vec<usize>>;

pub(super) struct Index {
    graph: Option<Graph>,
    vectors: Option<Vectors>,
    /// The stores need a ledger, but it is never read, since `CostMeter` measures their cost.
    stores: Option<(Stores, Ledger)>,
}

impl Index {
    /// Builds the index and returns its cost. That includes framing the texts for a graph, but not loading a
    /// model.
    pub(super) fn build(
        context: &mut StudyContext<'_>,
        dataset: &Dataset,
        retriever: Retriever,
        tuned: GraphSettings,
    ) -> Result<(Self, Cost), Error> {
        let (plan, specification) = (context.plan, &dataset.specification);
        let mut stores = context.stores(dataset, retriever)?.map(|it| (it, Ledger::open(None)));
        // The hybrid retriever uses the default weights, as it does in `check`.
        let settings = if retriever == Retriever::Graph { tuned } else { GraphSettings::default() };
        let build = || Ok(Graph::new(&dataset.reframe(), settings));
        let build_graph = || build().and_then(|_warm_up| context.meter.repeat(build));
        let (graph, graph_building) = retriever.has_graph().then(build_graph).transpose()?.unzip();
        let (vectors, embedding) =
            plan.model_of(retriever).map(|model| embed(context, specification, model)).transpose()?.unzip();
        let write = |(stores, ledger): &mut (Stores, Ledger)| {
            // The sync is not repeated, since a second one would have nothing to write.
            let ((), cost) =
                context.meter.once(|| Ok(stores.sync(specification, vectors.as_ref(), ledger)?))?;
            Ok::<_, Error>(cost.with_stores(Some(stores.location())))
        };
        let writing = stores.as_mut().map(write).transpose()?;
        Ok((
            Self { graph, vectors, stores },
            [graph_building, embedding, writing].into_iter().flatten().sum(),
        ))
    }

    pub(super) fn rank(&mut self, dataset: &Dataset, k: usize) -> Result<Rankings, Error> {
        let indexes = Indexes { graph: self.graph.as_ref(), vectors: self.vectors.as_ref() };
        let search = |retriever: &dyn NeighbourSearch| rank(retriever, dataset, k);
        let rankings = match &mut self.stores {
            Some((stores, ledger)) => stores.search(indexes, ledger, search)?,
            None => indexes.search(search),
        };
        Ok(rankings.expect("every retriever has a graph or vectors"))
    }

    /// The cost of one query for every requirement.
    pub(super) fn query_cost(
        &mut self,
        meter: &CostMeter,
        dataset: &Dataset,
        k: usize,
    ) -> Result<Cost, Error> {
        let location = self.stores.as_ref().map(|(stores, _)| stores.location());
        Ok(meter.repeat(|| self.rank(dataset, k))?.1.with_stores(location))
    }
}

pub(super) fn rank(retriever: &dyn NeighbourSearch, dataset: &Dataset, k: usize) -> Rankings {
    (0..dataset.len()).into_par_iter().map(|query| dataset.nearest(retriever, query, k)).collect()
}

fn embed(
    context: &mut StudyContext<'_>,
    specification: &Specification,
    model: &str,
) -> Result<(Vectors, Cost), Error> {
    let texts = specification.ids().map(|at| specification.text(at)).collect_vec();
    let settings =
        ModelSettings { embedding_model: model.to_owned(), ..context.plan.core_settings()?.models };
    let mut models = Models::new(&settings, context.on_models);
    let mut ledger = Ledger::open(None);
    let mut embed = |texts| models.embed(texts, &mut ledger).map_err(Error::from);
    let _warm_up = embed(&texts[..1])?;
    let metered = context.meter.repeat(|| embed(&texts))?;
    context.pin_revisions(&models)?;
    Ok(metered)
}
