//! Names every released item, so that the build fails if one goes or changes. Add to it, and never take from it.

#![expect(dead_code, reason = "it only has to compile")]

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use reqclash::*;

/// Each struct has these fields, of these types.
macro_rules! fields {
    ($($name:ident { $($field:ident: $kind:ty),* })*) => {$(
        const _: fn($name) = |it| {
            is_result(&it);
            $(let _: $kind = it.$field;)*
        };
    )*};
}

/// Each enum has these variants.
macro_rules! variants {
    ($($name:ident { $($variant:ident)* })*) => {$(
        const _: fn($name) -> bool = |it| [$($name::$variant),*].contains(&it);
    )*};
}

fn is_result(_: &(impl Clone + std::fmt::Debug + serde::Serialize + Send + Sync)) {}

fields! {
    Report {
        schema: u32, version: String, findings: Vec<Finding>, resolved: Vec<Record>, unexamined: Vec<Record>,
        not_judged: Vec<Unjudged>, stopped: Option<Stop>, counts: Counts, inputs: Vec<Input>,
        settings: BTreeMap<String, String>, models: Vec<Model>, notices: Vec<Notice>, footprint: Footprint
    }
    Finding {
        id: String, fingerprint: String, group: usize, verdict: Verdict, kind: Kind, confidence: f64,
        decided_by: Step, reason: String, situation: Option<String>, entities: Vec<String>, status: Status,
        decision: Option<Decision>, lapsed: Vec<Record>, a: Side, b: Side
    }
    Side { id: String, text: String, source: String, location: String, line: Option<u64>, spans: Vec<[usize; 2]> }
    Unjudged { reason: String, settings: Vec<Setting>, a: Side, b: Side }
    Counts {
        requirements: usize, skipped: usize, possible_pairs: u64, candidates: usize, never_examined: u64,
        model_judged: usize, slm_judged: usize, not_judged: usize, tokens_in: usize, tokens_out: usize
    }
    Input { source: String, sha256: String }
    Model { name: String, revision: String, precision: Option<String> }
    Footprint {
        total: Cost, stages: Vec<Stage>, every_pair: Option<Cost>, g_per_kwh: f64, assumptions: Vec<String>
    }
    Stage { name: String, cost: Cost }
    Cost { seconds: f64, cpu_seconds: f64, wh: Option<f64>, g_co2e: Option<f64>, method: Method }
    Decision { state: State, by: String, at: String, why: String }
    Record { fingerprint: String, verdict: Verdict, decision: Decision, a: Quote, b: Quote }
    Quote { source: String, id: String, text: String }
    Forecast {
        schema: u32, inputs: Vec<Input>, requirements: usize, possible_pairs: u64, candidates: usize,
        entailment_pairs: usize, slm_pairs: usize, entailment: Cost, notices: Vec<Notice>, footprint: Footprint
    }
    Explanation {
        schema: u32, a: Requirement, b: Requirement, entities: Vec<String>, graph_similarity: Option<f64>,
        vector_similarity: Option<f64>, steps: Vec<Note>, confidence: Option<f64>, verdict: Option<Verdict>,
        notices: Vec<Notice>
    }
    Note { step: String, outcome: String }
    Reading { schema: u32, requirements: Vec<Requirement>, skipped: Vec<Skipped>, notices: Vec<Notice> }
    Requirement {
        id: String, text: String, source: String, location: String, title: Option<String>,
        section: Option<String>, parent: Option<String>, attributes: BTreeMap<String, Vec<String>>,
        clauses: Vec<Clause>, entities: Vec<Entity>
    }
    Skipped { location: String, reason: String }
    Entity { name: String, role: Role }
    Clause {
        conditions: Vec<Condition>, actor: Option<String>, modality: Modality, ability: bool, negated: bool,
        action: Option<String>, objects: Vec<String>, attributes: Vec<String>, quantities: Vec<Quantity>
    }
    Condition { text: String, trigger: Trigger, negated: bool, alternative: bool, quantities: Vec<Quantity> }
    Quantity { text: String, dimension: String, min: Option<f64>, max: Option<f64> }
}

variants! {
    Kind {
        Negation Opposite Bound Frequency Value Permission Quantifier Order Presupposition Strength Scope
        Wording Contradiction Paraphrase Identical
    }
    Setting {
        IdColumn TextColumn Sheet Rows Exclude Decisions Output Retriever EmbeddingModel EntailmentModel Slm SlmUrl
        SlmTimeout SlmConcurrency SlmPid JoulesPerToken GridIntensity GraphUrl VectorUrl Namespace Nlist Nprobe
        StoreTimeout
    }
    Step { Alignment Rule Nli Slm }
    Stop { Budget Interrupt }
    State { Confirmed FalseAlarm Accepted }
    Status { New Known Reopened }
    Method { Measured Estimated NotMeasured }
    Role { Actor Action Object Attribute Condition }
    Modality { Required Recommended Optional }
    Trigger { Event State After Before Exception Concession }
    Retriever { Hybrid Graph Vector AllPairs }
    Judge { Cascade Rules Nli Slm }
    Weighting { Uniform InverseFrequency }
    Prompt { ZeroShot FewShot Cot }
    Rows { Auto Requirements Prose }
    ErrorKind { Input Settings Model Store Decisions Stopped }
}

