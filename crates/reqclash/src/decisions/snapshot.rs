//! The decisions as their file held them at one moment.

use std::{fs, io};

use super::Decisions;
use super::format::{self, Records};
use crate::{Error, Report, Status};

pub(crate) struct Snapshot<'d> {
    pub(super) decisions: &'d Decisions,
    pub(super) records: Records,
    /// `None` if there was no file.
    text: Option<String>,
}

impl<'d> Snapshot<'d> {
    pub(crate) fn of(decisions: &'d Decisions) -> Result<Self, Error> {
        Self { decisions, records: Records::new(), text: None }.renewed()
    }

    /// As the file is now. It is parsed only if it has changed.
    pub(crate) fn renewed(self) -> Result<Self, Error> {
        let decisions = self.decisions;
        let text = match fs::read_to_string(decisions.path()) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            text => Some(text.map_err(|cause| {
                decisions.error(format!("cannot read the decisions: {cause}; restore the file from git"))
            })?),
        };
        if text == self.text {
            return Ok(self);
        }
        let records = text.as_deref().map(format::parse).transpose().map_err(|it| decisions.error(it))?;
        Ok(Self { decisions, records: records.unwrap_or_default(), text })
    }

    /// Gives each finding its decision and its status.
    pub(crate) fn apply(&self, report: &mut Report) {
        for finding in &mut report.findings {
            finding.decision = self.records.get(&finding.fingerprint).map(|record| record.decision.clone());
            finding.status = match (&finding.decision, finding.lapsed.is_empty()) {
                (Some(_), _) => Status::Known,
                (None, false) => Status::Reopened,
                (None, true) => Status::New,
            };
        }
    }
}
