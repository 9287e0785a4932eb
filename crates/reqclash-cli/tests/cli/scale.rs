//! Long requirements, deep parents, many variants and many near copies: nothing is lost, and the order of the rows
//! does not matter.

use itertools::Itertools;

use crate::{DRONE, NO_MODEL, Project, Run};

fn check(rows: impl IntoIterator<Item = String>, args: &str) -> Run {
    let table = format!("id,text,Parent,Variant\n{}\n", rows.into_iter().join("\n"));
    Project::with(&[("a.csv", &table)]).run(&format!("check a.csv {NO_MODEL} --format json {args}"))
}

/// A made-up name, another for each number.
fn name(number: usize) -> String {
    format!(
        "x{}",
        number
            .to_string()
            .bytes()
            .map(|digit| char::from(b"bcdfghjklm"[usize::from(digit - b'0')]))
            .join("a")
    )
}

#[test]
fn the_last_item_of_a_long_list_is_compared() {
    let items = (0..200).map(|number| format!("- log the {} value;", name(number))).join("\n");
    let rows = [
        format!("K-1,\"The controller shall:\n{items}\n- open the drain valve.\""),
        "K-2,The controller shall not open the drain valve.".into(),
    ];
    assert_eq!(check(rows, "").findings(), ["K-1 K-2 conflict[negation]"]);
}

#[test]
fn a_single_clause_that_is_too_long_to_compare_is_unread() {
    let run = check([format!("K-1,The controller shall log {}.", (0..500).map(name).join(" "))], "");
    assert!(run.status == Some(3) && run.stderr.contains("limit of 400 words"), "{}", run.stderr);
}

#[test]
fn a_condition_is_inherited_through_many_levels() {
    let chain = |prefix: &'static str, state: &str, last: &str| {
        let between = (1..12).map(move |level| {
            format!("{prefix}{level},The {prefix}{} part shall be safe.,{prefix}{}", name(level), level - 1)
        });
        [
            format!("{prefix}0,\"When the door is {state}, the lift shall work.\""),
            format!("{prefix}12,{last},{prefix}11"),
        ]
        .into_iter()
        .chain(between)
    };
    let run = check(
        chain("A", "open", "The motor shall not run.").chain(chain("B", "closed", "The motor shall run.")),
        "",
    );
    assert!(!run.findings().iter().any(|it| it.contains("conflict")), "{:?}", run.findings());
}

#[test]
fn parents_in_a_cycle_give_one_result_and_a_warning() {
    let rows = ["K-1,\"When the lid is open, the fan shall run.\",K-2", "K-2,The fan shall not run.,K-1"]
        .map(String::from);
    for run in [check(rows.clone(), ""), check(rows.into_iter().rev(), "")] {
        assert!(run.status == Some(1) && run.stderr.contains("K-1, K-2 form a cycle"), "{}", run.stderr);
    }
}

#[test]
fn findings_keep_their_numbers_when_the_rows_are_reversed() {
    let rows = (0..20)
        .flat_map(|it| ["", "not "].map(|not| format!("K{}{it},The {} shall {not}run.", not.len(), name(it))))
        .collect_vec();
    let fingerprints = |run: Run| {
        run.json()["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["fingerprint"].to_string())
            .collect_vec()
    };
    let forwards = fingerprints(check(rows.clone(), ""));
    assert!(forwards.len() >= 20);
    assert_eq!(forwards, fingerprints(check(rows.into_iter().rev(), "")));
    let reversed =
        DRONE.lines().take(1).chain(DRONE.lines().skip(1).collect_vec().into_iter().rev()).join("\n");
    let [a, b] = [DRONE, &reversed].map(|it| {
        fingerprints(Project::with(&[("a.csv", it)]).run(&format!("check a.csv {NO_MODEL} --format json")))
    });
    assert_eq!(a, b);
}

#[test]
fn rows_that_differ_only_in_a_limit_give_about_one_finding_each() {
    let run = check((1..=300).map(|it| format!("K-{it},The lid shall lock within {it} s.")), "");
    let findings = run.findings();
    let named = findings.iter().flat_map(|it| it.split(' ').take(2)).unique().count();
    assert_eq!((findings.len(), named), (299, 300));
    assert!(run.stderr.contains("differ only in one figure"));
}

#[test]
fn each_of_many_variants_still_meets_the_common_requirements_and_no_other_variant() {
    let common = (0..100).map(|it| format!("C-{it},The {} valve shall close.,,all", name(it)));
    let own = (0..50).map(|it| format!("V-{it},The lid shall lock within {} s.,,v{it}", it + 1));
    let clashes = ["X-1,The lid shall lock no sooner than 1.5 s.,,all", "X-2,The lid shall not lock.,,v7"]
        .map(String::from);
    let findings = check(common.chain(own).chain(clashes), "--group-by Variant").findings();
    let conflicts = findings
        .iter()
        .filter(|it| it.contains("conflict"))
        .map(|it| it.split(" c").next().unwrap())
        .collect_vec();
    assert!(conflicts.contains(&"V-0 X-1") && conflicts.contains(&"V-7 X-2"), "{conflicts:?}");
    assert!(
        findings.iter().all(|it| it.matches("V-").count() < 2 && !it.starts_with("V-8 X-2")),
        "{findings:?}"
    );
}
