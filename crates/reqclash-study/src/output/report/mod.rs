//! The report: one HTML page that needs no script, no other file and no network.

mod charts;
mod number;
mod table;

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::tables::{self, TrialKind};
use crate::Results;
use crate::cost::Method;
use crate::savings::Basis;

pub(super) fn page(results: &Results) -> Markup {
    let methods = results.measurements.iter().map(|it| it.cost.method).filter(|&it| it != Method::NoWork);
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "reqclash study" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                h1 { "Finding conflicts: accuracy against energy" }
                p {
                    "Energy in this report is " strong { (methods.sorted().dedup().map(|it| it.name()).join(", or ")) } "; "
                    a href="#setup" { "the setup" } " gives the details. A dash marks an unknown figure. "
                    "The CSV files beside this page have full precision and more columns."
                }
                @for warning in results.warnings() { p.warning { (warning) } }
                h2 { "The data" }
                (tables::datasets(results))
                (retrieval(results))
                @if !results.classification.is_empty() { (classification(results)) }
                @if !results.savings.is_empty() { (savings(results)) }
                (setup(results))
            }
        }
    }
}

fn retrieval(results: &Results) -> Markup {
    html! {
        h2 { "1. Which retriever finds the conflicts, and at what cost?" }
        p {
            "Recall@K is the mean share of a requirement’s conflicts among its K nearest neighbours. "
            "The hit rate is how often at least one of its conflicts is among them. "
            "The vertical line marks the K that is used: the elbow of the mean curve, unless one was given."
        }
        (charts::recall(results))
        p {
            "The cost is that of indexing a dataset and querying every requirement once, after the models have been loaded and warmed up. "
            "Cost bars can be compared within a dataset, but not between datasets."
        }
        (charts::retrieval(results))
        (tables::retrieval(results))
        @if results.retrieval.iter().any(|it| it.tuning.is_some()) {
            h3 { "The graph’s weights" }
            p {
                "The weights are tuned on a third of the conflicts, by the mean Recall@K up to K = 20. The curves above use the "
                "chosen weights on all conflicts. With one hop, all candidates are equally far away, and γ changes no rank."
            }
            (tables::trials(results, &[TrialKind::Default, TrialKind::Chosen]))
            details {
                summary { "Sensitivity: one weight changed at a time" }
                (tables::trials(results, &[TrialKind::Chosen, TrialKind::Varied]))
            }
        }
    }
}

fn classification(results: &Results) -> Markup {
    html! {
        h2 { "2. Which judge labels the pairs best, and at what cost?" }
        p {
            "F1 is the macro average over the retrieved pairs, so a conflict that retrieval misses does not lower it. "
            "End-to-end F1 is over all labelled pairs. An inference is one pair sent to a model, and a total includes retrieval. "
            "The cascade has its own retriever and K, and runs its model only on the pairs that its rules leave uncertain."
        }
        @if let Some(size) = results.settings.sample.filter(|_| results.judges.iter().any(|it| it.projected)) {
            p.warning {
                "A model was asked about at most " (size) " pairs for each dataset and retriever. Each pair is weighted by the "
                "number of pairs that it represents, so the scores are estimates and the totals are projections. "
                "The range under a figure is its 95% interval."
            }
        }
        (charts::judges(results))
        h3 { "Each judge, as the mean over its prompts and retrievers" }
        (tables::summaries(&results.judges))
        h3 { "Each judge, prompt and retriever" }
        (tables::summaries(&results.configurations))
        details { summary { "The same figures for each dataset" } (tables::classification(results)) }
    }
}

fn savings(results: &Results) -> Markup {
    let on = |basis| tables::savings(results.savings.iter().filter(move |it| it.basis == basis));
    html! {
        h2 { "3. What does retrieval save?" }
        p {
            "“Exhaustive” runs the judge’s model on every pair. “Pruned” runs it only after retrieval, and includes the cost of retrieval. "
            "A projected cost is the number of inferences times the mean cost of the inferences that were really run."
        }
        h3 { "Against all labelled pairs" }
        (on(Basis::Labelled))
        @if results.datasets.iter().any(|it| it.labelled_pairs() < it.possible_pairs) {
            h3 { "Against all possible pairs" }
            (on(Basis::Possible))
        }
    }
}

fn setup(results: &Results) -> Markup {
    let Results { hardware, settings, .. } = results;
    html! {
        h2 #setup { "The setup" }
        dl {
            dt { "Program" }
            dd { "reqclash " (results.reqclash) ", seed " (settings.seed) }
            dt { "Machine" }
            dd {
                (hardware.cpu_model) ", " (hardware.threads) @if hardware.threads == 1 { " thread, " } @else { " threads, " }
                (hardware.memory_gib.round()) " GiB, "
                (hardware.os) "; embedded models in " (hardware.precision)
            }
            dt { "Energy" }
            dd { (results.assumptions.join(" ")) }
            @for (setting, value) in &results.stores {
                dt { "Store" }
                dd { (setting) " " code { (value) } }
            }
            @for (model, revision) in &results.revisions {
                dt { "Model" }
                dd { (model) " " code { (revision) } }
            }
        }
        @for it in &results.prompts {
            details {
                summary { "Prompt: " (it.model) ", " (it.prompt) }
                p { "Votes: " (it.votes) ". " @if it.with_frames { "With frames. " } }
                pre { (it.template) }
            }
        }
    }
}
