//! TRLC.

use crate::*;

const KILN: &str = r#"package Kiln
import Types
// Requirement Old { text = "The lid shall creak." }
section "Lid" {
  Types.Requirement Lock {
    description = '''
      When the kiln is hot, the lid
      shall lock {fully}.
    '''
    tags = ["safety", "lid"]
  }
}
Types.Requirement Lamp { description = "The lamp shall show \"hot\"." derived_from = [Kiln.Lock@1] }
Types.Requirement Horn { description = "The horn shall sound." status = Types.Status.Deleted }
"#;

#[test]
fn records_give_ids_sections_parents_and_attributes() {
    let document = file("a.trlc", KILN);
    assert_eq!(
        listed(&document),
        ["Lock: When the kiln is hot, the lid shall lock {fully}.", "Lamp: The lamp shall show \"hot\"."]
    );
    assert_eq!(
        (sections(&document), parents(&document)),
        (vec![Some("Lid"), None], vec![None, Some("Lock")])
    );
    assert_eq!(attributes(&document, 0), ["type=Types.Requirement", "tags=safety", "tags=lid"]);
}

#[test]
fn a_file_that_is_cut_short_is_refused_with_the_line() {
    let cut = &KILN[..KILN.find("tags").unwrap()];
    assert_says(try_read("a.trlc", cut, &Options::default()), &["a.trlc:5", "cut short"]);
}
