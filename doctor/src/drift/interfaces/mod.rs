//! Compares the things that §I names with those that the code has.

use super::project::Project;
use super::spec::Spec;
use super::{Finding, Section, Verdict};

pub(super) fn check(spec: &Spec, _: &Project) -> Vec<Finding> {
    let unchecked = || Verdict::Unchecked.because("no framework is recognised");
    let lines = spec.interfaces.iter().map(|line| (line.text, line.topic));
    lines.map(|(text, _)| unchecked().on(Section::I, text, spec.source.line_of(text))).collect()
}
