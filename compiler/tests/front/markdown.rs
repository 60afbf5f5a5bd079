//! Diagrams in Markdown, and the names of machines.

use crate::{codes, corrected, drawing, picture, read, rendered};
use mmd2rs_compiler::{Compilation, Options, compile};

fn fenced(body: &str) -> String {
    format!("```mermaid\nstateDiagram-v2\n[*] --> A\n{body}\n```\n")
}

fn names(found: &Compilation) -> Vec<&str> {
    found
        .machines()
        .iter()
        .map(|machine| machine.name())
        .collect()
}

#[test]
fn a_name_is_the_setting_the_title_the_heading_or_the_stem() {
    let text = [
        "---\nlayout: page\n---\n",
        &fenced(""),
        "## The `Front` *door*\n```mermaid\nflowchart LR\n```\n",
        &fenced(""),
        &fenced("%% mmd2rs: name Set"),
        "~~~{mermaid}\n---\ntitle: Traffic light\n---\nstateDiagram\n~~~\n",
        "\nType\n====\n",
        &fenced(""),
        "````md\n```mermaid\nstateDiagram-v2\n```\n````\n",
    ];
    let found = read("docs/READ-ME.md", text.concat());
    assert_eq!(
        names(&found),
        [
            "read_me",
            "the_front_door",
            "set",
            "traffic_light",
            "r#type"
        ]
    );
    assert_eq!(rendered(&found), "");
}

#[test]
fn a_derived_name_gives_way() {
    let text = [
        "# Door\n",
        &fenced(""),
        &fenced(""),
        &fenced("%% mmd2rs: name door"),
        "# Door 2\n",
        &fenced(""),
    ];
    let found = read("m.md", text.concat());
    assert_eq!(names(&found), ["door_3", "door_4", "door", "door_2"]);
    assert_eq!(codes(&found), ["renamed-machine"; 2]);
}

#[test]
fn picking_one_leaves_the_others_unread() {
    let text = [
        "# Front door\n",
        &fenced(""),
        &fenced("%% mmd2rs: name broken\nA -> B"),
    ]
    .concat();
    let pick = |name| compile("m.md", text.as_bytes(), &Options::new().only(name));
    assert_eq!(names(&pick("front-door")), ["front_door"]);
    assert_eq!(rendered(&pick("front_door")), "");
    assert_eq!(codes(&pick("broken")), ["syntax"]);
    assert!(rendered(&pick("back_door")).contains("it has `front_door`, `broken`"));
}

#[test]
fn positions_are_the_files_own_in_lists_and_quotes() {
    for margin in ["  ", "  > ", "  > > ", "\t"] {
        for line_break in ["\n", "\r\n"] {
            let file = |body: &str| {
                let lines = fenced(body)
                    .lines()
                    .fold(String::new(), |all, line| all + margin + line + "\n");
                format!("# é\n\n- item\n\n{lines}").replace('\n', line_break)
            };
            let found = read("m.md", file("A --> B : go\nnote left of A\nx\ny\nend note"));
            assert_eq!(
                picture(&found).replace("\n  ", "\n"),
                "A | B | [*]>A | A>B:go | A~x\ny",
                "{margin:?}"
            );
            assert_eq!(drawing(&found).edges[1].line, 8);

            let found = read("m.md", file("A --> B --> C"));
            let at = found.position(found.diagnostics().next().unwrap());
            assert_eq!((at.line, at.column), (8, margin.len() + 9));
            assert_eq!(corrected(&found), file("A --> B\nB --> C"));
        }
    }
}
