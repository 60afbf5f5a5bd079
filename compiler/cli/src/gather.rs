//! Reads the traces and scripts that `cover` is given, and adds up what they take.

use crate::console::{Console, Failure, Result};
use crate::input::{self, STDIN, is_dash};
use mmd2rs_build::files;
use mmd2rs_compiler::internals::model::Chart;
use mmd2rs_tools::cover::Coverage;
use mmd2rs_tools::simulator::{Model, Simulator};
use mmd2rs_tools::trace::{self, Lines, Reader};
use mmd2rs_tools::words;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Adds up the coverage of all inputs. Each is a file, a folder of files, or standard input.
pub fn gather(
    chart: &Chart,
    inputs: &[PathBuf],
    skip_stale: bool,
    console: &Console,
) -> Result<Coverage> {
    let mut gatherer = Gatherer {
        console,
        model: Arc::new(Model::new(chart)),
        skip_stale,
        coverage: Coverage::default(),
        has_run: false,
        others: BTreeSet::new(),
    };
    inputs.iter().try_for_each(|path| gatherer.add(path))?;
    if gatherer.has_run {
        return Ok(gatherer.coverage);
    }
    let mut message = format!("no run of `{}` was found", words::bare(&chart.name));
    if !gatherer.others.is_empty() {
        message += &format!(
            ", only of {}; a machine is named after its file, unless it has a `name` line",
            words::some_of(&gatherer.others)
        );
    }
    Err(Failure::Failed(message))
}

struct Gatherer<'a> {
    console: &'a Console,
    model: Arc<Model>,
    skip_stale: bool,
    coverage: Coverage,
    has_run: bool,
    /// The other machines in the traces.
    others: BTreeSet<String>,
}

impl Gatherer<'_> {
    fn add(&mut self, path: &Path) -> Result {
        let name = path.display().to_string();
        let unreadable = |error| Failure::io("read", path, error);
        if is_dash(path) {
            return self.add_file(STDIN, io::stdin(), Failure::stdin);
        }
        if !path.is_dir() {
            return self.add_file(&name, File::open(path).map_err(unreadable)?, unreadable);
        }
        let entries = fs::read_dir(path).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut entries = entries.map_err(unreadable)?;
        entries
            .retain(|it| it.path().is_file() && !it.file_name().to_string_lossy().starts_with('.'));
        entries.sort_by_key(fs::DirEntry::file_name);
        entries.iter().try_for_each(|entry| self.add(&entry.path()))
    }

    fn add_file(
        &mut self,
        name: &str,
        mut input: impl Read,
        unreadable: impl Fn(io::Error) -> Failure,
    ) -> Result {
        let mut start = Vec::new();
        let head = input.by_ref().take(1 << 20).read_to_end(&mut start);
        head.map_err(&unreadable)?;
        let all = start.chain(input);
        if !trace::is_trace(&start) {
            return self.add_script(name, &files::read_limited(all).map_err(unreadable)?);
        }
        let mut reader = Reader::new(&self.model.chart);
        let mut each = |record: trace::Record| {
            self.has_run = true;
            self.coverage.add_occurrence(&record.occurrence);
        };
        reader.read(all, &mut each).map_err(unreadable)?;
        reader.finish(each);
        self.judge(name, reader.skipped)
    }

    fn judge(&mut self, name: &str, skipped: trace::Skipped) -> Result {
        let those = |lines: Lines, what| {
            format!(
                "{name}:{}: {}",
                lines.first,
                words::count(lines.count, what)
            )
        };
        if skipped.damaged.count > 0 {
            let lines = those(skipped.damaged, "line");
            (self.console).status(&format!("warning: {lines} skipped: cut off, or no record"));
        }
        if skipped.stale.count > 0 {
            let stale = those(skipped.stale, "record") + " from another version of the diagram";
            if !self.skip_stale {
                let help = "delete the trace and record it again, or pass `--skip-stale`";
                return Err(Failure::Failed(format!("{stale}; {help}")));
            }
            self.console.status(&format!("warning: {stale}, skipped"));
        }
        self.others.extend(skipped.others);
        Ok(())
    }

    fn add_script(&mut self, name: &str, bytes: &[u8]) -> Result {
        let (source, lines) = input::script(&self.model, name, bytes, self.console)?;
        let mut simulator = Simulator::of(self.model.clone());
        for line in lines {
            let done = simulator.execute(&line.command);
            if !done.unmet.is_empty() {
                let line = source.position(line.span.start).line;
                let message = format!("{name}:{line}: an `expect` failed; `mmd2rs run` shows why");
                return Err(Failure::Failed(message));
            }
            done.steps().for_each(|step| self.coverage.add_step(step));
        }
        self.has_run |= simulator.storage().is_some();
        Ok(())
    }
}
