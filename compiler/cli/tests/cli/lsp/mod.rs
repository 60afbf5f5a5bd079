//! The language server, over real standard streams.

mod editor;
mod owned;
#[cfg(unix)]
mod sub_machines;
mod tuning;
mod wire;

use editor::{Editor, list};
use serde_json::{Value, json};

const SAFE: &str = "\
stateDiagram-v2
  %% mmd2rs: uml
  %% mmd2rs: event Digit(d: u8)
  %% mmd2rs: var tries: u8 = 0
  %% mmd2rs: never in(shut_tight) && tries > 9
  [*] --> shut_tight
  shut_tight : shut_tight
  shut_tight : Digit [else] / tries += 1
  shut_tight --> 🔓Offen : Digit [d == 7 && has power] / beep(d)
  state 🔓Offen {
    [*] --> Größe
    Größe --> Wide : Swing / raise Close
  }
  🔓Offen --> shut_tight : Close [in(Wide)] / beep(tries)
  note right of Wide
    entry / light up
    class shut_tight here is prose
  end note
  class Wide, shut_tight hot
";

fn places(editor: &Editor, found: &Value) -> Vec<String> {
    list(found)
        .iter()
        .map(|it| editor.shown(&it["range"]))
        .collect()
}

fn quoted(diagram: &str) -> String {
    let lines: String = diagram
        .lines()
        .map(|line| format!("> {line}\r\n"))
        .collect();
    format!("# Tür 🚪\r\n\r\n> ```mermaid\r\n{lines}> ```\r\n\r\nshut_tight is prose.\r\n")
}

#[test]
fn diagnostics_follow_the_text_and_count_in_utf16() {
    let mut editor = Editor::open("safe.mmd", SAFE);
    assert_eq!(editor.diagnostics, [] as [Value; 0]);
    editor.change(&SAFE.replace("in(Wide)", "in(Wode)"));
    let [found] = &editor.diagnostics[..] else {
        panic!("{:?}", editor.diagnostics)
    };
    assert_eq!(
        (&found["code"], &found["severity"]),
        (&json!("unknown-state"), &json!(1))
    );
    assert_eq!(editor.shown(&found["range"]), "14 Wode");
    assert_eq!(found["range"]["start"]["character"], 37);
    editor.close();
    assert!(editor.diagnostics.is_empty());
}

#[test]
fn a_quick_fix_corrects_the_text() {
    let hidden = SAFE.replace("  shut_tight : shut_tight\n", "");
    let misspelt = SAFE.replace("in(Wide)", "in(Wode)");
    for (name, text, right) in [
        ("safe.mmd", misspelt.clone(), SAFE.to_owned()),
        (
            "safe.mmd",
            format!("\u{feff}{misspelt}"),
            format!("\u{feff}{SAFE}"),
        ),
        ("notes.md", quoted(&hidden), quoted(SAFE)),
    ] {
        let mut editor = Editor::open(name, &text);
        let range = editor.diagnostics[0]["range"].clone();
        let actions = editor.about("codeAction", json!({ "range": range }));
        assert_eq!(editor.after(&actions["result"][0]["edit"]), right);
        let elsewhere = json!({ "start": editor.position(0), "end": editor.position(0) });
        assert_eq!(
            editor.about("codeAction", json!({ "range": elsewhere }))["result"],
            json!([])
        );
    }
}

#[test]
fn a_plain_diagram_in_a_doc_comment_can_be_adopted() {
    let file = |lines: &str| {
        let head = "/// ```mermaid\n/// stateDiagram-v2\n";
        format!("{head}{lines}/// ```\nstruct Door;\n")
    };
    let text = file("///   [*] --> A\n///   A --> B : timeout (30s)\n///   B --> A\n");
    let mut editor = Editor::open("door.rs", &text);
    assert_eq!(
        editor.shown(&editor.diagnostics[0]["range"]),
        "4 timeout (30s)"
    );
    let adopted = file(
        "///   %% mmd2rs: uml\n///   [*] --> A\n///   A --> B : after 30s\n///   B --> A : to A\n",
    );
    let mut actions_at = |marked: &str| {
        let range = json!({ "start": editor.cursor(marked), "end": editor.cursor(marked) });
        let params = json!({ "range": range, "context": { "diagnostics": [] } });
        let response = editor.about("codeAction", params);
        let action = |it: &Value| (it["kind"].clone(), editor.after(&it["edit"]));
        list(&response["result"])
            .iter()
            .map(action)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        actions_at("time|out"),
        [(json!("quickfix"), adopted.clone())]
    );
    assert_eq!(
        actions_at("[*|]"),
        [(json!("refactor.rewrite"), adopted.clone())]
    );
    assert_eq!(actions_at("struct| Door"), []);
    editor.change(&adopted);
    assert_eq!(editor.diagnostics, [] as [Value; 0]);
}

