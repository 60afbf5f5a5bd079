//! Settles how each region is entered: by its initial arrow, by the default of a history, or at a
//! guess.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::{Arrow, Kind, Origin, RegionIndex, Sketch, TOP, Vertex, VertexId};
use crate::diagnostic::{Edit, meaning, quoted};
use crate::label::{self, Guard, Label};
use crate::names;
use crate::order::Order;
use crate::report::Report;
use crate::span::Span;

impl Sketch<'_> {
    /// Reshapes the arrows so that each `[*]` and each history has at most one, which leads into
    /// its own region.
    pub(super) fn resolve_entries(&mut self, report: &mut Report) {
        let is_entry = |sketch: &Self, arrow: &Arrow<'_>| {
            matches!(sketch.kind(arrow.from), None | Some(Kind::History { .. }))
        };
        let mut arrows = std::mem::take(&mut self.arrows);
        arrows.retain(|arrow| !is_entry(self, arrow) || self.stays_inside(arrow, report));
        self.arrows = arrows;
        for group in self.groups(|arrow| is_entry(self, arrow).then_some(arrow.from)) {
            let from = self.arrows[group[0]].from;
            if let [lone] = group[..] {
                self.check_lone(lone, report);
                continue;
            }
            let question = match (
                self.arrows[group[0]].source(),
                self.regions[self.region(from)].owner,
            ) {
                (Some(history), _) => self.vertices[history].id.clone(),
                (None, Some(owner)) => format!("initial {}", self.vertices[owner].name),
                (None, None) => "initial".to_owned(),
            };
            self.add_choice(&group, question);
        }
        self.guess_starts(report);
    }

    fn stays_inside(&self, arrow: &Arrow<'_>, report: &mut Report) -> bool {
        let region = self.region(arrow.from);
        let Some(&outside) = arrow
            .to
            .iter()
            .find(|&&target| self.lift(target, region).is_none())
        else {
            return true;
        };
        let what = if arrow.source().is_some() {
            "default of a history"
        } else {
            "initial arrow"
        };
        let owner = self.regions[region]
            .owner
            .map_or(String::new(), |owner| quoted(&self.vertices[owner].id));
        let oddity = self.odd(
            arrow.span,
            format!("this {what} points out of its region of {owner}"),
            "it is ignored",
        );
        let target = quoted(&self.vertices[outside].id);
        report.add(oddity.help(format!(
            "{target} is drawn elsewhere: a state belongs to the last block that mentions it"
        )));
        false
    }

    /// Checks the only arrow from a `[*]` or a history. It is taken at once, so it can have nothing
    /// but actions, and words that are documentation.
    fn check_lone(&mut self, index: usize, report: &mut Report) {
        let arrow = &mut self.arrows[index];
        if !self.uml {
            arrow.label = Rc::new(Label::default());
            return;
        }
        let guard = arrow.label.guard.as_ref().map(|guard| match guard {
            Guard::If(term) => term.span,
            Guard::Else(span) => *span,
        });
        let timer = arrow.label.answer.as_ref().filter(|it| label::is_timer(it));
        let parts = [
            ("timer", timer.map(|timer| timer.span)),
            ("guard", guard),
            ("weight", arrow.label.weight.map(|(_, span)| span)),
        ];
        if let Some((what, span)) = parts
            .into_iter()
            .find_map(|(what, span)| Some((what, span?)))
        {
            let mistake = meaning::MISPLACED.at(
                span,
                format!("this arrow is always taken at once, so it cannot have a {what}"),
            );
            report.add(mistake.help(
                "keep only `/ actions` here; to wait for something, start in a state of its own",
            ));
        }
    }

    fn guess_starts(&mut self, report: &mut Report) {
        let origins: HashSet<_> = self.arrows.iter().map(|arrow| arrow.from).collect();
        let mut follows_sibling = vec![false; self.vertices.len()];
        let mut entered = Entered::default();
        for arrow in &self.arrows {
            let from = self.region(arrow.from);
            entered.note(self, from, &arrow.to);
            for (source, &target) in arrow.source().into_iter().cycle().zip(&arrow.to) {
                let region = self.common_region(from, self.vertices[target].region);
                if let Some(target) = self
                    .lift(target, region)
                    .filter(|&it| Some(it) != self.lift(source, region))
                {
                    follows_sibling[target] = true;
                }
            }
        }
        let members = self.members();
        let mut queue = vec![TOP];
        while let Some(region) = queue.pop() {
            queue.extend(
                members[region]
                    .iter()
                    .flat_map(|&it| &self.vertices[it].inner),
            );
            if origins.contains(&Origin::Start(region)) || !self.regions[region].start.is_empty() {
                continue;
            }
            let mut states: Vec<_> = members[region]
                .iter()
                .copied()
                .filter(|&it| self.vertices[it].kind == Kind::State)
                .collect();
            states.order_by_key(|&it| (self.vertices[it].is_generated, self.vertices[it].span));
            let is_first = |&it: &VertexId| !follows_sibling[it] && !self.vertices[it].is_generated;
            let (guess, reason) =
                match states.iter().copied().filter(is_first).collect::<Vec<_>>()[..] {
                    [only] => (only, "the only state with no arrow in"),
                    _ => (states[0], "the first state written"),
                };
            self.regions[region].start = vec![guess];
            let lacks_default = |&it: &VertexId| {
                matches!(self.vertices[it].kind, Kind::History { .. })
                    && !origins.contains(&Origin::Vertex(it))
            };
            if entered.starts(self, region) || members[region].iter().any(lacks_default) {
                entered.targets.insert(guess);
                if states
                    .iter()
                    .filter(|&&it| !self.vertices[it].is_generated)
                    .count()
                    > 1
                {
                    self.warn_of_guess(region, guess, reason, report);
                }
            }
        }
    }

    fn warn_of_guess(
        &self,
        region: RegionIndex,
        guess: VertexId,
        reason: &str,
        report: &mut Report,
    ) {
        let guess = &self.vertices[guess];
        let (label, line) = (
            format!("starts here, in {reason}"),
            format!("[*] --> {}", guess.id),
        );
        let warning = |subject: String| {
            meaning::NO_INITIAL_STATE
                .at(guess.span, format!("{subject} has no initial state"))
                .label(label)
        };
        report.add(
            match self.regions[region]
                .owner
                .map(|owner| &self.vertices[owner])
            {
                None => {
                    let end = Span::new(self.drawing.header.end, self.drawing.header.end);
                    warning("the diagram".to_owned()).suggest(
                        "say where it starts",
                        vec![Edit::new(end, format!("\n  {line}"))],
                    )
                }
                Some(owner) => {
                    let (article, place) = if owner.inner.len() > 1 {
                        ("a region of ", "that region")
                    } else {
                        ("", "its block")
                    };
                    let subject = format!("{article}{}", quoted(&owner.id));
                    warning(subject).help(format!("write {} in {place}", quoted(&line)))
                }
            },
        );
    }

    /// Groups the indices of the arrows by a key, in written order. An arrow without a key is left out.
    pub(super) fn groups<K: std::hash::Hash + Eq>(
        &self,
        key: impl Fn(&Arrow<'_>) -> Option<K>,
    ) -> Vec<Vec<usize>> {
        let mut numbers = HashMap::new();
        let mut groups = Vec::<Vec<usize>>::new();
        for (index, key) in self
            .arrows
            .iter()
            .enumerate()
            .filter_map(|(index, arrow)| Some((index, key(arrow)?)))
        {
            let number = *numbers.entry(key).or_insert(groups.len());
            if number == groups.len() {
                groups.push(Vec::new());
            }
            groups[number].push(index);
        }
        groups
    }

    /// Turns arrows that have one origin into the branches of a new choice, and leads the origin to
    /// that choice.
    pub(super) fn add_choice(&mut self, branches: &[usize], question: String) {
        let first = self.arrows[branches[0]].clone();
        // The space keeps this id apart from those in the diagram, which cannot have one.
        let id = format!("{} {}", names::snake(&question), self.vertices.len());
        let choice = self.add(Vertex {
            name: names::camel(&question),
            question: Some(question),
            is_generated: true,
            ..Vertex::new(id, Kind::Choice, self.region(first.from), first.span)
        });
        for &branch in branches {
            self.arrows[branch].from = Origin::Vertex(choice);
        }
        let label = Label {
            triggers: first.label.triggers.clone(),
            ..Label::default()
        };
        let (cue, label) = (first.cue, Rc::new(label));
        self.arrows.push(Arrow {
            cue,
            label,
            ..Arrow::generated(first.from, choice, first.span)
        });
    }
}

