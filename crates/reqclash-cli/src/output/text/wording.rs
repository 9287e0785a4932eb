//! Counts and lists in words, and the phrases that describe one finding.

use itertools::Itertools;
use reqclash::{Finding, Record, Side, Skipped, Status, Step};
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
        Step::Reviewer => "a reviewer",
        _ => "the entailment model",
    };
    let notes = [
        finding.situation.as_ref().map(|situation| format!("both apply {situation}")),
        (!finding.entities.is_empty())
            .then(|| format!("linked by {}", finding.entities.iter().take(MAX_ENTITIES).join(", "))),
        Some(format!(
            "{} ({}), found by {step}, confidence {:.2}",
            finding.id,
            &finding.fingerprint[..SHORT_FINGERPRINT],
            finding.confidence
        )),
        finding.decision.as_ref().map(|decision| format!("known: {decision}")),
        why_reopened(finding).map(|why| format!("reopened: {why}")),
        finding.reworded.then(|| "these requirements made a finding before the edit, too".to_owned()),
    ];
    notes.into_iter().flatten()
}

pub(crate) fn why_reopened(finding: &Finding) -> Option<String> {
    let record = finding.lapsed.first().filter(|_| finding.status == Status::Reopened)?;
    let remedy = if finding.decided_by == Step::Reviewer {
        "; confirm it again or, if it is mended, withdraw it"
    } else {
        ""
    };
    Some(format!("a text or its parent has changed since it was marked {}{remedy}", record.decision))
}

/// The file and the place in it, and whose it is.
pub(crate) fn place(side: &Side) -> String {
    side.party.map_or(side.location.clone(), |party| format!("{} ({party})", side.location))
}

/// An amount with a prefix if it is small: "0.24 µWh".
pub(crate) fn amount(value: f64, unit: &str) -> String {
    let prefixes = [(1.0, ""), (1e-3, "m")];
    let (size, prefix) = prefixes.into_iter().find(|&(size, _)| value >= size / 10.0).unwrap_or((1e-6, "µ"));
    let decimals = [100.0, 10.0].iter().filter(|&&limit| value / size < limit).count();
    format!("{:.decimals$} {prefix}{unit}", value / size)
}

pub(crate) fn decision_or_status(finding: &Finding) -> String {
    finding.decision.as_ref().map_or(finding.status.to_string(), |decision| decision.state.to_string())
}

pub(crate) fn resolution(record: &Record) -> String {
    let ids = listed(record.quotes().map(|quote| &quote.id));
    let fates = record.quotes().zip(&record.edits).filter_map(|(quote, edit)| match &edit.now {
        None => Some(format!(". {} was deleted", quote.id)),
        Some(now) => (now.text != quote.text).then(|| format!(". {} now says “{}”", now.id, now.text)),
    });
    format!("the {} of {ids} is gone ({}){}", record.verdict, record.decision, fates.format(""))
}

/// What was left out, and why.
pub(crate) fn omission(it: &Skipped) -> String {
    format!("{}: {}", it.location, it.reason)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_amount_gets_a_smaller_unit() {
        let amounts = [0.000_000_24, 0.0124, 0.5, 1234.0].map(|it| amount(it, "Wh"));
        assert_eq!(amounts, ["0.24 µWh", "12.4 mWh", "0.50 Wh", "1234 Wh"]);
    }

    #[test]
    fn a_list_has_commas_and_then_and() {
        let lists = [1, 2, 3].map(|last| listed(1..=last));
        assert_eq!(lists, ["1", "1 and 2", "1, 2 and 3"]);
    }
}
