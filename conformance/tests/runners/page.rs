//! The script of the HTML report, in jsdom.

use std::process::Command;

use crate::project::runners;

#[test]
#[ignore = "needs .ci/install-runners"]
fn the_page_filters_its_items_and_follows_its_links() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("report.html");
    let mut spk = Command::new(env!("CARGO_BIN_EXE_spk"));
    spk.current_dir("fixtures/reports-mixed").args(["gate", "--html"]).arg(&page);
    assert_eq!(spk.output().unwrap().status.code(), Some(1));

    let mut node = Command::new("node");
    node.arg("tests/runners/page.js").arg(&page).env("NODE_PATH", runners().join("node/node_modules"));
    let output = node.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