fn there_are_three_verdicts((Verdict::Conflict | Verdict::Mismatch | Verdict::Duplicate): Verdict) {}

fn budgets() -> [Result<Budget, ParseBudgetError>; 4] {
    [Ok(Budget::WattHours(1.0_f64)), Ok(Budget::Time(Duration::ZERO)), Ok(Budget::Pairs(1_usize)), "".parse()]
}

fn observe(progress: Progress<'_>) {
    match progress {
        Progress::Downloading { model, file, done, total, .. } => {
            let _: (&str, &str, u64, Option<u64>) = (model, file, done, total);
        }
        Progress::Embedding { done, total, .. }
        | Progress::Judging { done, total, .. }
        | Progress::Asking { done, total, .. } => {
            let _: (usize, usize) = (done, total);
        }
        _ => {}
    }
}

#[rustfmt::skip]
fn settings(word: &str, count: usize, number: f64, time: Duration, flag: Arc<AtomicBool>) -> impl Send + Sync {
    let model = LanguageModel::new(word).url(word).prompt(Prompt::Cot).prompt_file(word).prompt_frames(true)
        .votes(count).concurrency(count).timeout(time).pid(1_u32).joules_per_token(number);
    Check::new()
        .id_column(word).text_column(word).sheet(word).rows(Rows::Auto).exclude(word)
        .having(word, word).not_having(word, word).group_by(word).glossary(word)
        .retriever(Retriever::Graph).neighbours(count)
        .alpha(number).beta(number).gamma(number).hops(count).weighting(Weighting::Uniform)
        .judge(Judge::Slm).min_confidence(number).language_model(model)
        .embedding_model(word).entailment_model(word).offline(true).cache(Some(PathBuf::new()))
        .graph_url(word).vector_url(word).namespace(word).nlist(count).nprobe(count).store_timeout(time)
        .country(word).grid_intensity(number).watts_per_core(number)
        .decisions(Decisions::at(word)).budget(Budget::Time(time)).interrupt(flag).on_progress(observe)
}

fn work(check: &Check, word: &str) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let _: Result<(), ErrorKind> = check.validate().map_err(|error: Error| error.kind());
    let _: (Reading, Forecast) = (check.read([word])?, check.forecast([word])?);
    let explanation: Explanation = check.explain(word, word, [word])?;
    let _: Vec<&Requirement> = explanation.requirements().clone().collect();
    let [mut report, ..]: [Report; 3] =
        [check.files([word])?, check.texts([(word, word)])?, check.ask(word, [word])?];
    let _: [bool; 3] =
        [report.is_complete(), report.findings[0].is_open(), report.notices[0].is_about_input()];
    let _: &[Setting] = check.validate().unwrap_err().settings();
    let _: &[Setting] = report.notices[0].settings();
    let _: Vec<&Side> = report.findings[0].sides().chain(report.not_judged[0].sides()).clone().collect();
    let _: Vec<&Quote> = report.resolved[0].quotes().clone().collect();

    let decisions = Decisions::beside([word]);
    decisions.record([(&report.findings[0], Some(Decision::new(State::Accepted, word, word)))])?;
    decisions.apply(&mut report)?;
    let _: (usize, &Path) = (decisions.prune(&report)?, decisions.path());
    Ok(())
}

fields! {
    Report {
        against: Option<Parties>, since: Option<Change>, nearest: Option<Vec<Neighbour>>,
        would_resolve: Option<Vec<Finding>>
    }
    Parties { theirs: usize, ours: usize, unmatched: Vec<Side> }
    Change { version: String, commit: Option<String>, unchanged: usize, removed: Vec<Finding> }
    Neighbour { requirement: Side, similarity: f64 }
    Finding { reworded: bool }
    Side { party: Option<Party> }
    Input { party: Option<Party> }
    Record { manual: bool, edits: Vec<Edit> }
    Edit { removed: Vec<[usize; 2]>, now: Option<Side> }
}

variants! {
    Party { Theirs Ours }
    Kind { Manual }
    Step { Reviewer }
    Setting { Against Since SlmMaxTokens }
    ErrorKind { Outdated }
}

fn comparing(word: &str, decisions: &Decisions) -> Result<Vec<Record>, Error> {
    let check = Check::new().against(word).since_revision(word).since_copy(word);
    let _: LanguageModel = LanguageModel::new(word).max_tokens(1_usize);
    let _: Report = check.ask_instead_of(word, word, [word])?;
    let finding: Finding = check.manual_finding([word, word], [word])?;
    let replaced: Replaced = decisions.replace(&finding, finding.decision.as_ref(), None)?;
    decisions.undo(&replaced)?;
    decisions.records()
}
