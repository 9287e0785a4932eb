//! The columns of each table.

use super::table::Cell::{self, Amount, Count, Score, Share};
use super::table::{Table, TableBuilder};
use crate::Results;
use crate::classification::{BASELINE, Configuration, Intervals, Run, Summary};
use crate::cost::Method;
use crate::dataset::{Class, Statistics};
use crate::metrics::ratio;
use crate::retrieval::{Comparison, Search, Trial};
use crate::savings::{Basis, Saving};

pub(super) fn datasets(results: &Results) -> Table {
    let rows = |class| move |it: &Statistics| Count(it.rows.get(&class).copied().unwrap_or(0));
    let pairs = |class| move |it: &Statistics| Count(it.pairs.get(&class).copied().unwrap_or(0));
    Table::of(&results.datasets)
        .column("dataset", "Dataset", |it| Cell::text(&it.name))
        .column("requirements", "Requirements", |it| Count(it.requirements))
        .column("conflict_rows", "Conflict rows", rows(Class::Conflict))
        .column("duplicate_rows", "Duplicate rows", rows(Class::Duplicate))
        .column("neutral_rows", "Neutral rows", rows(Class::Neutral))
        .csv_column("conflict_pairs", pairs(Class::Conflict))
        .csv_column("duplicate_pairs", pairs(Class::Duplicate))
        .csv_column("neutral_pairs", pairs(Class::Neutral))
        .column("labelled_pairs", "Labelled pairs", |it| Count(it.labelled_pairs()))
        .column("unlabelled_pairs", "Unlabelled pairs", |it| Count(it.possible_pairs - it.labelled_pairs()))
        .column("self_pairs", "Self-pairs", |it| Count(it.self_pairs))
        .column("contradictory_pairs", "Contradictory labels", |it| Count(it.contradictory_pairs))
        .column("mean_words_text1", "Words in Text1", |it| Amount(Some(it.mean_words[0])))
        .column("mean_words_text2", "Words in Text2", |it| Amount(Some(it.mean_words[1])))
        .column("vocabulary", "Vocabulary", |it| Count(it.vocabulary))
        .csv_column("sha256", |it| Cell::text(&it.sha256))
        .build()
}

fn searches(results: &Results) -> impl Iterator<Item = (&Comparison, &Search)> {
    results.retrieval.iter().flat_map(|set| set.searches.iter().map(move |search| (set, search)))
}

pub(super) fn retrieval(results: &Results) -> Table {
    Table::of(searches(results))
        .column("dataset", "Dataset", |(set, _)| Cell::text(&set.dataset))
        .column("retriever", "Retriever", |(_, it)| Cell::text(it.retriever))
        .column("k", "K", |(set, _)| Count(set.k))
        .csv_column("elbow", |(set, _)| Count(set.elbow))
        .column("recall", "Recall@K (Eq. 3)", |(set, it)| Score(it.recall.at(set.k)))
        .column("hit_rate", "Hit rate (Eq. 2)", |(set, it)| Score(it.hit_rate.at(set.k)))
        .column("candidates", "Pairs", |(_, it)| Count(it.candidates))
        .cost("indexing", [Some("Indexing, s"), Some("Indexing, kWh"), None], |(_, it)| {
            Some(it.indexing.cost)
        })
        .cost("querying", [Some("Querying, s"), Some("Querying, kWh"), None], |(_, it)| {
            Some(it.querying.cost)
        })
        .cost("total", [None, None, Some("Total, kgCO₂e")], |(_, it)| Some(it.cost()))
        .build()
}

pub(super) fn recall(results: &Results) -> Table {
    Table::of(searches(results).flat_map(|(set, it)| (1..=it.recall.0.len()).map(move |k| (set, it, k))))
        .csv_column("dataset", |(set, ..)| Cell::text(&set.dataset))
        .csv_column("retriever", |(_, it, _)| Cell::text(it.retriever))
        .csv_column("k", |(.., k)| Count(k))
        .csv_column("recall", |(_, it, k)| Score(it.recall.at(k)))
        .csv_column("hit_rate", |(_, it, k)| Score(it.hit_rate.at(k)))
        .build()
}

