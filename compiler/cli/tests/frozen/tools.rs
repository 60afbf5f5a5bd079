//! `run`, `verify`, `paths`, `diff` and `cover`.

use crate::session::{LIST, NUMBER, Session, TEXT, assert_fits, find};
use serde_json::json;

#[test]
fn run() {
    let session = Session::new();
    let line = |input, outcome, state, calls: &[&str]| json!({"input": input, "outcome": outcome, "states": [state], "calls": calls});
    let paid = |rest: &[&'static str]| [&["exit Idle", "do take(100)"], rest].concat();
    let sold_out = "send Pay(cents: 100, note: any text)";
    let expected = json!([
        line("start", "transitioned", "Idle", &["enter Open", "enter Idle"]),
        line("send Pay(5, _)", "guarded", "Idle", &[]),
        line(sold_out, "transitioned", "Waiting", &paid(&["enter Waiting"])),
        line("skip 3s", "ignored", "Waiting", &[]),
        line("wait 1s", "transitioned", "Idle", &["exit Waiting", "enter Idle"]),
        line("send Pay(100, _)", "transitioned", "Prize", &paid(&["enter Prize", "do ring"])),
        line("fixed_update 20ms", "handled", "Prize", &["do sweep"]),
        line("send Pay(7, _)", "deferred", "Prize", &[]),
        {"input": "wait 2s", "outcome": "transitioned", "states": ["Idle"]},
        line("send Pay(100, _)", "transitioned", "Idle", &paid(&["enter Idle"])),
        line("send Close", "transitioned", "Closed", &["exit Idle", "exit Open", "enter Closed"]),
    ]);
    let args = "run shop.mmd --script shop.script --format json";
    assert_fits(&session.json(args, 0), expected);
    for piped in [
        "run shop.mmd --format json",
        "run shop.mmd --script - --format json",
    ] {
        let (out, _) = session.pipe(&session.read("shop.script"), piped, 0);
        assert_eq!(out, session.run(args, 0));
    }
    session.run("run shop.mmd --script shop.script --format text", 0);
    session.run("run slips.mmd --script shop.script", 1);
    session.run("run door.mmd --script shop.script", 2);
    session.pipe("send Push\nexpect Shut", "run door.mmd", 1);
    let args = "run lamps.md#desk_lamp --uml --allow dead-end";
    session.pipe("send Press\nexpect On", args, 0);
}

#[test]
fn a_seed_gives_the_same_draws_for_ever() {
    let session = Session::new();
    let prizes = |seed: &str| {
        let round = "send Pay(1, _)\nwait 2s\n".repeat(16);
        let script = format!("{seed}\nset approved true\nanswer stock InStock\n{round}");
        session.write("luck.script", &script);
        let lines = session.json("run shop.mmd --script luck.script --format json", 0);
        let sends = lines.as_array().unwrap().iter().skip(1).step_by(2);
        let marks = sends.map(|it| if it["states"][0] == "Prize" { 'x' } else { '.' });
        marks.collect::<String>()
    };
    assert_eq!(
        [prizes(""), prizes("seed 7")],
        ["x..x...x.x.x....", "..x........xxxx."]
    );
}

#[test]
fn verify() {
    let session = Session::new();
    let expected = json!([{"machine": "door", "verdict": "proved", "configurations": NUMBER,
        "findings": [], "gaps": [], "assumptions": LIST}]);
    assert_fits(&session.json("verify door.mmd --format json", 0), expected);
    let spent = session.json("verify door.mmd --format json --budget 1", 1);
    assert_fits(&spent, json!([{"verdict": "inconclusive", "gaps": [TEXT]}]));
    session.run(
        "verify lamps.md#desk_lamp --uml --allow dead-end --format text",
        0,
    );

    let report = &session.json("verify shop.mmd --format json -o found", 1)[0];
    assert_eq!(report["verdict"], "failed");
    find(
        &report["findings"],
        json!({"code": "deferred-full", "line": 25}),
    );
    let never = json!({"code": "never", "message": TEXT, "line": 5, "column": 20, "help": LIST,
        "states": ["Waiting"], "script": TEXT});
    let script = find(&report["findings"], never)["script"].as_str().unwrap();
    session.pipe(&format!("{script}\nexpect misses == 2"), "run shop.mmd", 0);
    session.run("run shop.mmd --script found/shop-finding-2.script", 0);
    session.run("verify shop.mmd --accept never --output found", 1);
    session.run("verify shop.mmd --accept never,deferred-full", 0);
    let others = "deadlock,cannot-finish,unreachable-state,unreachable-arrow,stack-full,\
        stack-empty,raised-full,step-limit";
    session.run(&format!("verify door.mmd --accept {others}"), 0);

    session.run("verify oven.mmd --at-rest --changing-guards", 0);
    session.run("verify oven.mmd --changing-guards", 1);
    let report = &session.json("verify oven.mmd --at-rest --format json", 1)[0];
    let unreachable = json!({"code": "unreachable-state", "states": null, "script": null});
    find(&report["findings"], unreachable);
}

#[test]
fn paths() {
    let session = Session::new();
    let script = session.run("paths shop.mmd --format text", 0);
    session.pipe(&script, "run shop.mmd", 0);
    session.run("paths shop.mmd -o out", 0);
    session.run("run shop.mmd --script out/shop-1.script", 0);
    session.run("cover shop.mmd out --min 100", 0);
    session.run(
        "paths lamps.md#desk_lamp --uml --allow dead-end --output lamp",
        0,
    );

    let lines = session.json("paths oven.mmd --format json", 0);
    assert_fits(
        &lines,
        json!([{"machine": "oven", "complete": true, "untaken": [{}, {}]}]),
    );
    let timer = json!({"line": 11, "source": "Baking", "target": "Cold", "label": "after 1h", "event": null});
    find(&lines[0]["untaken"], timer);
    let start = json!({"line": 6, "source": "Cold", "target": "Warming", "label": "Start", "event": "Start"});
    find(
        &find(&lines[0]["paths"], json!({"script": TEXT}))["arrows"],
        start,
    );
    let lines = session.json("paths oven.mmd --format json --changing-guards", 0);
    assert_fits(&lines, json!([{"untaken": []}]));
    let lines = session.json("paths shop.mmd --format json --budget 1", 1);
    assert_fits(&lines, json!([{"complete": false}]));
}

#[test]
fn diff() {
    let session = Session::new();
    assert_eq!(
        session.json("diff door.mmd door.mmd --format json", 0),
        json!([])
    );
    session.pipe(
        &session.read("door.mmd"),
        "diff - door.mmd --format text",
        0,
    );
    session.run("diff door.mmd none.mmd", 2);
    session.run(
        "diff lamps.md#desk_lamp lamps.md#desk_lamp --uml --allow dead-end",
        0,
    );

    let changes = session.json("diff door.mmd door_next.mmd --format json", 1);
    let breaks = |what| json!({"what": what, "why": TEXT});
    for change in [
        json!({"change": "added", "subject": "state", "name": "Bolted", "details": [],
            "breaks": [breaks("matches")], "old_line": null, "new_line": 6}),
        json!({"change": "removed", "subject": "state", "name": "Locked",
            "breaks": [breaks("callers"), breaks("saves")], "old_line": 6, "new_line": null}),
        json!({"change": "changed", "subject": "arrow", "name": TEXT, "breaks": [], "new_line": 5,
            "details": [{"aspect": "timer", "old": "after 5s", "new": "after 10s"}]}),
    ] {
        find(&changes, change);
    }
    session.run("diff door.mmd door_next.mmd --fail-on saves", 1);
    let renamed = "diff door.mmd door_next.mmd --with serde --renamed Locked=Bolted --fail-on";
    for (gate, status) in [
        ("saves", 0),
        ("callers", 1),
        ("saves,callers", 1),
        ("any", 1),
    ] {
        session.run(&format!("{renamed} {gate}"), status);
    }
    let picture = session.run("diff door.mmd door_next.mmd --format mermaid", 1);
    assert!(session.pipe(&picture, "parse -", 0).0.contains("Locked"));
}

#[test]
fn cover() {
    let session = Session::new();
    let expected = json!([{
        "machine": "door", "taken": 4, "total": 6, "percent": 66.6, "unvisited": [],
        "arrows": [
            {"line": 4, "source": "Shut", "target": "Open", "label": "Push, Kick", "event": "Push", "count": 2},
            {"line": 4, "event": "Kick", "count": 0},
            {"line": 5, "event": null, "count": 2},
            {"line": 6, "count": 1},
            {"line": 7, "count": 0},
            {"line": 9, "source": "Locked", "target": null, "count": 1},
        ],
    }]);
    assert_fits(
        &session.json("cover door.mmd door.trace --format json", 0),
        expected,
    );
    session.run("cover door.mmd door.trace --min 66.5 --format text", 0);
    session.run("cover door.mmd door.trace --min 100", 1);
    session.run("cover door.mmd none.trace", 2);
    session.run("cover shop.mmd door.trace", 1);
    let rest = "set has_key true\nsend Lock\nsend Unlock\nsend Kick";
    session.pipe(rest, "cover door.mmd door.trace - --min 100", 0);
    session.pipe(
        "send Press",
        "cover lamps.md#desk_lamp - --uml --allow dead-end",
        0,
    );
    let picture = session.run("cover door.mmd door.trace --format mermaid", 0);
    session.pipe(&picture, "parse -", 0);

    session.write("oven.script", &session.run("paths oven.mmd", 0));
    for (options, status) in [
        ("", 1),
        ("--reachable", 0),
        ("--reachable --budget 1000", 0),
        ("--reachable --changing-guards", 1),
    ] {
        session.run(
            &format!("cover oven.mmd oven.script --min 100 {options}"),
            status,
        );
    }

    session.write("door.mmd", &session.read("door_next.mmd"));
    session.pipe("start", "cover door.mmd door.trace -", 1);
    session.pipe("start", "cover door.mmd door.trace - --skip-stale", 0);
}
