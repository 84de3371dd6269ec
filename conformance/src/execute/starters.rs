//! Writes a project's first config, or a new spec. Neither overwrites a file.

use std::io::ErrorKind;
use std::path::Path;

use serde::Serialize;
use spec_codegen::inputs::relative;

use crate::answer::Refusal;
use crate::files;
use crate::project::{Project, config};

/// A file that was started.
#[derive(Default, Serialize)]
pub(crate) struct Created {
    pub(crate) path: String,
    /// The test runners that it sets up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) runners: Vec<&'static str>,
    pub(crate) notes: Vec<String>,
}

pub(super) fn config(project: &Project) -> Result<Created, Refusal> {
    let doctor::runners::StartingConfig { text, runners, notes } =
        doctor::runners::starting_config(project.root());
    create(project, config::FILE, &text)?;
    Ok(Created { path: config::FILE.to_owned(), runners, notes })
}

pub(super) fn spec(project: &Project, id: &str) -> Result<Created, Refusal> {
    let is_name = |part: &str| {
        part.starts_with(char::is_alphanumeric)
            && part.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter))
    };
    if !id.split('/').all(is_name) {
        return Err(Refusal::new("usage", format!("`{id}` cannot be the id of a spec")).with_help(
            "use letters, digits, `-` and `_`, with `/` between folders, such as `billing/refunds`",
        ));
    }
    let folders = [project.existing(project.spec_folders()), project.spec_folders()].concat();
    let folder = folders
        .first()
        .ok_or_else(|| Refusal::new("config", "`specs` in conformance.toml lists no folder"))?;
    let folder = Path::new(folder).join(id);
    // A spec's name has any case, and a second one would give its items the same ids.
    let names = project.root().join(&folder).read_dir().into_iter().flatten().flatten();
    let name = names.map(|entry| entry.file_name()).find(|name| name.eq_ignore_ascii_case("spec.md"));
    let path = relative(project.root(), &project.root().join(folder).join(name.unwrap_or("spec.md".into())));
    create(project, &path, &include_str!("starter-spec.md").replace("{id}", id))?;
    Ok(Created { path, ..Created::default() })
}

fn create(project: &Project, path: &str, text: &str) -> Result<(), Refusal> {
    files::create(&project.root().join(path), text.as_bytes()).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists if project.root().join(path).symlink_metadata().is_ok() => {
            Refusal::failure("exists", format!("{path} already exists, and is left as it is"))
        }
        _ => Refusal::cannot_write(path, &error),
    })
}
