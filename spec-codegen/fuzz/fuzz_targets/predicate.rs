//! Any predicate cell parses, or has a fault that points into it.

#![no_main]

libfuzzer_sys::fuzz_target!(|cell: &str| {
    if let Err(fault) = spec_codegen::predicate::check_syntax(cell) {
        let (whole, part) = (cell.as_bytes().as_ptr_range(), fault.at.as_bytes().as_ptr_range());
        assert!(whole.start <= part.start && part.end <= whole.end);
    }
});
