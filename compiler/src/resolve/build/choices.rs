//! How each choice picks its branch: by guards, by weights, or by asking.

use std::collections::{HashMap, HashSet};

use super::Builder;
use super::payloads::Payload;
use crate::diagnostic::{Edit, meaning, quoted};
use crate::label::Share;
use crate::model::{
    ArrowId, Branch, Decision, Expr, Method, MethodId, MethodKind, NodeId, Pick, Source, Trigger,
    Variant,
};
use crate::names::{self, Namespace};
use crate::resolve::collisions::keep_apart;
use crate::resolve::sketch::Link;

type Links<'l> = [&'l Link<'l>];

/// The branches under one guard.
struct Case<'l> {
    guard: Option<Expr>,
    links: Vec<&'l Link<'l>>,
}

fn are_opposite(one: &Expr, other: &Expr) -> bool {
    let negates = |one: &Expr, other: &Expr| matches!(one, Expr::Not(inner) if **inner == *other);
    negates(one, other) || negates(other, one)
}

impl Builder<'_> {
    pub(super) fn decision(
        &mut self,
        choice: NodeId,
        links: &Links<'_>,
        payload: Option<&Payload>,
    ) -> Decision {
        let is_weighted = |link: &&Link<'_>| link.label.weight.is_some();
        let has_guards = links.iter().any(|link| link.label.guard.is_some());
        // In plain, a percentage among other prose is prose too.
        let has_weights = if self.sketch.uml {
            links.iter().any(is_weighted)
        } else {
            links.iter().all(is_weighted)
        };
        if !has_guards && !has_weights {
            return self.question(choice, links, payload);
        }
        let mut cases = self.cases(links, payload);
        let is_sound = !links.iter().any(|link| link.label.is_unread) && self.has_no_prose(links);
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
            _ if is_sound => self.report_incomplete(choice, links),
            _ => {}
        }
        let mut branches = Vec::new();
        for case in cases {
            let arrows: Vec<_> = case
                .links
                .iter()
                .map(|link| self.branch(choice, link, payload))
                .collect();
            let pick = match arrows[..] {
                [arrow] if !is_weighted(&case.links[0]) => Pick::Arrow(arrow),
                _ => {
                    if is_sound {
                        self.check_weights(&case.links);
                    }
                    let mut total = Share::default();
                    let bounds = case.links.iter().map(|link| {
                        total = total.plus(link.label.weight.unwrap_or_default().0);
                        total.bound()
                    });
                    Pick::Weighted(bounds.zip(arrows).collect())
                }
            };
            branches.push(Branch {
                guard: case.guard,
                pick,
            });
        }
        Decision::Guards(branches)
    }

    fn branch(&mut self, choice: NodeId, link: &Link<'_>, payload: Option<&Payload>) -> ArrowId {
        self.add_arrow(link, Source::Node(choice), Trigger::Always, payload)
    }

    /// In written order, but with the unguarded case last.
    fn cases<'l>(&mut self, links: &Links<'l>, payload: Option<&Payload>) -> Vec<Case<'l>> {
        let (mut numbers, mut cases) = (HashMap::new(), Vec::new());
        for &link in links {
            let guard = link.label.condition().map(|term| self.guard(term, payload));
            let number = *numbers.entry(format!("{guard:?}")).or_insert(cases.len());
            if number == cases.len() {
                cases.push(Case {
                    guard,
                    links: Vec::new(),
                });
            }
            cases[number].links.push(link);
        }
        cases.sort_by_key(|case| case.guard.is_none());
        cases
    }

    fn has_no_prose(&mut self, links: &Links<'_>) -> bool {
        let mut answers = links.iter().filter_map(|link| link.label.answer.as_ref());
        let Some(answer) = answers.next().filter(|_| self.sketch.uml) else {
            return true;
        };
        let mistake = (meaning::MISPLACED.at(
            answer.span,
            "a choice with guards or weights cannot also have prose or triggers",
        ))
        .label("a choice does not wait for an event");
        let is_alone = links
            .iter()
            .any(|link| link.text().is_some_and(|text| text.span == answer.span));
        self.report.add(if is_alone {
            mistake.suggest(
                "make it a guard",
                vec![Edit::new(answer.span, format!("[{}]", answer.text))],
            )
        } else {
            mistake.help("put the event on the arrow into the choice")
        });
        false
    }

    fn report_incomplete(&mut self, choice: NodeId, links: &Links<'_>) {
        let Some((last, earlier)) = links.split_last() else {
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
        let mistake = earlier.iter().take(8).fold(mistake, |mistake, link| {
            mistake.also(link.span, "tried before it")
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

    fn check_weights(&mut self, links: &Links<'_>) {
        let weights: Vec<_> = links.iter().filter_map(|link| link.label.weight).collect();
        let Some((&(last, span), earlier)) = weights.split_last() else {
            let mistake = meaning::AMBIGUOUS_ARROWS
                .at(links[1].span, "nothing decides between these branches")
                .into_error();
            let mistake = mistake
                .label("this has the same condition")
                .also(links[0].span, "as this one");
            return self
                .report
                .add(mistake.help("give them different guards, or weights that sum to 100%"));
        };
        let others = earlier
            .iter()
            .fold(Share::default(), |sum, &(share, _)| sum.plus(share));
        if let Some(bare) = links.iter().find(|link| link.label.weight.is_none()) {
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

    fn question(
        &mut self,
        choice: NodeId,
        links: &Links<'_>,
        payload: Option<&Payload>,
    ) -> Decision {
        let acts = |link: &Link<'_>| !link.label.actions.is_empty();
        let answer = |link: &Link<'_>| link.label.answer.as_ref().map(|it| it.text.clone());
        let mut seen = HashSet::new();
        let mut links = links.to_vec();
        links.retain(|link| acts(link) || seen.insert((answer(link), &link.to)));
        if links.len() == 1
            || links
                .iter()
                .all(|link| link.to == links[0].to && !acts(link))
        {
            let pick = Pick::Arrow(self.branch(choice, links[0], payload));
            return Decision::Guards(vec![Branch { guard: None, pick }]);
        }
        let target = |link: &Link<'_>| {
            let vertex = &self.sketch.vertices[link
                .edge
                .and_then(|edge| edge.to.shape)
                .unwrap_or(link.to[0])];
            (vertex.id.clone(), vertex.name.clone())
        };
        let (written, wanted): (Vec<_>, Vec<_>) = (links.iter())
            .map(|link| match &link.label.answer {
                Some(answer) => (
                    answer.text.clone(),
                    (names::camel(&answer.text), answer.span),
                ),
                None => (target(link).0, (target(link).1, link.span)),
            })
            .unzip();
        let help = "give each branch a label of its own";
        let given = keep_apart(
            &mut Namespace::default(),
            &wanted,
            "branches",
            help,
            &mut self.report,
        );
        let variants = given.into_iter().zip(written);
        let variants = variants
            .map(|(name, written)| Variant { name, written })
            .collect();
        let vertex = &self.sketch.vertices[self.vertices[choice.0]];
        let written = vertex.question.as_ref().unwrap_or(&vertex.id);
        let method = MethodId(self.chart.methods.len());
        self.chart.methods.push(Method {
            name: names::member(written),
            kind: MethodKind::Question {
                answer: names::camel(&format!("{} branch", names::snake(written))),
                variants,
            },
            parameters: Vec::new(),
            written: written.clone(),
            span: vertex.span,
        });
        let arrows = links
            .iter()
            .map(|link| self.branch(choice, link, payload))
            .collect();
        Decision::Question { method, arrows }
    }
}
