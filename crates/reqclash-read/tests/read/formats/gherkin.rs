//! Gherkin.

use crate::*;

#[test]
fn a_scenario_is_one_sentence_with_its_background_and_each_example() {
    let document = file(
        "a.feature",
        "Feature: Lid
  Background:
    Given the kiln is on

  @K-1 @safety
  Scenario: Opening
    Given the kiln is hot
    When the lid opens
    Then the heat should stop
    But the fan should not stop

  # Scenario: Old
  Scenario Outline: Cooling
    When the heat is <heat>
    Then the fan runs at <speed>
    Examples:
      | heat  | speed |
      | 90 °C | 9 Hz  |
      | 30 °C | 2 Hz  |
",
    );
    assert_eq!(
        listed(&document),
        [
            "K-1: Given the kiln is on and the kiln is hot, when the lid opens, then the heat should stop and the fan should not stop.",
            "Given the kiln is on, when the heat is 90 °C, then the fan runs at 9 Hz.",
            "Given the kiln is on, when the heat is 30 °C, then the fan runs at 2 Hz."
        ]
    );
}

#[test]
fn a_file_that_is_no_feature_is_refused() {
    assert_says(try_read("a.feature", "The lid shall lock.\n", &Options::default()), &["Gherkin", "damaged"]);
}
