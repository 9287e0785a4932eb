//! The columns of each table.

use super::table::Cell::{self, Amount, Count, Score, Share};
use super::table::{Draft, Table};
use crate::Results;
use crate::classification::{Configuration, FLOOR, Run, Summary};
use crate::dataset::{Census, Class};
use crate::retrieval::{Comparison, Search, Trial};
use crate::savings::{Basis, Saving};

pub(super) fn datasets(results: &Results) -> Table {
    let rows = |class| move |it: &Census| Count(it.rows.get(&class).copied().unwrap_or(0));
    let pairs = |class| move |it: &Census| Count(it.pairs.get(&class).copied().unwrap_or(0));
    Table::of(&results.datasets)
        .show("dataset", "Dataset", |it| Cell::text(&it.name))
        .show("requirements", "Requirements", |it| Count(it.requirements))
        .show("conflict_rows", "Conflict rows", rows(Class::Conflict))
        .show("duplicate_rows", "Duplicate rows", rows(Class::Duplicate))
        .show("neutral_rows", "Neutral rows", rows(Class::Neutral))
        .keep("conflict_pairs", pairs(Class::Conflict))
        .keep("duplicate_pairs", pairs(Class::Duplicate))
        .keep("neutral_pairs", pairs(Class::Neutral))
        .show("labelled_pairs", "Labelled pairs", |it| Count(it.labelled_pairs()))
        .show("unlabelled_pairs", "Unlabelled pairs", |it| Count(it.possible_pairs - it.labelled_pairs()))
        .show("self_pairs", "Self-pairs", |it| Count(it.self_pairs))
        .show("contradictory_pairs", "Contradictory labels", |it| Count(it.contradictory_pairs))
        .show("mean_words_text1", "Words in Text1", |it| Amount(Some(it.mean_words[0])))
        .show("mean_words_text2", "Words in Text2", |it| Amount(Some(it.mean_words[1])))
        .show("vocabulary", "Vocabulary", |it| Count(it.vocabulary))
        .keep("sha256", |it| Cell::text(&it.sha256))
        .done()
}

fn searches(results: &Results) -> impl Iterator<Item = (&Comparison, &Search)> {
    results.retrieval.iter().flat_map(|set| set.searches.iter().map(move |search| (set, search)))
}

pub(super) fn retrieval(results: &Results) -> Table {
    Table::of(searches(results))
        .show("dataset", "Dataset", |(set, _)| Cell::text(&set.dataset))
        .show("retriever", "Retriever", |(_, it)| Cell::text(it.retriever))
        .show("k", "K", |(set, _)| Count(set.k))
        .keep("elbow", |(set, _)| Count(set.elbow))
        .show("recall", "Recall@K (Eq. 3)", |(set, it)| Score(it.recall.at(set.k)))
        .show("hit_rate", "Any partner (Eq. 2)", |(set, it)| Score(it.hit_rate.at(set.k)))
        .show("candidates", "Pairs", |(_, it)| Count(it.candidates))
        .cost("indexing", [Some("Indexing, s"), Some("Indexing, kWh"), None], |(_, it)| {
            Some(it.indexing.cost)
        })
        .cost("querying", [Some("Querying, s"), Some("Querying, kWh"), None], |(_, it)| {
            Some(it.querying.cost)
        })
        .cost("total", [None, None, Some("Both, kgCO₂e")], |(_, it)| Some(it.cost()))
        .done()
}

pub(super) fn recall(results: &Results) -> Table {
    Table::of(searches(results).flat_map(|(set, it)| (1..=it.recall.0.len()).map(move |k| (set, it, k))))
        .keep("dataset", |(set, ..)| Cell::text(&set.dataset))
        .keep("retriever", |(_, it, _)| Cell::text(it.retriever))
        .keep("k", |(.., k)| Count(k))
        .keep("recall", |(_, it, k)| Score(it.recall.at(k)))
        .keep("hit_rate", |(_, it, k)| Score(it.hit_rate.at(k)))
        .done()
}

