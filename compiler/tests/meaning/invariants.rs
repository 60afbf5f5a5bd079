//! What the model's documentation promises, tested the slow and obvious way.

use std::collections::HashSet;

use mmd2rs_compiler::internals::model::*;

use crate::well_typed::{actions, call, guard, has_type, passes};

pub type Verdict<T = ()> = Result<T, String>;

macro_rules! require {
    ($holds:expr) => {
        if !$holds {
            return Err(format!("line {}: not `{}`", line!(), stringify!($holds)));
        }
    };
}
pub(crate) use require;

pub fn validate(chart: &Chart) -> Verdict {
    let (mut nodes, mut regions) = (0, 0);
    preorder(chart, RegionId::TOP, None, &mut nodes, &mut regions)?;
    require!((nodes, regions) == (chart.nodes.len(), chart.regions.len()));
    names(chart)?;
    let mut listed = Vec::new();
    for id in chart.region_ids() {
        entry(chart, id, &chart[id].initial)?;
        for &any in &chart[id].any {
            require!(chart[any].source == Source::Any(id));
            require!(matches!(
                chart[any].trigger,
                Trigger::Event(_) | Trigger::Always
            ));
            listed.push(any);
        }
    }
    for id in chart.node_ids() {
        let own = node(chart, id)?;
        require!(own.iter().all(|&it| chart[it].source == Source::Node(id)));
        listed.extend(own);
    }
    listed.sort();
    require!(listed.into_iter().eq(chart.arrow_ids()));
    chart.arrows.iter().try_for_each(|it| arrow(chart, it))?;
    require!(chart.events.is_sorted_by_key(|it| it.span));
    let waiting = chart
        .timers
        .iter()
        .filter(|it| it.length != Length::Stopwatch && !it.limits_deferral);
    require!(waiting.is_sorted_by_key(|it| it.span));
    data(chart)?;
    for id in chart.timer_ids() {
        let is_listed = chart[chart[id].state].state().unwrap().timers.contains(&id);
        require!(is_listed != chart[id].limits_deferral);
        match &chart[id].length {
            Length::Fixed(length) => require!((1..=i64::MAX as u128).contains(&length.as_nanos())),
            Length::Computed(method, arguments) => {
                call(chart, *method, &MethodKind::Length, arguments, &[])?
            }
            Length::Value(value) => has_type(chart, value, Scalar::Duration, &[])?,
            Length::Stopwatch => {}
        }
    }
    for completion in &chart.completions {
        require!(
            !completion.finals.is_empty() && completion.finals.iter().all(|it| !it.is_empty())
        );
        for &last in completion.finals.iter().flatten() {
            require!(chart[last].state().unwrap().final_for.is_some());
            require!(last != completion.state && chart.covers(completion.state, last));
        }
        let mut sample: Vec<_> = completion.finals.iter().map(|it| it[0]).collect();
        sample.sort();
        targets(chart, &sample)?;
    }
    (chart.settings.never.iter()).try_for_each(|it| guard(chart, Some(&it.condition), &[]))
}

fn data(chart: &Chart) -> Verdict {
    for (index, field) in chart.data.iter().enumerate() {
        let carrier = &chart[field.carrier];
        require!(carrier.name == field.name && carrier.ty == field.ty && !field.ty.is_borrowed());
        require!(
            chart[field.state]
                .state()
                .unwrap()
                .data
                .contains(&DataId(index))
        );
        for other in chart.data[..index]
            .iter()
            .filter(|it| it.name == field.name)
        {
            require!(!chart.covers(other.state, field.state));
            require!(
                other.carrier != field.carrier || !chart.can_coexist(other.state, field.state)
            );
        }
    }
    for work in chart.states().flat_map(|(_, state)| &state.work) {
        let parameters = &chart[work.activity].parameters;
        require!(parameters.len() == work.arguments.len());
        for (parameter, argument) in parameters.iter().zip(&work.arguments) {
            passes(chart, parameter, argument, &[])?;
        }
    }
    Ok(())
}

fn preorder(
    chart: &Chart,
    region: RegionId,
    owner: Option<NodeId>,
    nodes: &mut usize,
    regions: &mut usize,
) -> Verdict {
    require!(region.0 == *regions && chart[region].owner == owner);
    require!(
        chart[region]
            .nodes
            .iter()
            .any(|&it| chart[it].state().is_some())
    );
    *regions += 1;
    for &id in &chart[region].nodes {
        require!(id.0 == *nodes && chart[id].region == region);
        *nodes += 1;
        for &inner in chart[id].regions() {
            preorder(chart, inner, Some(id), nodes, regions)?;
        }
        require!(chart[id].end.0 == *nodes);
    }
    Ok(())
}

