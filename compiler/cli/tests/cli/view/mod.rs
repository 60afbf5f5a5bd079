//! The viewer's server. `tests/browser` tests its page.

mod clicks;
mod client;
mod guards;
mod sub_machines;

use crate::{DOOR, Folder};
use client::{Viewer, place, says};
use mmd2rs_compiler::internals::outline::Outline;
use mmd2rs_compiler::{Options, compile};
use serde_json::{Value, json};
use std::io::Write;

#[test]
fn the_picture_is_written_as_svg() {
    let folder = Folder::with(&[("door.mmd", DOOR), ("bad.mmd", "stateDiagram-v2\nA -->\n")]);
    folder.run("view door.mmd -o door.svg").quiet();
    let svg = folder.read("door.svg");
    assert!(svg.starts_with("<svg") && [">Shut<", ">Pull<"].iter().all(|it| svg.contains(it)));
    assert_eq!(folder.pipe(DOOR, "view - -o -").quiet(), svg);
    folder
        .run("view bad.mmd -o door.svg")
        .says(1, "error[syntax]");
    assert_eq!(folder.read("door.svg"), svg);
    folder
        .run("view door.mmd -o door.mmd")
        .says(2, "must end in `.svg`");
    let ignored = format!("{DOOR}state Shut : text\n%% mmd2rs: allow ignored-text\n");
    assert_eq!(folder.pipe(&ignored, "view - -o -").quiet(), svg);
    folder.run("view none.mmd").says(2, "none.mmd");
    folder
        .run("view door.mmd --trace .")
        .says(2, "needs a file");
}

#[test]
fn a_port_that_is_taken_is_an_error() {
    let viewer = Viewer::of(DOOR);
    let args = format!("view door.mmd --port {}", viewer.address.port());
    viewer.folder.run(&args).says(2, "cannot listen on port");
}

#[test]
fn a_head_request_is_answered_like_a_get() {
    let viewer = Viewer::of(DOOR);
    let head = |path| viewer.raw(&format!("HEAD {path} HTTP/1.1\nHost: 127.0.0.1:PORT"), "");
    assert_eq!(head("/"), (200, String::new()));
    assert_eq!(head("/none"), (404, String::new()));
}

#[test]
fn forks_and_generated_states_light_up_where_they_are_drawn() {
    let viewer = Viewer::of(
        "stateDiagram-v2\nstate f <<fork>>\nstate j <<join>>\n[*] --> A\nnote left of A : first\n\
         A --> f : Go\nf --> B\nf --> C\nB --> j : One\nC --> j : Two\nj --> D\nD --> [*] : Quit\n",
    );
    let lit = |line: &str| {
        let scene = viewer.obey(line)["scene"].take();
        let ids = scene["active"].as_array().unwrap().iter();
        let ids: Vec<_> = ids
            .map(|id| id.as_str().unwrap().split('-').nth(2).unwrap())
            .collect();
        (ids.join(" "), scene["taken"].clone())
    };
    // The note counts as `edge1`.
    assert_eq!(
        lit("send Go"),
        ("B C f".into(), json!(["edge2", "edge3", "edge4"]))
    );
    assert_eq!(lit("send One"), ("C f j".into(), json!(["edge5"])));
    assert_eq!(lit("send Two"), ("D".into(), json!(["edge6", "edge7"])));
    assert_eq!(lit("send Quit"), ("root_end".into(), json!(["edge8"])));
}

#[test]
fn each_question_is_asked_and_the_script_repeats_the_answers() {
    let viewer = Viewer::of(
        "stateDiagram-v2\nstate again <<choice>>\n[*] --> Try\nTry --> again : after 1s\n\
         again --> Try : yes\nagain --> Done : no\n",
    );
    let wait = |answers: Value| {
        viewer.act(json!({ "act": "command", "line": "wait 3s", "answers": answers }))
    };
    for given in [json!([]), json!(["Yes", "Yes"]), json!(["Maybe"])] {
        let reply = wait(json!({ "given": { "again": given } }));
        assert_eq!(
            (
                &reply["question"],
                &reply["state"]["scene"]["timeline"]["length"]
            ),
            (&json!("again"), &json!(1))
        );
    }
    assert_eq!(
        place(&wait(json!({ "standing": { "again": "Yes" } }))["state"]),
        "Try"
    );
    let given = json!({ "given": { "again": ["Yes", "No"] } });
    assert_eq!(place(&wait(given)["state"]), "Done");
    let script = viewer.get("/script").1;
    assert_eq!(
        script,
        "start\nanswer again Yes\nwait 3s\nanswer again Yes, No\nwait 3s\nexpect Done\n"
    );
    assert_eq!(
        viewer
            .folder
            .pipe(&script, "run door.mmd --script -")
            .status,
        0
    );
}