/// The part that a trial has in the tuning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    Default,
    Chosen,
    Varied,
}

pub(super) fn weights(results: &Results) -> Table {
    trials(results, &[Part::Default, Part::Chosen, Part::Varied])
}

pub(super) fn trials(results: &Results, parts: &[Part]) -> Table {
    let tunings = results.retrieval.iter().filter_map(|set| Some((&set.dataset, set.tuning.as_ref()?)));
    let trials = tunings.flat_map(|(dataset, it)| {
        let varied = it.sensitivity.iter().map(|&trial| (Part::Varied, trial));
        let all = [(Part::Default, it.default), (Part::Chosen, it.chosen)].into_iter().chain(varied);
        all.map(move |(part, trial): (Part, Trial)| (dataset, part, trial))
    });
    Table::of(trials.filter(|(_, part, _)| parts.contains(part)))
        .show("dataset", "Dataset", |(dataset, ..)| Cell::text(dataset))
        .show("weights", "Weights", |(_, part, _)| Cell::text(format!("{part:?}").to_lowercase()))
        .show("alpha", "α", |(.., it)| Cell::text(it.weights.alpha))
        .show("beta", "β", |(.., it)| Cell::text(it.weights.beta))
        .show("gamma", "γ", |(.., it)| Cell::text(it.weights.gamma))
        .show("hops", "Hops", |(.., it)| Count(it.weights.hops))
        .show("inverse_frequency", "Inverse frequency", |(.., it)| Cell::flag(it.weights.inverse_frequency))
        .show("validation_recall", "Recall, validation", |(.., it)| Score(it.validation))
        .show("held_out_recall", "Recall, held out", |(.., it)| Score(it.held_out))
        .done()
}

impl<T: Copy> Draft<T> {
    fn configuration<'c>(self, of: impl Fn(T) -> &'c Configuration) -> Self {
        self.show("judge", "Judge", |row| Cell::text(&of(row).judge))
            .show("prompt", "Prompt", |row| Cell::maybe(of(row).prompt.as_ref()))
            .show("retriever", "Retriever", |row| Cell::maybe(of(row).retriever))
    }
}

pub(super) fn classification(results: &Results) -> Table {
    Table::of(&results.classification)
        .show("dataset", "Dataset", |it| Cell::text(&it.dataset))
        .configuration(|it| &it.configuration)
        .keep("retrieved_pairs", |it| Count(it.retrieved_pairs))
        .show("inferences", "Inferences", |it| Count(it.inferences))
        .show("asked", "Asked", |it| Count(it.asked))
        .show("not_judged", "Not judged", |it| Count(it.not_judged))
        .show("precision", "P", |it| Score(it.retrieved.map(|it| it.precision)))
        .show("recall", "R", |it| Score(it.retrieved.map(|it| it.recall)))
        .show("f1", "F1", |it| Score(it.retrieved.map(|it| it.f1)))
        .keep("conflict_f1", |it| Score(it.retrieved.map(|it| it.conflict_f1)))
        .keep("precision_end_to_end", |it| Score(it.end_to_end.map(|it| it.precision)))
        .keep("recall_end_to_end", |it| Score(it.end_to_end.map(|it| it.recall)))
        .show("f1_end_to_end", "F1, end to end", |it| Score(it.end_to_end.map(|it| it.f1)))
        .show("conflict_f1_end_to_end", "Conflict F1, end to end", |it| {
            Score(it.end_to_end.map(|it| it.conflict_f1))
        })
        .show("tokens_in", "Tokens in", |it| Amount(it.tokens_in))
        .show("tokens_out", "Tokens out", |it| Amount(it.tokens_out))
        .cost("inference", [Some("s each"), None, None], |it| it.inference)
        .cost("overhead", [None; 3], |it| Some(it.overhead))
        .cost("total", [None, Some("Total, kWh"), None], |it| Some(it.total))
        .keep("projected", |it| Cell::flag(it.projected))
        .done()
}

