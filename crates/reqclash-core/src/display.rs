//! The enums that are shown as the name of their variant in lower case, which is how JSON has them too.

use std::fmt;

use crate::frame::{Modality, Role, Trigger};
use crate::{Kind, Stage, Step, Verdict};

macro_rules! in_lower_case {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&format!("{self:?}").to_lowercase())
            }
        }
    )*};
}

in_lower_case!(Kind, Modality, Role, Stage, Step, Trigger, Verdict);