/// Which weights of a tuning a trial has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TrialKind {
    Default,
    Chosen,
    Varied,
}

pub(super) fn weights(results: &Results) -> Table {
    trials(results, &[TrialKind::Default, TrialKind::Chosen, TrialKind::Varied])
}

pub(super) fn trials(results: &Results, kinds: &[TrialKind]) -> Table {
    let tunings = results.retrieval.iter().filter_map(|set| Some((&set.dataset, set.tuning.as_ref()?)));
    let trials = tunings.flat_map(|(dataset, it)| {
        let varied = it.sensitivity.iter().map(|&trial| (TrialKind::Varied, trial));
        let all =
            [(TrialKind::Default, it.default), (TrialKind::Chosen, it.chosen)].into_iter().chain(varied);
        all.map(move |(kind, trial): (TrialKind, Trial)| (dataset, kind, trial))
    });
    Table::of(trials.filter(|(_, kind, _)| kinds.contains(kind)))
        .column("dataset", "Dataset", |(dataset, ..)| Cell::text(dataset))
        .column("weights", "Weights", |(_, kind, _)| Cell::text(format!("{kind:?}").to_lowercase()))
        .column("alpha", "α", |(.., it)| Cell::text(it.weights.alpha))
        .column("beta", "β", |(.., it)| Cell::text(it.weights.beta))
        .column("gamma", "γ", |(.., it)| Cell::text(it.weights.gamma))
        .column("hops", "Hops", |(.., it)| Count(it.weights.hops))
        .column("inverse_frequency", "Inverse frequency", |(.., it)| Cell::flag(it.weights.inverse_frequency))
        .column("validation_recall", "Recall, validation", |(.., it)| Score(it.validation))
        .column("held_out_recall", "Recall, held out", |(.., it)| Score(it.held_out))
        .build()
}

impl<T: Copy> TableBuilder<T> {
    fn configuration<'c>(self, of: impl Fn(T) -> &'c Configuration) -> Self {
        self.column("judge", "Judge", |row| Cell::text(&of(row).judge))
            .column("prompt", "Prompt", |row| Cell::optional(of(row).prompt.as_ref()))
            .column("retriever", "Retriever", |row| Cell::optional(of(row).retriever))
    }

    /// The intervals of the scores, and the margin of error of the cost.
    fn uncertainty(self, of: impl Fn(T) -> (Option<Intervals>, Option<f64>)) -> Self {
        self.column("inference_margin_share", "Cost, ±", |row| Share(of(row).1))
            .interval("precision", |row| Some(of(row).0?.precision))
            .interval("recall", |row| Some(of(row).0?.recall))
            .interval("f1", |row| Some(of(row).0?.f1))
            .interval("f1_end_to_end", |row| Some(of(row).0?.f1_end_to_end))
            .interval("conflict_f1_end_to_end", |row| Some(of(row).0?.conflict_f1_end_to_end))
    }
}