#[test]
fn prose_and_other_diagrams_are_no_mistake() {
    for (name, text) in [
        ("notes.md", "# Notes\n"),
        ("flow.mmd", "flowchart TD\nA --> B\n"),
    ] {
        assert_eq!(Editor::open(name, text).diagnostics, [] as [Value; 0]);
    }
    assert_eq!(
        Editor::open("slip.mmd", "statediagram-v2\n[*] --> A\n")
            .diagnostics
            .len(),
        1
    );
}

#[test]
fn settings_come_from_the_command_line() {
    let text = "stateDiagram-v2\n[*] --> A\nA --> B : Go [ready]\n";
    assert_eq!(
        Editor::open("a.mmd", text).diagnostics[0]["code"],
        "looks-like-uml"
    );
    let mut editor = Editor::start("lsp --uml", &json!({}), "a.mmd", text);
    assert!(editor.diagnostics.is_empty());
    assert_eq!(editor.at("prepareRename", "rea|dy")["placeholder"], "ready");
}

#[test]
fn hover_gives_the_rust_name_and_the_ways_out() {
    let mut editor = Editor::open("safe.mmd", SAFE);
    let mut says = |marked: &str, parts: &[&str]| {
        let hover = editor.at("hover", marked);
        let text = hover["contents"]["value"].as_str().unwrap();
        assert!(parts.iter().all(|part| text.contains(part)), "{text}");
    };
    says(
        "--> shut|_tight",
        &[
            "State::ShutTight",
            "Digit [d == 7 && has_power] / beep(d) --> 🔓Offen",
        ],
    );
    says(
        "--> Wi|de",
        &["State::Wide", "light_up", "--> shut_tight", "from 🔓Offen"],
    );
    says("state 🔓|Offen", &["Superstate::"]);
    says(
        ": Dig|it",
        &["Event::Digit { d: u8 }", "shut_tight --> 🔓Offen"],
    );
    says("has p|ower", &["Actions::has_power() -> bool"]);
    says("/ tri|es", &["tries: u8", "starts as `0`"]);
    says("beep(|d)", &["Event::Digit { d: u8 }"]);
    assert_eq!(editor.at("hover", "is pro|se"), Value::Null);

    editor.change("stateDiagram-v2\n[*] --> Idle\nIdle --> Running\nRunning --> \n");
    assert_eq!(editor.diagnostics.len(), 1);
    let hover = editor.at("hover", "Idle -|-> Running");
    assert!(
        hover["contents"]["value"]
            .as_str()
            .unwrap()
            .contains("Event::ToRunning")
    );
}

#[test]
fn definitions_and_references() {
    let mut editor = Editor::open("safe.mmd", SAFE);
    for (marked, place) in [
        ("--> 🔓Of|fen", "10 🔓Offen"),
        (": Digit| [d", "3 Digit"),
        ("beep(tr|ies)", "4 tries"),
        ("[|d == 7", "3 d"),
        ("in(shut_|tight)", "6 shut_tight"),
    ] {
        let found = editor.at("definition", marked);
        assert_eq!(editor.shown(&found["range"]), place);
    }
    let found = editor.at("references", "--> W|ide");
    assert_eq!(
        places(&editor, &found),
        ["12 Wide", "14 Wide", "15 Wide", "19 Wide"]
    );
    let found = editor.at("documentHighlight", ": Clo|se");
    assert_eq!(places(&editor, &found), ["12 Close", "14 Close"]);
    let params = json!({ "position": editor.cursor("/ tr|ies"), "context": { "includeDeclaration": false } });
    let found = editor.about("references", params);
    assert_eq!(
        places(&editor, &found["result"]),
        ["5 tries", "8 tries", "14 tries"]
    );
}

fn rename(editor: &mut Editor, marked: &str, name: &str) -> Result<String, String> {
    let response = editor.about(
        "rename",
        json!({ "position": editor.cursor(marked), "newName": name }),
    );
    match response["error"]["message"].as_str() {
        Some(message) => Err(message.to_owned()),
        None => Ok(editor.after(&response["result"])),
    }
}

