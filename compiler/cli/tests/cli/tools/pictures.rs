//! The diagrams that `cover` and `diff` write are read back with all that they should show.

use super::support::{SHOP, mmd2rs, uml};
use mmd2rs_compiler::internals::drawing::Drawing;
use mmd2rs_compiler::internals::passes::Stage;
use mmd2rs_compiler::{Options, compile};
use std::fs;
use std::path::Path;

/// Ids and words that Mermaid would misread if they were printed as they are.
const AWKWARD: &str = r#"---
title: "a: \"b\""
---
stateDiagram-v2
  direction LR
  state "x; y: z" as a-b
  state 选择 <<choice>>
  [*] --> root
  root --> 空闲 : a#59; b#58;#58; "c" #35;1 #37;#37; #lt;b x
  空闲 --> 空闲 : turn #100;irection LR
  空闲 --> 空闲 : again
  state s1 {
    [*] --> default
    default --> 选择
    选择 --> [*] : #lt;#lt;fork>>
    选择 --> Deep
    state Inner {
      Deep --> set_direction : {
    }
  }
  state Empty {
  }
  空闲 --> s1 : in
  note left of s1
    #101;nd note
  end note
"#;

/// Reads a diagram, and asserts that it has no error and no warning about its picture.
fn drawing(diagram: &str, is_ours: bool) -> Option<Drawing> {
    let options = Options::new().stop_at(Stage::Drawing);
    let compilation = compile("m.mmd", diagram.as_bytes(), &options);
    let found: Vec<_> = compilation
        .diagnostics()
        .map(|it| compilation.render(it, false))
        .collect();
    assert!(
        !is_ours || found.is_empty(),
        "{}\n{diagram}",
        found.concat()
    );
    compilation.machines().first()?.drawing().cloned()
}

fn assert_shows(picture: &str, original: &Drawing) {
    let drawn = drawing(picture, true).unwrap();
    let depths = |drawing: &Drawing| {
        let shapes = &drawing.shapes;
        let around = |at: usize| std::iter::successors(Some(at), |&it| shapes[it].scope.owner());
        let mut depths: Vec<_> = (0..shapes.len()).map(|at| around(at).count()).collect();
        depths.sort();
        depths
    };
    let mut nested = depths(&drawn);
    for depth in depths(original) {
        nested.remove(nested.binary_search(&depth).expect(picture));
    }
    let words = |text: &str| text.split_whitespace().collect::<String>();
    let labels = drawn.edges.iter().filter_map(|edge| edge.label.as_ref());
    let labels: String = labels.map(|label| words(&label.value)).collect();
    for label in original.edges.iter().filter_map(|edge| edge.label.as_ref()) {
        assert!(
            labels.contains(&words(&label.value)),
            "{}\n{picture}",
            label.value
        );
    }
}

/// Paints the diagram's coverage, and how it came from the other one.
fn paint(diagram: &str, other: &str) -> bool {
    let covered = mmd2rs("cover m.mmd - --format mermaid", diagram, "start");
    if covered.status != 0 {
        return false;
    }
    let original = drawing(diagram, false).unwrap();
    assert_shows(&covered.stdout, &original);
    let changed = mmd2rs("diff - m.mmd --format mermaid", diagram, other);
    assert_shows(&changed.stdout, &original);
    true
}

#[test]
fn awkward_words_stay_words() {
    assert!(paint(AWKWARD, &uml(SHOP)) && paint(&uml(SHOP), AWKWARD));
    let ran = mmd2rs("cover m.mmd - --format mermaid", AWKWARD, "start");
    insta::assert_snapshot!(ran.stdout);
}

#[test]
#[ignore = "needs MMD2RS_DATA"]
fn the_corpus_is_painted() {
    let corpus = Path::new(&std::env::var("MMD2RS_DATA").unwrap()).join("corpus");
    let mut paths: Vec<_> = fs::read_dir(corpus)
        .unwrap()
        .map(|it| it.unwrap().path())
        .collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "mmd"));
    paths.sort();
    let (mut other, mut count) = (uml(SHOP), 0);
    for diagram in paths.iter().map(|path| fs::read_to_string(path).unwrap()) {
        if paint(&diagram, &other) {
            (other, count) = (diagram, count + 1);
        }
    }
    assert!(count * 10 > paths.len() * 8, "{count} of {}", paths.len());
}
