//! The examples of the README and of `docs/`.
//!
//! A comment on the line above a block says how it is checked:
//! - `<!-- from: FILE -->`: it is an excerpt of that file of the repository, which other tests run.
//! - `<!-- run in: FOLDER -->`: each `$` line runs in a copy of that folder of this package, and prints the
//!   lines under it, where `…` stands for any lines.
//!
//! Every other `toml` block is a config that has to read.

use std::fs;
use std::path::Path;

use crate::project::{PACKAGE, Project, assert_holds, spec};

const SHOP: &str = "class Cart:\n    items, price = [], 180\n    def __init__(self, total=0): ...\ndef send(age): return 401\n";
const LOCKOUT: &str = "## ADDED Requirements\n### Requirement: Lockout\nIt SHALL lock.\n#### Scenario: Locked\n\
    - WHEN a cart is locked\n- THEN it is empty\n- **TEST** `test_cart_starts_empty`\n";

struct Block {
    page: String,
    comment: String,
    language: String,
    text: String,
}

fn blocks() -> Vec<Block> {
    let root = Path::new(PACKAGE).join("..");
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let block = regex::Regex::new(r"(?ms)(?:^<!-- ([^\n]*) -->\n)?^```(\w*)\n(.*?)^```$").unwrap();
    let blocks_of = |page: std::path::PathBuf| -> Vec<Block> {
        let text = fs::read_to_string(&page).unwrap();
        let block = block.captures_iter(&text).map(|found| {
            let [comment, language, text] =
                [1, 2, 3].map(|at| found.get(at).map_or("", |part| part.as_str()).to_owned());
            Block { page: page.display().to_string(), comment, language, text }
        });
        block.collect()
    };
    pages.filter(|page| page.is_file()).chain([root.join("README.md")]).flat_map(blocks_of).collect()
}

fn marked(mark: &str) -> Vec<(String, Block)> {
    let marked =
        blocks().into_iter().filter_map(|block| Some((block.comment.strip_prefix(mark)?.to_owned(), block)));
    let marked: Vec<_> = marked.collect();
    assert!(!marked.is_empty());
    marked
}

fn on_page(name: &str, language: &str) -> Vec<String> {
    let is_wanted = |block: &Block| block.page.ends_with(name) && block.language == language;
    blocks().into_iter().filter(is_wanted).map(|block| block.text).collect()
}

#[test]
fn both_ways_to_link_a_test_work() {
    let project = Project::new();
    project.write("test_auth.py", on_page("linking-tests.md", "python").concat());
    project.write("openspec/specs/auth/spec.md", on_page("linking-tests.md", "markdown").concat());
    let cases = [("test_auth", "test_member_signs_in"), ("LoginTest", "acceptsTheRightPassword")];
    let cases = cases.map(|(class, name)| format!("<testcase classname='{class}' name='{name}'/>"));
    for (reported, code) in [(&cases[..], 0), (&cases[..1], 1), (&cases[1..], 1)] {
        project.write("report.xml", format!("<testsuite>{}</testsuite>", reported.concat()));
        project.run("spk", &["conformance", "--test-report", "report.xml"], code);
    }
}

