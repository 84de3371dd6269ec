//! The static data that a generated suite consists of. Generated files import all of this.

use std::fmt::Display;
use std::str::FromStr;

pub use spec_codegen::script::Is::*;
pub use spec_codegen::script::Json::*;
pub use spec_codegen::script::Op::*;
pub use spec_codegen::script::Part::*;
pub use spec_codegen::script::Presence::*;
pub use spec_codegen::script::Step;
pub use spec_codegen::script::Stream::*;
pub use spec_codegen::script::Text::*;

pub use self::Check::*;
pub use super::trials::Trials;
pub use crate::runtime::Function;

/// A whole suite. Paths are relative to the project root.
pub struct Suite {
    /// The project root, from the folder of the suite's package.
    pub root: &'static str,
    /// The folders of specs that it was made from.
    pub folders: &'static [&'static str],
    /// The other files that it was made from.
    pub files: &'static [&'static str],
    /// Its own folder, which holds the bindings that it was made from.
    pub folder: &'static str,
    /// The digest that those had.
    pub digest: &'static str,
    /// The command that regenerates it.
    pub regenerate: &'static str,
    /// The folder of fixtures.
    pub fixtures: &'static str,
    /// For each command of a scenario.
    pub timeout_ms: u64,
    /// The environment variables that scenarios get.
    pub pass_env: &'static [&'static str],
    /// Each configured program's name and command.
    pub programs: &'static [(&'static str, &'static str)],
    /// Each binary of the package that has `required-features`, and whether those are on.
    pub gated: &'static [(&'static str, bool)],
    /// The errors in the specs, each of which fails the suite.
    pub errors: &'static [&'static str],
    /// Its specs.
    pub specs: &'static [&'static Spec],
    /// The functions of its Rust phrases, sorted by name.
    pub functions: &'static [Function],
}

/// The items of one spec.
pub struct Spec {
    /// The spec's file.
    pub path: &'static str,
    /// Its items, in runs that compile apart.
    pub parts: &'static [&'static [Item]],
}

/// One contract item, and so one test.
pub struct Item {
    /// The test's name.
    pub id: &'static str,
    /// Its line in the spec.
    pub line: u32,
    /// The fingerprint of its text, as `conformance.lock` has it.
    pub fingerprint: &'static str,
    /// The ids of the properties that must pass as well.
    pub properties: &'static [&'static str],
    /// Its own check.
    pub check: Check,
}

/// How an item is checked.
pub enum Check {
    /// By running its steps.
    Steps(&'static [Step<'static>]),
    /// By judging generated cases.
    Property(fn(&Trials) -> Result<(), String>),
    /// By its properties alone.
    Derived,
    /// The suite cannot check it: the spec line at fault, and why.
    Unbound(u32, &'static str),
}

/// The value of a hole, as the type that a Rust phrase asks for.
pub fn parse<T: FromStr<Err: Display>>(value: &str) -> Result<T, String> {
    value.parse().map_err(|error| format!("`{value}` is not a valid {}: {error}", std::any::type_name::<T>()))
}
