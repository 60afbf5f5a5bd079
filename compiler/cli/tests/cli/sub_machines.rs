//! Each command on a diagram that uses a file in another folder.

use crate::{Folder, markdown};
use std::process::Command;

pub const ATTACK: &str = "\
stateDiagram-v2
%% mmd2rs: uml
%% mmd2rs: param windup: Duration = 300ms
[*] --> Windup
Windup --> Strike : after(windup)
Windup --> Parried : Parry
Strike --> Landed : after 100ms / hit
Landed --> [*]
Parried --> [*]
";

pub const BOSS: &str = "\
stateDiagram-v2
%% mmd2rs: uml
%% mmd2rs: machine Slam = ../moves/attack.mmd(windup = 900ms, hit = slam)
%% mmd2rs: machine Jab = ../moves/attack.mmd
[*] --> Chase
Chase --> Slam : Heavy
Chase --> Jab : Light
Slam --> Stunned : Parried
Slam --> Chase
Jab --> Chase
Stunned --> Chase : Parry, after 2s
";

const USED: &str = "d/../moves/attack.mmd";

pub fn arena() -> Folder {
    Folder::with(&[("d/boss.mmd", BOSS), ("moves/attack.mmd", ATTACK)])
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    let text = text.replace('\\', "/");
    for part in parts {
        assert!(text.contains(part), "{part} is not in\n{text}");
    }
}

#[test]
fn run_explain_paths_and_cover_see_inside() {
    let folder = arena();
    let script = "send Heavy\nwait 899ms\nexpect Slam.Windup\nwait 1ms\nexpect SlamStrike\n";
    folder.write("slam.script", script);
    folder.run("run d/boss.mmd --script slam.script").quiet();
    let explained = folder.run("explain d/boss.mmd").quiet();
    let heading = format!("state Jab.Strike in Jab, `JabStrike` in Rust (line 5 of {USED})");
    assert_has(&explained, &[&heading, "after(slam_windup)", "/ slam"]);

    let covered = folder.run("cover d/boss.mmd slam.script").quiet();
    assert_has(
        &covered,
        &["never visited:", "Jab.Strike", &format!("(in {USED})")],
    );
    folder.run("paths d/boss.mmd -o paths").says(0, "took");
    let all = folder
        .run("cover d/boss.mmd paths --min 100 --format json")
        .json();
    let arrows = all[0]["arrows"].as_array().unwrap();
    let parries = arrows
        .iter()
        .filter(|it| it["line"] == 6 && it["file"].is_string());
    assert_eq!(
        Vec::from_iter(parries.map(|it| &it["source"])),
        ["Slam.Windup", "Jab.Windup"]
    );
    let painted = folder
        .run("cover d/boss.mmd slam.script --format mermaid")
        .quiet();
    assert_has(
        &painted,
        &["state Slam {", ": Slam.Windup", "✅ after(slam_windup)"],
    );
}

#[test]
fn verify_proves_the_whole_and_points_into_the_part() {
    let folder = arena();
    assert_has(&folder.run("verify d/boss.mmd").quiet(), &["proved"]);
    folder.write(
        "moves/attack.mmd",
        format!("{ATTACK}%% mmd2rs: never in(Strike)\n"),
    );
    let failed = folder.run("verify d/boss.mmd");
    assert_has(
        &failed.stdout,
        &[
            &format!("{USED}:10"),
            "in the sub-machine `Jab`",
            "send Light",
        ],
    );
    let finding = &folder.run("verify d/boss.mmd --format json").json()[0]["findings"][0];
    assert_has(finding["file"].as_str().unwrap(), &[USED]);
}

#[test]
fn a_mistake_is_reported_once_and_can_be_fixed() {
    let folder = arena();
    let faulty = ATTACK.replace("Strike --> Landed", "Strike -> Landed");
    folder.write("moves/attack.mmd", &faulty);
    let found = folder.run("check . --format json").json();
    assert_eq!((found.len(), &found[0]["line"]), (1, &7.into()));
    assert_has(found[0]["file"].as_str().unwrap(), &[USED]);
    assert_has(
        found[0]["related"][0]["file"].as_str().unwrap(),
        &["d/boss.mmd"],
    );
    folder.run("check . --fix").says(0, "fixed 1 mistake");
    assert_eq!(folder.read("moves/attack.mmd"), ATTACK);

    let both = |attack| {
        markdown("Attack", attack)
            + &markdown("Boss", &BOSS.replace("../moves/attack.mmd", "#attack"))
    };
    folder.write("both.md", both(&faulty));
    folder.run("check both.md --fix").says(0, "fixed 1 mistake");
    assert_eq!(folder.read("both.md"), both(ATTACK));
}

#[cfg(unix)]
#[test]
fn a_cycle_is_seen_through_a_link_and_a_folder_is_no_diagram() {
    let holding = |path| {
        format!("stateDiagram-v2\n%% mmd2rs: uml\n%% mmd2rs: machine A = {path}\n[*] --> A\n")
    };
    let folder = Folder::with(&[
        ("a.mmd", &holding("here/a.mmd")),
        ("b.mmd", &holding("here")),
    ]);
    std::os::unix::fs::symlink(".", folder.path("here")).unwrap();
    folder
        .run("check a.mmd")
        .says(1, "error[recursive-machine]");
    folder.run("check b.mmd").says(1, "it is not a file");
}

#[test]
#[ignore = "needs git"]
fn diff_reads_the_used_files_from_the_revision() {
    let folder = arena();
    for args in [
        "init -q",
        "add .",
        "-c user.name=t -c user.email=t@example.org commit -qm first",
    ] {
        let mut git = Command::new("git");
        assert!(
            git.args(args.split(' '))
                .current_dir(folder.path(""))
                .status()
                .unwrap()
                .success()
        );
    }
    let since = "diff --since HEAD d/boss.mmd";
    assert_eq!(folder.run(since).quiet(), "no change in behaviour\n");

    std::fs::remove_dir_all(folder.path("moves")).unwrap();
    folder.write("d/attack.mmd", ATTACK.replace("100ms", "150ms"));
    folder.write("d/boss.mmd", BOSS.replace("../moves/", ""));
    let changed = folder.run(since);
    assert_eq!(changed.status, 1);
    let change = |state| format!("~ arrow {state}.Strike --> {state}.Landed : after 150ms");
    assert_has(
        &changed.stdout,
        &[
            &change("Slam"),
            &change("Jab"),
            "(line 7 of d/attack.mmd)",
            "2 changes",
        ],
    );

    folder
        .run("diff --since HEAD d/attack.mmd")
        .says(3, "no earlier version");
    folder
        .run("diff --since unfetched d/boss.mmd")
        .says(3, "no earlier version");
    folder.pipe(BOSS, "diff - d/boss.mmd").says(2, "--since");
}

#[test]
fn watch_follows_a_used_file_that_comes_and_changes() {
    let folder = Folder::with(&[("d/boss.mmd", BOSS)]);
    let mut round = folder.watch("generate d -o out/ --watch");
    assert_has(&round(), &["error[missing-diagram]"]);
    folder.write("moves/attack.mmd", ATTACK);
    assert_has(&round(), &["boss.rs"]);
    folder.write("moves/attack.mmd", ATTACK.replace("Strike", "Swing"));
    assert_has(&round(), &["boss.rs"]);
    assert_has(&folder.read("out/boss.rs"), &["JabSwing"]);
}
