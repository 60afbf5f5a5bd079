//! Compiles the drafts of a file, and traces each fault back to the arrow or line that caused it.

use super::draft::{ALLOWABLE, Draft};
use mmd2rs_compiler::internals::drawing::Drawing;
use mmd2rs_compiler::internals::passes::Stage;
use mmd2rs_compiler::internals::source::{Source, Span};
use mmd2rs_compiler::{Compilation, Machine, Options, Severity, compile};
use std::collections::BTreeSet;

pub enum Verdict {
    Passed,
    /// The draft has been made more cautious where it failed, and is worth another attempt.
    TryAgain,
    Failed(String),
}

/// Tries each draft, which comes with the index of its machine in `original`.
pub fn run(
    original: &Compilation,
    options: &Options,
    drafts: &mut [(usize, Draft<'_>)],
) -> Vec<Verdict> {
    let source = original.source();
    let mut edits = Vec::new();
    let mut places = Vec::new();
    let mut growth = 0;
    for (_, draft) in drafts.iter_mut() {
        draft.rewrite();
        edits.extend(draft.changes.iter().filter_map(|change| change.edit()));
        places.push(new_places(draft, source, &mut growth));
    }
    let bytes = source.rewritten(&edits.iter().collect::<Vec<_>>());
    let result = compile(
        source.name(),
        &bytes,
        &options.clone().stop_at(Stage::Chart),
    );
    let is_aligned = result.machines().len() == original.machines().len();
    let verdict = |((index, draft), places): (&mut (usize, Draft<'_>), Vec<Span>)| match is_aligned
    {
        true => judge(draft, &places, &result.machines()[*index]),
        false => Verdict::Failed("the rewritten file would not have the same diagrams".to_owned()),
    };
    drafts.iter_mut().zip(places).map(verdict).collect()
}

/// Where each change stands in the rewritten file, from the start of its arrow or line on.
/// `growth` is the number of bytes that all edits so far have added.
fn new_places(draft: &Draft<'_>, source: &Source, growth: &mut isize) -> Vec<Span> {
    let mut places = Vec::new();
    for change in &draft.changes {
        let start = change
            .owner
            .start
            .min(change.span.start)
            .saturating_add_signed(*growth);
        if let Some(edit) = change.edit() {
            *growth += source.replacement(&edit).len() as isize - edit.span.range().len() as isize;
        }
        places.push(Span::new(
            start,
            change.span.end.saturating_add_signed(*growth),
        ));
    }
    places
}

fn judge(draft: &mut Draft<'_>, places: &[Span], result: &Machine) -> Verdict {
    let change_at = |span: Span| {
        let index = places.partition_point(|place| place.end < span.start);
        draft
            .changes
            .get(index)
            .filter(|_| places[index].start <= span.start)
    };
    let allowed = draft.allowed;
    let mut now_allowed = allowed;
    let mut culprits = BTreeSet::new();
    let mut reason = None;
    for found in result.diagnostics() {
        if let Some(index) = ALLOWABLE.iter().position(|it| it.0.name == found.code()) {
            now_allowed[index] = true;
        } else if found.severity() == Severity::Error {
            reason.get_or_insert(found.message().to_owned());
            let places = [found.primary()].into_iter().chain(found.related());
            culprits.extend(
                places
                    .filter_map(|it| change_at(it.span))
                    .map(|it| it.owner)
                    .take(1),
            );
        }
    }
    if let Some(chart) = result.chart() {
        let internal = chart.arrows.iter().filter(|it| it.is_internal());
        let methods = chart.methods.iter().map(|it| it.span);
        for change in internal
            .map(|it| it.span)
            .chain(methods)
            .filter_map(change_at)
        {
            if change.is_prose {
                culprits.insert(change.owner);
                reason.get_or_insert("a line of prose would be read as an action".to_owned());
            }
        }
    }
    if result
        .drawing()
        .is_some_and(|it| skeleton(it) != skeleton(draft.plain.drawing))
    {
        reason.get_or_insert("its states or arrows would change".to_owned());
    }
    draft.allowed = now_allowed;
    let Some(reason) = reason else {
        return match result.chart() {
            _ if now_allowed != allowed => Verdict::TryAgain,
            Some(chart) if chart.settings.uml => Verdict::Passed,
            _ => Verdict::Failed("it would not compile as UML".to_owned()),
        };
    };
    // The labels at fault are made more cautious first. If there are none, or they are as cautious
    // as can be, then all labels are, and after them the lines of prose.
    let all = |is_prose: bool| {
        let changes = draft.changes.iter().filter(|it| it.is_prose == is_prose);
        changes.map(|it| it.owner).collect()
    };
    for owners in [culprits, all(false), all(true)] {
        let retreats = owners.into_iter().filter(|&it| draft.retreat(it)).count();
        if retreats > 0 || now_allowed != allowed {
            return Verdict::TryAgain;
        }
    }
    Verdict::Failed(reason)
}

/// The ids of a drawing's states, and the ends of its arrows.
type Skeleton<'d> = (BTreeSet<&'d str>, Vec<[Option<&'d str>; 2]>);

fn skeleton(drawing: &Drawing) -> Skeleton<'_> {
    let id = |shape: usize| drawing.shapes[shape].id.as_str();
    let ends = (drawing.edges.iter()).map(|it| [it.from.shape.map(id), it.to.shape.map(id)]);
    ((0..drawing.shapes.len()).map(id).collect(), ends.collect())
}
