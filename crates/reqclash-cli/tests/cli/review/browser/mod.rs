//! The page in a real browser. `.ci/browser` runs these.

mod reading;
mod teamwork;

use std::fs;

use itertools::Itertools;

use super::webdriver::{END, ENTER, ESCAPE, Page};
use super::{DECISIONS, Review, SPEC, damage_decisions, decide_in_a_terminal, decided, project};
use crate::Project;
use crate::sets::LOADS;
use crate::terms::TWO_NAMES;

const SELECTED: &str = "[role=option][aria-selected=true]";

#[test]
#[ignore = "needs a browser: run .ci/browser"]
fn findings_are_decided_and_undone_by_keyboard_across_a_reload() {
    let project = project();
    let review = Review::of(&project);
    let page = Page::of(&review);
    page.expect(".graph .shared", "brake");
    page.expect(".graph .shared", "HAS_ACTOR");
    page.press(format!("fjust a fluke{ENTER}"));
    page.expect(SELECTED, "H-1");
    page.press(format!("anever mind{ESCAPE}jc{ENTER}"));
    page.expect("#decided-count", "2 of 3");
    page.expect(&format!("#list:focus {SELECTED}"), "H-1");
    assert_eq!(decided(&project), ["F1 false-alarm tester just a fluke", "F3 confirmed tester"]);

    page.reload();
    page.expect(SELECTED, "H-1");
    page.expect("#F3", "confirmed");
    assert!(page.texts("#F1").is_empty(), "a false alarm is not open");
    page.press("uu");
    page.expect("#decided-count", "0 of 3");
    page.expect(SELECTED, "B-1");
    assert!(decided(&project).is_empty());
}

#[test]
#[ignore = "needs a browser: run .ci/browser"]
fn a_failed_write_is_shown_and_keeps_the_reason_for_another_try() {
    let project = project();
    let review = Review::of(&project);
    let page = Page::of(&review);
    damage_decisions(&project);
    page.press(format!("aagreed{ENTER}"));
    page.expect("#error", "Not saved");
    page.expect("#why:focus", "agreed");
    page.expect("#problem", DECISIONS);
    page.expect("#decided-count", "0 of 3");

    fs::remove_file(project.path(DECISIONS)).unwrap();
    page.expect_none("#error, #problem");
    page.press(ENTER);
    page.expect("#F1", "accepted");
    page.expect(SELECTED, "H-1");
    page.press("kw");
    page.expect("#decided-count", "0 of 3");
}

#[test]
#[ignore = "needs a browser: run .ci/browser"]
fn markup_is_shown_as_text_and_marks_are_correct_after_emoji() {
    let spec = "id,text\n\
        <img src>,🛑🛑 <script>alert(1)</script>: the brake shall engage within 500 ms.\n\
        B-2,🛑🛑 <script>alert(1)</script>: the brake shall engage no sooner than 2 s.\n";
    let project = Project::with(&[("spec.csv", spec)]);
    let review = Review::of(&project);
    let page = Page::of(&review);
    page.press(format!("c<img src=y>{ENTER}"));
    page.expect("#detail q", "<img src=y>");
    page.expect("#detail blockquote", "🛑🛑 <script>alert(1)</script>");
    page.expect(".graph th", "<img src>");
    page.expect(SELECTED, "<img src>");
    assert_eq!(page.texts(".finding mark"), ["within 500 ms", "no sooner than 2 s"]);
    assert!(page.texts("main img, main :has(> script)").is_empty());
}

#[test]
#[ignore = "needs a browser: run .ci/browser"]
fn search_help_and_a_draft_need_no_mouse() {
    let project = project();
    let review = Review::of(&project);
    let page = Page::of(&review);
    page.press(format!("/LID lock{ENTER}"));
    page.expect("#shown", "1 of 3");
    page.expect("#detail", "The lid shall lock within 4 s.");
    page.press("?");
    page.expect("#help", "Undo");
    page.press(format!("c{ESCAPE}"));
    page.expect("#list:focus", "L-1");
    page.press(format!("dThe brake shall weigh at least 5 kg.{ENTER}"));
    page.expect("#clashes mark", "at most 2 kg");
    page.expect("#nearest", "B-1");
    page.press("!");
    page.expect_none("#clashes");
    page.press(format!("{ESCAPE}/nowhere"));
    page.expect("#detail", "No finding passes");
}

#[test]
#[ignore = "needs a browser: run .ci/browser"]
fn an_edit_shows_as_reopened_with_the_old_wording_or_as_resolved() {
    let project = project();
    decide_in_a_terminal(&project, "--all --as accepted --why legacy");
    let edited = SPEC.replace("500 ms", "600 ms").replace("within 4 s", "within 40 s");
    fs::write(project.path("spec.csv"), edited).unwrap();
    let review = Review::of(&project);
    let page = Page::of(&review);
    page.expect(SELECTED, "reopened");
    page.expect(".lapsed", "within 500 ms");
    page.expect(".lapsed", "legacy");
    assert_eq!(page.texts(".lapsed mark"), ["500", "600"]);
    page.click("#tab-other-pairs");
    page.expect("#other-pairs", "within 4 s");
    page.expect("#other-pairs", "within 40 s");
    page.expect("#other-pairs", "never examined");
    page.click("#tab-footprint");
    page.expect("#footprint", "Alignment and rules");
    page.expect("#footprint", "no estimate");
}

#[test]
#[ignore = "needs a browser: run .ci/browser"]
fn five_thousand_findings_make_only_a_screenful_of_rows() {
    let syllables = || "bdfgklmnpr".chars().cartesian_product("ao".chars());
    let names = syllables().cartesian_product(syllables()).cartesian_product(syllables());
    let pair = |(at, (((a, b), (c, d)), (e, f)))| {
        let start = format!("The {a}{b}{c}{d}{e}{f}x shall close");
        format!("A-{at},{start} within 1 s.\nZ-{at},{start} no sooner than 2 s.\n")
    };
    let rows: String = names.take(5000).enumerate().map(pair).collect();
    let project = Project::with(&[("spec.csv", &format!("id,text\n{rows}"))]);
    let review = Review::of(&project);
    let page = Page::of(&review);
    page.expect("#shown", "5,000 of 5,000");
    page.press(END);
    page.expect(&format!("{SELECTED}[aria-posinset='5000']"), "A-4999");
    assert!(page.texts("[role=option]").len() < 50);
    page.press(format!("a{ENTER}"));
    page.expect("#saved", "F5000");
    page.press("/z-4321");
    page.expect("#shown", "1 of 5,000");
}

#[test]
#[ignore = "needs a browser: run .ci/browser"]
fn a_set_shows_all_its_members_and_an_accepted_name_brings_its_finding() {
    let project = Project::with(&[("spec.csv", &format!("{LOADS}{}", &TWO_NAMES["id,text\n".len()..]))]);
    let review = Review::of(&project);
    let page = Page::of(&review);
    page.expect("#detail h2", "105 W");
    assert_eq!(page.texts("#detail figcaption b"), ["P-1", "P-2", "P-3"]);
    page.click("#tab-terms");
    page.expect("#terms button", "Same as “MR”");
    page.click("#terms button");
    page.expect("#terms-status", "Saved in reqclash-glossary.toml");
    page.expect("#decided-count", "0 of 2");
}
