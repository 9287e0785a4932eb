//! Counts and lists in words, and the phrases that describe one finding.

use itertools::Itertools;
use reqclash::{Finding, Record, Skipped, Status, Step};
pub(crate) use reqclash_core::listed;

/// Enough digits to name a finding to `reqclash decide`.
const SHORT_FINGERPRINT: usize = 8;
/// At most this many shared entities are named, so that the note stays on one line.
const MAX_ENTITIES: usize = 5;

/// "1 conflict", "2 mismatches".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// `conflict[bound]`
pub(crate) fn label(finding: &Finding) -> String {
    format!("{}[{}]", finding.verdict, finding.kind)
}

/// The lines that follow the reason and the requirements.
pub(crate) fn notes(finding: &Finding) -> impl Iterator<Item = String> {
    let step = match finding.decided_by {
        Step::Rule => "a rule",
        Step::Alignment => "their wording",
        Step::Slm => "the language model",
        Step::Proof => "a proof",
        _ => "the entailment model",
    };
    let notes = [
        finding.situation.as_ref().map(|situation| format!("both apply {situation}")),
        (!finding.entities.is_empty())
            .then(|| format!("linked by {}", finding.entities.iter().take(MAX_ENTITIES).join(", "))),
        Some(format!(
            "{} ({}), decided by {step}, confidence {:.2}",
            finding.id,
            &finding.fingerprint[..SHORT_FINGERPRINT],
            finding.confidence
        )),
        finding.decision.as_ref().map(|decision| format!("known: {decision}")),
        why_reopened(finding).map(|why| format!("reopened: {why}")),
    ];
    notes.into_iter().flatten()
}

pub(crate) fn why_reopened(finding: &Finding) -> Option<String> {
    let record = finding.lapsed.first().filter(|_| finding.status == Status::Reopened)?;
    Some(format!("a text or its parent has changed since it was marked {}", record.decision))
}

pub(crate) fn decision_or_status(finding: &Finding) -> String {
    finding.decision.as_ref().map_or(finding.status.to_string(), |decision| decision.state.to_string())
}

pub(crate) fn resolution(record: &Record) -> String {
    let ids = listed(record.quotes().map(|quote| &quote.id));
    format!("the {} of {ids} is gone ({})", record.verdict, record.decision)
}

/// What was left out, and why.
pub(crate) fn omission(it: &Skipped) -> String {
    format!("{}: {}", it.location, it.reason)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_has_commas_and_then_and() {
        let lists = [1, 2, 3].map(|last| listed(1..=last));
        assert_eq!(lists, ["1", "1 and 2", "1, 2 and 3"]);
    }
}
