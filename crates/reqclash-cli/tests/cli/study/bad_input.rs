//! What is refused, before anything is written.

use std::fs;

use super::{GRAPH_ONLY, PAIRS, STUDY};
use crate::Project;

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let cases: [(&[u8], &str); 8] = [
        (b"", "pairs.csv:1: there is no column Text1"),
        (b"Text1,Text2,Label\na,b,Conflict\n", "pairs.csv:1: there is no column Class"),
        (
            b"Text1,Text2,Class\n\"a\nb\",c,Conflict\na,c,Maybe\n",
            "pairs.csv:4: the class \"Maybe\" is unknown",
        ),
        (b"\xef\xbb\xbfText1,Text2,Class\r\na,b,Conflict\r\n\r\na,c,1\r\n", "pairs.csv:4: the class \"1\""),
        (b"Text1,Text2,Class\na, ,Conflict\n", "pairs.csv:2: Text2 is empty"),
        (b"Text1,Text2,Class\na,b,c,Conflict\n", "pairs.csv:2: there are 4 cells"),
        (b"Text1,Text2,Class\na,\xff,Conflict\n", "pairs.csv:2: this is not UTF-8"),
        (b"Text1,Text2,Class\na,a,Conflict\na,b,Neutral\n", "pairs.csv: no two texts are labelled Conflict"),
    ];
    let project = Project::with(&[]);
    for (content, message) in cases {
        fs::write(project.path("pairs.csv"), content).unwrap();
        project.run(STUDY).assert_refused(&[message]);
    }
    assert!(!project.path("out").exists());
}

#[test]
fn a_bad_plan_is_refused() {
    let project = Project::of_pairs(PAIRS);
    for (flags, message) in [
        ("missing.csv", "missing.csv: "),
        ("./pairs.csv", "an earlier file has this name"),
        ("-k 0", "at least 1"),
        ("-k 2,3", "one for each"),
        ("--sample 1", "at least 3"),
        ("--retriever graph,graph", "named twice"),
        ("--prompt cot,cot", "named twice"),
        ("--slm mistral-7b", "--slm-url"),
        ("--country Atlantis", "Atlantis"),
        ("--watts-per-core -1", "above zero"),
    ] {
        project.run(&format!("{STUDY} {flags}")).assert_refused(&[message]);
    }
    assert!(!project.path("out").exists());
}

#[test]
fn no_result_replaces_an_input() {
    let project = Project::with(&[("predictions.csv", PAIRS)]);
    let run = |output| project.run(&format!("study predictions.csv {GRAPH_ONLY} --output {output}"));
    run(".").assert_refused(&["would overwrite this input"]);
    run("predictions.csv").assert_refused(&["cannot make this folder"]);
    assert_eq!(fs::read_to_string(project.path("predictions.csv")).unwrap(), PAIRS);
}
