//! Loads the diagrams and scripts that the arguments name.

use crate::console::{Console, Failure, Result};
use crate::revision::Revision;
use mmd2rs_build::batch::{Batch, File, SHOWN};
use mmd2rs_build::files;
use mmd2rs_compiler::internals::passes::Stage;
use mmd2rs_compiler::internals::source::Source;
use mmd2rs_compiler::{Loader, Machine, Options, compile};
use mmd2rs_tools::Loaded;
use mmd2rs_tools::simulator::{self, Line, Model};
use mmd2rs_tools::words;
use std::io;
use std::path::{Path, PathBuf};

/// What standard input is called, as a file.
pub const STDIN: &str = "stdin";

/// Whether the path stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether a diagram's argument stands for standard input, as `-` and `-#name` do.
pub fn is_stdin(input: &Path) -> bool {
    is_dash(&files::split_selector(input).0)
}

pub fn refuse_stdin_twice<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result {
    if inputs.into_iter().filter(|input| is_stdin(input)).count() > 1 {
        let message = "standard input can be read only once";
        return Err(Failure::Usage(message.to_owned()));
    }
    Ok(())
}

/// The one machine that `FILE` or `FILE#name` holds, checked, with its diagnostics printed.
pub fn load(file: &Path, options: Options, console: &Console) -> Result<Loaded> {
    let mut batch = compile_one(file, options)?;
    console.report(&batch, SHOWN, false)?;
    Ok(Loaded::new(batch.files.swap_remove(0).compilation))
}

/// Compiles the one machine that `FILE` or `FILE#name` holds. It may have errors, and nothing is
/// printed.
pub fn compile_one(file: &Path, options: Options) -> Result<Batch> {
    let batch = compile_all(&[file.to_owned()], &options.stop_at(Stage::Chart))?;
    refuse_several(batch, file)
}

/// Does what [`compile_one`] does, but reads every file as the git revision has it.
pub fn compile_one_at(revision: &Revision, file: &Path, options: Options) -> Result<Batch> {
    if is_stdin(file) {
        let message = "`--since` needs a file, not standard input";
        return Err(Failure::Usage(message.to_owned()));
    }
    let path = files::split_selector(file).0;
    let bytes = revision.load(&path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Failure::MissingBase(format!(
            "`{}` has no earlier version to compare with: {error}",
            path.display()
        )),
        _ => Failure::io("read", &path, error),
    })?;
    let options = options.stop_at(Stage::Chart).loader(revision.clone());
    let mut batch = Batch::default();
    batch.files.push(compile_bytes(
        file,
        &path.to_string_lossy(),
        &bytes,
        options,
    ));
    refuse_several(batch, file)
}

/// Compiles what has been read for `input`, whose `#name` picks a machine.
fn compile_bytes(input: &Path, name: &str, bytes: &[u8], options: Options) -> File {
    let only = files::split_selector(input).1;
    let options = only.into_iter().fold(options, Options::only);
    File {
        path: None,
        compilation: compile(name, bytes, &options),
        options,
    }
}

fn refuse_several(batch: Batch, file: &Path) -> Result<Batch> {
    let names: Vec<_> = batch
        .machines()
        .map(Machine::name)
        .map(words::bare)
        .collect();
    if let [first, _, ..] = names[..] {
        return Err(Failure::Usage(format!(
            "`{0}` has several machines ({1}): pick one, as in `{0}#{first}`",
            files::split_selector(file).0.display(),
            names.join(", "),
        )));
    }
    Ok(batch)
}

/// Compiles all inputs. The diagnostics are left for [`Console::report`] to print.
pub fn compile_all(inputs: &[PathBuf], options: &Options) -> Result<Batch> {
    refuse_stdin_twice(inputs)?;
    let mut batch = Batch::default();
    for input in inputs {
        if !is_stdin(input) {
            batch.add(input, options)?;
            continue;
        }
        let options = options.clone().loader(files::Disk);
        batch
            .files
            .push(compile_bytes(input, STDIN, &read_stdin()?, options));
    }
    batch.report_used_once();
    Ok(batch)
}

pub fn read_stdin() -> Result<Vec<u8>> {
    files::read_limited(io::stdin()).map_err(Failure::stdin)
}

/// The text and the commands of a script, or a failure after all its mistakes have been printed.
pub fn script(
    model: &Model,
    name: &str,
    bytes: &[u8],
    console: &Console,
) -> Result<(Source, Vec<Line>)> {
    match simulator::read(model, name, bytes) {
        (source, Ok(lines)) => Ok((source, lines)),
        (source, Err(mistakes)) => {
            (mistakes.iter().take(SHOWN)).for_each(|it| console.diagnostic(&source, it));
            let count = words::count(mistakes.len(), "mistake");
            Err(Failure::Usage(format!("found {count} in `{name}`")))
        }
    }
}
