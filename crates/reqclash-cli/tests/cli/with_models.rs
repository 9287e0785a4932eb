//! The default settings, with the real models.

use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use itertools::Itertools;
use reqclash_core::models::ModelSettings;
use reqclash_infer::{Hub, InstructionSet};

use crate::ask_and_explain::assert_explain_agrees_with_check;
use crate::{BRAKES, DRONE, Project, Run, Running};

fn loads_a_model(run: &Run) -> bool {
    run.json()["footprint"]["stages"].as_array().unwrap().iter().any(|stage| stage["name"] == "load")
}

#[test]
fn the_example_gives_its_findings_cold_and_again_from_the_cache_in_another_order() {
    let (header, rows) = DRONE.split_once('\n').unwrap();
    let reversed = format!("{header}\n{}\n", rows.lines().rev().join("\n"));
    let project = Project::with(&[("drone.csv", DRONE), ("reversed.csv", &reversed)]);
    let cold = Run::of(&mut project.online("check drone.csv --format json"));
    assert_eq!(cold.status, Some(1), "{}", cold.stderr);
    insta::assert_snapshot!(cold.findings().join("\n"));

    let warm = Run::of(&mut project.online("check reversed.csv --format json"));
    let verdicts = |run: &Run| {
        let findings = run.json()["findings"].as_array().unwrap().clone();
        findings
            .iter()
            .map(|it| format!("{} {} {}", it["fingerprint"], it["verdict"], it["confidence"]))
            .sorted()
            .collect_vec()
    };
    assert_eq!(verdicts(&cold), verdicts(&warm));
    assert!(loads_a_model(&cold) && !loads_a_model(&warm));
    assert_eq!(cold.json()["notices"], serde_json::json!([]), "the judge was fitted with the default models");

    assert_explain_agrees_with_check(|line| Run::of(&mut project.online(line)), "drone.csv");
}

#[test]
fn a_model_that_the_judge_was_not_fitted_with_gets_a_warning_and_a_copy_gets_none() {
    let project = Project::with(&[("brakes.csv", BRAKES)]);
    let model = Hub::from_env().fetch(&ModelSettings::default().embedding_model, &|_| {}).unwrap();
    fs::create_dir_all(project.path("copy/1_Pooling")).unwrap();
    for (file, _) in model.integrity().unwrap() {
        fs::copy(model.folder().join(file), project.path("copy").join(file)).unwrap();
    }
    let warnings =
        || Run::of(&mut project.online("check brakes.csv --embedding-model ./copy --dry-run")).stderr;
    assert!(!warnings().contains("fitted"), "{}", warnings());

    // This flips the least significant bit of the last weight.
    let mut weights = fs::read(project.path("copy/model.safetensors")).unwrap();
    *weights.iter_mut().nth_back(3).unwrap() ^= 1;
    fs::write(project.path("copy/model.safetensors"), weights).unwrap();
    let warnings = warnings();
    assert!(warnings.contains("was fitted with") && warnings.contains("--embedding-model"), "{warnings}");
}

#[test]
fn a_lower_minimum_confidence_needs_no_model_and_changes_no_confidence() {
    let project = Project::with(&[("drone.csv", DRONE)]);
    let check = |least| {
        Run::of(&mut project.online(&format!("check drone.csv --format json --min-confidence {least}")))
    };
    let likely = |run: &Run| {
        let findings = run.json()["findings"].as_array().unwrap().clone();
        let likely = findings.iter().filter(|it| it["confidence"].as_f64().unwrap() >= 0.8);
        likely.map(|it| format!("{} {}", it["fingerprint"], it["confidence"])).sorted().collect_vec()
    };
    let (strict, lenient) = (check(0.8), check(0.0));
    assert!(loads_a_model(&strict) && !loads_a_model(&lenient));
    assert!(!likely(&strict).is_empty());
    assert_eq!(likely(&strict), likely(&lenient));
}

