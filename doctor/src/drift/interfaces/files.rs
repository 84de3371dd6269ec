//! Looks for the files that §I names, in the tree and in the source.

use globset::GlobBuilder;

use super::claims::Claim;
use crate::drift::Verdict;
use crate::drift::project::{File, Project, Role, extension_of, looks_like_file, name_of};
use crate::drift::report::Judgement;

pub(super) fn judge(project: &Project, path: &str, claim: &Claim) -> Judgement {
    let pattern = regex!(r"<[^>]*>|\$?\{[^},]*\}|…|\.\.\.").replace_all(path.trim_start_matches("./"), "*");
    let is_pattern = pattern.contains(['*', '{']);
    let found = match pattern.strip_suffix('/') {
        Some(folder) if !is_pattern => project.under(folder).next(),
        _ if is_pattern => matching(project, &pattern),
        _ => find(project, path).or_else(|| project.source_of(path)).or_else(|| module(project, path)),
    };
    if let Some(file) = found {
        return Verdict::Match.because("it is in the tree").at([file.place(0)]);
    }
    // The program may read or write it when it runs. Source that names a source file only misses it too.
    let name = name_of(pattern.trim_end_matches('/'));
    let is_source = Role::of_extension(extension_of(name)).is_some_and(Role::is_source);
    let mut mentions = project.mentions(name).filter(|it| it.file.role != Role::Config && !is_source);
    if let Some(mention) =
        mentions.find(|it| !it.before.ends_with(['-', '.']) && (name.contains('.') || it.is_quoted()))
    {
        return Verdict::Match.because("the source names it").at([mention.place()]);
    }
    if is_pattern || path.ends_with('/') || path.starts_with(['/', '~', '$']) || path.contains("..") {
        Verdict::Unchecked
            .because("it is not in the tree, but its path may be put together when the program runs")
    } else if project.ignores(&pattern) {
        Verdict::Unchecked.because("git ignores it, so it need not be in the tree")
    } else if !claim.is_labelled && project.is_foreign_language(extension_of(name)) {
        Verdict::Unchecked.because("the project has no source in this language, so it may be another's")
    } else if !claim.is_labelled && !looks_like_file(path) {
        Verdict::Unchecked.because("it may not be the name of a file")
    } else {
        Verdict::Missing.because("it is not in the tree, and the source does not name it")
    }
}

/// The file of the project whose path is `path`, or ends with it.
pub(super) fn find<'p>(project: &'p Project, path: &str) -> Option<&'p File> {
    project
        .ending_with(path.trim_start_matches("./").trim_start_matches('/'))
        .min_by_key(|file| file.path.len())
}

/// The script that is run as `program`, which may leave out its `.sh`.
pub(super) fn script<'p>(project: &'p Project, program: &str) -> Option<&'p File> {
    find(project, program).or_else(|| find(project, &format!("{program}.sh")))
}

/// The file or folder behind a dotted name such as `shop.app`.
fn module<'p>(project: &'p Project, name: &str) -> Option<&'p File> {
    let path = (!looks_like_file(name)).then(|| name.replace('.', "/"))?;
    project.source_of(&path).or_else(|| project.under(&path).next())
}

fn matching<'p>(project: &'p Project, pattern: &str) -> Option<&'p File> {
    let pattern = format!("**/{}{{,/**}}", pattern.trim_end_matches('/'));
    let glob = GlobBuilder::new(&pattern)
        .literal_separator(true)
        .empty_alternates(true)
        .build()
        .ok()?
        .compile_matcher();
    project.files.iter().find(|file| glob.is_match(&file.path))
}