/// Checks that the identifiers differ, and that rustc's lints on case accept them.
fn distinct<'a>(names: impl IntoIterator<Item = &'a String>, is_camel: bool) -> Verdict {
    let mut seen = HashSet::new();
    for name in names {
        let bare = name.trim_start_matches("r#");
        let has_case = |c: char| c.is_lowercase() || c.is_uppercase();
        let parts: Vec<_> = bare.trim_end_matches('_').split('_').collect();
        let is_styled = if is_camel {
            let splits_letters = parts
                .windows(2)
                .any(|it| it[0].ends_with(has_case) || it[1].starts_with(has_case));
            !bare.starts_with(char::is_lowercase) && bare != "ALL" && !splits_letters
        } else {
            !bare.contains(char::is_uppercase)
        };
        if syn::parse_str::<syn::Ident>(name).is_err()
            || !is_styled
            || parts.contains(&"")
            || !seen.insert(bare)
        {
            return Err(format!("the name `{name}` is invalid or repeated"));
        }
    }
    Ok(())
}

fn names(chart: &Chart) -> Verdict {
    require!(
        chart
            .nodes
            .iter()
            .map(|it| &it.id)
            .collect::<HashSet<_>>()
            .len()
            == chart.nodes.len()
    );
    require!(
        chart
            .states()
            .map(|(_, it)| &it.hooks.stem)
            .collect::<HashSet<_>>()
            .len()
            == chart.states().count()
    );
    distinct([&chart.name], false)?;
    distinct(chart.states().map(|(id, _)| &chart[id].name), true)?;
    distinct(chart.events.iter().map(|it| &it.name), true)?;
    distinct(chart.vars.iter().map(|it| &it.name), false)?;
    for event in &chart.events {
        distinct(event.fields.iter().map(|it| &it.name), false)?;
        for spelling in event
            .fields
            .iter()
            .flat_map(|it| [&it.ty.elided, &it.ty.stored])
        {
            require!(syn::parse_str::<syn::Type>(spelling).is_ok());
        }
    }
    let hooks = &chart.hooks;
    let mut methods = vec![
        &hooks.on_enter,
        &hooks.on_exit,
        &hooks.on_transition,
        &hooks.on_animation,
        &hooks.on_deferred_full,
    ];
    methods.extend([&hooks.on_fault, &hooks.next_event, &hooks.random]);
    for (_, State { hooks, .. }) in chart.states().filter(|_| !chart.settings.with.lean) {
        methods.extend([
            &hooks.enter,
            &hooks.exit,
            &hooks.update,
            &hooks.fixed_update,
        ]);
    }
    let mut answers = Vec::new();
    for method in &chart.methods {
        methods.push(&method.name);
        distinct(method.parameters.iter().map(|it| &it.name), false)?;
        if let MethodKind::Question { answer, variants } = &method.kind {
            answers.push(answer);
            distinct(variants.iter().map(|it| &it.name), true)?;
        }
    }
    distinct(answers, true)?;
    distinct(methods, false)
}

/// Checks a node, and returns the arrows that it lists.
fn node(chart: &Chart, id: NodeId) -> Verdict<Vec<ArrowId>> {
    let region = chart[id].region;
    match &chart[id].kind {
        NodeKind::Pop => require!(region == RegionId::TOP),
        NodeKind::History { default, .. } => {
            require!(region != RegionId::TOP);
            default.iter().try_for_each(|it| entry(chart, region, it))?;
            let mut next = vec![id];
            for _ in &chart.nodes {
                let defaults = next.iter().flat_map(|&it| match &chart[it].kind {
                    NodeKind::History { default, .. } => default
                        .as_ref()
                        .unwrap_or(&chart[chart[it].region].initial)
                        .targets
                        .clone(),
                    _ => Vec::new(),
                });
                next = defaults.collect();
                require!(!next.contains(&id));
            }
        }
        NodeKind::Choice(decision) => return choice(chart, id, decision),
        NodeKind::State(state) => {
            require!(
                state
                    .final_for
                    .is_none_or(|it| state.regions.is_empty() && chart.holds(it, id))
            );
            require!(state.lock.is_none() || (state.regions.is_empty() && !chart.has_regions()));
            require!(state.timers.iter().all(|&it| chart[it].state == id));
            for list in [
                &state.entry,
                &state.exit,
                &state.update,
                &state.fixed_update,
            ] {
                actions(chart, list, &[], false)?;
            }
            for action in state.update.iter().chain(&state.fixed_update) {
                require!(
                    !matches!(action, Action::Call(_, it) if it.first() != Some(&Argument::Dt))
                );
            }
            for deferral in &state.deferrals {
                let fields = &chart[deferral.event].fields;
                require!(fields.iter().all(|it| !it.ty.is_borrowed()));
                guard(chart, deferral.guard.as_ref(), fields)?;
            }
            return Ok(state.arrows.clone());
        }
    }
    Ok(Vec::new())
}