pub(super) fn classification(results: &Results) -> Table {
    Table::of(&results.classification)
        .column("dataset", "Dataset", |it| Cell::text(&it.dataset))
        .configuration(|it| &it.configuration)
        .csv_column("retrieved_pairs", |it| Count(it.retrieved_pairs))
        .column("inferences", "Inferences", |it| Count(it.inferences))
        .column("asked", "Asked", |it| Count(it.asked))
        .column("not_judged", "Not judged", |it| Count(it.not_judged))
        .column("precision", "P", |it| {
            Score(it.retrieved.map(|it| it.precision)).within(it.intervals.map(|it| it.precision))
        })
        .column("recall", "R", |it| {
            Score(it.retrieved.map(|it| it.recall)).within(it.intervals.map(|it| it.recall))
        })
        .column("f1", "F1", |it| Score(it.retrieved.map(|it| it.f1)).within(it.intervals.map(|it| it.f1)))
        .csv_column("conflict_f1", |it| Score(it.retrieved.map(|it| it.conflict_f1)))
        .csv_column("precision_end_to_end", |it| Score(it.end_to_end.map(|it| it.precision)))
        .csv_column("recall_end_to_end", |it| Score(it.end_to_end.map(|it| it.recall)))
        .column("f1_end_to_end", "F1, end to end", |it| {
            Score(it.end_to_end.map(|it| it.f1)).within(it.intervals.map(|it| it.f1_end_to_end))
        })
        .column("conflict_f1_end_to_end", "Conflict F1, end to end", |it| {
            Score(it.end_to_end.map(|it| it.conflict_f1))
                .within(it.intervals.map(|it| it.conflict_f1_end_to_end))
        })
        .column("tokens_in", "Tokens in", |it| Amount(it.tokens_in))
        .column("tokens_out", "Tokens out", |it| Amount(it.tokens_out))
        .cost("inference", [Some("Per inference, s"), None, None], |it| it.inference)
        .cost("overhead", [None; 3], |it| Some(it.overhead))
        .cost("total", [None, Some("Total, kWh"), None], |it| Some(it.total))
        .csv_column("projected", |it| Cell::flag(it.projected))
        .uncertainty(|it| (it.intervals, it.inference_margin))
        .build()
}

pub(super) fn summaries(summaries: &[Summary]) -> Table {
    Table::of(summaries)
        .configuration(|it| &it.configuration)
        .column("f1", "Mean F1", |it| Score(it.f1).within(it.intervals.map(|it| it.f1)))
        .column("f1_end_to_end", "F1, end to end", |it| {
            Score(it.f1_end_to_end).within(it.intervals.map(|it| it.f1_end_to_end))
        })
        .column("conflict_f1_end_to_end", "Conflict F1, end to end", |it| {
            Score(it.conflict_f1_end_to_end).within(it.intervals.map(|it| it.conflict_f1_end_to_end))
        })
        .cost("inference", [Some("Per inference, s"), Some("Per inference, kWh"), None], |it| it.inference)
        .cost("total", [None, None, Some("Total, kgCO₂e")], |it| Some(it.total))
        .column("eco_score", "EcoScore (Eq. 5)", |it| {
            Amount(it.eco_score.map(|it| it.sum)).within(it.eco_score_interval())
        })
        .column("eco_score_mean", "EcoScore by mean F1", |it| Amount(it.eco_score.map(|it| it.mean)))
        .column("projected", "From a sample", |it| Cell::flag(it.projected))
        .uncertainty(|it| (it.intervals, it.inference_margin))
        .interval("eco_score", Summary::eco_score_interval)
        .build()
}

pub(super) fn savings<'s>(savings: impl IntoIterator<Item = &'s Saving>) -> Table {
    let basis = |it: &Saving| match it.basis {
        Basis::Labelled => Cell::text("labelled"),
        Basis::Possible => Cell::text("possible"),
    };
    Table::of(savings)
        .configuration(|it| &it.configuration)
        .csv_column("basis", basis)
        .column("exhaustive_inferences", "Exhaustive, inferences", |it| Count(it.exhaustive.inferences))
        .column("pruned_inferences", "Pruned, inferences", |it| Count(it.pruned.inferences))
        .cost("exhaustive", [None, Some("Exhaustive, kWh"), None], |it| Some(it.exhaustive.cost))
        .cost("pruned", [None, Some("Pruned, kWh"), None], |it| Some(it.pruned.cost))
        .column("inferences_saved_share", "Inferences saved", |it| Share(it.of_inferences()))
        .column("energy_saved_share", "Energy saved", |it| Share(it.of_energy()))
        .column("kg_co2e_saved", "Saved, kgCO₂e", |it| {
            Amount(it.exhaustive.cost.kg_co2e.zip(it.pruned.cost.kg_co2e).map(|(all, kept)| all - kept))
        })
        .column("exhaustive_projected", "Exhaustive, projected", |it| Cell::flag(it.exhaustive.projected))
        .column("pruned_projected", "Pruned, projected", |it| Cell::flag(it.pruned.projected))
        .build()
}

