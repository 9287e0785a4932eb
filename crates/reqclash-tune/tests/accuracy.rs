//! Holds the judge's scores on `benchmark/tuning`, so that no change moves them unnoticed.
//!
//! After an intended change, refit, review the new snapshot with `cargo insta review`, and update the figures here.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;

use reqclash_core::judge::Classifiers;

const TUNING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../benchmark/tuning");

#[track_caller]
fn tune(args: &[impl AsRef<OsStr>]) -> String {
    let cache = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_reqclash-tune"));
    let output = command
        .args(args)
        .env("REQCLASH_CACHE_DIR", cache.path())
        .env("REQCLASH_PRECISION", "f32")
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn rules_alone_keep_their_scores_on_every_set() {
    insta::assert_snapshot!(tune(&["score", TUNING, "--no-model"]));
}

/// The embedding model's last bits depend on the CPU, so this holds the means, and allows a few pairs to change.
#[test]
fn the_cascade_keeps_its_mean_scores_up_to_the_entailment_model() {
    let scores = tune(&["score", TUNING, "--no-entailment"]);
    let means: Vec<_> =
        scores.lines().filter(|it| it.starts_with("(mean)")).flat_map(str::split_whitespace).collect();
    for (name, expected, tolerance) in [
        ("precision", 0.800, 0.004),
        ("recall", 0.552, 0.004),
        ("conflicts/100", 1.516, 0.15),
        ("findings/100", 2.956, 0.15),
    ] {
        let found: f64 = means[means.iter().position(|&it| it == name).unwrap() + 1].parse().unwrap();
        assert!((found - expected).abs() <= tolerance, "{name} is {found}, and was {expected}\n{scores}");
    }
}

/// A link near its threshold depends on the CPU too, so this allows a few sets to change.
#[test]
fn the_provers_keep_their_scores() {
    let scores = tune(&["provers", &format!("{TUNING}/../sets/tuning")]);
    let all: Vec<usize> =
        scores.lines().last().unwrap().split(' ').filter_map(|it| it.parse().ok()).collect();
    assert!(matches!(all[..], [126, 68..=126, _, 0..=3]), "{scores}");
}

#[test]
#[ignore = "needs the smallest DeBERTa"]
fn a_fit_records_the_tables_features_and_models_that_the_shipped_weights_name() {
    let folder = tempfile::tempdir().unwrap();
    for (thing, label) in [("gate", "conflict"), ("hatch", "neutral"), ("lid", "conflict")] {
        write_set(&folder.path().join("labelled").join(thing), thing, label);
    }
    let weights = folder.path().join("weights.json");
    tune(&[OsStr::new("fit"), folder.path().as_os_str(), OsStr::new("--output"), weights.as_os_str()]);

    let fitted: Classifiers = serde_json::from_slice(&fs::read(weights).unwrap()).unwrap();
    let json = |it: &Classifiers| serde_json::to_value(&it.fitted_with).unwrap();
    assert_eq!(json(&fitted), json(Classifiers::fitted()));
    assert!(fitted.with_entailment.output.iter().flatten().all(|weight| weight.is_finite()));
}

/// The sets differ in the label of one pair, so that the first classifier stays in doubt about it.
fn write_set(folder: &Path, thing: &str, label: &str) {
    fs::create_dir_all(folder).unwrap();
    let texts = format!(
        "id,text\nA,The {thing} shall lock.\nB,The {thing} shall stay free.\nC,The {thing} shall be grey.\n"
    );
    fs::write(folder.join("requirements.csv"), texts).unwrap();
    fs::write(folder.join("gold.csv"), format!("a,b,label\nA,B,{label}\n")).unwrap();
}
