//! The words about one finding that several formats share.

use itertools::Itertools;
use reqclash::{Finding, Record, Status, Step};

/// Enough digits to name a finding to `reqclash decide`.
const SHORT_FINGERPRINT: usize = 8;
/// How many linking entities are shown.
const ENTITIES: usize = 5;

/// `conflict[bound]`
pub(super) fn label(finding: &Finding) -> String {
    format!("{}[{}]", finding.verdict, finding.kind)
}

/// What there is to say besides the reason.
pub(super) fn notes(finding: &Finding) -> impl Iterator<Item = String> {
    let step = match finding.decided_by {
        Step::Rule => "a rule",
        Step::Alignment => "their wording",
        Step::Slm => "the language model",
        _ => "the entailment model",
    };
    let notes = [
        finding.situation.as_ref().map(|situation| format!("both apply {situation}")),
        (!finding.entities.is_empty())
            .then(|| format!("linked by {}", finding.entities.iter().take(ENTITIES).join(", "))),
        Some(format!(
            "{} ({}), decided by {step}, confidence {:.2}",
            finding.id,
            &finding.fingerprint[..SHORT_FINGERPRINT],
            finding.confidence
        )),
        finding.decision.as_ref().map(|decision| format!("known: {decision}")),
        reopening(finding).map(|why| format!("reopened: {why}")),
    ];
    notes.into_iter().flatten()
}

pub(super) fn reopening(finding: &Finding) -> Option<String> {
    let record = finding.lapsed.first().filter(|_| finding.status == Status::Reopened)?;
    Some(format!("a text or its parent has changed since it was marked {}", record.decision))
}

/// The decision if there is one, or else the status.
pub(super) fn standing(finding: &Finding) -> String {
    finding.decision.as_ref().map_or(finding.status.to_string(), |decision| decision.state.to_string())
}

pub(super) fn resolution(Record { verdict, decision, a, b, .. }: &Record) -> String {
    format!("the {verdict} of {} and {} is gone ({decision})", a.id, b.id)
}