#[test]
fn the_mcp_server_starts_as_configured_and_takes_the_call() {
    let [config, call] = <[String; 2]>::try_from(on_page("doctor-and-mcp.md", "json")).unwrap();
    let server = &serde_json::from_str::<serde_json::Value>(&config).unwrap()["mcpServers"]["spk"];
    let project = Project::new();
    let scenario = "#### Scenario: It\n- WHEN `echo` runs\n- THEN it exits 0\n";
    project.write("specs/auth/spec.md", spec(scenario));
    let delta = format!("## ADDED Requirements\n### Requirement: Refunds\nIt SHALL refund.\n{scenario}");
    project.write("openspec/changes/refunds/specs/auth/spec.md", delta);
    let hello = r#"{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}"#;
    let ask = |id, method, params: &str| {
        format!(
            "{{\"jsonrpc\": \"2.0\", \"id\": {id}, \"method\": \"{method}\", \"params\": {}}}\n",
            params.trim()
        )
    };
    project.write("calls", ask(1, "initialize", hello) + &ask(2, "tools/call", &call));
    let replies =
        project.run("sh", &["-c", &format!("{} {} < calls", server["command"], server["args"][0])], 0);
    assert_holds(&replies, &[r#"\"ok\":true"#, r#"\"capability\":\"auth\""#]);
}

#[test]
fn excerpts_are_in_their_files() {
    let unindented = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    for (file, Block { page, text, .. }) in marked("from: ") {
        let whole = fs::read_to_string(Path::new(PACKAGE).join("..").join(&file)).unwrap();
        assert!(unindented(&whole).contains(&unindented(&text)), "{page}: {file} does not hold\n{text}");
    }
}

#[test]
fn configs_read() {
    let configs: Vec<_> =
        blocks().into_iter().filter(|block| block.language == "toml" && block.comment.is_empty()).collect();
    assert!(!configs.is_empty());
    for Block { text, .. } in configs {
        let project = Project::copy_of("examples/todo-python");
        project.write("conformance.toml", text);
        project.run("spk", &["gate", "--dry-run"], 0);
    }
}

#[test]
#[ignore = "needs python3"]
fn commands_print_what_is_shown() {
    for (folder, Block { page, text, .. }) in marked("run in: ") {
        let project = Project::copy_of(&folder);
        for exchange in format!("\n{text}").split("\n$ ").skip(1) {
            let (line, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let output = project.command("sh", &["-c", &format!("exec 2>&1; {line}")]).output().unwrap();
            let printed = String::from_utf8(output.stdout).unwrap();
            let pattern = regex::escape(shown.trim_end()).replace("…\n", "(?s:.*)").replace('…', "(?s:.*)");
            let fits = regex::Regex::new(&format!("^{pattern}$")).unwrap().is_match(printed.trim_end());
            assert!(fits, "{page}: `{line}` printed\n{printed}");
        }
    }
}

/// The blocks that start a project off, with a link pasted where they say so, and then the life of a change.
#[test]
#[ignore = "needs .ci/install-runners"]
fn the_commands_of_adoption_lead_to_a_green_gate() {
    let [start, change] = <[String; 2]>::try_from(on_page("adopting.md", "sh")).unwrap();
    let readme = on_page("README.md", "sh").pop().unwrap();
    let stand_ins = r#"PATH=$0/../target/runners/python/bin:$PATH
        paste_link() { sed -i.old "s/^def test_rejects/$(spk suggest expired | grep -o '# spec.*')\n&/" tests/test_shop.py; }
        openspec() { mkdir openspec/specs/lockout; tail -n +2 openspec/changes/$2/specs/lockout/spec.md >openspec/specs/lockout/spec.md; rm -r openspec/changes/$2; }
    "#;
    for start in [start, readme] {
        let project = Project::copy_of("fixtures/adoption-shop");
        project.write("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = ['.']\n");
        project.write("shop.py", SHOP);
        let follow = |lines: &str| project.run("sh", &["-ec", &format!("{stand_ins}{lines}"), PACKAGE], 0);
        assert_holds(
            &follow(&start.replace("spk accept", "paste_link; spk accept")),
            &["1 passed, 2 waived"],
        );
        project.write("openspec/changes/add-lockout/specs/lockout/spec.md", LOCKOUT);
        assert_holds(&follow(&format!("{change}spk gate")), &["pinned lockout::", "2 passed, 2 waived"]);
    }
}

#[test]
fn the_reference_has_every_verb_and_flag() {
    let (project, page) =
        (Project::new(), fs::read_to_string(Path::new(PACKAGE).join("../docs/reference.md")).unwrap());
    let help = project.run("spk", &["--help"], 0);
    let verbs = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let flag = regex::Regex::new(r"(?m)^ +(?:-\w, )?(--[\w-]+)").unwrap();
    for verb in verbs.filter(|verb| *verb != "help") {
        let row = page
            .lines()
            .find(|line| line.starts_with(&format!("| `spk {verb}")))
            .unwrap_or_else(|| panic!("no {verb}"));
        let help = project.run("spk", &[verb, "--help"], 0);
        let own = flag.captures_iter(&help).map(|found| found[1].to_owned());
        for flag in own.filter(|flag| !["--help", "--json", "--human"].contains(&flag.as_str())) {
            assert!(row.contains(&format!("`{flag}`")), "the row of {verb} lacks {flag}");
            assert!(page.contains(&format!("\n| `{flag}")), "{flag} has no row");
        }
    }
}
