//! State data that was saved by one diagram, opened by another.

use mmd2rs_runtime::{Cause, Restore, include_machine};
use serde_json::json;

use crate::{bytes, from_bytes, json, misfit, ms, reopen};

include_machine!(mod bare);
include_machine!(mod demanding);
include_machine!(mod floating);
include_machine!(mod grown);
include_machine!(mod hoisted);
include_machine!(mod hoisted_renamed);
include_machine!(mod owning);
include_machine!(mod reordered);
include_machine!(mod retyped);
include_machine!(mod watching);
include_machine!(mod widened);

/// Starts a version, and sends it these events.
macro_rules! after {
    ($version:ident $(, $event:ident)*) => {{
        let mut machine = $version::Machine::start(&mut ());
        _ = machine.update(ms(0), &mut ());
        $(_ = machine.dispatch($version::Event::$event, &mut ());)*
        machine
    }};
}

/// Opens a machine as a version, and gives that version's saved data, or the message.
macro_rules! data_as {
    ($version:ident, $machine:expr) => {
        reopen::<$version::Machine>(&$machine)
            .map(|machine| json(&machine)["data"].clone())
            .map_err(|misfit| misfit.to_string())
    };
}

/// Returns a machine whose values are no version's defaults.
fn warm() -> owning::Machine {
    let mut machine = after!(owning, Go);
    *machine.data_mut().unwrap() = owning::data::Warm {
        n: 9,
        tag: "x".into(),
    };
    machine
}

#[test]
fn a_version_1_save_opens_with_the_defaults() {
    let old = after!(bare, Go);
    assert_eq!(json(&old)["version"], 1);
    assert_eq!(reopen(&old), Ok(after!(owning, Go)));
}

#[test]
fn fields_are_reordered_widened_and_added() {
    assert_eq!(
        data_as!(reordered, warm()),
        Ok(json!({"Warm": {"n": 9, "tag": "x"}}))
    );
    assert_eq!(
        data_as!(widened, warm()),
        Ok(json!({"Warm": {"n": 9, "tag": "x"}}))
    );
    assert_eq!(
        data_as!(floating, warm()),
        Ok(json!({"Warm": {"n": 9.0, "tag": "x"}}))
    );
    assert_eq!(
        data_as!(grown, warm()),
        Ok(json!({"Warm": {"n": 9, "tag": "x", "more": true}}))
    );
}

#[test]
fn a_new_field_without_a_default_matters_only_in_an_active_state() {
    assert!(
        data_as!(demanding, warm())
            .unwrap_err()
            .contains("`Warm.more` was not saved")
    );
    assert_eq!(data_as!(demanding, after!(owning)), Ok(json!({})));
}

#[test]
fn no_saved_value_is_dropped_or_cut() {
    assert_eq!(
        data_as!(owning, after!(grown, Go)).unwrap_err(),
        "the diagram has no field `Warm.more`"
    );
    assert!(
        data_as!(bare, warm())
            .unwrap_err()
            .contains("no field `Warm.n`")
    );
    assert!(
        data_as!(owning, after!(widened, Go))
            .unwrap_err()
            .contains("`Warm.n = -1`")
    );
    assert!(
        data_as!(owning, after!(floating, Go))
            .unwrap_err()
            .contains("`Warm.n = 0.5`")
    );
    assert_eq!(
        reopen(&after!(owning, Go, Heat)),
        Ok(after!(bare, Go, Heat))
    );
}

#[test]
fn another_type_is_never_misread() {
    let error = retyped::Machine::restore(json(&warm())).unwrap_err();
    assert!(error.to_string().contains("`Warm.tag`"), "{error}");
    // These bytes would also be a list of one number.
    let misfit = misfit(from_bytes::<retyped::Machine>(&bytes(&warm())));
    assert_eq!(misfit.cause(), Cause::UnknownField);
    assert!(
        misfit
            .to_string()
            .contains("`Warm.tag: String` has another type"),
        "{misfit}"
    );
}

#[test]
fn a_field_moves_out_and_in_and_its_state_is_renamed() {
    let outer: hoisted::Machine = reopen(&warm()).unwrap();
    assert_eq!(
        json(&outer)["data"],
        json!({"Busy": {"tag": "x"}, "Warm": {"n": 9}})
    );
    assert_eq!(reopen(&outer), Ok(warm()));
    assert_eq!(
        data_as!(hoisted_renamed, outer),
        Ok(json!({"Working": {"tag": "x"}, "Warm": {"n": 9}}))
    );
    assert!(
        data_as!(owning, after!(hoisted, Go, Heat))
            .unwrap_err()
            .contains("`Busy.tag` was saved")
    );
}

#[test]
fn a_stopwatch_is_added_at_zero_and_removed() {
    assert_eq!(reopen(&after!(bare, Go)), Ok(after!(watching, Go)));
    let mut watched = after!(watching, Go);
    _ = watched.update(ms(3), &mut ());
    assert_eq!(json(&watched)["timers"][0]["elapsed"], 3_000_000);
    assert_eq!(reopen(&watched), Ok(after!(bare, Go)));
}