#[test]
fn played_time_makes_one_wait_for_each_thing_that_happens() {
    let viewer = Viewer::of("stateDiagram-v2\n[*] --> Red\nRed --> Green : after 1s\n");
    for _ in 0..7 {
        viewer.act(json!({ "act": "play", "millis": 250 }));
    }
    assert_eq!(
        viewer.get("/script").1,
        "start\nwait 1s\nwait 750ms\nexpect Green\n"
    );
    viewer.act(json!({ "act": "seek", "cursor": 1 }));
    let refused = viewer.act(json!({ "act": "play", "millis": 250 }));
    assert!(refused["mistake"].is_string());
    assert_eq!(refused["state"]["scene"]["timeline"]["length"], 3);
}

#[test]
fn a_run_is_carried_over_to_a_saved_file_as_far_as_it_fits() {
    let viewer = Viewer::of("stateDiagram-v2\n[*] -->\n");
    assert!(says(&viewer.json("/state"), "error[syntax]"));
    viewer.folder.write("door.mmd", DOOR);
    viewer.until(|state| place(state) == "Shut");
    viewer.obey("send Push");
    viewer.obey("send Pull");
    viewer.folder.write(
        "door.mmd",
        DOOR.replace("Pull", "Slam shut").replace("Open", "Ajar"),
    );
    let state = viewer.until(|state| says(state, "ends before `send Pull`"));
    assert_eq!(place(&state), "Ajar");
    assert_eq!(viewer.get("/script").1, "start\nsend Push\nsend Pull\n");
    std::fs::remove_file(viewer.folder.path("door.mmd")).unwrap();
    let state = viewer.until(|state| says(state, "cannot read"));
    assert_eq!((place(&state), &state["outdated"]), ("Ajar", &json!(true)));
}

#[test]
fn a_counter_example_is_stepped_through() {
    let folder = Folder::with(&[("door.mmd", &format!("{DOOR}%% mmd2rs: never in(Open)\n"))]);
    folder.write("found.txt", "send Psuh\n");
    let viewer = Viewer::start(folder, "view door.mmd --trace found.txt");
    assert!(says(&viewer.json("/state"), "found.txt:1:6"));
    viewer
        .folder
        .write("found.txt", "# A way in\nsend Push\nexpect Shut\n");
    let state = viewer.until(|state| place(state) == "Shut");
    let entries = &state["scene"]["timeline"]["entries"];
    assert_eq!(entries[1]["alarms"], json!(["`never in(Open)` is broken"]));
    assert_eq!(
        entries[2]["alarms"],
        json!(["not met: the machine is in Open"])
    );
    assert_eq!(
        place(&viewer.act(json!({ "act": "seek", "cursor": 2 }))["state"]),
        "Open"
    );
}

#[test]
fn properties_are_shown_and_weights_can_be_set() {
    let ogre = "stateDiagram-v2\n%% mmd2rs: uml\n%% mmd2rs: property speed: f32\n\
                %% mmd2rs: fn anger() -> u32\n%% mmd2rs: weighted pick\nstate pick <<choice>>\n\
                [*] --> Idle\nIdle --> pick : Think\npick --> Idle : anger()\npick --> Walk : [else]\n\
                Walk --> Idle : Stop\nnote left of Walk : speed = 7.5\n";
    let walks = |state: &Value| {
        let facts = state["scene"]["facts"].as_array();
        facts.is_some_and(|all| all.contains(&json!(["props", "Walk(speed = 7.5)"])))
    };
    let viewer = Viewer::of(ogre);
    assert!(!walks(&viewer.obey("send Think")));
    let state = viewer.obey("set anger 0");
    assert_eq!(state["scene"]["simulation"]["settings"]["anger"], "0");
    assert!(walks(&viewer.obey("send Think")));

    let compilation = compile("ogre.mmd", ogre.as_bytes(), &Options::new());
    let chart = compilation.machines()[0].chart().unwrap();
    let fingerprint = Outline::of(chart).fingerprint(chart);
    let trace =
        json!({ "machine": "ogre", "diagram": fingerprint, "instance": "a", "enter": "Walk" });
    let folder = Folder::with(&[("ogre.mmd", ogre), ("ogre.trace", &format!("{trace}\n"))]);
    Viewer::start(folder, "view ogre.mmd --trace ogre.trace").until(walks);
}

