//! Runs one cycle of a pedestrian crossing, twenty times as fast as life.

use std::thread::sleep;
use std::time::Duration;

use traffic_light::{Actions, Event, Machine, State};

mmd2rs_runtime::include_machine!(mod traffic_light);

const SPEED_UP: u32 = 20;

#[derive(Default)]
struct Lamps {
    clock: Duration,
    shown: Vec<State>,
}

impl Actions for Lamps {
    fn on_enter(&mut self, state: State) {
        println!("{:5.1} s  {state}", self.clock.as_secs_f32());
        self.shown.push(state);
    }
}

fn main() {
    let mut lamps = Lamps::default();
    let mut machine = Machine::start(&mut lamps);
    machine.dispatch(Event::ButtonPressed, &mut lamps);

    // The loop does not poll, since the machine says how long there is nothing to do.
    while let Some(timeout) = machine.next_timeout() {
        sleep(timeout / SPEED_UP);
        lamps.clock += timeout;
        machine.update(timeout, &mut lamps);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cycle_is_the_same_however_time_is_split() {
        for calls in [1, 59, 2_950] {
            let mut lamps = Lamps::default();
            let mut machine = Machine::start(&mut lamps);
            machine.dispatch(Event::ButtonPressed, &mut lamps);
            for _ in 0..calls {
                machine.update(Duration::from_millis(29_500) / calls, &mut lamps);
            }
            use State::{Amber, Green, Red, RedAmber, Requested};
            assert_eq!(lamps.shown, [Green, Requested, Amber, Red, RedAmber, Green]);
        }
    }

    #[test]
    fn pressing_again_does_not_delay_the_change() {
        let mut machine = Machine::start(&mut ());
        machine.dispatch(Event::ButtonPressed, &mut ());
        machine.update(Duration::from_secs(4), &mut ());
        machine.dispatch(Event::ButtonPressed, &mut ());
        assert_eq!(machine.next_timeout(), Some(Duration::from_secs(1)));
    }
}
