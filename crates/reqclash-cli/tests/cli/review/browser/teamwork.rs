//! Several writers, slow writes, and edits during a review.

use std::fs::File;

use super::SELECTED;
use crate::review::webdriver::{ENTER, Page};
use crate::review::{Review, SPEC, decide_in_a_terminal, decided, project};

#[test]
#[ignore = "needs a browser: run .ci/browser"]
fn two_windows_on_one_finding_lose_nothing_and_each_undoes_its_own() {
    let project = project();
    let review = Review::of(&project);
    let page = Page::of(&review);
    page.press("ftwo modes");
    let [first, second] = page.second_window(&review);
    page.press(format!("creal{ENTER}"));
    page.expect("#saved", "Saved: F1");

    page.turn_to(&first);
    page.click("#why");
    page.press(ENTER);
    page.expect("#error", "is now confirmed, by tester");
    page.expect("#detail q", "real");
    page.expect("#why:focus", "two modes");
    assert_eq!(decided(&project), ["F1 confirmed tester real"]);
    page.press(ENTER);
    page.expect("#saved", "Saved: F1");

    page.turn_to(&second);
    page.press(format!("a{ENTER}"));
    page.expect("#saved", "Saved: F2");
    page.turn_to(&first);
    page.press("u");
    page.expect("#saved", "Undone: F1");
    assert_eq!(decided(&project), ["F1 confirmed tester real", "F2 accepted tester"]);
}

#[test]
#[ignore = "needs a browser: run .ci/browser"]
fn keys_that_are_typed_ahead_of_a_slow_save_are_neither_lost_nor_misread() {
    let project = project();
    let review = Review::of(&project);
    let page = Page::of(&review);
    let lock = File::create(project.path(".reqclash-decisions.toml.lock")).unwrap();
    lock.lock().unwrap();
    page.press(format!("ctoo slow{ENTER}ftwo units{ENTER}awrong{ENTER}uc{ENTER}"));
    page.expect("#F1", "saving");
    page.expect("#decided-count", "0 of 3");
    drop(lock);
    page.expect("#F3", "confirmed");
    assert_eq!(
        decided(&project),
        ["F1 confirmed tester too slow", "F2 false-alarm tester two units", "F3 confirmed tester"]
    );
}

#[test]
#[ignore = "needs a browser: run .ci/browser"]
fn an_edit_during_a_review_keeps_the_place_and_the_reason_and_shows_what_changed() {
    let project = project();
    decide_in_a_terminal(&project, "-f F1 -f F3 --as confirmed");
    let review = Review::of(&project);
    let page = Page::of(&review);
    page.press("jfother ");
    let edited = SPEC.replace("500 ms", "600 ms").replace("within 1 s", "within 2 s");
    project.write("spec.csv", &edited.replace("lock within 4 s", "be red"));
    page.expect("#detail blockquote", "The horn shall sound within 2 s.");
    assert_eq!(page.texts("#changes .badge"), ["reopened", "reworded", "resolved"]);
    page.press(format!("horn{ENTER}"));
    page.expect("#saved", "Saved");
    assert_eq!(decided(&project), ["F2 false-alarm tester other horn"]);

    page.expect(SELECTED, "B-1");
    page.press("astill ");
    project.write("spec.csv", "id,text\nB-1,\"cut short");
    page.expect("#problem", "spec.csv");
    project.write("spec.csv", &edited.replace("engage within 600 ms", "be blue"));
    page.expect(SELECTED, "gone");
    page.expect_none("#problem");
    page.press("unsure");
    page.expect("#why:focus", "still unsure");
}

#[test]
#[ignore = "needs a browser: run .ci/browser"]
fn overruling_starts_with_an_empty_reason_and_a_look_at_another_row_keeps_it() {
    let project = project();
    decide_in_a_terminal(&project, "-f F1 --as confirmed --why theirs");
    let review = Review::of(&project);
    let page = Page::of(&review);
    page.press("f");
    assert_eq!(page.texts("#why"), [""]);
    page.press("mine");
    page.click_during("#F3", "document.getElementById('list').dispatchEvent(new Event('scroll'))");
    page.expect(SELECTED, "L-1");
    page.expect("#F1", "unsaved");
    page.press(format!("kk{ENTER}"));
    page.expect("#F1", "false alarm");
    assert_eq!(decided(&project), ["F1 false-alarm tester mine"]);
}

#[test]
#[ignore = "needs a browser: run .ci/browser"]
fn a_missed_conflict_is_added_and_a_rewording_is_tried() {
    let project = project();
    let review = Review::of(&project);
    let page = Page::of(&review);
    page.press("nB-3, L-9");
    page.expect("#add-preview", "no requirement has the id");
    page.press("\u{e003}1");
    page.expect("#add-preview", "at most 2 kg");
    page.press(ENTER);
    page.expect(SELECTED, "B-3");
    page.expect("#detail", "found by a reviewer");

    page.click("#F2");
    page.click("#detail figcaption button");
    page.expect("#replaces", "H-1");
    page.evaluate("document.getElementById('sentence').value = arguments[0]", "The horn shall be red.");
    page.press(ENTER);
    page.expect("#clashes", "It would resolve 1 finding");
}