fn choice(chart: &Chart, id: NodeId, decision: &Decision) -> Verdict<Vec<ArrowId>> {
    match decision {
        Decision::Question { method, arrows } => {
            require!(
                matches!(&chart[*method].kind, MethodKind::Question { variants, .. } if variants.len() == arrows.len())
            );
            require!(arrows.len() > 1);
        }
        Decision::Weights { branches, .. } => {
            require!(!branches.is_empty());
            for branch in branches {
                guard(chart, branch.guard.as_ref(), &carried_into(chart, id))?;
            }
        }
        Decision::Guards(branches) => {
            require!(
                branches
                    .iter()
                    .position(|it| it.guard.is_none())
                    .map(|it| it + 1)
                    == Some(branches.len())
            );
            for branch in branches {
                guard(chart, branch.guard.as_ref(), &carried_into(chart, id))?;
                if let Pick::Weighted(shares) = &branch.pick {
                    require!(shares.is_sorted() && shares.last().map(|it| it.0) == Some(1 << 32));
                }
            }
        }
    }
    for arrow in decision.arrows().into_iter().map(|it| &chart[it]) {
        require!(
            arrow.trigger == Trigger::Always && arrow.guard.is_none() && !arrow.targets.is_empty()
        );
    }
    Ok(decision.arrows())
}

/// The fields that every way into a choice carries.
fn carried_into(chart: &Chart, choice: NodeId) -> Vec<Field> {
    let defaults = chart.nodes.iter().filter_map(|node| match &node.kind {
        NodeKind::History { default, .. } => default.as_ref(),
        _ => None,
    });
    let entries: Vec<_> = chart
        .regions
        .iter()
        .map(|it| &it.initial)
        .chain(defaults)
        .collect();
    let (mut ways, mut choices, mut seen) = (
        Vec::<&[Field]>::new(),
        vec![choice],
        HashSet::from([choice]),
    );
    while let Some(choice) = choices.pop() {
        if entries.iter().any(|it| it.targets.contains(&choice)) {
            return Vec::new();
        }
        for arrow in chart
            .arrows
            .iter()
            .filter(|it| it.targets.contains(&choice))
        {
            match (arrow.source, arrow.trigger) {
                (Source::Node(it), _) if chart[it].state().is_none() => {
                    choices.extend(seen.insert(it).then_some(it))
                }
                (_, Trigger::Event(event)) => ways.push(&chart[event].fields),
                _ => ways.push(&[]),
            }
        }
    }
    let fields = ways.iter().copied().flatten();
    fields
        .filter(|field| ways.iter().all(|way| way.contains(field)))
        .cloned()
        .collect()
}

fn entry(chart: &Chart, region: RegionId, entry: &Entry) -> Verdict {
    require!(!entry.targets.is_empty());
    require!(
        (entry.targets.iter())
            .all(|&it| chart.holds(region, it) && !matches!(chart[it].kind, NodeKind::Pop))
    );
    targets(chart, &entry.targets)?;
    actions(chart, &entry.actions, &[], false)
}

fn targets(chart: &Chart, targets: &[NodeId]) -> Verdict {
    for (at, &one) in targets.iter().enumerate() {
        for &other in &targets[at + 1..] {
            let around = |node: NodeId| chart.regions_around(chart[node].region);
            let are_siblings =
                |a: RegionId, b: RegionId| a != b && chart[a].owner == chart[b].owner;
            require!(one < other && around(one).any(|a| around(other).any(|b| are_siblings(a, b))));
        }
    }
    Ok(())
}

fn arrow(chart: &Chart, arrow: &Arrow) -> Verdict {
    let fields = match (arrow.trigger, arrow.source) {
        (Trigger::Event(event), _) => chart[event].fields.clone(),
        (_, Source::Node(node)) if chart[node].state().is_none() => carried_into(chart, node),
        _ => Vec::new(),
    };
    match arrow.trigger {
        Trigger::Timer(timer) => {
            require!(arrow.source == Source::Node(chart[timer].state));
            require!(!chart[timer].repeats || arrow.targets.is_empty());
        }
        Trigger::Completion(it) => require!(arrow.source == Source::Node(chart[it].state)),
        Trigger::Always => require!(!arrow.targets.is_empty()),
        Trigger::Event(_) => {}
    }
    let asks = matches!(arrow.targets[..], [it] if matches!(chart[it].kind, NodeKind::Choice(_)));
    require!(if arrow.targets.is_empty() {
        arrow.drawn.is_none()
    } else {
        arrow.drawn.is_some() || asks
    });
    targets(chart, &arrow.targets)?;
    guard(chart, arrow.guard.as_ref(), &fields)?;
    actions(chart, &arrow.actions, &fields, !arrow.targets.is_empty())
}
