//! Shows what a scenario binds to as short text that a test can compare.

use spec_codegen::contract::{Check, Contract, Item, Problem};
use spec_codegen::script::{Op, Step};
use spec_codegen::source::Arena;

/// Binds `steps`, one to a line, as one scenario, and looks at it.
pub(crate) fn with_item<T>(phrases: &str, steps: &str, look: impl FnOnce(&Contract, Item) -> T) -> T {
    let arena = Arena::new();
    let contract = Contract::of_texts(&arena, &format!("#### Scenario: S\n{steps}\n"), phrases);
    look(&contract, contract.items()[0])
}

/// The errors of the phrases, and then the scenario's ops or why it has none.
pub(crate) fn bound(phrases: &str, steps: &str) -> String {
    with_item(phrases, steps, |contract, item| {
        let errors = contract.diagnostics.iter().filter(|found| found.is_error());
        let errors = errors.map(|error| format!("{} at {}", error.rule, error.line));
        errors.chain([outcome(&item)]).collect::<Vec<_>>().join("; ")
    })
}

pub(crate) fn outcome(item: &Item) -> String {
    match item.check() {
        Ok(Check::Steps(steps)) => script(steps),
        Ok(other) => format!("{other:?}"),
        Err(Problem::Unbound(unbound)) => format!("unbound: {}", unbound.reason()),
        Err(Problem::Invalid(error)) => format!("{}: {}", error.rule, error.message),
    }
}

/// What runs aside is in braces.
pub(crate) fn script(steps: &[Step]) -> String {
    fn show<'o>(ops: impl Iterator<Item = &'o Op<'o>>) -> String {
        let one = |op: &'o Op<'o>| match op {
            Op::Aside(ops) => format!("{{{}}}", show(ops.iter())),
            Op::Script(_, values) => {
                values.iter().fold("script".to_owned(), |all, (name, value)| format!("{all} {name}={value}"))
            }
            op => op.to_string().replace("check that ", ""),
        };
        ops.map(one).collect::<Vec<_>>().join("; ")
    }
    show(steps.iter().flat_map(|step| step.ops))
}

#[track_caller]
pub(crate) fn check(phrases: &str, steps: &str, expected: &str) {
    assert_eq!(bound(phrases, steps), expected, "in {steps}");
}

#[track_caller]
pub(crate) fn refuse(phrases: &str, steps: &str, cause: &str) {
    let found = bound(phrases, steps);
    assert!(found.contains(cause), "{steps:.200} gives {found:.400}");
}
