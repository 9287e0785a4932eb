//! What a parent, a title, a reference or a glossary changes.

use itertools::Itertools;
use reqclash_core::spec::{Glossary, Requirement, Specification};
use reqclash_core::{Kind, Verdict};

use crate::{findings, specification};

/// The findings among rows of id, title and text. A dotted id has a parent.
fn verdicts(rows: &[(&str, &str, &str)], glossary: &Glossary, min_confidence: f32) -> Vec<(String, Verdict)> {
    let requirement = |&(id, title, text): &(&str, &str, &str)| Requirement {
        title: Some(title.to_owned()).filter(|title| !title.is_empty()),
        parent: id.rsplit_once('.').map(|(parent, _)| parent.to_owned()),
        ..Requirement::new(id, text)
    };
    let found =
        findings(&Specification::new(rows.iter().map(requirement).collect(), glossary), min_confidence);
    found.iter().map(|it| (it.requirements().map(|at| rows[at.index()].0).join(" "), it.verdict)).collect()
}

#[track_caller]
fn assert_finds(rows: &[(&str, &str, &str)], expected: &[(&str, Verdict)]) {
    let found = verdicts(rows, &Glossary::default(), 0.4);
    assert_eq!(found.iter().map(|(ids, verdict)| (ids.as_str(), *verdict)).collect::<Vec<_>>(), expected);
}

#[test]
fn children_of_different_commands_do_not_repeat_each_other() {
    let child = "If the slot is empty, the changer shall reject the command.";
    let rows = [
        ("A1", "", "Upon a Load command, the changer shall load the disc."),
        ("A1.1", "", child),
        ("A2", "", "Upon an Eject command, the changer shall eject the disc."),
        ("A2.1", "", child),
    ];
    assert_finds(&rows, &[]);
    assert_finds(&[("B1", "", child), ("B2", "", child)], &[("B1 B2", Verdict::Duplicate)]);
}

#[test]
fn an_exception_is_no_conflict_where_a_child_or_a_reference_states_it() {
    let (rule, exception) =
        ("The store shall delete old logs.", "If an audit is open, the store shall not delete old logs.");
    assert_finds(&[("A1", "", rule), ("A2", "", exception)], &[("A1 A2", Verdict::Conflict)]);
    assert_finds(&[("A1", "", rule), ("A1.1", "", exception)], &[]);
    assert_finds(
        &[("A-1", "", "The store shall delete old logs, subject to A-2."), ("A-2", "", exception)],
        &[],
    );
}

#[test]
fn a_title_names_the_trigger_that_the_text_leaves_out() {
    let (lock, unlock) = (
        "Upon receipt of a Command, the hatch shall be locked.",
        "Upon receipt of a Command, the hatch shall not be locked.",
    );
    assert_finds(&[("A1", "Secure Hatch", lock), ("A2", "Vent Cabin", unlock)], &[]);
    assert_finds(&[("A1", "Secure Hatch", lock), ("A2", "Secure Cabin", lock)], &[]);
}

#[test]
fn a_refusal_is_found_under_an_inherited_command() {
    let rows = [
        ("A1", "", "Upon a Purge command, the store shall erase the named entry."),
        ("A1.1", "", "If the named entry is a folder, the store shall reject the command."),
        ("A2", "", "Upon a Purge command, the store shall remove the named folder from its volume."),
    ];
    assert!(verdicts(&rows, &Glossary::default(), 0.5).contains(&("A1.1 A2".to_owned(), Verdict::Conflict)));
}

#[test]
fn n_copies_are_n_minus_one_duplicates_unless_they_have_a_placeholder() {
    let found =
        findings(&specification(&["The lid shall lock.", "the lid  shall lock", "The lid shall lock."]), 0.5);
    assert_eq!(
        found
            .iter()
            .map(|it| (it.requirements().map(|at| at.index()).collect_vec(), it.kind))
            .collect::<Vec<_>>(),
        [(vec![0, 1], Kind::Identical), (vec![0, 2], Kind::Identical)]
    );
    assert!(findings(&specification(&["The queue shall hold TBD jobs."; 2]), 0.5).is_empty());
}

#[test]
fn a_glossary_defines_synonyms_and_exclusive_states() {
    let group = |phrases: &[&str]| vec![phrases.iter().map(ToString::to_string).collect()];
    let rows = [
        ("A1", "", "The davit shall lower the tender within 20 s."),
        ("A2", "", "The davit shall lower the ship's boat no sooner than 60 s."),
    ];
    let synonyms = Glossary { synonyms: group(&["tender", "ship's boat"]), ..Glossary::default() };
    assert_eq!(verdicts(&rows, &Glossary::default(), 0.8), []);
    assert_eq!(verdicts(&rows, &synonyms, 0.8), [("A1 A2".to_owned(), Verdict::Conflict)]);

    let rows = [
        ("A1", "", "While berthed, the radar shall transmit."),
        ("A2", "", "While under way, the radar shall not transmit."),
    ];
    let exclusive = Glossary { exclusive: group(&["berthed", "under way"]), ..Glossary::default() };
    assert_eq!(verdicts(&rows, &Glossary::default(), 0.0).len(), 1);
    assert_eq!(verdicts(&rows, &exclusive, 0.0), []);
}

#[test]
fn a_fingerprint_never_changes() {
    let texts = ["The lid shall lock.", "The lid shall not lock."];
    // printf 'the lid shall lock\0the lid shall not lock' | sha256sum
    assert_eq!(findings(&specification(&texts), 0.0)[0].fingerprint, "7d217d9f6711a0a69b13");
}

#[test]
fn a_child_may_undo_on_completion_what_its_parent_did_on_the_command() {
    let rows = [
        ("A1", "", "Upon a Compute Sum command, the unit shall set the Busy flag to TRUE."),
        ("A1.1", "", "Once the sum is computed, the unit shall set the Busy flag to FALSE."),
    ];
    assert_finds(&rows, &[]);
}
