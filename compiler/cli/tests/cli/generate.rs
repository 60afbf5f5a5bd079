use crate::{DOOR, Folder, markdown};
use std::fs;

#[test]
fn a_file_alone_is_generated() {
    let folder = Folder::with(&[("door.mmd", DOOR)]);
    let code = folder.run("generate door.mmd").quiet();
    assert!(
        code.starts_with("// @generated") && code.contains("pub enum State"),
        "{code}"
    );
    assert_eq!(folder.run("door.mmd").quiet(), code);
    assert_eq!(folder.run("-o - door.mmd ./door.mmd").quiet(), code);
    assert_eq!(folder.run("door.mmd -o src/door.rs").quiet(), "");
    assert_eq!(folder.read("src/door.rs"), code);
}

#[test]
fn options_reach_the_compiler() {
    let folder = Folder::with(&[("door.mmd", &DOOR.replace("Push", "Push / creak"))]);
    assert!(folder.run("door.mmd").stdout.contains("PushCreak"));
    assert!(folder.run("door.mmd --uml").quiet().contains("fn creak("));
    let carries_runtime = |args| folder.run(args).quiet().contains("mod mmd2rs_runtime");
    assert!(carries_runtime("door.mmd --uml --standalone") && !carries_runtime("door.mmd --uml"));
    assert!(
        folder
            .run("door.mmd --uml --with fallible")
            .quiet()
            .contains("type Error")
    );
    folder
        .run("door.mmd --standalone --with serde")
        .says(1, "serde");
}

#[test]
fn several_machines_get_a_module_or_a_file_each() {
    let folder = Folder::with(&[("a.md", &(markdown("Front", DOOR) + &markdown("Type", DOOR)))]);
    let code = folder.run("a.md").quiet();
    assert!(code.contains("\npub mod front {\n") && code.contains("\npub mod r#type {\n"));
    folder.run("a.md -o out/").quiet();
    assert_eq!(folder.read("out/type.rs"), folder.run("a.md#type").quiet());
    folder.write("front.mmd", DOOR);
    folder
        .run("a.md front.mmd")
        .says(1, "also the name of the machine at a.md:4");
    folder.run("check a.md front.mmd").quiet();
}

#[test]
fn check_finds_stale_output_and_writes_nothing() {
    let folder = Folder::with(&[("door.mmd", DOOR)]);
    folder
        .run("door.mmd -o door.rs --check")
        .says(1, "`door.rs` does not exist");
    folder.run("door.mmd -o door.rs").quiet();
    let checked_out = folder.read("door.rs").replace('\n', "\r\n");
    folder.write("door.rs", &checked_out);
    folder.run("door.mmd -o door.rs --check").quiet();
    folder.write("door.mmd", DOOR.replace("Pull", "Slam"));
    folder
        .run("door.mmd -o door.rs --check")
        .says(1, "`door.rs` is out of date");
    assert_eq!(folder.read("door.rs"), checked_out);
}

#[test]
fn a_failed_run_leaves_the_old_output() {
    let folder = Folder::with(&[
        ("door.mmd", DOOR),
        ("bad.mmd", "stateDiagram-v2\nA -> B"),
        ("x.rs", "old"),
    ]);
    folder
        .run("door.mmd bad.mmd -o x.rs")
        .says(1, "bad.mmd:2:3");
    for output in ["./door.mmd", "bad.mmd"] {
        let command = format!("door.mmd -o {output}");
        folder.run(&command).says(2, "would overwrite the diagram");
    }
    assert_eq!(
        (folder.read("x.rs"), folder.read("door.mmd")),
        ("old".into(), DOOR.into())
    );
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[cfg(unix)]
#[test]
fn output_goes_through_a_link() {
    let folder = Folder::with(&[("door.mmd", DOOR), ("real.rs", "old")]);
    std::os::unix::fs::symlink("real.rs", folder.path("link.rs")).unwrap();
    folder.run("door.mmd -o link.rs").quiet();
    assert!(folder.path("link.rs").is_symlink() && folder.read("real.rs").contains("Push"));
}

#[test]
fn watch_survives_a_mistake_and_sees_new_files() {
    let folder = Folder::with(&[("d/door.mmd", DOOR)]);
    let mut round = folder.watch("generate d -o out/ --watch");
    assert!(round().contains("door.rs"));
    folder.write("d/door.mmd", "stateDiagram-v2\nA -> B\n");
    assert!(round().contains("error[syntax]"));
    assert!(folder.read("out/door.rs").contains("Pull"));
    folder.write("d/door.mmd", DOOR.replace("Pull", "Slam"));
    assert!(round().contains("door.rs"));
    assert!(folder.read("out/door.rs").contains("Slam"));
    folder.write("d/gate.mmd", DOOR);
    assert!(round().contains("gate.rs"));
}
