//! Trees and files that are not as tidy as a sample.

use std::os::unix::fs::symlink;

use doctor::drift::{self, NothingToCheck, Section};

use crate::project::{Project, check};

const SPEC: &str =
    "## §V\nV1: `forbid /eval/ in **`\n## §I\n- api: GET /a\n- env: A_KEY\n## §T\nT1|x|add app.py\n";
const APP: &str = "from flask import Flask\napp = Flask(os.getenv('A_KEY'))\n@app.get('/a')\ndef a(): ...\n";
const CLEAN: &[&str] = &["V1 HOLD", "GET /a MATCH", "A_KEY MATCH", "T1 DONE"];

fn sample() -> Project {
    Project::new(SPEC, &[("app.py", APP)])
}

#[test]
fn without_git_a_file_need_only_be_present() {
    sample().expect(CLEAN);
}

#[test]
fn a_shallow_clone_gives_the_same_report() {
    let origin = sample();
    origin.commit();
    origin.write("later.txt", "");
    origin.commit();
    origin.git(&["clone", "--depth=1", &format!("file://{}", origin.root().display()), ".git/clone"]);
    let clone = origin.root().join(".git/clone");
    assert!(clone.join(".git/shallow").exists());
    assert_eq!(drift::check(&clone, &[], None).unwrap().to_string(), origin.report().to_string());
}

#[test]
fn a_repository_that_git_cannot_read_is_a_warning() {
    let project = sample();
    project.write(".git", "gitdir: nowhere");
    project.expect(CLEAN);
    let report = project.report();
    assert!(report.holds() && report.diagnostics[0].message.contains("git failed"));
}

#[test]
fn a_file_that_does_not_parse_hides_no_other() {
    let project = sample();
    for path in ["b.py", "b.rs", "b.ts", "b.go"] {
        project.write(path, "@app.get(((\n\"flask axum 'express' .route( .HandleFunc( {{{ def fn");
    }
    project.expect(CLEAN);
}

#[test]
fn what_a_syntax_error_may_hide_is_not_called_missing() {
    let app = format!("{APP}def broken(:\n    x = (\n@app.get('/b')\ndef b(): ...\n");
    let project = Project::new("## §I\nGET /b\n", &[("app.py", &app)]);
    assert!(project.report().holds(), "{}", project.report());
    let cli = "import click\n@click.group()\ndef tool(): ...\n@tool.command()\ndef a(: ...\nx = (\n@tool.command()\ndef b(): ...\n";
    let project = Project::new("## §I\n`tool b`\n", &[("cli.py", cli)]);
    assert!(project.report().holds(), "{}", project.report());
}

#[test]
fn binary_files_and_other_encodings_are_no_obstacle() {
    let project = sample();
    project.write("blob.py", b"\0\xff eval");
    project.write("latin.py", b"# caf\xe9\n");
    project.expect(CLEAN);
}

#[test]
fn a_huge_file_is_not_parsed_but_rules_cover_it() {
    let project = sample();
    project.write("bundle.js", format!("{}eval()", "let a = 1;\n".repeat(400_000)));
    assert!(project.finding("V1").ends_with("is broken (bundle.js:400001)"));
}

#[test]
fn deep_nesting_overflows_nothing() {
    let depth = 5_000;
    let app = format!("{APP}app.get({}'/b'{})(a)\n", "(".repeat(depth), ")".repeat(depth));
    check(&[("app.py", &app)], &[("GET /a", "GET /a MATCH")]);
    let chain =
        format!("use axum::Router;\nfn a() {{ Router::new(){}; }}", ".route(\"/a\", get(a))".repeat(300));
    check(&[("a.rs", &chain)], &[("GET /a", "GET /a MATCH")]);
}

#[test]
fn links_that_loop_or_lead_nowhere_are_passed_over() {
    let project = sample();
    for (target, link) in [(".", "here"), ("a.py", "b.py"), ("b.py", "a.py"), ("gone.py", "c.py")] {
        symlink(target, project.root().join(link)).unwrap();
    }
    project.expect(CLEAN);
}

#[test]
fn a_bom_crlf_and_pasted_spaces_change_nothing() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let project = Project::new(&windows(SPEC).replace(' ', "\u{a0}"), &[("app.py", &windows(APP))]);
    assert_eq!(project.report().to_string(), sample().report().to_string());
}

#[test]
fn there_is_no_verdict_without_an_item() {
    let project = Project::new("## §V\nV1: a\n## §T\nNone yet.\n", &[]);
    let reason = |sections| drift::check(project.root(), sections, None).unwrap_err();
    assert_eq!(reason(&[Section::I, Section::T]).to_string(), "SPEC.md has no item under §I or §T");
    assert!(drift::has_sections(project.root()));
    project.write("SPEC.md", b"## \xa7V\nV1: a\n");
    assert!(matches!(reason(&[]), NothingToCheck::Unreadable(_)) && drift::has_sections(project.root()));
    std::fs::remove_file(project.root().join("SPEC.md")).unwrap();
    assert!(reason(&[]).to_string().starts_with("no spec found") && !drift::has_sections(project.root()));
}

/// Each cut of a line leaves brackets, spans and characters open in another way.
#[test]
fn no_part_of_a_line_causes_a_panic() {
    let line = "- I.é: `GET /a/{b,é}?` → {a,é} fé(x: [é<'a>], …) -> É | `t é|b [--é]` $É_A «é».py ⊥ T1 V1 `forbid /é/ in é`";
    let cuts = || line.char_indices().flat_map(|(at, _)| [&line[..at], &line[at..]]);
    let lines = |lead: &str| {
        cuts()
            .enumerate()
            .map(|(n, cut)| format!("{}{cut}\n", lead.replace('#', &n.to_string())))
            .collect::<String>()
    };
    let spec =
        format!("## §V\n{}## §I\n{}{}## §T\n{}", lines("V#: "), lines(""), lines("cmd: "), lines("T#|x|"));
    assert_eq!(Project::new(&spec, &[("app.py", APP)]).report().items.t, cuts().count());
}
