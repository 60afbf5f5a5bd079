//! Decides how each choice picks its branch: by guards, by weights, or by asking a method.

use std::collections::{HashMap, HashSet};

use super::Builder;
use super::payloads::Payload;
use super::scope::Purpose;
use crate::diagnostic::{Edit, meaning, quoted};
use crate::label::{self, Share};
use crate::model::{
    ArrowId, Branch, Decision, Expr, Method, MethodId, MethodKind, NodeId, Pick, Source, Trigger,
    Variant,
};
use crate::names::{self, Namespace};
use crate::order::Order;
use crate::resolve::collisions::keep_apart;
use crate::resolve::sketch::Arrow;

type Arrows<'l> = [&'l Arrow<'l>];

/// The branches of a choice that have the same guard.
struct Case<'l> {
    guard: Option<Expr>,
    arrows: Vec<&'l Arrow<'l>>,
}

fn are_opposite(one: &Expr, other: &Expr) -> bool {
    let negates = |one: &Expr, other: &Expr| matches!(one, Expr::Not(inner) if **inner == *other);
    negates(one, other) || negates(other, one)
}

impl Builder<'_> {
    pub(super) fn decision(
        &mut self,
        choice: NodeId,
        arrows: &Arrows<'_>,
        payload: Option<&Payload>,
    ) -> Decision {
        if self.sketch.vertices[self.vertices[choice.0]].is_weighted {
            return self.weighted_decision(choice, arrows, payload);
        }
        let is_weighted = |arrow: &&Arrow<'_>| arrow.label.weight.is_some();
        let has_guards = arrows.iter().any(|arrow| arrow.label.guard.is_some());
        // In the plain reading, a percentage is a weight only if every branch has one.
        let has_weights = if self.sketch.uml {
            arrows.iter().any(is_weighted)
        } else {
            arrows.iter().all(is_weighted)
        };
        if !has_guards && !has_weights {
            return self.question(choice, arrows, payload);
        }
        let mut cases = self.cases(choice, arrows, payload);
        let is_sound =
            !arrows.iter().any(|arrow| arrow.label.is_unread) && self.has_no_prose(arrows);
        match cases.as_mut_slice() {
            [.., Case { guard: None, .. }] => {}
            [
                Case {
                    guard: Some(first), ..
                },
                last,
            ] if last
                .guard
                .as_ref()
                .is_some_and(|it| are_opposite(first, it)) =>
            {
                last.guard = None
            }
            _ if is_sound => self.report_incomplete(choice, arrows),
            _ => {}
        }
        let mut branches = Vec::new();
        for case in cases {
            let ids: Vec<_> = case
                .arrows
                .iter()
                .map(|arrow| self.branch(choice, arrow, payload))
                .collect();
            let pick = match ids[..] {
                [id] if !is_weighted(&case.arrows[0]) => Pick::Arrow(id),
                _ => {
                    if is_sound {
                        self.check_weights(&case.arrows);
                    }
                    let mut total = Share::default();
                    let bounds = case.arrows.iter().map(|arrow| {
                        total = total.plus(arrow.label.weight.unwrap_or_default().0);
                        total.bound()
                    });
                    Pick::Weighted(bounds.zip(ids).collect())
                }
            };
            branches.push(Branch {
                guard: case.guard,
                pick,
            });
        }
        Decision::Guards(branches)
    }

    pub(super) fn branch(
        &mut self,
        choice: NodeId,
        arrow: &Arrow<'_>,
        payload: Option<&Payload>,
    ) -> ArrowId {
        self.add_arrow(arrow, Source::Node(choice), Trigger::Always, payload)
    }

    /// Groups the branches by their guards. The cases are in written order, but the unguarded one
    /// is last.
    fn cases<'l>(
        &mut self,
        choice: NodeId,
        arrows: &Arrows<'l>,
        payload: Option<&Payload>,
    ) -> Vec<Case<'l>> {
        let visible = self.visible_from(Source::Node(choice), Purpose::Guard, payload);
        let mut numbers = HashMap::new();
        let mut cases = Vec::new();
        for &arrow in arrows {
            let guard = arrow
                .label
                .condition()
                .map(|term| self.guard(term, visible));
            let number = *numbers.entry(format!("{guard:?}")).or_insert(cases.len());
            if number == cases.len() {
                cases.push(Case {
                    guard,
                    arrows: Vec::new(),
                });
            }
            cases[number].arrows.push(arrow);
        }
        cases.order_by_key(|case| case.guard.is_none());
        cases
    }

    fn has_no_prose(&mut self, arrows: &Arrows<'_>) -> bool {
        let mut answers = arrows
            .iter()
            .filter_map(|arrow| arrow.label.answer.as_ref());
        let Some(answer) = answers.next().filter(|_| self.sketch.uml) else {
            return true;
        };
        let mistake = (meaning::MISPLACED.at(
            answer.span,
            "a choice with guards or weights cannot also have prose or triggers",
        ))
        .label("a choice does not wait for an event");
        let is_alone = arrows
            .iter()
            .any(|arrow| arrow.text().is_some_and(|text| text.span == answer.span));
        let guard = label::as_guard(answer, self.declared).filter(|_| is_alone);
        self.report.add(match guard {
            Some(guard) => mistake.suggest("make it a guard", vec![guard]),
            None if answer.text.ends_with('%') => {
                mistake.help("a weight is a fixed number, such as `60%`")
            }
            None => mistake.help("put the event on the arrow into the choice"),
        });
        false
    }

    fn report_incomplete(&mut self, choice: NodeId, arrows: &Arrows<'_>) {
        let Some((last, earlier)) = arrows.split_last() else {
            return;
        };
        let vertex = &self.sketch.vertices[self.vertices[choice.0]];
        let subject = if vertex.is_generated {
            "these arrows".to_owned()
        } else {
            format!("the choice {}", quoted(&vertex.id))
        };
        let mistake = (meaning::INCOMPLETE_CHOICE
            .at(last.span, format!("the guards of {subject} may all fail")))
        .label("if this fails too, there is no way on")
        .help("add a branch with `[else]`");
        let mistake = earlier.iter().take(8).fold(mistake, |mistake, arrow| {
            mistake.also(arrow.span, "tried before it")
        });
        self.report.add(
            match last
                .label
                .condition()
                .filter(|_| !earlier.is_empty() && last.label.weight.is_none())
            {
                Some(term) => mistake.suggest(
                    "or make the last branch the default",
                    vec![Edit::new(term.span, "else")],
                ),
                None => mistake,
            },
        );
    }

    fn check_weights(&mut self, arrows: &Arrows<'_>) {
        let weights: Vec<_> = arrows
            .iter()
            .filter_map(|arrow| arrow.label.weight)
            .collect();
        let Some((&(last, span), earlier)) = weights.split_last() else {
            let mistake = meaning::AMBIGUOUS_ARROWS
                .at(arrows[1].span, "nothing decides between these branches")
                .into_error();
            let mistake = mistake
                .label("this has the same condition")
                .also(arrows[0].span, "as this one");
            return self
                .report
                .add(mistake.help("give them different guards, or weights that sum to 100%"));
        };
        let others = earlier
            .iter()
            .fold(Share::default(), |sum, &(share, _)| sum.plus(share));
        if let Some(bare) = arrows.iter().find(|arrow| arrow.label.weight.is_none()) {
            let mistake = meaning::INVALID_WEIGHTS
                .at(bare.span, "this branch has no weight")
                .also(span, "one with the same guard has");
            let rest = Share::WHOLE.minus(others.plus(last)).unwrap_or_default();
            self.report
                .add(mistake.help(format!("the weights of the others leave {rest}")));
        } else if others.plus(last) != Share::WHOLE {
            let mistake = meaning::INVALID_WEIGHTS.at(
                span,
                format!("these weights sum to {}, not 100%", others.plus(last)),
            );
            let mistake = earlier
                .iter()
                .take(8)
                .fold(mistake, |mistake, &(_, span)| mistake.also(span, ""));
            self.report.add(match Share::WHOLE.minus(others) {
                Some(rest) => mistake.suggest(
                    "give the last branch what is left",
                    vec![Edit::new(span, rest.to_string())],
                ),
                None => mistake.help("branches with the same guard share 100% between them"),
            });
        }
    }

    /// Adds the method of a question. Sub-machines whose questions have the same name and answers
    /// share one method.
    fn add_question(&mut self, method: Method) -> MethodId {
        let next = MethodId(self.chart.methods.len());
        if !self.sketch.drawing.sub_machines.is_empty() {
            let first = *self.questions.entry(method.name.clone()).or_insert(next);
            if first != next && self.chart[first].kind == method.kind {
                return first;
            }
        }
        self.chart.methods.push(method);
        next
    }

    fn question(
        &mut self,
        choice: NodeId,
        arrows: &Arrows<'_>,
        payload: Option<&Payload>,
    ) -> Decision {
        let acts = |arrow: &Arrow<'_>| !arrow.label.actions.is_empty();
        let answer = |arrow: &Arrow<'_>| arrow.label.answer.as_ref().map(|it| it.text.clone());
        let mut seen = HashSet::new();
        let mut arrows = arrows.to_vec();
        arrows.retain(|arrow| acts(arrow) || seen.insert((answer(arrow), &arrow.to)));
        if arrows.len() == 1
            || arrows
                .iter()
                .all(|arrow| arrow.to == arrows[0].to && !acts(arrow))
        {
            let pick = Pick::Arrow(self.branch(choice, arrows[0], payload));
            return Decision::Guards(vec![Branch { guard: None, pick }]);
        }
        let sketch = self.sketch;
        let holder = sketch.holder_of(self.vertices[choice.0]);
        let target = |arrow: &Arrow<'_>| {
            let drawn = arrow.drawn.and_then(|drawn| drawn.to.shape);
            let target = drawn.unwrap_or(arrow.to[0]);
            let vertex = &sketch.vertices[target];
            match holder.map(|holder| sketch.id_inside(holder, target)) {
                Some(id) => (id.to_owned(), names::camel(id)),
                None => (vertex.id.clone(), vertex.name.clone()),
            }
        };
        let (written, wanted): (Vec<_>, Vec<_>) = (arrows.iter())
            .map(|arrow| match &arrow.label.answer {
                Some(answer) => (
                    answer.text.clone(),
                    (names::camel(&answer.text), answer.span),
                ),
                None => (target(arrow).0, (target(arrow).1, arrow.span)),
            })
            .unzip();
        let help = "give each branch a label of its own";
        let given = keep_apart(
            &mut Namespace::default(),
            &wanted,
            "branches",
            help,
            self.report,
        );
        let variants = given.into_iter().zip(written);
        let variants = variants
            .map(|(name, written)| Variant { name, written })
            .collect();
        let vertex = &self.sketch.vertices[self.vertices[choice.0]];
        let shared = sketch.drawing.questions.get(&self.vertices[choice.0]);
        let written = vertex.question.as_ref().or(shared).unwrap_or(&vertex.id);
        let method = self.add_question(Method {
            returns: None,
            name: names::member(written),
            kind: MethodKind::Question {
                answer: names::camel(&format!("{} branch", names::snake(written))),
                variants,
            },
            parameters: Vec::new(),
            written: written.clone(),
            span: vertex.span,
        });
        if !vertex.is_generated {
            let visible = self.visible_from(Source::Node(choice), Purpose::Guard, payload);
            self.warn_of_unpassed_to_question(method, visible);
        }
        let ids = arrows
            .iter()
            .map(|arrow| self.branch(choice, arrow, payload))
            .collect();
        Decision::Question {
            method,
            arrows: ids,
        }
    }
}
