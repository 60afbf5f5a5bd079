//! Finds where a payload field must be cloned: where it is given away and still needed later.

use super::{Block, Effects, Passing, Procedure, Statement, Subject};
use crate::model::{Argument, Chart};

/// The names of the payload fields that later statements use.
type Needed = Vec<String>;

pub fn mark(body: &mut Block, chart: &Chart, known: &[Procedure]) {
    if chart.events.iter().any(|event| !event.fields.is_empty()) {
        Liveness { chart, known }.block(body, &mut Needed::new());
    }
}

struct Liveness<'a> {
    chart: &'a Chart,
    known: &'a [Procedure],
}

impl Liveness<'_> {
    /// Walks backwards, turning what is `needed` after the block into what is needed before it.
    fn block(&self, block: &mut Block, needed: &mut Needed) {
        for statement in block.iter_mut().rev() {
            if statement.returns() {
                needed.clear();
            }
            let used = Effects::shallow(statement, self.chart, self.known);
            match statement {
                Statement::Call(_, cloned) => *cloned = clones(&used, needed, &[]),
                Statement::Do(_, arguments, cloned)
                | Statement::Compute(_, _, arguments, cloned) => {
                    *cloned = clones(&used, needed, arguments);
                }
                Statement::Store(_, _, cloned) => *cloned = clones(&used, needed, &[]),
                Statement::Loop(inner) => {
                    add(needed, &Effects::of(inner, self.chart, self.known));
                    self.block(inner, &mut needed.clone());
                }
                // Each arm has the fields of its own event, and nothing after the switch has any.
                Statement::Switch(Subject::Event | Subject::BorrowedEvent, arms) => {
                    for arm in arms {
                        self.block(&mut arm.body, &mut Needed::new());
                    }
                }
                _ => self.alternatives(statement.blocks_mut(), needed),
            }
            add(needed, &used);
        }
    }

    fn alternatives(&self, blocks: Vec<&mut Block>, needed: &mut Needed) {
        let after = needed.clone();
        for block in blocks {
            let mut before = after.clone();
            self.block(block, &mut before);
            before.retain(|name| !needed.contains(name));
            needed.append(&mut before);
        }
    }
}

fn add(needed: &mut Needed, used: &Effects) {
    for (field, _) in &used.fields {
        if !needed.contains(&field.name) {
            needed.push(field.name.clone());
        }
    }
}

/// The fields that a call gives away, and that a later statement or another of its arguments needs.
fn clones(used: &Effects, needed: &Needed, arguments: &[Argument]) -> Vec<String> {
    let mut cloned = Vec::new();
    for (field, passing) in &used.fields {
        let is_it = |it: &&Argument| matches!(it, Argument::Field(it) if it.name == field.name);
        let is_shared = needed.contains(&field.name) || arguments.iter().filter(is_it).count() > 1;
        // A `Copy` field is not listed, unless an action changes it. `lend_changed_fields` needs to
        // find those here.
        let is_noted = !field.is_copied() || used.changed.contains(&field.name);
        if *passing == Passing::Owned && is_noted && is_shared {
            cloned.push(field.name.clone());
        }
    }
    cloned
}
