//! Signs that a file which a task names lives outside the tree: on a user's machine, in a build, in another repository.

use crate::drift::project::{Mention, Project, Role, extension_of, folder_of, is_among, name_of};

const BUILD_FOLDERS: &str = "dist build out target result coverage node_modules _site _build .next";

pub(super) fn is_elsewhere(path: &str, spec: &str, project: &Project) -> bool {
    is_a_users(path, spec, project)
        || is_built(path, project)
        || is_a_librarys(path, project)
        || is_a_dependency(path, project)
        || is_another_repositorys(path, spec, project)
}

/// Whether it is data or settings that the spec or the code places in a home or system folder.
fn is_a_users(path: &str, spec: &str, project: &Project) -> bool {
    let is_outside = |before: &str| {
        regex!(
            r#"(?:~|\$\{?(?:HOME|XDG_[A-Z_]+)|(?:^|[ "'`=(])/(?:etc|var|usr|run|tmp))[}"]*/(?:[^ "'`]*/)?$"#
        )
        .is_match(before)
    };
    let in_spec = |line: &str| line.match_indices(path).any(|(at, _)| is_outside(&line[..at]));
    matches!(Role::of_extension(extension_of(path)), Some(Role::Data | Role::Config))
        && (spec.lines().any(in_spec) || project.mentions(path).any(|it| is_outside(it.before)))
}

/// Whether it lies in a build's folder that the tree does not have, or a script's command writes it.
fn is_built(path: &str, project: &Project) -> bool {
    let is_output = |folder: &str| is_among(folder, BUILD_FOLDERS) && project.under(folder).next().is_none();
    let writes = regex!(r#"(?: >>? *| -o | --out[a-z-]*[ =])["']?(?:[^ "']*/)?$"#);
    let in_scripts = || project.mentions(name_of(path)).filter(|it| !it.file.role.is_source());
    folder_of(path).split('/').any(is_output) || in_scripts().any(|it| writes.is_match(it.before))
}

/// Whether code loads it from a variable's place and a folder that is not here, as in `$LIBS/assert/load.sh`.
fn is_a_librarys(path: &str, project: &Project) -> bool {
    let place = regex!(r#"\$\{?[A-Z_]*(?:LIB|PREFIX|HOME)[A-Z_]*[}"]*/(?:[^ "']*/)?([^ "'/]+)/$"#);
    let mut folders = project.mentions_anywhere(path).filter_map(|it| place.captures(it.before));
    folders.any(|folder| project.under(&folder[1]).next().is_none())
}

/// Whether it is the name of a package that the project depends on, as `Stripe.js` is.
fn is_a_dependency(path: &str, project: &Project) -> bool {
    let is_package = |it: Mention| {
        name_of(&it.file.path) == "package.json"
            && regex!(r#"^(?:[.-]js)?": "[~^0-9]"#).is_match(it.after)
            && it.before.ends_with(['"', '/'])
    };
    path.strip_suffix(".js").is_some_and(|stem| project.mentions(&stem.to_lowercase()).any(is_package))
}

/// Whether its path starts with a name that is no folder here, and that the spec gives to a repository.
fn is_another_repositorys(path: &str, spec: &str, project: &Project) -> bool {
    let Some((first, _)) = path.split_once('/') else { return false };
    let repositories = regex!(
        r"(?:\.\./|git(?:hub|lab)(?:\.com)?[/:][0-9A-Za-z_.-]+/)([0-9A-Za-z_-]+)"
        r"|([0-9A-Za-z_-]+)`? repo(?:sitory)?(?-u:\b)"
    );
    project.under(first).next().is_none()
        && repositories
            .captures_iter(spec)
            .any(|it| it.iter().skip(1).flatten().any(|name| name.as_str() == first))
}
