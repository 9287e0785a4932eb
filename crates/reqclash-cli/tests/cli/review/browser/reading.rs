//! Finding a finding, and reading it in any window.

use super::SELECTED;
use crate::Project;
use crate::review::webdriver::{ENTER, ESCAPE, Page};
use crate::review::{Review, SPEC, decide_in_a_terminal, project};

#[test]
#[ignore = "needs a browser: run .ci/browser"]
fn a_search_puts_a_whole_id_first_and_counts_what_the_filters_hide() {
    let project = Project::with(&[("spec.csv", &SPEC.replace("B-1,", "H-10,"))]);
    decide_in_a_terminal(&project, "-f L-1,L-2 --as false-alarm");
    let review = Review::of(&project);
    let page = Page::of(&review);
    for (query, first, count) in
        [("h-1", "horn", "2 of 3"), ("H-2,H-1", "horn", "1 of 3"), ("1", "brake", "2 of 3")]
    {
        page.press(format!("/{query}{ENTER}"));
        page.expect("#detail blockquote", first);
        page.expect("#shown", count);
    }
    page.press(format!("/nowhere{ESCAPE}"));
    page.expect("#shown", "2 of 3");
    assert_eq!(page.texts("#search"), [""]);
    page.press("/false alarm");
    page.expect("#show-hidden", "1 more");
    page.click("#show-hidden");
    page.expect(SELECTED, "L-1");
}

#[test]
#[ignore = "needs a browser: run .ci/browser"]
fn undo_keeps_the_filters_and_the_end_of_the_work_is_said() {
    let project = project();
    let review = Review::of(&project);
    let page = Page::of(&review);
    page.press(format!("f{ENTER}/lid{ENTER}u"));
    page.expect("#saved", "Undone: F1");
    page.expect(SELECTED, "B-1");
    page.expect("#search", "lid");
    page.press(format!("/{ESCAPE}f{ENTER}f{ENTER}f{ENTER}"));
    page.expect("#done", "Nothing is left to fix");
    page.reload();
    page.expect("#detail", "The review is done");
}

#[test]
#[ignore = "needs a browser: run .ci/browser"]
fn a_small_window_shows_both_texts_whole_ids_and_whole_phrases() {
    let spec = "id,text\n\
        BRAKES-FRONT-REQ-0001,\"After take-off, the flight controller shall lock the brake within 1 s.\"\n\
        BRAKES-REAR-REQ-0001,\"After take-off, the flight controller shall lock the brake no sooner than 2 s.\"\n";
    let project = Project::with(&[("spec.csv", spec)]);
    let review = Review::of(&project);
    let page = Page::of(&review);
    page.expect(".graph .shared", "flight controller");
    page.expect(".graph .shared", "take-off");
    page.resize(683, 800);
    let is_in_view = "const pane = document.getElementById('detail').getBoundingClientRect();\
        return [...document.querySelectorAll(arguments[0])].map((it) => it.getBoundingClientRect())\
        .map((it) => it.bottom <= Math.min(pane.bottom, innerHeight) && it.right <= innerWidth)";
    assert_eq!(page.evaluate(is_in_view, "#detail blockquote"), serde_json::json!([true, true]));
    let is_cut =
        "return [...document.querySelectorAll(arguments[0])].some((it) => it.scrollWidth > it.clientWidth)";
    assert_eq!(page.evaluate(is_cut, ".ids b, .graph .scroller, html"), false);
}
