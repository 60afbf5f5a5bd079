//! The `%% mmd2rs:` lines.

mod constants;
mod data;
mod derives;
mod events_and_vars;
mod functions;
mod machines;
mod options;
mod params;
mod properties;
mod rust;

pub(super) use data::{DataLine, split_fields};
pub(super) use events_and_vars::stored;
pub(super) use functions::{Function, FunctionKind};
pub(crate) use machines::MachineLine;
pub(super) use machines::conflict;

use std::collections::{HashMap, HashSet};

use super::Context;
use crate::diagnostic::{Diagnostic, Edit, meaning, picture, quoted};
use crate::drawing::Drawing;
use crate::label::{self, Read, Term, Vocabulary};
use crate::model::{Field, Param, ParamId, Property, Scalar, Settings, Var, VarId};
use crate::order::Order;
use crate::report::Report;
use crate::span::{Span, Text};
use crate::{limits, names};

/// Each setting with an example of it.
pub const SETTINGS: [(&str, &str); 20] = [
    ("uml", "uml"),
    ("name", "name player"),
    ("use", "use glam::Vec2"),
    ("event", "event Move(dir: Vec2)"),
    ("var", "var retries: u8 = 0"),
    ("param", "param windup: Duration = 300ms"),
    (
        "machine",
        "machine Slam = attack.mmd(windup = 900ms, hit = slam)",
    ),
    ("data", "data Open(attempt: u8 = 0)"),
    ("fn", "fn health() -> f32"),
    (
        "activity",
        "activity connect(port: u16) -> Result<Opened, Failed>",
    ),
    ("source", "source receive() -> Event"),
    ("on", "on error Failed"),
    ("property", "property speed: f32 = 0"),
    ("weighted", "weighted pick"),
    ("derive", "derive Event: Clone, PartialEq"),
    ("with", "with serde, async"),
    ("capacity", "capacity stack 8, deferred 8, raised 32"),
    ("renamed", "renamed Walk -> Walking"),
    ("never", "never in(Open) && in(Moving)"),
    ("allow", "allow unreachable-state"),
];

/// What the settings say, before any state is known.
#[derive(Default)]
pub(super) struct Declared {
    /// All settings but `renamed` and `never`, which must wait until the states are resolved.
    pub settings: Settings,
    name: Option<Span>,
    pub allowed: Vec<String>,
    /// The warnings that sub-machines allow, each with the extent of the sub-machine that allows
    /// it.
    pub allowed_within: Vec<(String, Span)>,
    pub machines: Vec<MachineLine>,
    machine_states: HashMap<String, Span>,
    /// The offset at which the diagrams of the sub-machines start.
    inner_start: Option<usize>,
    pub events: Vec<(Text, Vec<Field>)>,
    pub vars: Vec<Var>,
    pub var_ids: HashMap<String, VarId>,
    pub params: Vec<Param>,
    param_ids: HashMap<String, ParamId>,
    pub data: Vec<DataLine>,
    /// The `fn`, `activity` and `source` lines.
    pub functions: Vec<Function>,
    pub function_ids: HashMap<String, usize>,
    /// The event that `on error` names.
    pub on_error: Option<Text>,
    pub properties: Vec<Property>,
    /// The ids that the `weighted` lines name.
    pub weighted: Vec<Text>,
    /// Some `use` line ends in `*`, so it may bring in any name.
    pub has_glob: bool,
    /// The names that `use` brings in, with the path of each.
    pub imports: HashMap<String, (String, Span)>,
    pub renamed: Vec<(Text, Text)>,
    pub never: Vec<(Text, Term)>,
    /// Whether a line could not be read, so that a name that seems unknown may be declared in it.
    pub is_incomplete: bool,
    derives: Vec<Text>,
    /// The later of the words `lean` and `behaviors`, if a line has either.
    lean_or_behaviors: Option<Span>,
    capacities: HashMap<String, Span>,
    pub field_spans: Vec<(String, Span)>,
    /// The fields of all events and states, each with its type if a label can compute with that.
    field_types: HashMap<String, Option<Scalar>>,
    /// The id of every drawn state.
    states: HashSet<String>,
    /// Every word of the settings.
    spellings: HashSet<String>,
    pub has_stack: bool,
}

