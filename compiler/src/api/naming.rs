//! Gives each machine a name of its own.

use super::Compilation;
use crate::diagnostic::{Diagnostic, Edit, picture};
use crate::names;
use crate::order::Order;
use crate::span::Span;
use crate::syntax::Diagram;
use std::collections::HashMap;

pub(super) struct Named {
    pub diagram: Diagram,
    pub name: String,
    /// Where the diagram gets its name: at its `name` setting, or else at its header.
    pub at: Span,
    /// The findings about its name.
    pub diagnostics: Vec<Diagnostic>,
}

const HOW: &str = "name one of them with a line such as `%% mmd2rs: name player`";

/// Names all the diagrams of a file, so that picking one renames none, and then picks.
pub(super) fn name(all: Vec<Diagram>, only: Option<&str>) -> Result<Vec<Named>, Box<Diagnostic>> {
    let mut all: Vec<_> = all.into_iter().map(as_written).collect();
    // The first diagram to want a name gets it, and a `name` setting goes before a title or a
    // heading. Diagrams in special blocks come last, so that a name never depends on whether those
    // are read.
    let mut order: Vec<_> = (0..all.len()).collect();
    order.order_by_key(|&index| {
        let diagram = &all[index].diagram;
        (diagram.is_special, diagram.setting.is_none())
    });
    let mut owners = HashMap::new();
    let (common, special) =
        order.split_at(order.partition_point(|&it| !all[it].diagram.is_special));
    for group in [common, special] {
        for &index in group {
            owners
                .entry(all[index].name.clone())
                .or_insert(all[index].at);
        }
        number_repeats(&mut all, group, &mut owners);
    }
    match only {
        Some(only) => pick(all, only),
        None => Ok(all),
    }
}

/// Gives a number to each diagram of `group` whose name has another owner.
fn number_repeats(all: &mut [Named], group: &[usize], owners: &mut HashMap<String, Span>) {
    let mut suffixes = HashMap::new();
    for &index in group {
        let named = &mut all[index];
        let (wanted, owner) = (named.name.clone(), owners[&named.name]);
        if owner == named.at {
            continue;
        }
        let clash = if named.diagram.setting.is_some() {
            let message = format!("two machines are named `{wanted}`");
            (picture::DUPLICATE_MACHINE.at(named.at, message)).help("rename one of them")
        } else {
            let suffix = suffixes.entry(wanted.clone()).or_insert(1);
            while owners.contains_key(&named.name) {
                *suffix += 1;
                named.name = format!("{}_{suffix}", names::bare(&wanted));
            }
            owners.insert(named.name.clone(), named.at);
            let message = format!(
                "this machine is named `{}`, as `{wanted}` is taken",
                named.name
            );
            let setting = format!("%% mmd2rs: name {}\n", named.name);
            let above = Span::new(named.at.start, named.at.start);
            (picture::RENAMED_MACHINE.at(named.at, message)).suggest(
                "give it a name that will not change",
                vec![Edit::new(above, setting)],
            )
        };
        named
            .diagnostics
            .push(clash.also(owner, format!("this one is `{wanted}`")));
    }
}

fn as_written(diagram: Diagram) -> Named {
    let (name, at) = match &diagram.setting {
        Some(setting) => (names::module(&setting.value), setting.span),
        None => (names::module(shortened(&diagram.caption)), diagram.header),
    };
    Named {
        diagram,
        name,
        at,
        diagnostics: Vec::new(),
    }
}

/// Cuts a caption short, because a machine's name becomes a file's name, whose length is limited.
fn shortened(caption: &str) -> &str {
    const BYTES: usize = 100;
    let end = caption.char_indices().find(|&(at, _)| at >= BYTES);
    end.map_or(caption, |(end, _)| &caption[..end])
}

/// Picks the machine that `only` names, or else the one under the heading with that anchor.
fn pick(mut all: Vec<Named>, only: &str) -> Result<Vec<Named>, Box<Diagnostic>> {
    let wanted = names::module(only);
    let depth = |named: &Named| named.diagram.section.depth_below(only);
    let anchored = (0..all.len()).filter_map(|index| Some((depth(&all[index])?, index)));
    let mut anchored: Vec<_> = anchored.collect();
    let is_common = |&(_, index): &(usize, usize)| !all[index].diagram.is_special;
    if anchored.iter().any(is_common) {
        anchored.retain(is_common);
    }
    anchored.order();
    if all.iter().any(|named| named.name == wanted) {
        let rival = anchored
            .first()
            .map(|&(_, index)| (all[index].at, all[index].name.clone()));
        all.retain(|named| named.name == wanted);
        if let Some((at, name)) = rival.filter(|_| depth(&all[0]).is_none()) {
            let message = format!(
                "`#{only}` picks this machine by its name, but on GitHub it leads to another"
            );
            let warning = (picture::AMBIGUOUS_ANCHOR.at(all[0].at, message))
                .also(at, format!("the anchor leads to this one, `{name}`"))
                .help("give each a `%% mmd2rs: name` line, and pick it by that name");
            all[0].diagnostics.push(warning);
        }
        return Ok(all);
    }
    // A heading stands for the first diagram right under it, or for the only one in its subsections.
    if let [(0, index), ..] | [(_, index)] = anchored[..] {
        return Ok(vec![all.swap_remove(index)]);
    }
    let closest =
        (all.iter()).min_by_key(|named| strsim::osa_distance(shortened(&named.name), &wanted));
    let names: Vec<_> = all
        .iter()
        .map(|named| format!("`{}`", named.name))
        .collect();
    let message = format!("the file has no machine named `{wanted}`");
    let mut error =
        picture::NO_DIAGRAM.at(closest.map(|named| named.at).unwrap_or_default(), message);
    if let Some(closest) = closest {
        error = error.label(format!("this one is `{}`", closest.name));
    }
    Err(Box::new(error.help(format!("it has {}", names.join(", ")))))
}

/// Gives an error to each machine that has the name of one in an earlier file.
pub fn refuse_duplicates<'a>(files: impl IntoIterator<Item = &'a mut Compilation>) {
    let mut owners = HashMap::new();
    for (index, file) in files.into_iter().enumerate() {
        for machine in &mut file.machines {
            let (owner, place) = owners.entry(machine.name.clone()).or_insert_with(|| {
                let line = file.source.line_index(machine.named_at.start) + 1;
                (index, format!("{}:{line}", file.source.name()))
            });
            if *owner != index {
                let message = format!(
                    "`{}` is also the name of the machine at {place}",
                    machine.name
                );
                let error = picture::DUPLICATE_MACHINE.at(machine.named_at, message);
                machine.diagnostics.insert(0, error.help(HOW));
                machine.code = None;
            }
        }
    }
}
