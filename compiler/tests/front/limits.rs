//! Input past a limit is refused with the limit named, and large input takes linear time.

use crate::{codes, diagram, read, rendered};
use mmd2rs_compiler::Compilation;
use mmd2rs_compiler::internals::limits;
use std::fmt::Write;

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).fold(String::new(), |mut text, n| {
        writeln!(text, "{}", line(n)).unwrap();
        text
    })
}

#[track_caller]
fn assert_limit(limit: usize, named: &str, make: impl Fn(usize) -> Compilation) {
    assert!(!make(limit).has_errors());
    let past = make(limit + 1);
    assert_eq!(codes(&past), ["limit-exceeded"]);
    let shown = rendered(&past);
    assert!(shown.contains(named) && shown.len() < 2_000, "{shown}");
}

#[test]
fn file_size() {
    let found = read("m.mmd", vec![b' '; limits::FILE_BYTES + 1]);
    assert_eq!(codes(&found), ["limit-exceeded"]);
    assert!(rendered(&found).contains("16 MiB"));
}

#[test]
fn states() {
    assert_limit(limits::STATES, "65535", |count| {
        diagram(&numbered(count, |n| format!("S{n}")))
    });
}

#[test]
fn statements() {
    // The limit also counts the arrow, the note itself, and the two lines that `<br>` makes of the
    // note's first.
    let lines = |count: usize| "a<br>a\n".to_owned() + &"a\n".repeat(count - 4);
    assert_limit(limits::STATEMENTS, "1000000", |count| {
        diagram(&format!(
            "A --> B\nnote left of A\n{}end note",
            lines(count)
        ))
    });
}

#[test]
fn markdown_marks() {
    let found = read("m.md", "*a".repeat(limits::MARKDOWN_MARKS) + "```");
    assert_eq!(codes(&found), ["limit-exceeded"]);
    assert!(rendered(&found).contains("4000000"));
}

#[test]
fn label() {
    assert_limit(limits::LABEL_BYTES, "4 KiB", |length| {
        diagram(&format!("A --> B : {}", "x".repeat(length)))
    });
}

#[test]
fn nesting_by_blocks() {
    assert_limit(limits::NESTING, "64 levels", |depth| {
        diagram(&(numbered(depth, |n| format!("state S{n} {{")) + "A\n" + &"}\n".repeat(depth)))
    });
}

#[test]
fn nesting_by_mentions() {
    assert_limit(limits::NESTING, "64 levels", |depth| {
        diagram(&numbered(depth, |n| {
            format!("state S{n} {{\n[*] --> S{}\n}}", n + 1)
        }))
    });
}

#[test]
fn a_line_full_of_mistakes_gets_a_few_warnings() {
    for piece in ["a : b %% c; ", "state p { a b } "] {
        let found = diagram(&(piece.repeat(2_000) + "\nA --> B : x<y"));
        let codes = codes(&found);
        assert!(
            codes.len() <= 12 && codes.contains(&"tag-in-label"),
            "{piece}"
        );
    }
}

/// Each of these would run for minutes if a line were searched again for every token on it.
#[test]
fn long_lines() {
    for piece in [
        "a ",
        "a --> b ",
        "state ",
        "direction ",
        "<a ",
        "#a",
        "%%{",
        "% ",
        "a : <; ",
        "state a <<fork>> ",
    ] {
        let found = diagram(&piece.repeat(200_000 / piece.len()));
        assert!(found.diagnostics().count() <= 2, "{piece}");
        assert!(rendered(&found).len() < 10_000, "{piece}");
    }
}
