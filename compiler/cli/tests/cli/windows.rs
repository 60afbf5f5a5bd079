//! Files as Windows writes them give what their plain twins give.

use crate::{DOOR, Folder};

const SCRIPT: &str = "# Tür\nsend Push\nexpect Open\nwait 1s\n";

/// Returns the text with CRLF, in the encodings of Notepad, and of `Out-File -Encoding utf8` and
/// `>` in Windows PowerShell.
fn saved(text: &str) -> [Vec<u8>; 3] {
    let text = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [text.into(), marked.into(), wide]
}

#[test]
fn diagrams() {
    let diagram = format!("{DOOR}note right of Open\n  Mind\n  the gap\nend note\n");
    let folder = Folder::with(&[("door.mmd", &diagram), ("plain/door.mmd", &diagram)]);
    let commands = [
        "generate door.mmd",
        "parse door.mmd",
        "explain door.mmd --format json",
        "verify door.mmd",
        "paths door.mmd",
        "diff plain/door.mmd door.mmd --format mermaid",
    ];
    let plain = commands.map(|args| folder.run(args));
    assert!(plain.iter().all(|run| run.status == 0));
    for bytes in saved(&diagram) {
        folder.write("door.mmd", bytes);
        assert_eq!(commands.map(|args| folder.run(args)), plain);
    }
}

#[test]
fn scripts() {
    let folder = Folder::with(&[("door.mmd", DOOR)]);
    for args in [
        "run door.mmd --script s",
        "run door.mmd",
        "cover door.mmd -",
    ] {
        let run = |bytes: &[u8]| {
            folder.write("s", bytes);
            folder.pipe(bytes, args).quiet()
        };
        let plain = run(SCRIPT.as_bytes());
        for bytes in saved(SCRIPT) {
            assert_eq!(run(&bytes), plain, "{args}");
        }
    }
    for bytes in saved("start\n\nsend Psuh\n") {
        folder.pipe(bytes, "run door.mmd").says(2, "stdin:3:6");
    }
    let latin = folder.pipe(b"start\n# T\xfcr\n", "run door.mmd");
    latin.says(2, "stdin:2: the file is neither UTF-8 nor UTF-16");
}

#[test]
fn traces() {
    let trace = include_str!("../frozen/files/door.trace");
    let diagram = include_str!("../frozen/files/door.mmd");
    let folder = Folder::with(&[("door.mmd", diagram)]);
    let plain = folder.pipe(trace, "cover door.mmd -").quiet();
    for bytes in saved(trace) {
        assert_eq!(folder.pipe(bytes, "cover door.mmd -").quiet(), plain);
    }
}

#[test]
fn generated_code_is_current_if_rustc_reads_the_same() {
    let folder = Folder::with(&[("door.mmd", DOOR)]);
    let statuses = saved(&folder.run("door.mmd").quiet()).map(|bytes| {
        folder.write("door.rs", bytes);
        folder.run("door.mmd -o door.rs --check").status
    });
    assert_eq!(statuses, [0, 0, 1]);
}

/// Outside Windows, the path names one file with an odd name.
#[test]
fn a_path_with_backslashes_is_shown_as_given_and_stays_out_of_the_code() {
    const PATH: &str = r"new\door.mmd";
    let folder = Folder::with(&[("door.mmd", DOOR), (PATH, DOOR)]);
    assert_eq!(folder.run(PATH), folder.run("door.mmd"));
    folder.write(PATH, "stateDiagram-v2\nA -> B\n");
    folder.run(PATH).says(1, r"new\door.mmd:2:3");
    let found = folder.run(&format!("check {PATH} --format json")).json();
    assert_eq!(found[0]["file"], PATH);
}
