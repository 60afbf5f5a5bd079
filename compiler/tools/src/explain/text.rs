//! The explanation, for people.

use super::data::{Arrow, DataField, Field, Function, Machine, State};
use crate::words;
use mmd2rs_compiler::internals::diagnostic::printable;

/// The widest that the column of readings gets. Without a limit, one long label would push every
/// note off the screen.
const WIDEST: usize = 60;

pub fn text(machine: &Machine) -> String {
    let reading = if machine.reading == "uml" {
        "UML"
    } else {
        "plain events"
    };
    let mut lines = vec![format!(
        "machine {}, with labels read as {reading}",
        machine.name
    )];
    let mut rows = Vec::from_iter(rows_of_arrow(&machine.initial));
    rows.extend(listed("events", machine.events.iter().map(|it| &it.text)));
    rows.extend(listed("vars", machine.vars.iter().map(|it| &it.text)));
    rows.extend(listed("params", machine.params.iter().map(|it| &it.text)));
    rows.extend((machine.properties.iter()).map(|it| ("property", typed(it), String::new())));
    rows.extend(machine.functions.iter().map(|it| declaration("fn", it)));
    rows.extend((machine.activities.iter()).map(|it| declaration(it.kind, &it.function)));
    rows.extend(listed("on error", &machine.on_error));
    rows.extend(
        machine
            .never
            .iter()
            .map(|it| ("never", it.clone(), String::new())),
    );
    lines.extend(table(rows));
    for state in &machine.states {
        lines.extend([String::new(), heading(state)]);
        lines.extend(table(rows_of(state)));
    }
    lines
        .iter()
        .map(|line| printable(line.trim_end()) + "\n")
        .collect()
}

pub(super) fn state(state: &State) -> String {
    let lines = [heading(state)].into_iter().chain(table(rows_of(state)));
    lines
        .map(|line| printable(line.trim_end()) + "\n")
        .collect()
}

/// One row of a table: what kind of thing it is, how it was read, and where it is written.
type Row = (&'static str, String, String);

fn heading(state: &State) -> String {
    let kind = if state.is_final {
        "final state"
    } else {
        state.kind
    };
    let parent = state
        .parent
        .as_ref()
        .map_or(String::new(), |it| format!(" in {it}"));
    let is_renamed = state.name != state.id && matches!(state.kind, "state" | "composite");
    let name = if is_renamed {
        format!(", `{}` in Rust", state.name)
    } else {
        String::new()
    };
    let place = words::place(state.line, state.file.as_deref());
    format!("{kind} {}{parent}{name} ({place})", state.id)
}

fn listed<'a>(what: &'static str, items: impl IntoIterator<Item = &'a String>) -> Option<Row> {
    let items = words::list(items);
    (!items.is_empty()).then(|| (what, items, String::new()))
}

/// Returns `name: Type = default`.
fn typed(declared: &DataField) -> String {
    let default = declared.default.as_ref().map(|it| format!(" = {it}"));
    let Field { name, ty } = &declared.field;
    format!("{name}: {ty}{}", default.unwrap_or_default())
}

fn rows_of(state: &State) -> Vec<Row> {
    let data = state.data.iter().map(typed);
    let mut rows: Vec<_> = state.initial.iter().map(row).collect();
    rows.extend(listed("data", &data.collect::<Vec<_>>()));
    rows.extend(state.properties.iter().map(|it| {
        let note = match &it.set_by {
            Some(setter) if *setter == state.id => words::place(it.line, it.file.as_deref()),
            Some(setter) => format!(
                "{}, from {setter}",
                words::place(it.line, it.file.as_deref())
            ),
            None => "the default".to_owned(),
        };
        ("property", format!("{} = {}", it.name, it.value), note)
    }));
    rows.extend(listed("do", &state.work));
    rows.extend(listed("entry", &state.entry));
    rows.extend(listed("exit", &state.exit));
    rows.extend(listed("update", &state.update));
    rows.extend(listed("fixed", &state.fixed_update));
    rows.extend(listed("lock", state.lock.as_slice()));
    rows.extend(state.ways_out.iter().flat_map(rows_of_arrow));
    if state.ways_out.is_empty() && state.kind == "state" && !state.is_final {
        rows.push(("no way out", String::new(), String::new()));
    }
    rows
}

fn declaration(what: &'static str, function: &Function) -> Row {
    let parameters = function.parameters.iter();
    let parameters = words::list(parameters.map(|it| format!("{}: {}", it.name, it.ty)));
    let text = format!("{}({parameters}) -> {}", function.name, function.returns);
    (what, text, String::new())
}

/// Returns the arrow's own row, and one for each field that it fills.
fn rows_of_arrow(arrow: &Arrow) -> impl Iterator<Item = Row> {
    let fills = arrow.fills.iter();
    let fills = fills.map(|it| {
        (
            "",
            format!("  fills {} from {}", it.field, it.from),
            String::new(),
        )
    });
    [row(arrow)].into_iter().chain(fills)
}

fn row(arrow: &Arrow) -> Row {
    let mut parts = Vec::from_iter(arrow.trigger.clone());
    parts.extend(
        arrow
            .first_draw
            .map(|first| format!("(draws from {first})")),
    );
    parts.extend(arrow.guard.iter().map(|guard| format!("[{guard}]")));
    if !arrow.actions.is_empty() {
        parts.push(format!("/ {}", arrow.actions.join(", ")));
    }
    let reading = parts.join(" ");
    match arrow.kind {
        "defer" if arrow.options.is_empty() => {}
        "defer" => parts.push(format!("({})", arrow.options.join(", "))),
        "event" if arrow.targets.is_empty() && arrow.actions.is_empty() => {
            parts.push("/ (ignore)".to_owned())
        }
        _ if arrow.targets.is_empty() => parts.push("(stays)".to_owned()),
        _ => parts.push(format!("--> {}", arrow.targets.join(", "))),
    }
    let mut notes = vec![arrow.line.map_or("guessed".to_owned(), |line| {
        words::place(line, arrow.file.as_deref())
    })];
    notes.extend(
        arrow
            .inherited_from
            .iter()
            .map(|from| format!("from {from}")),
    );
    match arrow.label.as_deref() {
        Some("") if arrow.kind == "event" => notes.push("no label".to_owned()),
        Some(label) if !label.is_empty() && label != reading => {
            notes.push(format!("written `{label}`"))
        }
        _ => {}
    }
    (arrow.kind, parts.join(" "), notes.join(", "))
}

fn table(rows: Vec<Row>) -> impl Iterator<Item = String> {
    let noted = rows.iter().filter(|row| !row.2.is_empty());
    let width = noted
        .map(|row| row.1.chars().count().min(WIDEST))
        .max()
        .unwrap_or(0);
    rows.into_iter()
        .map(move |(what, reading, note)| format!("  {what:10} {reading:width$}  {note}"))
}
