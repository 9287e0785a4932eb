//! What a report rests on, as every format records it.

use reqclash::Cost;

use super::View;

/// Labels and values. The inputs come last, since there may be thousands.
pub(super) fn facts(view: &View<'_>) -> Vec<(&'static str, String)> {
    let (report, counts) = (view.report, view.report.counts);
    let mut facts = vec![
        ("Tool", format!("reqclash {}", report.version)),
        ("Requirements", counts.requirements.to_string()),
        ("Possible pairs", counts.possible_pairs.to_string()),
        ("Pairs examined", counts.candidates.to_string()),
        ("Pairs never examined", counts.never_examined.to_string()),
        ("Pairs not judged", counts.not_judged.to_string()),
        ("Footprint", cost(&report.footprint.total)),
        ("Fails on", view.fail_on.map_or("never".to_owned(), |verdict| verdict.to_string())),
    ];
    facts.extend(report.settings.iter().map(|(name, value)| ("Setting", format!("{name} = {value}"))));
    facts.extend(report.models.is_empty().then(|| ("Model", "none".to_owned())));
    facts.extend(report.models.iter().map(|it| ("Model", format!("{} ({})", it.name, it.revision))));
    facts.extend(report.notices.iter().map(|notice| ("Warning", notice.to_string())));
    facts.extend(report.inputs.iter().map(|it| ("Input", format!("{} (SHA-256 {})", it.source, it.sha256))));
    facts
}

fn cost(cost: &Cost) -> String {
    let Cost { seconds, method, .. } = cost;
    match cost.wh.zip(cost.g_co2e) {
        Some((wh, grams)) => format!("{seconds:.2} s, {wh:.5} Wh, {grams:.5} gCO₂e ({method})"),
        None => format!("{seconds:.2} s, energy {method}"),
    }
}
