//! `reqclash terms`, and the glossary that its names go into.

use std::fs;

use serde_json::json;

use crate::{NO_MODEL, Project, Run};

/// The masses conflict only if the two names are one.
pub(crate) const TWO_NAMES: &str = "id,text\n\
    C-1,The mobile robot must weigh at most 50 kg.\n\
    C-2,The mobile robot must be yellow.\n\
    S-1,The MR shall weigh at least 80 kg.\n\
    S-2,The MR shall carry a horn.\n";

#[test]
fn an_abbreviation_is_listed_with_its_long_form_until_the_glossary_beside_them_has_both() {
    let project = Project::with(&[("spec/s.csv", TWO_NAMES)]);
    let names = || project.run(&format!("terms spec --format json {NO_MODEL}")).json()["names"].clone();
    let group = &names()[0];
    assert_eq!(
        [&group[0]["name"], &group[1]["name"], &group[1]["example"]["id"]],
        ["MR", "mobile robot", "C-1"]
    );
    assert_eq!(group[0]["count"], 2);
    fs::write(project.path("spec/reqclash-glossary.toml"), "synonyms = [['mobile robot', 'MR']]").unwrap();
    project
        .run(&format!("terms spec/s.csv --format text -o spec/reqclash-glossary.toml {NO_MODEL}"))
        .assert_refused(&["overwrite"]);
    assert_eq!(names(), json!([]));
    assert_eq!(
        project.run(&format!("check spec --format json {NO_MODEL}")).findings(),
        ["C-1 S-1 conflict[bound]"]
    );
}

#[test]
fn the_values_of_a_quantity_stand_side_by_side_in_one_unit() {
    let spec = "id,text\n\
        A,The trailer shall weigh at most 2 t.\n\
        B,The horn shall weigh 1 kg.\n\
        C,The trailer shall weigh between 1500 kg and 1800 kg.\n";
    let run = Project::with(&[("s.csv", spec)]).run(&format!("terms s.csv {NO_MODEL}"));
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn with_the_model_two_authors_names_for_one_thing_are_listed() {
    let spec = "id,text\n\
        C-1,The fridge must be quiet.\nC-2,The fridge must have a lock.\nC-3,The door must be white.\n\
        S-1,The refrigerator shall hold 4 °C.\nS-2,The refrigerator shall log its temperature.\n";
    let terms = Run::of(&mut Project::with(&[("s.csv", spec)]).online("terms s.csv --format json")).json();
    assert_eq!([&terms["names"][0][0]["name"], &terms["names"][0][1]["name"]], ["fridge", "refrigerator"]);
    assert!(terms["names"][1].is_null());
}
