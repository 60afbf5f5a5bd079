//! `generate`, `check`, `parse`, `explain`, and what the command says of itself.

use crate::session::{LIST, NUMBER, Running, Session, TEXT, assert_fits, find};
use serde_json::json;
use std::time::Duration;

#[test]
fn usage() {
    let session = Session::new();
    for args in ["--version", "-V", "--help", "-h", "help", "help run", "man"] {
        assert!(session.run(args, 0).contains("mmd2rs"), "{args}");
    }
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = session.run(&format!("completions {shell}"), 0);
        assert!(script.contains("verify"));
    }
    session.run("man -o one", 0);
    session.run("man --output other", 0);
    assert_eq!(session.read("one/mmd2rs.1"), session.read("other/mmd2rs.1"));
    for args in [
        "",
        "check",
        "check none.mmd",
        "check door.mmd --no-such-option",
    ] {
        assert_eq!(session.run(args, 2), "");
    }
    for (when, is_coloured) in [("auto", false), ("always", true), ("never", false)] {
        let (out, err) = session.pipe("", &format!("check slips.mmd --color {when}"), 1);
        assert!(out.is_empty() && !err.is_empty());
        assert_eq!(err.contains('\x1b'), is_coloured);
    }
}

#[test]
fn generate() {
    let session = Session::new();
    let code = session.run("generate door.mmd", 0);
    assert!(code.contains("pub enum State") && !code.contains("pub mod door"));
    assert_eq!(session.run("door.mmd", 0), code);
    assert_eq!(session.run("door.mmd -o -", 0), code);
    let (piped, _) = session.pipe(&session.read("door.mmd"), "generate -", 0);
    assert!(piped.contains("fn rattle"));

    session.run("generate door.mmd -o door.rs --check", 1);
    assert!(!session.path("door.rs").exists());
    assert_eq!(session.run("generate door.mmd --output door.rs", 0), "");
    session.run("generate door.mmd -o door.rs --check", 0);
    session.run("generate door_next.mmd -o door.rs --check", 1);
    session.run("generate slips.mmd -o door.rs", 1);
    assert_eq!(session.read("door.rs"), code);

    let modules = session.run("generate door.mmd lamps.md", 0);
    for name in ["door", "desk_lamp", "street_lamp"] {
        assert!(modules.contains(&format!("pub mod {name} ")));
    }
    session.run("generate door.mmd lamps.md -o out/", 0);
    let desk = session.run("generate lamps.md#desk_lamp", 0);
    assert_eq!(session.read("out/desk_lamp.rs"), desk);
    assert_eq!(session.run("generate lamps.md#desk-lamp", 0), desk);
    assert!(!desk.contains("fn click"));
    let uml = session.run("generate lamps.md#desk_lamp --uml", 0);
    assert!(uml.contains("fn click"));
    session.run("generate lamps.md --deny-warnings", 1);

    assert_ne!(session.run("generate door.mmd --standalone", 0), code);
    session.run("generate door.mmd --standalone --with serde", 1);
    for (parts, mark) in [
        ("serde", "Deserialize"),
        ("fallible", "type Error"),
        ("async", "Future"),
        ("async_local,fallible", "async fn"),
        ("behaviors", "pub struct Behaviors"),
        ("typestate", "pub mod typed"),
    ] {
        let args = format!("generate lamps.md#desk_lamp --uml --with {parts}");
        assert!(session.run(&args, 0).contains(mark), "{parts}");
    }
    let args = "generate door_next.mmd --with serde --renamed Locked=Bolted";
    assert!(session.run(args, 0).contains("\"Locked\""));
}

#[test]
fn generate_on_each_change() {
    let session = Session::new();
    let mut watcher = Running(session.spawn("generate door.mmd -o door.rs --watch"));
    let mut await_state = |name: &str| {
        for _ in 0..6000 {
            let code = std::fs::read_to_string(session.path("door.rs"));
            if code.is_ok_and(|code| code.contains(name)) {
                return;
            }
            assert_eq!(watcher.0.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(20));
        }
        panic!("{name} was never written");
    };
    await_state("Locked");
    session.write("door.mmd", &session.read("door_next.mmd"));
    await_state("Bolted");
}

