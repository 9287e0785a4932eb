//! The exit statuses, on which pipelines rely.

use crate::output::report::ReportView;

pub(crate) const EXIT_STATUSES: &str = "Exit status: 0 nothing to fix; 1 open findings at or above --fail-on; \
    2 bad input or usage; 3 some input was not read, some pairs were not judged, or the check was stopped early.";

#[derive(Clone, Copy)]
pub(crate) enum Exit {
    Success = 0,
    Findings = 1,
    BadInput = 2,
    Incomplete = 3,
}

impl Exit {
    pub(crate) fn of(view: &ReportView<'_>) -> Self {
        if !view.report.is_complete() {
            Self::Incomplete
        } else if view.report.findings.iter().any(|finding| view.fails(finding)) {
            Self::Findings
        } else {
            Self::Success
        }
    }
}