#[test]
fn int8_gives_the_findings_of_f32_and_the_same_confidences_on_every_instruction_set() {
    let check = |variable, value: &str| {
        let project = Project::with(&[("drone.csv", DRONE)]);
        Run::of(project.online("check drone.csv --format json").env(variable, value))
    };
    let runs =
        InstructionSet::available().map(|it| check("REQCLASH_INSTRUCTIONS", &it.to_string())).collect_vec();
    let exact = check("REQCLASH_PRECISION", "f32").findings();
    for run in &runs {
        assert_eq!(run.findings(), exact);
        assert_eq!(run.json()["findings"], runs[0].json()["findings"]);
    }
}

#[test]
fn instructions_that_the_cpu_lacks_are_refused() {
    let project = Project::with(&[("drone.csv", DRONE)]);
    for name in ["sse9", if cfg!(target_arch = "x86_64") { "dotprod" } else { "avx2" }] {
        let check = Run::of(project.command("check drone.csv").env("REQCLASH_INSTRUCTIONS", name));
        check.assert_refused(&["REQCLASH_INSTRUCTIONS", name, "unset it"]);
    }
}

#[test]
fn an_unknown_precision_is_refused() {
    let project = Project::with(&[("drone.csv", DRONE)]);
    let check = Run::of(project.command("check drone.csv").env("REQCLASH_PRECISION", "fp8"));
    check.assert_refused(&["REQCLASH_PRECISION", "fp8", "f32"]);

    let verify = Run::of(project.command("models verify").env("REQCLASH_PRECISION", "fp8"));
    assert!(!verify.stderr.contains("damaged"), "{}", verify.stderr);
    verify.assert_refused(&["REQCLASH_PRECISION"]);
}

#[test]
fn the_text_report_reads_like_a_compiler_s() {
    let run = Run::of(
        &mut Project::with(&[("brakes.csv", BRAKES)])
            .online("check brakes.csv --retriever vector --judge rules --footprint"),
    );
    let (findings, footprint) = run.stdout.split_once("Footprint").unwrap();
    let without_confidence =
        |line: &str| line.split_once("confidence").map_or(line, |(start, _)| start).trim_end().to_owned();
    insta::assert_snapshot!(findings.lines().map(without_confidence).join("\n"));
    assert!(footprint.contains("  load ") && footprint.contains("gCO₂e/kWh"), "{footprint}");
}

fn findings_of(rows: &str, flags: &str) -> Vec<String> {
    let project = Project::with(&[("spec.csv", &format!("id,section,text\n{rows}\n"))]);
    Run::of(&mut project.online(&format!("check spec.csv --format json {flags}"))).findings()
}

#[test]
fn a_conflict_is_found_across_two_vocabularies_in_either_order() {
    let customer = "C-1,,Photographs of visitors shall be kept for at least one year.";
    let supplier = "S-1,,The kiosk erases every guest picture 24 hours after it was taken.";
    assert_eq!(findings_of(&format!("{customer}\n{supplier}"), ""), ["C-1 S-1 conflict[bound]"]);
    assert_eq!(findings_of(&format!("{supplier}\n{customer}"), ""), ["S-1 C-1 conflict[bound]"]);
}

#[test]
fn a_reason_keeps_the_not_of_what_one_requirement_adds() {
    let rows = "id,text
        A,On a stop order the cart shall brake and sound its horn.
        B,On a stop order the cart shall brake and sound its horn and not reverse.";
    let project = Project::with(&[("spec.csv", rows)]);
    let report = Run::of(&mut project.online("check spec.csv --min-confidence 0 --format json")).json();
    let reason = report["findings"][0]["reason"].as_str().unwrap();
    assert!(reason.starts_with("B adds “not reverse” to what A says"), "{reason}");
}

#[test]
fn headings_part_two_requirements_only_if_they_name_different_cases() {
    let under = |a, b| format!("A,{a},The lamp shall be red.\nB,{b},The lamp shall be green.");
    assert_eq!(findings_of(&under("Charging mode", "Driving mode"), ""), [""; 0]);
    assert_eq!(findings_of(&under("General", "Miscellaneous"), ""), ["A B conflict[value]"]);
}

