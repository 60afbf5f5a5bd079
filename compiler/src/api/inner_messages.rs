//! The diagnostics that point into a sub-machine. Each is given once, however often its diagram is used.

use super::{Compilation, Machine};
use crate::diagnostic::{Diagnostic, Fix, Severity, quoted};
use crate::source::Source;
use crate::span::Span;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// A diagnostic's check, the identity of the file that it points into, and its place there.
type Key = (&'static str, PathBuf, Span);

fn key(source: &Source, own: &Path, diagnostic: &Diagnostic) -> Key {
    let span = diagnostic.primary.span;
    let identity = source.use_at(span.start).map_or(own, |used| &used.identity);
    (
        diagnostic.code(),
        identity.to_owned(),
        source.locate(span).1,
    )
}

/// Adds the `machine` lines to one machine's diagnostics, and drops those that an earlier use has too.
pub(super) fn trace(source: &Source, diagnostics: &mut Vec<Diagnostic>) {
    let is_inner = |span: Span| source.use_at(span.start).is_some();
    let mut first_uses = HashMap::new();
    diagnostics.retain_mut(|found| {
        let used = source.use_at(found.primary.span.start);
        // A fix is spelled with the names of one use, and may be meant for another file.
        let moves = |fix: &mut Fix| used.is_some() || fix.edits.iter().any(|it| is_inner(it.span));
        if let Some(fix) = found.fix.take_if(moves) {
            found.help.push(in_words(fix));
        }
        let Some(used) = used else { return true };
        let first = first_uses
            .entry(key(source, Path::new(""), found))
            .or_insert(used.extent);
        source.add_machine_lines(found);
        shorten_ids(source, found);
        *first == used.extent
    });
}

/// Advice about an inner diagram spells ids as that diagram does, since it is to be followed there.
fn shorten_ids(source: &Source, found: &mut Diagnostic) {
    let mut prefix = String::new();
    for used in source.uses_around(found.primary.span) {
        prefix = format!("{}.{prefix}", used.state);
    }
    for help in &mut found.help {
        for before in ["`", " ", "("] {
            *help = help.replace(&format!("{before}{prefix}"), before);
        }
    }
}

/// Turns a fix that cannot be applied into a line of help.
fn in_words(fix: Fix) -> String {
    match &fix.edits[..] {
        [edit] if !fix.title.contains('`') && !edit.text.trim().is_empty() => {
            format!("{}: {}", fix.title, quoted(edit.text.trim()))
        }
        _ => fix.title,
    }
}

/// If a diagram has the same mistake by itself as where it is used, gives the use's diagnostic the
/// fix that the diagram's own has.
fn share_fixes(file: &mut Compilation) {
    let (source, own) = (&file.source, &file.identity);
    let mut fixes = HashMap::new();
    for found in file.machines.iter().flat_map(|it| &it.diagnostics) {
        if found.fix.is_some() {
            fixes.insert(
                key(source, own, found),
                (found.help.clone(), found.fix.clone()),
            );
        }
    }
    for found in file.machines.iter_mut().flat_map(|it| &mut it.diagnostics) {
        let is_inner = source.use_at(found.primary.span.start).is_some();
        if let Some(advice) = fixes.get(&key(source, own, found)).filter(|_| is_inner) {
            (found.help, found.fix) = advice.clone();
        }
    }
}

fn has_errors(machine: &Machine) -> bool {
    (machine.diagnostics.iter()).any(|it| it.severity() == Severity::Error)
}

/// Removes repeated diagnostics for the diagrams in these files that another of them uses. Each
/// mistake is reported once, with its `machine` line. A used diagram that has errors only by itself
/// is no longer a machine, since it may rely on what the diagram around it declares.
pub fn report_used_once(files: &mut [&mut Compilation]) {
    let uses = |file: &Compilation, machine: &Machine| {
        let all = &file.source.uses()[machine.uses.clone()];
        Vec::from_iter(all.iter().map(|it| (it.identity.clone(), it.start)))
    };
    let mut used = HashSet::new();
    for file in files.iter() {
        used.extend(file.machines.iter().flat_map(|it| uses(file, it)));
    }
    if used.is_empty() {
        return;
    }
    // Only a diagram that nothing uses can take over the diagnostics of those it holds. Otherwise
    // the diagrams of a cycle would silence each other.
    let (mut held, mut reported) = (HashSet::new(), HashMap::new());
    for (index, file) in files.iter_mut().enumerate() {
        share_fixes(file);
        for at in 0..file.machines.len() {
            if used.contains(&(file.identity.clone(), file.machines[at].extent.start)) {
                continue;
            }
            held.extend(uses(file, &file.machines[at]));
            let Compilation {
                source,
                identity,
                machines,
                ..
            } = &mut **file;
            machines[at].diagnostics.retain(|found| {
                source.use_at(found.primary.span.start).is_none()
                    || *reported
                        .entry(key(source, identity, found))
                        .or_insert((index, at))
                        == (index, at)
            });
        }
    }
    for file in files {
        let Compilation {
            source,
            identity,
            machines,
            parts,
            ..
        } = &mut **file;
        for mut machine in std::mem::take(machines) {
            let is_held = held.contains(&(identity.clone(), machine.extent.start));
            if is_held && has_errors(&machine) {
                parts.push(machine);
                continue;
            }
            let is_reported = |it: &Diagnostic| reported.contains_key(&key(source, identity, it));
            machine
                .diagnostics
                .retain(|it| !(is_held && is_reported(it)));
            machines.push(machine);
        }
    }
}
