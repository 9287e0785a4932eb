//! The directives of sphinx-needs, in reStructuredText and in MyST.

use crate::*;

const REST: &str = "Lid
===

The figures must be read with the manual.

.. req:: Lock
   :id: K_LOCK
   :status: open

   When the kiln is hot, the :term:`lid`
   shall lock.

   .. note::

      The lid shall not lock in older kilns.

   .. sw_req:: The lamp shall glow.
      :id: K_LAMP

.. spec:: Fan
   :id: K_FAN
   :links: K_LOCK

   The fan shall run.

.. test:: Pull
   :id: K_TEST

   The tester shall pull the lid.

.. code-block:: rst

   .. req:: The example shall stay out.
      :id: K_EXAMPLE
";

const MYST: &str = "# Lid

The figures must be read with the manual.

````{req} Lock
:id: K_LOCK
:status: open

When the kiln is hot, the {term}`lid`
shall lock.

```{note}
The lid shall not lock in older kilns.
```

```{sw_req} The lamp shall glow.
:id: K_LAMP
```
````

:::{spec} Fan
:id: K_FAN
:links: K_LOCK

The fan shall run.
:::

```{test} Pull
:id: K_TEST

The tester shall pull the lid.
```

````md
```{req} The example shall stay out.
:id: K_EXAMPLE
```
````
";

#[test]
fn both_syntaxes_give_the_same_needs_and_only_nesting_gives_a_parent() {
    for document in [file("a.rst", REST), file("a.md", MYST)] {
        assert_eq!(
            listed(&document),
            [
                "K_LOCK: When the kiln is hot, the lid shall lock.",
                "K_LAMP: The lamp shall glow.",
                "K_FAN: The fan shall run."
            ]
        );
        assert_eq!(
            (parents(&document), sections(&document)),
            (vec![None, Some("K_LOCK"), None], vec![Some("Lid"); 3])
        );
        assert!(attributes(&document, 0).contains(&"status=open".to_owned()));
    }
}

#[test]
fn in_myst_the_text_inside_other_directives_is_prose() {
    let document = file(
        "a.md",
        "```{warning}\n:class: red\n\nThe {term}`lid` shall lock.\n```\n\n:::{note}\nThe fan may hum.\n:::\n",
    );
    assert_eq!((texts(&document), places(&document)), (vec!["The lid shall lock."], vec!["4".to_owned()]));
}

#[test]
fn options_may_be_yaml_and_the_title_may_be_the_requirement() {
    let document = file(
        "a.md",
        "```{req} The lid shall lock\n---\nid: K_1\n---\nThis protects hands.\n```\n\n% The fan shall hum.\n",
    );
    assert_eq!(listed(&document), ["K_1: The lid shall lock"]);
}