#[test]
fn the_model_reads_the_end_of_a_text_that_is_longer_than_its_window() {
    let padding = (1..90).map(|at| format!("Bolt {at} shall be made of steel. ")).join("");
    let rows = format!("id,text\nA,The lid shall never lock.\nB,{padding}The lid shall lock.\n");
    let project = Project::with(&[("spec.csv", &rows)]);
    let explanation = Run::of(&mut project.online("explain A B spec.csv --judge nli --format json")).json();
    let step = explanation["steps"].as_array().unwrap().iter().find(|it| it["step"] == "entail").unwrap();
    let read = step["outcome"].as_str().unwrap();
    assert!(read.contains("Bolt 1 ") && read.contains("The lid shall lock.”"), "{read}");
    assert!(explanation["confidence"].is_number());
}

#[test]
#[ignore = "needs BART"]
fn other_models_without_an_adapter_can_serve_the_cascade() {
    let rows = "A,,The lid shall lock.\nB,,The lid shall not lock.\nC,,The fan shall be grey.";
    assert_eq!(findings_of(rows, "--entailment-model facebook/bart-large-mnli"), ["A B conflict[negation]"]);
}

#[test]
fn a_pair_with_too_many_symbols_for_the_model_is_not_judged_and_the_exit_status_says_so() {
    let long = format!("The lid shall lock at {}.", "+|".repeat(300));
    let project = Project::with(&[(
        "lids.csv",
        &format!("id,text\nL-1,The lid shall lock.\nL-2,The lid shall never lock.\nL-3,{long}\n"),
    )]);
    let run = Run::of(
        &mut project.online("check lids.csv --retriever all-pairs --judge nli --no-cache --format json"),
    );
    assert_eq!((run.status, run.findings()), (Some(3), vec!["L-1 L-2 conflict[contradiction]".to_owned()]));
    let report = run.json();
    assert_eq!(
        (&report["counts"]["not_judged"], &report["not_judged"][0]["b"]["id"]),
        (&2.into(), &"L-3".into())
    );
    assert!(!project.path("cache").exists());
}

#[test]
fn a_run_that_is_killed_during_entailment_is_resumed_from_the_cache() {
    // These are short, so the first batch is stored soon, and many, so the run would go on for minutes.
    let lamps: String = (1..=60).map(|n| format!("L-{n},Lamp {n} shall blink.\n")).collect();
    let project = Project::with(&[("lamps.csv", &format!("id,text\n{lamps}"))]);
    let check = |args: &str| {
        project.online(&format!("check lamps.csv --retriever all-pairs --judge nli --format json {args}"))
    };
    let uncached = || Run::of(&mut check("--dry-run")).json()["entailment_pairs"].as_u64().unwrap();
    let all = uncached();

    let mut first = Running(check("").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    loop {
        thread::sleep(Duration::from_secs(2));
        let has_stored_a_batch = uncached() < all;
        assert_eq!(first.0.try_wait().unwrap(), None, "the run ended before it could be killed");
        if has_stored_a_batch {
            break;
        }
    }
    drop(first);
    let cached = all - uncached();
    assert!(0 < cached && cached < all, "{cached} of {all}");

    // The budget allows the model one pair, so every other verdict comes from the killed run.
    let resumed = Run::of(&mut check("--budget 1pairs")).json();
    assert_eq!(resumed["counts"]["model_judged"], cached + 1);
    assert_eq!(uncached(), all - cached - 1);
}

#[test]
fn after_an_edit_only_the_edited_requirement_is_embedded() {
    let project = Project::with(&[("drone.csv", DRONE)]);
    let check = |args: &str| {
        Run::of(&mut project.online(&format!("check drone.csv --judge rules --format json {args}")))
    };
    let cache_size = || fs::metadata(project.path("cache/outputs-1.sqlite")).unwrap().len();
    assert!(loads_a_model(&check("")));
    let before = cache_size();

    fs::write(project.path("drone.csv"), DRONE.replacen("shall", "shall not", 1)).unwrap();
    let edited = check("");
    assert!(loads_a_model(&edited));
    assert!(cache_size() - before < before / 10, "it grew from {before} to {}", cache_size());
    assert_eq!(edited.json()["findings"], check("--no-cache").json()["findings"]);
}
