//! The verbs that have no peer, on a small and a large project, and how time and memory grow.

use std::path::Path;

use crate::measure::{Contender, Race};
use crate::packages::{Harness, SPK, run};
use crate::{Result, work};

const CONFIG: &str = "[[tests]]\nrun = 'cp report.xml {report}'\n";
const MCP_CALL: &str = r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"validate","arguments":{}}}
"#;

pub(crate) fn scale(bench: &Path) -> Result<Vec<Race>> {
    let race = |(name, steps): (&str, work::Steps)| {
        let contender = |count: usize| {
            let (folder, label) = (bench.join(format!("scale-{name}-{count}")), format!("{count} scenarios"));
            work::specs(&folder, count, steps)
                .map(|()| Contender::new(&label, &folder, SPK, "validate", &label))
        };
        Ok(Race {
            title: format!("Validate {name} scenarios"),
            contenders: vec![contender(10_000)?, contender(100_000)?],
        })
    };
    [("bound", work::process as work::Steps), ("prose", work::prose)].into_iter().map(race).collect()
}

pub(crate) fn verbs(bench: &Path) -> Result<Vec<Race>> {
    let race = |count: usize| {
        let (folder, bound) = (bench.join(format!("linked-{count}")), bench.join(format!("bound-{count}")));
        linked_project(&folder, count)?;
        work::specs_of(&bound, count, 12, work::process)?;
        Harness::Spk.set_up(&bound, None)?;
        let spk = |line: &str, proof: &str| Contender::new(line, &folder, SPK, line, proof);
        let passed = &format!("ok. {} passed", count - count / 5);
        let contenders = vec![
            Contender::new("ripgrep, one pass", &folder, "rg", "--count spec: .", "test_1.py"),
            spk("--version", "Revision"),
            spk("doctor", "consumer"),
            Contender::new("doctor, with a suite", &bound, SPK, "doctor", "ok (fresh)"),
            spk("steps", "stdout is"),
            spk("validate", "validate: ok"),
            spk("conformance --list", "tests"),
            spk("explain capability_0::behaves::case_0", "spec: "),
            spk("suggest", "spec: "),
            spk("check", "Drift Report"),
            spk("accept", "0 changes"),
            spk("gate", passed),
            spk("gate --html ../page.html --junit ../junit.xml", passed),
            Contender::new("mcp, one call of validate", &folder, SPK, "mcp", "capability_0")
                .reading("mcp.jsonl"),
            Contender::new(
                "mutate, 12 scenarios of a suite",
                &bound,
                SPK,
                "mutate capability_0::behaves",
                "0 survived",
            ),
        ];
        Ok(Race { title: format!("Verbs, with {count} scenarios and as many test files"), contenders })
    };
    [50, 5000].into_iter().map(race).collect()
}

/// A Python project in which four scenarios of five are linked, and the others are waived.
fn linked_project(folder: &Path, count: usize) -> Result {
    work::specs_of(folder, count, 12, work::prose)?;
    let mut cases = String::new();
    for number in 0..count {
        let [a, b, c] = work::topic(number);
        let link = if number % 5 == 0 {
            String::new()
        } else {
            format!("# spec: capability_{}::case_{number}\n", number / 12)
        };
        let test = format!(
            "from shop import open_{b}, stored\n\n\n{link}def test_{a}_shows_its_{c}(client):\n    \"\"\"V1: opening changes nothing.\"\"\"\n    \
             before = stored()\n    page = open_{b}(client, days={number})\n    assert \"{c}\" in page.text\n    assert stored() == before\n"
        );
        work::write(&folder.join(format!("tests/group_{}/test_{number}.py", number / 50)), &test)?;
        cases += &format!(
            "<testcase classname=\"tests.group_{}.test_{number}\" name=\"test_{a}_shows_its_{c}\"/>\n",
            number / 50
        );
    }
    work::write(&folder.join("report.xml"), &format!("<testsuite>\n{cases}</testsuite>\n"))?;
    work::write(
        &folder.join("SPEC.md"),
        "## §V\n\nV1: opening changes nothing\nV2: `forbid /eval\\(/ in **/*.py`\n",
    )?;
    work::write(&folder.join("conformance.toml"), CONFIG)?;
    work::write(&folder.join("mcp.jsonl"), MCP_CALL)?;
    if !folder.join("conformance.lock").exists() {
        run(folder, SPK, "accept --waive")?;
    }
    Ok(())
}
