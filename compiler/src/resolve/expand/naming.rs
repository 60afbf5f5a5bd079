//! Gives an inner diagram's states, variables, parameters, events and methods their names in one use.

use super::arguments::{Arguments, Inner, Subject};
use super::texts::Layout;
use super::{MachineLine, Outer, TooLarge};
use crate::diagnostic::{Edit, meaning, quoted};
use crate::drawing::{Drawing, ShapeKind};
use crate::label::Vocabulary;
use crate::names;
use crate::report::Report;
use crate::resolve::mentions::{self, Kind, Mention};
use crate::resolve::sketch::{self, kind_of};
use crate::resolve::{Context, settings};
use crate::span::{Span, Text};

struct Naming<'a> {
    inner: Inner<'a>,
    outer: &'a Outer,
    /// The id of the state that holds the inner diagram.
    state: &'a str,
    arguments: Arguments<'a>,
}

pub(super) fn rename(
    drawing: &mut Drawing,
    line: &MachineLine,
    outer: &Outer,
    budget: &mut usize,
    report: &mut Report,
) -> Result<(), TooLarge> {
    for (index, shape) in drawing.shapes.iter().enumerate() {
        if shape.kind == ShapeKind::Choice {
            drawing.questions.entry(index).or_insert(shape.id.clone());
        }
    }
    let layout = Layout::of(drawing);
    let context = Context {
        uml: true,
        ..Context::default()
    };
    let declared = settings::read(&layout.drawing, &context, &mut Report::default());
    let mentions = mentions::with_settings(&layout.drawing, &declared).all;
    let inner = Inner {
        layout: &layout,
        declared: &declared,
        mentions: &mentions,
        questions: &layout.drawing.questions,
    };
    let naming = Naming {
        arguments: inner.arguments(line, outer, report),
        inner,
        outer,
        state: &line.state.value,
    };
    let mut spend = |text: &str| {
        *budget = budget.checked_sub(text.len()).ok_or(TooLarge)?;
        Ok(())
    };
    let mut edits = Vec::new();
    // The mentions of a state's id in arrows lie in no text.
    let in_texts = mentions.iter().filter(|it| layout.find(it.span).is_some());
    let of_mentions = in_texts.filter_map(|mention| naming.edit(mention, report));
    let of_classes = naming.edits_of_classes();
    for edit in (naming.edits_of_settings().chain(of_classes)).chain(of_mentions) {
        spend(&edit.text)?;
        edits.push(edit);
    }
    layout.apply(edits, drawing);
    for shape in &mut drawing.shapes {
        // An id such as `[H]` marks its state only as long as it is the whole id.
        if shape.kind == ShapeKind::State
            && shape.descriptions.is_empty()
            && kind_of(shape) != sketch::Kind::State
        {
            shape.descriptions.push(Text {
                value: shape.id.clone(),
                span: shape.mentions[0],
                ..Text::default()
            });
        }
        shape.id = naming.id(&shape.id);
        spend(&shape.id)?;
    }
    for method in drawing.questions.values_mut() {
        if let Some(name) = naming.argument(Subject::Method, &names::member(method)) {
            *method = name.to_owned();
        }
    }
    Ok(())
}

