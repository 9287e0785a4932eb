//! Prints the conflicts in the files named on the command line.
use reqclash::{Check, Verdict};

fn main() -> Result<(), reqclash::Error> {
    let report = Check::new().files(std::env::args_os().skip(1))?;
    for finding in report.findings.iter().filter(|finding| finding.verdict == Verdict::Conflict) {
        println!("{} and {}: {}", finding.a.id, finding.b.id, finding.reason);
    }
    Ok(())
}
