//! HTML and Markdown.

use super::assert_contains;
use crate::Project;

#[test]
fn the_clash_is_marked_after_wide_characters() {
    let project = Project::with(&[("spec/brakes.csv", crate::BRAKES)]);
    assert_contains(&project.report("out.html"), &["engage <mark>no sooner than 2 s</mark>."]);
    assert_contains(&project.report("out.md"), &["engage <b>no sooner than 2 s</b>."]);
}

#[test]
fn html_shows_tags_as_text_and_may_run_nothing() {
    let page = Project::twice("The panel shall show <img src=x onerror=go()> & \"stop\".").report("out.html");
    assert_contains(&page, &["&lt;img src=x onerror=go()&gt; &amp; &quot;stop", "default-src 'none'"]);
    assert!(!page.contains("<img"));
}

#[test]
fn markdown_makes_no_markup_link_mention_or_cell_of_a_text() {
    let text =
        "The panel shall show a|b *c* </i> [d](e) @team #1 https://a.example WWW.b.example\n# and `f`.";
    let row = r"| The panel shall show a\|b \*c\* \</i\> \[d\](e) @~team #~1 https:~//a.example WWW~.b.example #~ and \`f\`. |";
    assert_contains(&Project::twice(text).report("out.md"), &[&row.replace('~', "\u{2060}")]);
}

#[test]
fn markdown_fits_a_comment_and_counts_what_it_leaves_out() {
    let rows: String = (0..400).map(|number| format!("R-{number},The lamp shall flash.\n")).collect();
    let comment = Project::with(&[("spec/many.csv", &format!("id,text\n{rows}"))]).report("out.md");
    assert!(comment.len() < 65_536);
    let left_out = format!("Left out for length: {} open findings.", 399 - comment.matches("\n### ").count());
    assert_contains(&comment, &[&left_out, "SHA-256"]);
}

#[test]
fn html_can_be_used_alone() {
    assert_contains(
        &Project::reviewed().report("out.html"),
        &[
            "<title>reqclash: spec/plant.csv: 1 mismatch",
            " UTC</time>",
            r##"<td><a href="#F2">F2</a></td>"##,
            "within <mark>5</mark> s.",
            "within <mark>6</mark> s.",
            "<b>P-6</b> <span>deleted</span>",
        ],
    );
}