impl Naming<'_> {
    fn id(&self, id: &str) -> String {
        format!("{}.{id}", self.state)
    }

    /// Returns the name of a variable or a parameter, of which each use has its own.
    fn own(&self, name: &str) -> String {
        format!("{}_{}", names::snake(self.state), names::bare(name))
    }

    fn argument(&self, subject: Subject, key: &str) -> Option<&str> {
        Some(&self.arguments.get(&(subject, key.to_owned()))?.value)
    }

    /// Returns the parameter of the outer diagram that takes the place of this one.
    fn forwarded(&self, param: &str) -> Option<&str> {
        let value = self.argument(Subject::Param, param);
        value.filter(|it| self.outer.declared.param(it).is_some())
    }

    fn edits_of_settings(&self) -> impl Iterator<Item = Edit> {
        let Inner {
            layout, declared, ..
        } = self.inner;
        let values = declared.params.iter().filter_map(|param| {
            let value = self.argument(Subject::Param, &param.name)?;
            let line = layout.whole(param.span);
            if self.forwarded(&param.name).is_some() {
                return Some(Edit::new(line, ""));
            }
            let equals = param.span.end + layout.words(param.span).1.find('=')?;
            Some(Edit::new(Span::new(equals, line.end), format!("= {value}")))
        });
        let old_ids =
            (declared.renamed.iter()).map(|(old, _)| Edit::new(old.span, self.id(&old.value)));
        // A sub-machine's `never` lines hold only while the sub-machine is active.
        let nevers = declared.never.iter().flat_map(|(text, _)| {
            let Span { start, end } = text.span;
            [
                Edit::new(Span::new(start, start), format!("in({}) && (", self.state)),
                Edit::new(Span::new(end, end), ")"),
            ]
        });
        values.chain(old_ids).chain(nevers)
    }

    /// Every id in a `class` line gets the prefix, so that a wrong one cannot name an outer state.
    fn edits_of_classes(&self) -> Vec<Edit> {
        let drawing = &self.inner.layout.drawing;
        let mut edits = Vec::new();
        for class in &drawing.classes {
            for state in class.states.value.split(',') {
                let state = class.states.part(state);
                // A state of an embedded diagram may have been given a longer id.
                let longer = (class.diagram)
                    .map(|owner| format!("{}.{}", drawing.shapes[owner].id, state.value))
                    .filter(|id| self.inner.declared.is_state(id));
                edits.push(Edit::new(
                    state.span,
                    self.id(&longer.unwrap_or(state.value)),
                ));
            }
        }
        edits
    }

    fn edit(&self, mention: &Mention, report: &mut Report) -> Option<Edit> {
        let key = mention.key.as_str();
        let text = match mention.kind {
            Kind::State => self.id(key),
            Kind::Var if self.inner.declared.var_ids.contains_key(key) => self.own(key),
            Kind::Var => return self.refuse_outer_variable(mention, key, report),
            Kind::Param => self
                .forwarded(key)
                .map_or_else(|| self.own(key), str::to_owned),
            Kind::Event => self.argument(Subject::Event, key)?.to_owned(),
            Kind::Field | Kind::Property | Kind::Ending => return None,
            _ => return self.edit_of_method(mention, report),
        };
        Some(Edit::new(mention.span, text))
    }

    /// Renames a method. If the outer diagram has a value or a keyword of the same name, this adds
    /// `()` so that the name still means the method.
    fn edit_of_method(&self, mention: &Mention, report: &mut Report) -> Option<Edit> {
        let (written, after) = self.inner.layout.words(mention.span);
        let renamed = self.argument(Subject::Method, &mention.key);
        let name = renamed.unwrap_or(written);
        let key = names::member(name);
        let head = names::member(name.split('.').next().unwrap_or(name));
        let is_undeclared = !matches!(mention.kind, Kind::Function | Kind::Activity);
        if is_undeclared && mention.is_operand || head != key {
            self.refuse_outer_variable(mention, &head, report);
            return renamed.map(|name| Edit::new(mention.span, name));
        }
        let outer = self.outer;
        let is_taken = outer.declared.var_ids.contains_key(&key)
            || outer.fields.contains(&key)
            || outer.declared.has_stack && ["push", "clear_stack"].contains(&key.as_str());
        match is_taken && !after.trim_start().starts_with('(') {
            true => Some(Edit::new(mention.span, format!("{name}()"))),
            false => renamed.map(|name| Edit::new(mention.span, name)),
        }
    }

    fn refuse_outer_variable(
        &self,
        mention: &Mention,
        name: &str,
        report: &mut Report,
    ) -> Option<Edit> {
        let declared = &self.outer.declared;
        let var = &declared.vars[declared.var_ids.get(name)?.0];
        let message = format!("a sub-machine cannot see the variable {}", quoted(name));
        report.add(
            (meaning::UNKNOWN_NAME.at(self.inner.layout.written_at(mention.span), message))
                .also(var.span, "it belongs to this diagram")
                .help("declare a variable here, or share the value through a method or a state's data"),
        );
        None
    }
}
