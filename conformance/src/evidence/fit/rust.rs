//! Rust's results: a binary, and a path such as `cart::tests::adds` that starts at its root file.

use doctor::index::Test;
use doctor::source::{joined, split};

use super::{EXACT, Fit, Matcher, home_of};
use crate::evidence::packages::Packages;
use crate::evidence::report::Case;

/// A chain of `#[path]` attributes is followed this far, so that a cycle ends.
const MAX_MOUNTS: usize = 8;

pub(super) fn fit(matcher: Matcher, test: &Test, case: &Case) -> Option<Fit> {
    let (file, mut titles) = mounted(matcher.packages, &test.path);
    titles.extend(test.titles());
    let reported: Vec<&str> = case.name.split("::").collect();
    let holds_more = test.is_group || test.is_parametrized;
    reported.windows(titles.len()).enumerate().find_map(|(start, window)| {
        let is_inside = start + titles.len() < reported.len();
        let is_same =
            window.iter().zip(&titles).all(|(a, b)| a.trim_start_matches("r#") == b.trim_start_matches("r#"));
        if !is_same || is_inside && !holds_more {
            return None;
        }
        Some(Fit { place: binary_fit(matcher, file, &reported[..start], case)?, is_inside })
    })
}

/// The name that a result gives for the file at `path`, as its module or its binary. It may be empty.
pub(super) fn place_name<'p>(packages: &'p Packages, path: &'p str) -> &'p str {
    let (file, _) = mounted(packages, path);
    let is_renamed = packages.crate_of(file).is_some_and(|(_, manifest)| manifest.declares(split(file).1));
    if is_renamed || home_of(file) == "lib" { "" } else { home_of(file) }
}

/// The file whose module holds that of `path`, and the modules between, after `#[path]` attributes.
fn mounted<'p>(packages: &'p Packages, path: &'p str) -> (&'p str, Vec<&'p str>) {
    let (mut file, mut modules) = (path, Vec::new());
    while let Some((outer, module)) = packages.mount_of(file).filter(|_| modules.len() < MAX_MOUNTS) {
        modules.insert(0, module);
        file = outer;
    }
    (file, modules)
}

/// How surely `file` is the module `modules` of the binary that `case` ran in.
fn binary_fit(matcher: Matcher, file: &str, modules: &[&str], case: &Case) -> Option<usize> {
    // The folder of the root file, if `file` is not the root file itself.
    let root_folder = match modules {
        [] => None,
        _ => {
            let module_path = file.strip_suffix("/mod.rs").or(file.strip_suffix(".rs"))?;
            let folder = module_path.strip_suffix(&modules.join("/").replace("r#", ""))?;
            Some(if folder.is_empty() { folder } else { folder.strip_suffix('/')? })
        }
    };
    let root_like = |root: &str| root_folder.map_or(file.to_owned(), |folder| joined(folder, split(root).1));
    let package = matcher.packages.crate_of(file);
    match (&case.file, package) {
        (Some(root), _) => {
            // Every package has a `src/lib.rs`, so the crate's name must agree too.
            let is_common = matches!(root.as_str(), "src/lib.rs" | "src/main.rs");
            let is_other = is_common && package.is_some_and(|(_, manifest)| !manifest.has_crate(&case.class));
            matcher.path_fit(&root_like(root), root, case).filter(|_| !is_other)
        }
        (None, Some((folder, manifest))) if !case.class.is_empty() => {
            let mut roots = manifest.roots_of(&case.class).into_iter();
            roots.any(|root| joined(folder, &root) == root_like(&root)).then_some(EXACT)
        }
        (None, _) => (root_folder.is_some() || is_usual_root(file)).then_some(0),
    }
}

fn is_usual_root(file: &str) -> bool {
    home_of(file) == "lib" || matches!(split(split(file).0).1, "tests" | "bin" | "examples" | "benches")
}
