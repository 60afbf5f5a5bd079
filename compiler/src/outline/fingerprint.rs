//! Hashes what a diagram does, so that a trace can be matched with the diagram that it came from.

use std::fmt::Display;

use super::{Outline, Spelling, aspects, kind, tied_timers, words};
use crate::model::Chart;
use crate::order::Order;

/// An FNV-1a hash. The hashers of `std` may change between the build of a program and that of the
/// tool.
struct Hash(u64);

impl Hash {
    fn add(&mut self, parts: &[&dyn Display]) {
        for part in parts {
            // No text holds the byte that ends each part.
            for byte in part.to_string().bytes().chain([0xff]) {
                self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
            }
        }
    }
}

impl Outline {
    /// Returns sixteen hex digits. They leave out what a build script can set: the name and the `with`
    /// line.
    pub fn fingerprint(&self, chart: &Chart) -> String {
        let mut hash = Hash(0xcbf2_9ce4_8422_2325);
        for (name, &node) in &self.nodes {
            let place = words::mark(chart, "", chart[node].region);
            hash.add(&[name, &kind(chart, node), &place]);
            if let Some(state) = chart[node].state() {
                for (aspect, text) in aspects(&Spelling::short(chart), state) {
                    // A diagram without these keeps the fingerprint that release 0.1.0 gave it.
                    if !(text.is_empty() && ["data", "do"].contains(&aspect)) {
                        hash.add(&[&text]);
                    }
                }
                for timer in tied_timers(chart, state) {
                    hash.add(&[&words::timer(chart, timer)]);
                }
            }
        }
        for (outlet, arrows) in &self.outlets {
            hash.add(&[&outlet.source, &outlet.trigger]);
            for arrow in arrows {
                let guard = words::guard(chart, arrow.guard.as_ref());
                hash.add(&[
                    &arrow.rank,
                    &guard,
                    &arrow.share,
                    &arrow.actions,
                    &arrow.targets,
                ]);
            }
        }
        let vars = chart.vars.iter().map(words::declaration);
        let payloads = chart.events.iter().map(words::signature);
        let activities = chart.activities.iter().map(|it| words::activity(chart, it));
        let on_error = chart
            .on_error
            .map(|event| format!("on error {}", chart[event].name));
        let mut lines: Vec<_> = vars
            .chain(payloads)
            .chain(activities)
            .chain(on_error)
            .collect();
        lines.order();
        lines.dedup();
        for line in lines {
            hash.add(&[&line]);
        }
        format!("{:016x}", hash.0)
    }
}