pub(super) fn predictions(runs: &[Run<'_>]) -> Table {
    let judges = runs.iter().filter(|run| run.configuration.judge != BASELINE);
    Table::of(judges.flat_map(|run| run.predictions().map(move |(reply, weight)| (run, reply, weight))))
        .csv_column("dataset", |(run, ..)| Cell::text(&run.dataset.name))
        .configuration(|(run, ..)| &run.configuration)
        .csv_column("text1", |(run, it, _)| Cell::text(run.dataset.text(it.pair.0)))
        .csv_column("text2", |(run, it, _)| Cell::text(run.dataset.text(it.pair.1)))
        .csv_column("label", |(run, it, _)| Cell::text(run.dataset.labels[&it.pair]))
        .csv_column("prediction", |(_, it, _)| Cell::optional(it.class.as_ref().ok()))
        .csv_column("not_judged_reason", |(_, it, _)| Cell::optional(it.class.as_ref().err()))
        .csv_column("confidence", |(_, it, _)| Cell::optional(it.confidence))
        .csv_column("weight", |(.., weight)| Amount(Some(weight)))
        .csv_column("tokens_in", |(_, it, _)| Cell::optional(it.tokens.map(|[sent, _]| sent)))
        .csv_column("tokens_out", |(_, it, _)| Cell::optional(it.tokens.map(|[_, received]| received)))
        .csv_column("reasoning", |(_, it, _)| Cell::optional(it.reasoning.as_ref()))
        .build()
}

/// The work that was really done, under the column names of CodeCarbon's `emissions.csv`. Its tools expect the
/// empty columns too. Energy is not split by device, since the meters give one figure for the machine or the process.
pub(super) fn emissions(results: &Results) -> Table {
    let hardware = &results.hardware;
    let known = Table::of(&results.measurements)
        .csv_column("timestamp", |it| Cell::text(&it.finished))
        .csv_column("project_name", |_| Cell::text("reqclash"))
        .csv_column("run_id", |it| Cell::text(&it.work))
        .csv_column("duration", |it| Amount(Some(it.cost.seconds)))
        .csv_column("emissions", |it| Amount(it.cost.kg_co2e))
        .csv_column("emissions_rate", |it| Amount(it.cost.kg_co2e.and_then(|kg| ratio(kg, it.cost.seconds))))
        .csv_column("energy_consumed", |it| Amount(it.cost.kwh))
        .csv_column("os", |_| Cell::text(&hardware.os))
        .csv_column("cpu_count", |_| Count(hardware.threads))
        .csv_column("cpu_model", |_| Cell::text(&hardware.cpu_model))
        .csv_column("ram_total_size", |_| Amount(Some(hardware.memory_gib)))
        // Hardware counters measure the whole machine, and an estimate covers one process.
        .csv_column("tracking_mode", |it| match it.cost.method {
            Method::Measured => Cell::text("machine"),
            Method::Estimated => Cell::text("process"),
            Method::NoWork | Method::NotMeasured => Cell::text(""),
        })
        .csv_column("pue", |_| Count(1))
        .csv_column("method", |it| Cell::text(it.cost.method.name()));
    let country = results.settings.country.as_deref().and_then(reqclash_energy::country_code_and_name);
    let [code, name] = [country.map(|it| it.0), country.map(|it| it.1)];
    let empty = |table: TableBuilder<_>, key| table.csv_column(key, |_| Amount(None));
    let known = ["cpu_power", "gpu_power", "ram_power", "cpu_energy", "gpu_energy", "ram_energy"]
        .into_iter()
        .fold(known, empty);
    let known = known.csv_column("country_iso_code", |_| Cell::optional(code));
    let known = ["gpu_count", "gpu_model"].into_iter().fold(known, empty);
    let known = known
        .csv_column("country_name", |_| Cell::optional(name))
        .csv_column("on_cloud", |_| Cell::text("N"));
    ["region", "cloud_provider", "cloud_region"].into_iter().fold(known, empty).build()
}