#[test]
fn a_trace_is_followed_as_it_grows_and_when_it_is_written_anew() {
    let compilation = compile("door.mmd", DOOR.as_bytes(), &Options::new());
    let chart = compilation.machines()[0].chart().unwrap();
    let outline = Outline::of(chart);
    let fingerprint = outline.fingerprint(chart);
    let record = |instance: &str, occurrence: &str| {
        format!(
            "{{\"machine\":\"door\",\"diagram\":\"{fingerprint}\",\"instance\":\"{instance}\",{occurrence}}}\n"
        )
    };
    let push = format!("\"take\":{}", outline.numbers[0]);
    let opening = ["\"exit\":\"Shut\"", &push, "\"enter\":\"Open\""]
        .map(|it| record("front", it))
        .concat();

    let viewer = Viewer::start(
        Folder::with(&[("door.mmd", DOOR)]),
        "view door.mmd --trace door.trace",
    );
    assert!(says(&viewer.json("/state"), "does not exist yet"));
    let mut file = std::fs::File::create(viewer.folder.path("door.trace")).unwrap();
    let starts = ["front", "back"]
        .map(|it| record(it, "\"enter\":\"Shut\""))
        .concat();
    let (half, rest) = opening.split_at(opening.len() - 9);
    write!(file, "{starts}{half}").unwrap();
    viewer.until(|state| place(state) == "Shut");
    write!(file, "{rest}").unwrap();
    let state = viewer.until(|state| place(state) == "Open");
    assert_eq!(
        (&state["scene"]["taken"], &state["notices"]),
        (&json!(["edge1"]), &json!([]))
    );
    assert_eq!(
        place(&viewer.act(json!({ "act": "seek", "cursor": 1 }))["state"]),
        "Shut"
    );
    let picked = viewer.act(json!({ "act": "pick", "instance": "back" }));
    assert_eq!(picked["state"]["scene"]["timeline"]["length"], 1);

    write!(file, "{}", opening.replace(&fingerprint, "0")).unwrap();
    viewer.until(|state| {
        says(
            state,
            "another version of the diagram: 3 lines, from line 6",
        )
    });
    viewer.folder.write(
        "door.trace",
        (starts + &opening.repeat(5)).replace("front", "side"),
    );
    let state =
        viewer.until(|state| state["scene"]["trace"]["instances"] == json!(["side", "back"]));
    assert_eq!(state["notices"], json!([]));
}

#[test]
#[ignore = "needs MMD2RS_DATA"]
fn every_state_and_arrow_of_the_corpus_is_found_in_its_picture() {
    let corpus = std::path::Path::new(&std::env::var_os("MMD2RS_DATA").unwrap()).join("corpus");
    let mut drawn = 0;
    for path in std::fs::read_dir(corpus)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let bytes = std::fs::read(&path).unwrap_or_default();
        let options = Options::new().stop_at(mmd2rs_compiler::internals::passes::Stage::Chart);
        let compilation = compile("door.mmd", &bytes, &options);
        if path.extension().is_none_or(|it| it != "mmd") || compilation.has_errors() {
            continue;
        }
        let viewer = Viewer::of(compilation.source().text());
        let (board, machine) = (viewer.json("/board"), &compilation.machines()[0]);
        let svg = board["svg"].as_str().unwrap();
        let shapes = machine.drawing().unwrap().shapes.iter();
        for shape in shapes.filter(|it| it.id.chars().all(char::is_alphanumeric)) {
            assert!(
                svg.contains(&format!(" id=\"picture-state-{}-", shape.id)),
                "{path:?}: {}",
                shape.id
            );
        }
        // The line given for an arrow bears that arrow's label.
        let chart = machine.chart().unwrap();
        let arrows = board["arrows"].as_array().unwrap();
        assert!(
            arrows.len() >= chart.arrows.iter().filter(|it| it.drawn.is_some()).count(),
            "{path:?}"
        );
        for arrow in arrows {
            let text = arrow["text"].as_str().unwrap();
            let label = svg
                .split(&format!("class=\"label\" data-id={}", arrow["line"]))
                .nth(1);
            let word = text
                .split_once(" : ")
                .and_then(|(_, label)| label.split(|c: char| !c.is_alphabetic()).next());
            if let (Some(label), Some(word), true) = (label, word, text.contains("-->")) {
                let pieces = label.split("</g>").next().unwrap().split('<');
                let shown: String = pieces
                    .filter_map(|it| Some(it.split_once('>')?.1))
                    .collect();
                assert!(shown.contains(word), "{path:?}: {text} is not {shown}");
            }
        }
        drawn += 1;
    }
    assert!(drawn > 100, "{drawn}");
}

#[test]
fn data_work_and_failures_are_shown_and_set() {
    let viewer = Viewer::of(
        "stateDiagram-v2\n%% mmd2rs: uml\n%% mmd2rs: with fallible\n%% mmd2rs: data A(n: u8 = 3)\n\
         %% mmd2rs: activity fetch(n: u8) -> Done\n[*] --> A\nA : A\nA : do / fetch(n)\n\
         A --> B : Done [elapsed() > 1s] / save\n",
    );
    let scene = viewer.obey("fail save")["scene"].take();
    assert_eq!(scene["facts"][1], json!(["data", "A(n = 3)"]));
    assert_eq!(scene["facts"][2], json!(["running", "fetch(n) in A"]));
    assert_eq!(scene["simulation"]["failing"], json!(["save"]));
    let settings = scene["simulation"]["settings"].as_object().unwrap();
    let (condition, value) = settings.iter().next().unwrap();
    assert_eq!(value, "auto");
    viewer.obey(&format!("set {condition} true"));
    assert_eq!(place(&viewer.obey("send Done")), "A");
    assert_eq!(place(&viewer.obey("send Done")), "B");
}
