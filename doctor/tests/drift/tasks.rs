//! §T: statuses, and the files and tests that finished tasks name.

use crate::project::Project;

const FILES: &[(&str, &str)] = &[
    ("src/auth/guard.ts", "read('settings.json');"),
    ("pages/llms.txt.ts", ""),
    ("tests/test_a.py", "def test_login(): ...\n# def test_gone(): ...\n"),
    ("a_test.go", "package a\nfunc TestLogin(t *testing.T) {}\n"),
    (".gitignore", "build/\n"),
    (
        "make.sh",
        "cp a \"$HOME/.app/keys.json\"\nesbuild --outfile=www/app.js\nls > list.txt\nlint -c \"$ROOT/lint.yml\"\n",
    ),
    ("out/kept.ts", ""),
    ("package.json", r#"{"main": "server.js", "dependencies": {"plotly.js": "^2"}}"#),
    ("tests/a.bats", "load \"${LIB_PATH}/assert/load.bash\"\nload \"$LIB/out/own.bash\"\n"),
];

#[track_caller]
fn check(tasks: &[&str], verdict: &str) {
    for task in tasks {
        Project::new(&format!("## §T\nT1|x|{task}|V1\n"), FILES).expect(&[&format!("T1 {verdict}")]);
    }
}

#[test]
fn a_finished_task_is_stale_when_what_it_names_is_absent() {
    check(
        &[
            "add `src/auth/mw.ts`",
            "add mw.ts, and guard.ts",
            "add `lib/guard.ts`",
            "add `uard.ts`",
            "cover it with `test_logout`",
            "cover it with test_gone",
            "add TestLogout",
            "`lexer.ts` → splits the input",
            "~~wait~~ add `new.ts`",
            "refresh a.pdf/a.ts",
            "split the parser into `lexer.ts`",
            "serve DELETE /a in `routes.ts`",
            "add `tests/test_a.py::test_logout`",
            "remove `old.ts`; add `new.ts`",
            "Drop the cache. The rest lives in `new.ts`",
        ],
        "STALE",
    );
}

#[test]
fn a_finished_task_is_done_when_it_is_there_or_need_not_be() {
    check(
        &[
            "add `src/auth/guard.ts:12`",
            "add `auth/guard.ts`, test_login and `TestLogin`",
            "emit `build/out.js`",
            "read `settings.json`",
            "serve llms.txt",
            "split `old.ts` into guard.ts",
            "call `res.json`, `reply.json()` and `auth.service`",
            "output report.html with `--out all.json`",
            "remove `old.ts`",
            "Delete the unused old.ts",
            "drop old.ts and older.ts",
            "move `old.ts` to `src/auth/guard.ts`",
            "rename old.ts → guard.ts",
            "replace `old.ts`",
            "serve `/feed.xml` and GET /api/a.json",
            "see https://example.com/a.js",
            "run on Node.js and Next.js, e.g. v1.2",
            "cover `src/*.rs` and `<name>.md`",
            "follow I.cfg in non-SPEC.md files",
            "(superseded by T2) add `old.ts`",
            "~~lint `old.toml` too~~ obsolete",
            "refresh guard.pdf/guard.ts and README/SPEC.md",
            "add constants (the `ids.go` set)",
        ],
        "DONE",
    );
}

#[test]
fn a_file_may_be_a_users_a_builds_or_another_repositorys() {
    check(
        &[
            "merge the keys; track them in `keys.json`",
            "read `prefs.toml` at `~/.config/app/prefs.toml`",
            "ship `dist/cli.js`",
            "one test uses `setup.zsh`",
            "spell it `load.bash` everywhere",
            "ship `app.js` and list.txt",
            "bundle the client into `client.js`",
            "draw the scene (← scene.ts)",
            "add `deploy.ts` in the infra repo",
            "in the `acme/infra` repo, add `src/deploy.ts`",
            "call the infra repo's `deploy.ts`",
            "add `infra/deploy.ts` at github.com/acme/infra",
        ],
        "DONE",
    );
    check(
        &[
            "add `lint.yml`",
            "the guard uses `lost.ts`",
            "add `own.bash`",
            "add `tool.sh`, installed as `~/bin/tool.sh`",
            "add `out/lost.ts`",
            "add `deploy.ts` to this repo",
            "add `deploy.ts` in the repo root",
            "scaffold repo: `deploy.ts`",
            "in the infra repo, tag it; add `deploy.ts`",
            "add `infra/deploy.ts`",
        ],
        "STALE",
    );
}

#[test]
fn colour_codes_and_marks_of_no_width_hide_no_item() {
    let spec = "\x1b[1m## §V\x1b[0m\nV1: a\n\x1b[1;32mV2\x1b(B\x1b[m: b\n\u{200b}V3: c\n## §T\nT1|\x1b[32mx\x1b[0m|a.py\n";
    Project::new(spec, &[]).expect(&["V1 UNVERIFIABLE", "V2 UNVERIFIABLE", "V3 UNVERIFIABLE", "T1 STALE"]);
}

#[test]
fn a_folder_that_ignores_all_it_holds_excuses_no_other_file() {
    let files = [("var/logs/.gitignore", "*\n!.gitignore\n"), ("web/.gitignore", "gen/\n*.css\n")];
    for (path, verdict) in [
        ("var/logs/a.txt", "DONE"),
        ("logs/a.txt", "DONE"),
        ("gen/a.ts", "DONE"),
        ("site.css", "DONE"),
        ("a.txt", "STALE"),
        ("src/a.py", "STALE"),
        ("docs/site.css", "STALE"),
    ] {
        Project::new(&format!("## §T\nT1|x|add `{path}`\n"), &files).expect(&[&format!("T1 {verdict}")]);
    }
}

#[test]
fn a_later_task_may_take_a_file_away() {
    Project::new("## §T\nT1|x|add a.py\nT2|x|remove a.py\n", &[]).expect(&["T1 DONE", "T2 DONE"]);
    Project::new("## §T\nT1|x|add src/a.py\nT2|x|drop the old `src/` hacks\n", &[("src/b.py", "")])
        .expect(&["T1 STALE", "T2 DONE"]);
    Project::new("## §T\nT1|x|add a.py\nT2|.|remove a.py\n", &[]).expect(&["T1 STALE", "T2 PENDING"]);
}

#[test]
fn a_later_task_excuses_only_the_file_that_it_takes_away() {
    for (later, verdict) in [
        ("remove `a/main.py`", "DONE"),
        ("remove main.py", "DONE"),
        ("`src/a/main.py` → `b/`", "DONE"),
        ("delete `a/`", "DONE"),
        ("delete `b/`", "STALE"),
        ("remove `b/main.py`", "STALE"),
        ("drop the cache in `a/main.py`", "STALE"),
        ("rename old.py → `a/main.py`", "STALE"),
    ] {
        let spec = format!("## §T\nT1|x|add a/main.py\nT2|x|{later}\n");
        Project::new(&spec, &[]).expect(&[&format!("T1 {verdict}"), "T2 DONE"]);
    }
}

#[test]
fn the_status_stands_before_or_after_the_id() {
    for spec in [
        "id|status|task\nT1|x|a\nT2|~|a.py\nT4e2|.|a.py\n",
        "| status | id | task |\n|-|-|-|\n| `x` | T1 | a |\n| ~ | T2 | a |\n| . | T4e2 | a |\n",
        "| `x` | T1 | a |\n| `~` | T2 | a |\n| ` ` | T4e2 | a |\n",
        "- [x] T1 a\n- [~] T2 a\n- [ ] T4e2 a\n",
        "T1 x a\nT2 ~ `a|b`\nT4e2 . a\n",
    ] {
        Project::new(&format!("## §T\n{spec}"), &[]).expect(&["T1 DONE", "T2 IN_PROGRESS", "T4e2 PENDING"]);
    }
    Project::new("## §T\nT1|blocked|a\n", &[]).expect(&["T1 UNCHECKED"]);
}

#[test]
fn in_git_a_file_must_be_tracked_and_present() {
    let spec = "## §T\nT1|x|kept.py\nT2|x|deleted.py\nT3|x|new.py\nT4|x|test_new\n";
    let project = Project::new(spec, &[("kept.py", ""), ("deleted.py", "")]);
    project.commit();
    std::fs::remove_file(project.root().join("deleted.py")).unwrap();
    project.write("new.py", "def test_new(): ...");
    project.expect(&["T1 DONE", "T2 STALE", "T3 STALE", "T4 STALE"]);
    assert_eq!(project.finding("T3"), "T3 STALE: marked `x`, but `new.py` is not tracked in git (SPEC.md:4)");
}

#[test]
fn data_among_tracked_files_of_its_kind_is_the_projects() {
    let files = [("a.py", "read('prompts/b.md', '.tool/b.md')"), ("prompts/a.md", ""), (".tool/a.md", "")];
    let spec = "## §T\nT1|x|add prompts/b.md\nT2|x|keep it in .tool/b.md\n";
    Project::new(spec, &files).expect(&["T1 STALE", "T2 DONE"]);
}

#[test]
fn a_file_is_given_up_in_many_words() {
    check(
        &[
            "purge `a.py`, `b.py`",
            "clean up unused `a.py`",
            "use guard.ts instead of `a.py`",
            "`a.py` renamed to `guard.ts`",
            "`a.py` => `guard.ts`",
            "draw it with Plotly.js",
        ],
        "DONE",
    );
    check(
        &[
            "add delete button to `List.tsx`",
            "`a.py` moved from `guard.ts`",
            "add `app/(shop)/page.tsx`",
            "add server.js",
            "purge typos: sweep `a.md`",
        ],
        "STALE",
    );
}