#[test]
fn rename_changes_every_use_and_no_prose() {
    let mut editor = Editor::open("safe.mmd", SAFE);
    let shut = SAFE
        .replace("shut_tight", "Zu")
        .replace("Zu here", "shut_tight here");
    assert_eq!(
        rename(&mut editor, "--> shut|_tight", "Zu"),
        Ok(shut.clone())
    );
    for (marked, old, new) in [
        ("raise Cl|ose", "Close", "Schließen"),
        ("event D|igit", "Digit", "Key"),
        ("/ be|ep", "beep", "play tone"),
        ("var tr|ies", "tries", "misses"),
        ("Grö|ße", "Größe", "𝒜"),
    ] {
        assert_eq!(rename(&mut editor, marked, new), Ok(SAFE.replace(old, new)));
    }
    // The second diagram and the prose have their own `shut_tight`.
    let other = "\n# Other\n\n```mermaid\nstateDiagram-v2\n[*] --> shut_tight\n```\n";
    let mut editor = Editor::open("notes.md", &(quoted(SAFE) + other));
    assert_eq!(
        rename(&mut editor, "--> shut|_tight", "Zu"),
        Ok(quoted(&shut) + other)
    );
}

#[test]
fn rename_refuses_what_would_change_the_machine() {
    let mut editor = Editor::open("safe.mmd", SAFE);
    for name in ["Größe", "Wide Open", "state", "A --> B", "a\nb", "", "[*]"] {
        assert!(rename(&mut editor, "--> Wi|de", name).is_err(), "{name}");
    }
    assert!(
        rename(&mut editor, "Sw|ing", "close")
            .unwrap_err()
            .contains("already")
    );
    assert!(rename(&mut editor, "Sw|ing", "after 2s").is_err());
    editor.change(&format!("{SAFE}  Wide --> \n"));
    assert!(
        rename(&mut editor, "--> Wi|de", "Ajar")
            .unwrap_err()
            .contains("errors first")
    );
}

#[test]
fn completion_fits_the_place() {
    let mut editor = Editor::open("safe.mmd", SAFE);
    for (typed, label, completed, absent) in [
        ("Wide --> ", "Größe", "Wide --> Größe", "Close"),
        ("Wide -->", "[*]", "Wide --> [*]", "state"),
        ("Wide --> Gr", "Größe", "Wide --> Größe", "Gr"),
        ("🔓", "🔓Offen", "🔓Offen", "Digit"),
        (
            "Wide --> Größe : Sw",
            "Swing",
            "Wide --> Größe : Swing",
            "Wide",
        ),
        (
            "Wide --> Größe : Swing [!has p",
            "has power",
            "Wide --> Größe : Swing [!has power",
            "beep",
        ),
        (
            "Wide --> Größe : Swing [in(",
            "Wide",
            "Wide --> Größe : Swing [in(Wide",
            "tries",
        ),
        (
            "Wide --> Größe : Swing / beep(1), li",
            "light up",
            "Wide --> Größe : Swing / beep(1), light up",
            "has power",
        ),
        (
            "Wide : exit / raise ",
            "Close",
            "Wide : exit / raise Close",
            "beep",
        ),
        ("Wide : en", "entry /", "Wide : entry /", "Wide"),
        (
            "Wide : Swing / ",
            "(ignore)",
            "Wide : Swing / (ignore)",
            "Wide",
        ),
        ("Wide : exit / ", "beep", "Wide : exit / beep", "defer"),
        (
            "Wide : Swing / defer, la",
            "latest only",
            "Wide : Swing / defer, latest only",
            "beep",
        ),
        (
            "state Pick <<",
            "<<choice>>",
            "state Pick <<choice>>",
            "Wide",
        ),
        ("%% mmd2rs: ca", "capacity", "%% mmd2rs: capacity", "Wide"),
        (
            "%% mmd2rs: with serde, ",
            "async",
            "%% mmd2rs: with serde, async",
            "uml",
        ),
        (
            "%% mmd2rs: allow dead-",
            "dead-end",
            "%% mmd2rs: allow dead-end",
            "syntax",
        ),
    ] {
        editor.change(&format!("{SAFE}  {typed}"));
        let position = editor.position(editor.text.len());
        let response = editor.about("completion", json!({ "position": position }));
        let find = |label: &str| {
            list(&response["result"])
                .iter()
                .find(|it| it["label"] == label)
        };
        let item = find(label).unwrap_or_else(|| panic!("{typed}: {response}"));
        assert_eq!(
            editor.edited(&[item["textEdit"].clone()]),
            format!("{SAFE}  {completed}")
        );
        assert_eq!(find(absent), None, "{typed}");
    }
    let mut editor = Editor::open("notes.md", &quoted(&format!("{SAFE}  Größe --> ")));
    assert_eq!(
        editor.at("completion", "Größe --> |\r\n")[0]["label"],
        "shut_tight"
    );
    assert_eq!(editor.at("completion", "is prose|."), json!([]));
    assert_eq!(
        Editor::open("new.mmd", "").at("completion", "|")[0]["label"],
        "stateDiagram-v2"
    );
}

