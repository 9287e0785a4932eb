//! The prose of reStructuredText.

use crate::*;

#[test]
fn paragraphs_and_lists_are_read_and_comments_notes_and_code_are_not() {
    let document = file(
        "a.rst",
        "====\nKiln\n====\n\nK-1: The **lid** shall lock\nabove 80 °C.\n\n.. The lid shall creak.\n\n.. note:: The lid may be hot.\n\n\
        .. only:: html\n\n   K-2: The log shall hold:\n\n   * the date\n   * the cone\n\nFor example::\n\n   The code shall stay out.\n\n\
        .. include:: fan.rst\n",
    );
    assert_eq!(
        listed(&document),
        ["K-1: The lid shall lock above 80 °C.", "K-2: The log shall hold:\n- the date\n- the cone"]
    );
    assert_eq!((sections(&document)[0], unread(&document)), (Some("Kiln"), vec!["23".to_owned()]));
}

#[test]
fn every_kind_of_table_gives_the_same_rows() {
    for table in [
        "+-----+---------------+\n| ID  | Requirement   |\n+=====+===============+\n| K-1 | The lid shall |\n|     | lock.         |\n+-----+---------------+\n",
        "===  =============\nID   Requirement\n===  =============\nK-1  The lid shall\n     lock.\n===  =============\n",
        ".. list-table:: Lid\n   :header-rows: 1\n\n   * - ID\n     - Requirement\n   * - K-1\n     - The lid shall\n       lock.\n",
        ".. csv-table::\n   :header: \"ID\", \"Requirement\"\n\n   \"K-1\", \"The lid shall lock.\"\n",
    ] {
        assert_eq!(listed(&file("a.rst", table)), ["K-1: The lid shall lock."], "{table}");
    }
}
