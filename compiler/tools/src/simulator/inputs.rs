//! What the script has said that the user's methods return.

use super::{Reply, Series};
use mmd2rs_compiler::internals::interpret::Value;
use mmd2rs_compiler::internals::model::MethodId;
use std::collections::{HashMap, VecDeque};

#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// The replies of each method, indexed by its id. The list ends with the last method that has
    /// any.
    methods: Vec<Replies>,
    /// For each action or question that has been told to fail, whether its calls do.
    failures: HashMap<MethodId, Endless<bool>>,
    draws: VecDeque<u32>,
    /// The draws that repeat for ever once `draws` is used up. If there are none, the generator
    /// takes over.
    repeated_draws: VecDeque<u32>,
    generator: u64,
}

/// What one method returns.
#[derive(Clone, Debug, Default)]
struct Replies {
    by_arguments: HashMap<Vec<Value>, Endless<Reply>>,
    otherwise: Option<Endless<Reply>>,
}

/// A series, and how far it has been read. After its end, the part marked `repeat` comes round, or
/// else the last value.
#[derive(Clone, Debug)]
struct Endless<T> {
    series: Series<T>,
    next: usize,
}

impl<T: Clone> Endless<T> {
    fn peek(&self) -> T {
        self.series.values[self.next].clone()
    }

    fn read(&mut self) -> T {
        let value = self.peek();
        self.next = match self.next + 1 {
            end if end == self.series.values.len() => self.series.repeat.unwrap_or(self.next),
            after => after,
        };
        value
    }
}

impl Inputs {
    pub(super) fn set(
        &mut self,
        method: MethodId,
        arguments: Option<Vec<Value>>,
        series: Series<Reply>,
    ) {
        if self.methods.len() <= method.0 {
            self.methods.resize_with(method.0 + 1, Replies::default);
        }
        let replies = &mut self.methods[method.0];
        let endless = Endless { series, next: 0 };
        if let Some(arguments) = arguments {
            replies.by_arguments.insert(arguments, endless);
        } else {
            replies.by_arguments.clear();
            replies.otherwise = Some(endless);
        }
    }

    /// Returns what the method will return next, unless its arguments have a reply of their own.
    pub fn peek(&self, method: MethodId) -> Option<Reply> {
        let endless = self.methods.get(method.0)?.otherwise.as_ref()?;
        Some(endless.peek())
    }

    pub(super) fn reply(&mut self, method: MethodId, arguments: &[Value]) -> Option<Reply> {
        let replies = self.methods.get_mut(method.0)?;
        let endless = if replies.by_arguments.contains_key(arguments) {
            replies.by_arguments.get_mut(arguments)?
        } else {
            replies.otherwise.as_mut()?
        };
        Some(endless.read())
    }

    pub(super) fn set_failures(&mut self, method: MethodId, series: Series<bool>) {
        self.failures.insert(method, Endless { series, next: 0 });
    }

    /// Whether the next call of the method will fail.
    pub fn will_fail(&self, method: MethodId) -> bool {
        self.failures.get(&method).is_some_and(Endless::peek)
    }

    pub(super) fn fails(&mut self, method: MethodId) -> bool {
        self.failures.get_mut(&method).is_some_and(Endless::read)
    }

    pub(super) fn queue_draws(&mut self, Series { values, repeat }: &Series<u32>) {
        let (once, repeated) = values.split_at(repeat.unwrap_or(values.len()));
        self.draws.extend(once);
        self.repeated_draws = repeated.iter().copied().collect();
    }

    pub(super) fn seed(&mut self, seed: u64) {
        self.generator = seed;
        self.repeated_draws.clear();
    }

    pub(super) fn draw(&mut self) -> u32 {
        if let Some(draw) = self.draws.pop_front() {
            return draw;
        }
        if let Some(draw) = self.repeated_draws.pop_front() {
            self.repeated_draws.push_back(draw);
            return draw;
        }
        // SplitMix64, written out because saved scripts depend on its every value.
        self.generator = self.generator.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.generator;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) >> 32) as u32
    }
}
