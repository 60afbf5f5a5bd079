//! Records as events of the `tracing` crate.

use super::{Occurrence, Record, Recorder};

/// Sends each record to `tracing`, in the current span and with the target `mmd2rs`.
///
/// | Level | Message | Fields besides `machine` |
/// |---|---|---|
/// | `WARN` | `fault` | `fault` |
/// | `INFO` | `take` | `source`, `target` unless it is internal, `event` if it has one, `label` |
/// | `INFO` | `refuse` | `event`, `outcome`. Only within [`WithRefusals`](super::WithRefusals) |
/// | `DEBUG` | `enter`, `exit` | `state` |
#[derive(Clone, Copy, Debug, Default)]
pub struct Tracing;

impl Recorder for Tracing {
    fn record(&mut self, record: &Record<'_>) {
        let machine = record.machine();
        match record.occurrence {
            Occurrence::Enter(state) => tracing::debug!(target: "mmd2rs", machine, state, "enter"),
            Occurrence::Exit(state) => tracing::debug!(target: "mmd2rs", machine, state, "exit"),
            Occurrence::Fault(fault) => tracing::warn!(target: "mmd2rs", machine, %fault, "fault"),
            Occurrence::Refuse { event, outcome } => {
                tracing::info!(target: "mmd2rs", machine, %event, outcome, "refuse");
            }
            Occurrence::Take(arrow) => tracing::info!(
                target: "mmd2rs",
                machine,
                source = arrow.source,
                target = Some(arrow.target).filter(|target| !target.is_empty()),
                event = arrow.event.map(tracing::field::display),
                label = arrow.label,
                "take"
            ),
        }
    }
}
