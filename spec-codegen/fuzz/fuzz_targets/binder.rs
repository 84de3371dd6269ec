//! Any spec binds or says why not, and what binds runs and asserts something. `%%%` starts its `steps.md`.

#![no_main]

use spec_codegen::contract::{Check, Contract, Problem};
use spec_codegen::script::Op;
use spec_codegen::source::Arena;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (spec, phrases) = text.split_once("%%%").unwrap_or((text, ""));
    let arena = Arena::new();
    let contract = Contract::of_texts(&arena, spec, phrases);
    for item in contract.items() {
        match item.check() {
            // Beside a property, steps need not prove anything.
            Ok(Check::Steps(steps)) if item.properties().is_empty() => {
                let has =
                    |test: fn(&Op) -> bool| steps.iter().flat_map(|step| step.ops).any(|op| op.any(&test));
                assert!(has(|op| matches!(op, Op::Run(_) | Op::RunLine(_) | Op::Script(..))));
                assert!(has(|op| op.to_string().starts_with("check")));
                item.mutants();
            }
            Err(Problem::Unbound(unbound)) => _ = (item.diagnose(&unbound), item.unread_steps()),
            _ => {}
        }
    }
});