/// Tells which regions are ever entered without a target inside them, and so need a start.
#[derive(Default)]
struct Entered {
    targets: HashSet<VertexId>,
    /// How many arrows lead into each composite, and into each region.
    composites: HashMap<VertexId, usize>,
    regions: HashMap<RegionIndex, usize>,
}

impl Entered {
    fn note(&mut self, sketch: &Sketch<'_>, from: RegionIndex, targets: &[VertexId]) {
        let mut regions = HashSet::new();
        for &target in targets {
            self.targets.insert(target);
            let region = sketch.vertices[target].region;
            if region != from {
                let common = sketch.common_region(from, region);
                regions.extend(sketch.around(region).take_while(|&it| it != common));
            }
        }
        let owners: HashSet<_> = regions
            .iter()
            .filter_map(|&it| sketch.regions[it].owner)
            .collect();
        owners
            .into_iter()
            .for_each(|it| *self.composites.entry(it).or_default() += 1);
        regions
            .into_iter()
            .for_each(|it| *self.regions.entry(it).or_default() += 1);
    }

    fn starts(&self, sketch: &Sketch<'_>, region: RegionIndex) -> bool {
        let owner = sketch.regions[region].owner;
        owner.is_none_or(|owner| {
            self.targets.contains(&owner) || self.composites.get(&owner) > self.regions.get(&region)
        })
    }
}
