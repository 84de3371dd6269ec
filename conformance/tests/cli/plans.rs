//! The doctor's execution model against the steps that real runs take.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::project::Project;

/// The model's labels for a run under which just these conditions hold.
fn modelled(model: &Value, verb: &str, conditions: &[&str]) -> Vec<Value> {
    let plan = model.as_array().unwrap().iter().find(|plan| plan["verb"] == verb).unwrap();
    let is_taken =
        |step: &&Value| step["condition"].as_str().is_none_or(|condition| conditions.contains(&condition));
    plan["steps"].as_array().unwrap().iter().filter(is_taken).map(|step| step["label"].clone()).collect()
}

#[test]
fn a_real_run_takes_the_models_steps_label_for_label() {
    let project = Project::copy_of("fixtures/configured");
    project.write("SPEC.md", "## §V\n\nV1: one\n");
    let model = project.data(&["doctor", "--verbose"], 0)["execution_model"].take();
    let (stored, sections) = ("with --json or --html, and no filter", "if SPEC.md has § sections");
    let whole = "without --test-report, if an item is linked or the run is whole or shard 1";
    let mut verbs = BTreeSet::new();
    let mut check = |project: &Project, arguments: &[&'static str], conditions: &[&str]| {
        let executed = project.data(arguments, 0)["executed"].take();
        assert_eq!(
            executed.as_array().unwrap(),
            &modelled(&model, arguments[0], conditions),
            "{arguments:?}"
        );
        verbs.insert(arguments[0]);
    };
    check(&project, &["accept"], &["without --test-report, if an item is linked"]);
    check(&project, &["conformance"], &[stored, whole]);
    check(&project, &["conformance", "by_name"], &[]);
    check(&project, &["conformance", "--test-report", "passing.xml"], &[stored, "with --test-report"]);
    check(&project, &["gate"], &["without --results", "without --test-report and --results", sections]);
    project.write("shard.json", project.run("spk", &["conformance", "--json"], 0));
    check(&project, &["gate", "--results", "shard.json"], &["with --results", sections]);
    check(&project, &["mutate"], &[]);
    check(&project, &["new", "billing"], &[]);
    check(&Project::new(), &["init"], &[]);
    assert_eq!(verbs.len(), model.as_array().unwrap().len());
}