#[test]
fn symbols_nest_if_the_editor_can_show_that() {
    fn outline(symbols: &Value) -> String {
        let each = list(symbols)
            .iter()
            .map(|it| match it["children"].as_array() {
                Some(children) if !children.is_empty() => {
                    format!("{}({})", it["name"], outline(&it["children"]))
                }
                _ => it["name"].to_string(),
            });
        each.collect::<Vec<_>>().join(" ").replace('"', "")
    }
    let nested = Editor::open("wall%20safe.mmd", SAFE).at("documentSymbol", "|");
    assert_eq!(
        outline(&nested),
        "wall_safe(shut_tight 🔓Offen(Größe Wide) tries Digit Swing Close)"
    );
    let flat = Editor::start("lsp", &json!({}), "safe.mmd", SAFE).at("documentSymbol", "|");
    assert_eq!(
        outline(&flat),
        "safe shut_tight 🔓Offen Größe Wide tries Digit Swing Close"
    );
    assert_eq!(flat[3]["containerName"], "🔓Offen");
}

#[test]
fn a_uri_names_the_machine_and_comes_back_as_it_was_sent() {
    let text = SAFE.replace('\n', "\r\n");
    for uri in [
        "file:///c%3A/My%20Project/wall%20safe.mmd",
        "file:///C:/project/wall%20safe.mmd",
        r"file://C:\project\wall safe.mmd",
        "file:///c%3A%5Cproject%5Cwall%20safe.mmd",
        "file://server/share/wall%20safe.mmd",
        "git:/c%3A/wall%20safe.mmd?path=c:/other.md",
        "untitled:wall-safe",
        "file:///app/[größe]/100%/wall%20safe.mmd",
    ] {
        let mut editor = Editor::open(uri, &text);
        let machine = &editor.at("documentSymbol", "|")[0];
        assert_eq!(machine["name"], "wall_safe", "{uri}");
        assert_eq!(editor.at("definition", "--> W|ide")["uri"], uri);
        let renamed = rename(&mut editor, "--> W|ide", "Ajar");
        assert_eq!(renamed, Ok(text.replace("Wide", "Ajar")));
    }
}

#[test]
fn half_typed_text_is_always_answered() {
    const METHODS: [&str; 7] = [
        "completion",
        "hover",
        "definition",
        "references",
        "rename",
        "documentSymbol",
        "codeAction",
    ];
    for (name, whole, stride) in [
        ("safe.mmd", SAFE.to_owned(), 2),
        ("notes.md", quoted(SAFE), 7),
    ] {
        let mut editor = Editor::open(name, "");
        for (at, _) in whole.char_indices().step_by(stride) {
            // In the Markdown file the line is typed above those that follow it.
            let rest = whole[at..].find('\r').map_or("", |end| &whole[at + end..]);
            editor.change(&format!("{}{rest}", &whole[..at]));
            let position = editor.position(at);
            let range = json!({ "start": position, "end": position });
            for method in METHODS {
                let params = json!({ "position": position, "range": range, "newName": "é" });
                let response = editor.about(method, params);
                let is_refused = method == "rename" && response["error"]["code"] == -32803;
                assert!(
                    response["error"].is_null() || is_refused,
                    "{}\n{response}",
                    editor.text
                );
            }
        }
        editor.request("shutdown", Value::Null);
        assert_eq!(editor.exit(), (0, String::new()));
    }
}

#[test]
fn wrong_requests_get_errors_and_the_server_goes_on() {
    let mut editor = Editor::open("safe.mmd", SAFE);
    assert_eq!(
        editor.request("textDocument/dance", json!({}))["error"]["code"],
        -32601
    );
    assert_eq!(
        editor.request("textDocument/hover", json!({}))["error"]["code"],
        -32602
    );
    editor.notify("textDocument/didChange", json!({ "textDocument": 7 }));
    let far = json!({ "position": { "line": u64::MAX, "character": u64::MAX } });
    assert_eq!(editor.about("hover", far)["error"], Value::Null);
    // This position lies between the two UTF-16 halves of the emoji.
    let inside = json!({ "position": { "line": 13, "character": 3 } });
    assert_eq!(
        editor.about("prepareRename", inside)["result"]["placeholder"],
        "🔓Offen"
    );
    let (status, message) = editor.exit();
    assert!(
        status == 1 && message.contains("without `shutdown`"),
        "{message}"
    );
}
