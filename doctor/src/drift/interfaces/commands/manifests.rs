//! The names under which a package's manifest installs its programs.

use crate::drift::project::Project;

const PYTHON: [&str; 3] = ["pyproject.toml", "setup.py", "setup.cfg"];

/// Whether the manifest of the package that holds `path` has a program called `name`.
pub(super) fn installs(project: &Project, path: &str, name: &str) -> bool {
    let points_at_code =
        |target: &str| target.contains(':') || target.ends_with("js") || target.ends_with(".ts");
    let says_so = |(key, value)| (key, value) == ("name", name) || (key == name && points_at_code(value));
    let manifests = ["Cargo.toml", "package.json"].into_iter().chain(PYTHON);
    manifests
        .filter_map(|manifest| project.above(path, manifest).next())
        .any(|it| pairs(&it.text).any(says_so))
}

/// The file and the function in a Python package's `name = "module:function"`.
pub(super) fn entry_point<'p>(project: &'p Project, name: &str) -> Option<(&'p str, &'p str)> {
    let manifests = PYTHON.into_iter().flat_map(|manifest| project.ending_with(manifest));
    let targets = manifests.flat_map(|it| pairs(&it.text)).filter(|&(key, _)| key == name);
    targets.filter_map(|(_, target)| target.split_once(':')).find_map(|(module, function)| {
        let file = project.ending_with(&format!("{}.py", module.replace('.', "/"))).next()?;
        Some((file.path.as_str(), function))
    })
}

/// Each word of a manifest with the next on its line, which covers keys and values in all their formats.
fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().flat_map(|line| {
        let words = line.split([' ', '"', '\'', '=', ',', '{', '}']).filter(|it| !matches!(*it, "" | ":"));
        words.clone().zip(words.skip(1))
    })
}
