//! The CPU time of another process, such as a model server. Only Linux reports it, under `/proc`.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

/// The unit of times under `/proc`, whatever the kernel's own tick.
const TICK: Duration = Duration::from_millis(10);

/// The place of `ppid` in a `stat` file, among the fields after the program's name.
const PARENT_FIELD: usize = 1;
/// The places of `utime`, `stime`, `cutime` and `cstime` among those fields.
const TIME_FIELDS: Range<usize> = 11..15;

/// The CPU time of a process and of all its descendants, since some servers leave the work to a child.
/// `None` if there is no such process, or the system does not report it.
pub fn cpu_time_of(pid: u32) -> Option<Duration> {
    cpu_time_under(Path::new("/proc"), pid)
}

fn cpu_time_under(proc: &Path, pid: u32) -> Option<Duration> {
    let read = |entry: fs::DirEntry| Stat::parse(&fs::read(entry.path().join("stat")).ok()?);
    let mut others: Vec<_> = fs::read_dir(proc).ok()?.flatten().filter(is_process).filter_map(read).collect();
    let mut pending: Vec<_> = others.extract_if(.., |it| it.pid == pid).collect();
    let mut total = None;
    while let Some(process) = pending.pop() {
        *total.get_or_insert_default() += TICK.mul_f64(process.ticks as f64);
        pending.extend(others.extract_if(.., |it| it.parent == process.pid));
    }
    total
}

fn is_process(entry: &fs::DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().iter().all(u8::is_ascii_digit)
}

struct Stat {
    pid: u32,
    parent: u32,
    /// User and system time, with that of the children that have ended.
    ticks: u64,
}

impl Stat {
    /// The second field is the program's name, which may hold spaces and brackets.
    fn parse(line: &[u8]) -> Option<Self> {
        let line = String::from_utf8_lossy(line);
        let fields: Vec<_> = line.rsplit_once(')')?.1.split_whitespace().collect();
        Some(Self {
            pid: line.split_once(' ')?.0.parse().ok()?,
            parent: fields.get(PARENT_FIELD)?.parse().ok()?,
            ticks: fields
                .get(TIME_FIELDS)?
                .iter()
                .map(|field| field.parse::<u64>().ok())
                .sum::<Option<_>>()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_counts_with_its_descendants_and_no_others() {
        let proc = tempfile::tempdir().unwrap();
        for (pid, parent, ticks) in [(1, 0, 9000), (20, 1, 100), (21, 20, 200), (22, 21, 400), (30, 1, 800)] {
            let folder = proc.path().join(pid.to_string());
            fs::create_dir(&folder).unwrap();
            let line = format!("{pid} (a) b) S {parent} 7 7 0 -1 0 5 5 5 5 {ticks} 50 25 25 20 0 1");
            fs::write(folder.join("stat"), line).unwrap();
        }
        assert_eq!(cpu_time_under(proc.path(), 20), Some(Duration::from_secs(10)));
        assert_eq!(cpu_time_under(proc.path(), 23), None);
    }
}