pub(super) fn summaries(summaries: &[Summary]) -> Table {
    Table::of(summaries)
        .configuration(|it| &it.configuration)
        .show("f1", "Mean F1", |it| Score(it.f1))
        .show("f1_end_to_end", "F1, end to end", |it| Score(it.f1_end_to_end))
        .show("conflict_f1_end_to_end", "Conflict F1, end to end", |it| Score(it.conflict_f1_end_to_end))
        .cost("inference", [Some("s each"), Some("kWh each"), None], |it| it.inference)
        .cost("total", [None, None, Some("Total, kgCO₂e")], |it| Some(it.total))
        .show("eco_score", "EcoScore (Eq. 5)", |it| Amount(it.eco_score.map(|it| it.sum)))
        .show("eco_score_mean", "EcoScore by mean F1", |it| Amount(it.eco_score.map(|it| it.mean)))
        .show("projected", "From a sample", |it| Cell::flag(it.projected))
        .done()
}

pub(super) fn savings<'s>(savings: impl IntoIterator<Item = &'s Saving>) -> Table {
    let basis = |it: &Saving| match it.basis {
        Basis::Labelled => Cell::text("labelled"),
        Basis::Possible => Cell::text("possible"),
    };
    Table::of(savings)
        .configuration(|it| &it.configuration)
        .keep("basis", basis)
        .show("exhaustive_inferences", "Exhaustive, inferences", |it| Count(it.exhaustive.inferences))
        .show("pruned_inferences", "Pruned, inferences", |it| Count(it.pruned.inferences))
        .cost("exhaustive", [None, Some("Exhaustive, kWh"), None], |it| Some(it.exhaustive.cost))
        .cost("pruned", [None, Some("Pruned, kWh"), None], |it| Some(it.pruned.cost))
        .show("inferences_saved_share", "Inferences saved", |it| Share(it.of_inferences()))
        .show("energy_saved_share", "Energy saved", |it| Share(it.of_energy()))
        .show("kg_co2e_saved", "Saved, kgCO₂e", |it| {
            Amount(it.exhaustive.cost.kg_co2e.zip(it.pruned.cost.kg_co2e).map(|(all, kept)| all - kept))
        })
        .show("exhaustive_projected", "Exhaustive, projected", |it| Cell::flag(it.exhaustive.projected))
        .show("pruned_projected", "Pruned, projected", |it| Cell::flag(it.pruned.projected))
        .done()
}

pub(super) fn predictions(runs: &[Run<'_>]) -> Table {
    let judges = runs.iter().filter(|run| run.configuration.judge != FLOOR);
    Table::of(judges.flat_map(|run| run.predictions().map(move |(reply, weight)| (run, reply, weight))))
        .keep("dataset", |(run, ..)| Cell::text(&run.dataset.name))
        .configuration(|(run, ..)| &run.configuration)
        .keep("text1", |(run, it, _)| Cell::text(run.dataset.text(it.pair.0)))
        .keep("text2", |(run, it, _)| Cell::text(run.dataset.text(it.pair.1)))
        .keep("label", |(run, it, _)| Cell::text(run.dataset.labels[&it.pair]))
        .keep("prediction", |(_, it, _)| Cell::maybe(it.class.as_ref().ok()))
        .keep("not_judged_reason", |(_, it, _)| Cell::maybe(it.class.as_ref().err()))
        .keep("confidence", |(_, it, _)| Cell::maybe(it.confidence))
        .keep("weight", |(.., weight)| Amount(Some(weight)))
        .keep("tokens_in", |(_, it, _)| Cell::maybe(it.tokens.map(|[sent, _]| sent)))
        .keep("tokens_out", |(_, it, _)| Cell::maybe(it.tokens.map(|[_, received]| received)))
        .keep("reasoning", |(_, it, _)| Cell::maybe(it.reasoning.as_ref()))
        .done()
}
