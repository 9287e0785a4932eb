//! AsciiDoc.

use crate::*;

const KILN: &str = "= Kiln
:limit: 80 °C

== Lid

// The lid shall creak.
[[K-1]]
.Lock
The lid *shall* lock
above [.line-through]#60 °C# {limit}.

NOTE: The lid may be hot.

[#K-2]
The log shall hold:

* the date
* the cone

ifdef::export[]
The plug shall be flat.
endif::[]

----
The code shall stay out.
----

K-3:: The fan shall run.

|===
|ID |Text

|K-4 |The lamp shall glow.
|===

include::vent.adoc[]
";

#[test]
fn anchors_terms_and_tables_give_ids_and_markup_goes() {
    let document = file("a.adoc", KILN);
    assert_eq!(
        listed(&document),
        [
            "K-1: The lid shall lock above 80 °C.",
            "K-2: The log shall hold:\n- the date\n- the cone",
            "K-3: The fan shall run.",
            "K-4: The lamp shall glow."
        ]
    );
    assert_eq!((document.records[0].title.as_deref(), sections(&document)[0]), (Some("Lock"), Some("Lid")));
    assert_eq!(places(&document)[2..], ["28", "33"]);
}

#[test]
fn what_is_left_out_is_listed_and_an_included_file_is_unread() {
    let document = file("a.adoc", KILN);
    for words in ["creak", "may be hot", "plug", "code shall"] {
        assert!(document.skipped.iter().any(|it| it.text.contains(words)), "{words}");
    }
    assert_eq!(unread(&document), ["36"]);
}