#[test]
fn check() {
    let session = Session::new();
    session.run("check door.mmd lamps.md --format text", 0);
    session.run("check lamps.md --deny-warnings", 1);
    session.run("check door.mmd --with serde --renamed Old=Locked", 0);
    session.run("check .", 1);

    let codes = |args: &str| {
        let found = session.json(&format!("check lamps.md --format json {args}"), 0);
        let has = |code| {
            found
                .as_array()
                .unwrap()
                .iter()
                .any(|it| it["code"] == code)
        };
        [has("looks-like-uml"), has("unreachable-state")]
    };
    assert_eq!(codes(""), [true, true]);
    assert_eq!(codes("--uml"), [false, true]);
    assert_eq!(
        codes("--allow looks-like-uml,unreachable-state"),
        [false, false]
    );
    find(
        &session.json("check lamps.md --format json", 0),
        json!({"file": "lamps.md", "severity": "warning", "code": "unreachable-state",
            "line": 17, "column": 3, "help": [TEXT]}),
    );

    let found = session.json("check slips.mmd --format json --max-diagnostics 1", 1);
    let edit = json!({"line": 3, "column": 8, "end_line": 3, "end_column": 10, "text": "-->"});
    let expected = json!([{
        "file": "slips.mmd", "severity": "error", "code": "syntax", "message": TEXT,
        "line": 3, "column": 8, "end_line": 3, "end_column": 10, "text": TEXT,
        "related": LIST, "help": LIST, "fix": {"title": TEXT, "certain": true, "edits": [edit]},
    }]);
    assert_fits(&found, expected);
    let found = session.json("check slips.mmd --format json --max-diagnostics 0", 1);
    find(&found, json!({"code": "syntax", "line": 4}));

    let hidden = session.read("door.mmd") + "Open --> Open : Hold\nOpen --> Open : Lean\n";
    session.write("hidden.mmd", &hidden);
    let place =
        json!({"line": 10, "column": NUMBER, "end_line": 10, "end_column": NUMBER, "text": TEXT});
    find(
        &session.json("check hidden.mmd --format json", 0),
        json!({"code": "hidden-arrow", "line": 11, "related": [place]}),
    );

    let corrected = session.read("slips.mmd").replace(" -> ", " --> ");
    session.run("check --fix slips.mmd", 0);
    assert_eq!(session.read("slips.mmd"), corrected);
}

#[test]
fn parse() {
    let session = Session::new();
    let lines = session.json("parse shop.mmd lamps.md slips.mmd", 1);
    let expected = json!([
        {"file": "shop.mmd", "ok": true, "notes": [{"state": "Prize", "text": TEXT}]},
        {"file": "lamps.md", "machine": "desk_lamp", "ok": true},
        {"file": "lamps.md", "machine": "street_lamp", "ok": true},
        {"file": "slips.mmd", "ok": false, "error": TEXT},
    ]);
    assert_fits(&lines, expected);
    for (id, parent, kind) in [
        ("Open", None, "composite"),
        ("Idle", Some("Open"), "state"),
        ("luck", Some("Open"), "choice"),
    ] {
        let state =
            json!({"id": id, "parent": parent, "region": null, "kind": kind, "descriptions": []});
        find(&lines[0]["states"], state);
    }
    let start = json!({"from": "[*]", "to": "Idle", "label": "", "scope": "Open"});
    find(&lines[0]["transitions"], start);
}

#[test]
fn explain() {
    let session = Session::new();
    assert!(session.run("explain shop.mmd", 0).contains("Prize"));
    session.run("explain lamps.md", 2);
    session.run("explain slips.mmd", 1);
    let args = "explain lamps.md#desk_lamp --format json --allow looks-like-uml";
    assert_fits(&session.json(args, 0), json!([{"reading": "plain"}]));
    let args = "explain lamps.md#desk_lamp --format json --uml";
    assert_fits(&session.json(args, 0), json!([{"reading": "uml"}]));

    let lines = session.json("explain shop.mmd --format json", 0);
    let fields = json!([{"name": "cents", "type": "u16"}, {"name": "note", "type": "String"}]);
    let expected = json!([{
        "machine": "shop", "initial": {"kind": "initial", "targets": ["Open"], "line": 9},
        "events": [{"name": "Pay", "fields": fields}, {"name": "Close", "fields": []}],
        "vars": [{"name": "misses", "type": "u8", "initial": "0"}], "never": ["misses > 1"],
    }]);
    assert_fits(&lines, expected);
    let pay = json!({
        "kind": "event", "trigger": "Pay", "guard": "approved(cents)", "actions": ["take(cents)"],
        "targets": ["stock"], "inherited_from": null, "line": 12,
        "label": "Pay [approved(cents)] / take(cents)",
    });
    let close = json!({"kind": "event", "trigger": "Close", "inherited_from": "Open"});
    for state in [
        json!({"id": "Idle", "name": "Idle", "kind": "state", "parent": "Open", "line": 11,
            "final": false, "ways_out": [pay, close]}),
        json!({"id": "Prize", "entry": ["ring"], "exit": ["hush"], "update": ["blink"],
            "fixed_update": ["sweep"], "lock": null,
            "ways_out": [{"kind": "timer", "trigger": "after 2s"}, close, {"kind": "defer"}]}),
        json!({"id": "Open", "kind": "composite", "parent": null, "initial": [{"targets": ["Idle"]}]}),
        json!({"id": "stock", "kind": "question", "ways_out": [{"kind": "answer"}, {"kind": "answer"}]}),
        json!({"id": "luck", "kind": "choice", "ways_out": [
            {"kind": "weight", "trigger": "75%", "first_draw": 0},
            {"kind": "weight", "trigger": "25%", "first_draw": 3_221_225_472_u32},
        ]}),
        json!({"id": "Closed", "final": true, "ways_out": []}),
    ] {
        find(&lines[0]["states"], state);
    }
}
