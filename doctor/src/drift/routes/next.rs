//! Next.js: routes that are the paths of files, in the app router and the pages router.

use super::{METHODS, Route};
use crate::drift::code::{Code, Expr};
use crate::drift::project::{File, Project, Role, folder_of, name_of};
use crate::source::Language;

pub(super) fn routes<'a>(code: &'a Code<'a>) -> Vec<Route<'a>> {
    let project = code.project;
    let mut routes = Vec::new();
    for file in
        project.files.iter().filter(|file| file.role == Role::Source(Language::Script) && !file.is_test)
    {
        if let Some((Kind::Page, path)) = located(project, file) {
            let (method, place) = (Some("GET".to_owned()), file.place(0));
            // §I rarely lists pages, so they are found when it does and never called extra.
            routes.push(Route { method, path, is_adrift: false, is_hidden: true, handler: None, place });
        }
    }
    let is_handler = |file: &File| located(project, file).is_some_and(|(kind, _)| kind != Kind::Page);
    for root in code.files(Language::Script, is_handler) {
        let Some((kind, path)) = located(project, root.file()) else { continue };
        let found = if kind == Kind::Methods { exported_methods(root) } else { compared_methods(root) };
        routes.extend(found.into_iter().map(|route| Route { path: path.clone(), ..route }));
    }
    routes
}

#[derive(PartialEq)]
enum Kind {
    Page,
    /// A `route.ts`, which exports a function for each method.
    Methods,
    /// A file under `pages/api`, whose one function gets every method.
    Handler,
}

/// What kind of route a file is, and its path.
fn located(project: &Project, file: &File) -> Option<(Kind, String)> {
    let in_app = regex!(r"^(?:(.*?)/)??(?:src/)?app/((?:.*/)?)(route|page)\.[jt]sx?$");
    let in_pages = regex!(r"^(?:(.*?)/)??(?:src/)?pages/(.*?)(?:(?:^|/)?(?-u:\b)index)?\.[jt]sx?$");
    let parts = in_app.captures(&file.path).or_else(|| in_pages.captures(&file.path))?;
    let kind = match parts.get(3).map(|name| name.as_str()) {
        Some("route") => Kind::Methods,
        None if parts[2].split('/').next() == Some("api") => Kind::Handler,
        _ => Kind::Page,
    };
    let is_private = parts[2].split('/').any(|segment| segment.starts_with('_'));
    if is_private || !is_next(project, file, &kind) {
        return None;
    }
    let is_in_url = |segment: &&str| !segment.is_empty() && !segment.starts_with(['(', '@']);
    Some((kind, format!("/{}", parts[2].split('/').filter(is_in_url).collect::<Vec<_>>().join("/"))))
}

/// Other frameworks have a `pages` folder too, so the nearest `package.json` decides, if there is one.
fn is_next(project: &Project, file: &File, kind: &Kind) -> bool {
    let manifests: Vec<&File> = project.above(&file.path, "package.json").collect();
    let is_unmistakable = *kind != Kind::Page || name_of(&file.path).starts_with("page.");
    manifests.iter().any(|manifest| manifest.text.contains("\"next\""))
        || (is_unmistakable && manifests.iter().all(|manifest| !manifest.text.contains("ependencies")))
        || project.ending_with("next.config.js").any(|config| file.path.starts_with(folder_of(&config.path)))
}

fn exported_methods(root: Expr<'_>) -> Vec<Route<'_>> {
    let mut routes = Vec::new();
    for export in root.children().into_iter().filter(|child| child.kind() == "export_statement") {
        // What a function or a value holds is no part of the list of names.
        let head = export.text().split(['(', '=']).next().unwrap_or_default();
        let names: Vec<&str> = head.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        for method in METHODS.into_iter().filter(|method| names.contains(method)) {
            routes.push(Route::new(export, Some(method.to_owned()), root.exported(method).first().copied()));
        }
        routes.extend(head.starts_with("export *").then(|| Route::new(export, None, None)));
    }
    routes
}

/// The methods that the handler compares the request's with, where it turns the others away; else any.
fn compared_methods(root: Expr<'_>) -> Vec<Route<'_>> {
    let text = root.text();
    let handler = root.exported("default").first().copied();
    let is_named =
        |method: &&str| ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{method}{quote}")));
    let methods =
        METHODS.into_iter().filter(|_| text.contains(".method") && text.contains("405")).filter(is_named);
    let mut methods: Vec<Option<String>> = methods.map(|method| Some(method.to_owned())).collect();
    methods.extend(methods.is_empty().then_some(None));
    methods.into_iter().map(|method| Route::new(handler.unwrap_or(root), method, handler)).collect()
}