impl Vocabulary for Declared {
    fn is_value(&self, word: &str) -> bool {
        let name = names::member(word);
        self.var_ids.contains_key(&name)
            || self.param_ids.contains_key(&name)
            || self.field_types.contains_key(&name)
    }

    fn is_operand(&self, word: &str) -> bool {
        let marks = ["mut ", "move "];
        let unmarked = marks.iter().find_map(|mark| word.strip_prefix(mark));
        let head = unmarked.unwrap_or(word).split('.').next().unwrap_or(word);
        self.is_value(word)
            || self.is_value(head)
            || self.starts_path(head)
            || self.function(word).is_some()
            || label::literal(word).is_some()
    }

    fn is_number(&self, word: &str) -> bool {
        let name = names::member(word);
        let var = self.var_ids.get(&name).map(|var| self.vars[var.0].ty);
        let param = self.param(word).map(|param| self.params[param.0].ty);
        let ty = var.or(param).or_else(|| *self.field_types.get(&name)?);
        ty.is_some_and(|ty| ty != Scalar::Bool)
    }

    fn is_spelled_so(&self, word: &str) -> bool {
        self.spellings.contains(word)
    }

    fn is_state(&self, word: &str) -> bool {
        self.states.contains(word)
    }

    fn has_stack(&self) -> bool {
        self.has_stack
    }
}

pub(super) fn read(drawing: &Drawing, context: &Context<'_>, report: &mut Report) -> Declared {
    let mut declared = Declared::default();
    let is_uml = |line: &Text| first_word(line).0.value == "uml";
    declared.settings.uml = context.uml || drawing.settings.iter().any(is_uml);
    declared.settings.with = context.with;
    declared.inner_start = drawing.sub_machines.first().map(|it| it.extent.start);
    declared.states = drawing.shapes.iter().map(|it| it.id.clone()).collect();
    let mut shown = drawing.shapes.iter().flat_map(|it| it.descriptions.first());
    declared.has_stack = shown.any(|name| name.value.eq_ignore_ascii_case("[pop]"));
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let words = drawing
        .settings
        .iter()
        .flat_map(|line| line.value.split(is_gap));
    declared.spellings = words.map(str::to_owned).collect();
    // Types depend on the imports, and a `never` line names variables, wherever those are written.
    let mut lines: Vec<_> = drawing.settings.iter().collect();
    lines.order_by_key(|line| match first_word(line).0.value.as_str() {
        "use" => 0,
        "never" => 2,
        _ => 1,
    });
    for line in lines {
        let (word, rest) = first_word(line);
        let Some((_, example)) = SETTINGS.iter().find(|(name, _)| *name == word.value) else {
            let names = SETTINGS.map(|(name, _)| name);
            let mistake = (meaning::UNKNOWN_SETTING.at(
                word.span,
                format!("unknown setting {}", quoted(&word.value)),
            ))
            .help(format!("the settings are {}", names.join(", ")));
            report.unknown(mistake, &word.value, names);
            declared.is_incomplete = true;
            continue;
        };
        if let Err(mut mistake) = declared.setting(&word, &rest, report) {
            if mistake.help.is_empty() && mistake.fix.is_none() && mistake.related.is_empty() {
                *mistake = mistake.help(format!("write it like `%% mmd2rs: {example}`"));
            }
            declared.is_incomplete |= [
                "event", "var", "param", "data", "fn", "activity", "source", "use", "property",
            ]
            .contains(&word.value.as_str());
            report.add(*mistake);
        }
    }
    for (_, span) in &mut declared.allowed_within {
        *span = drawing.sub_machine_at(*span).map_or(*span, |it| it.extent);
    }
    for field in declared.events.iter().flat_map(|(_, fields)| fields) {
        declared
            .field_types
            .insert(field.name.clone(), field.ty.scalar);
    }
    for field in declared.data.iter().flat_map(|line| &line.fields) {
        declared
            .field_types
            .insert(field.name.clone(), field.ty.scalar);
    }
    declared.check_lean(drawing, report);
    declared.check_imports(report);
    declared.check_properties(report);
    declared.check_data(drawing, report);
    declared.check_params(report);
    declared.check_derives(report);
    declared
}

/// The edit that chooses the UML reading.
pub(super) fn uml_line(drawing: &Drawing) -> Vec<Edit> {
    let end = Span::new(drawing.header.end, drawing.header.end);
    vec![Edit::new(end, "\n  %% mmd2rs: uml")]
}

pub(super) fn first_word(text: &Text) -> (Text, Text) {
    let value = text.value.trim();
    let (word, rest) = value.split_at(value.find(char::is_whitespace).unwrap_or(value.len()));
    (text.part(word), text.part(rest))
}

fn halves(text: &Text, separator: &str) -> Read<(Text, Text)> {
    match text.value.split_once(separator) {
        Some((left, right)) if !left.trim().is_empty() && !right.trim().is_empty() => {
            Ok((text.part(left), text.part(right)))
        }
        _ => Err(invalid(
            text.span,
            format!("expected two parts with `{separator}` between them"),
        )
        .into()),
    }
}

/// The parts between commas that are outside all brackets.
fn list(text: &Text) -> Vec<Text> {
    let (mut depth, mut previous) = (0usize, ' ');
    let parts = text.value.split(|c| {
        match c {
            '(' | '[' | '{' | '<' => depth += 1,
            '>' if previous == '-' => {}
            ')' | ']' | '}' | '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous = c;
        c == ',' && depth == 0
    });
    parts
        .filter(|it| !it.trim().is_empty())
        .map(|it| text.part(it))
        .collect()
}

pub(super) fn invalid(span: Span, message: impl Into<String>) -> Diagnostic {
    meaning::INVALID_SETTING.at(span, message)
}

pub(super) fn repeated(span: Span, first: Span, what: &str) -> Box<Diagnostic> {
    Box::new(
        invalid(span, format!("{what} is given twice"))
            .label("given again here")
            .also(first, "first given here"),
    )
}

impl Declared {
    fn setting(&mut self, word: &Text, rest: &Text, report: &mut Report) -> Read<()> {
        if rest.value.len() > limits::LABEL_BYTES {
            let message = format!(
                "this setting is longer than the limit of {} KiB",
                limits::LABEL_BYTES >> 10
            );
            return Err(picture::LIMIT_EXCEEDED
                .at(rest.span, message)
                .help("split it into several lines")
                .into());
        }
        match (word.value.as_str(), list(rest).is_empty()) {
            ("uml", _) if rest.value.is_empty() => {}
            ("uml", _) => return Err(invalid(rest.span, "nothing may follow `uml`").into()),
            (name, true) => {
                return Err(invalid(word.span, format!("`{name}` needs a value")).into());
            }
            ("name", _) => {
                if let Some(first) = self.name.replace(rest.span) {
                    return Err(repeated(rest.span, first, "the machine's name"));
                }
            }
            ("use", _) => self.import(rest)?,
            ("event", _) => self.event(rest)?,
            ("var", _) => self.var(rest)?,
            ("param", _) => self.param_line(rest)?,
            ("machine", _) => self.machine_line(rest)?,
            ("data", _) => self.data_line(rest)?,
            ("fn" | "activity" | "source", _) => self.function_line(&word.value, rest)?,
            ("on", _) => self.on_error_line(rest)?,
            ("property", _) => self.property_line(rest)?,
            ("weighted", _) => self.weighted.extend(list(rest)),
            ("derive", _) => self.derive(rest)?,
            ("with", _) => list(rest)
                .iter()
                .for_each(|option| self.with(option, report)),
            ("allow", _) => list(rest).iter().for_each(|name| self.allow(name, report)),
            ("capacity", _) => list(rest)
                .iter()
                .try_for_each(|item| self.capacity(item, report))?,
            ("renamed", _) => {
                for pair in list(rest) {
                    let arrow = if pair.value.contains("-->") {
                        "-->"
                    } else {
                        "->"
                    };
                    self.renamed.push(halves(&pair, arrow)?);
                }
            }
            // The one setting that is left is `never`.
            _ => {
                let (term, warning) = label::spelled(rest, self, label::condition)?;
                warning.into_iter().for_each(|it| report.add(it));
                self.never.push((rest.clone(), term));
            }
        }
        Ok(())
    }
}
