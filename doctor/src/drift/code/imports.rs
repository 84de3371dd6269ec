//! Finds what a name means when another file defines it.
//!
//! No build configuration is read: a module's name is matched against the ends of paths, and the
//! nearest file wins.

use super::outline::Value;
use super::{Expr, Module};
use crate::drift::project::{ends_with_path, folder_of};
use crate::source::Language;
use crate::source::joined;

impl<'a> Expr<'a> {
    /// What `name` means in the module that this file calls `module`; with no name, that module.
    pub(super) fn imported(self, module: &str, name: Option<&str>) -> Vec<Self> {
        if self.language() == Language::Rust {
            return name.map(|name| self.rust_item(module, name)).unwrap_or_default();
        }
        let root = self.find_module(module);
        let Some(name) = name else { return root.into_iter().collect() };
        let submodule =
            || self.find_module(&format!("{}.{name}", module.strip_suffix('.').unwrap_or(module)));
        let values = root.filter(|root| root.file().path != self.file().path).map(|root| root.exported(name));
        match values.unwrap_or_default() {
            values if values.is_empty() && self.language() == Language::Python => {
                submodule().into_iter().collect()
            }
            values => values,
        }
    }

    /// What this file, or for Go its package, gives others under `name`.
    pub(crate) fn exported(self, name: &str) -> Vec<Self> {
        self.nested(|| {
            if self.language() == Language::Go {
                return self.package_files(name).into_iter().flat_map(|file| file.top_level(name)).collect();
            }
            let mut values = self.top_level(name);
            if values.is_empty() && name != "default" {
                values.extend(self.top_level("default").into_iter().filter_map(|object| object.entry(name)));
                values.extend(self.through_wildcards(name));
            }
            values
        })
    }

    /// What a name means that this file does not bind.
    pub(super) fn unbound(self, name: &str) -> Vec<Self> {
        match self.language() {
            Language::Go => self.exported(name),
            Language::Rust if self.file().text.contains("::*") => self.rust_item("", name),
            _ => self.through_wildcards(name),
        }
    }

    fn top_level(self, name: &str) -> Vec<Self> {
        let bindings = self.module.outline().bindings.get(name).into_iter().flatten();
        let last = bindings.rev().find(|it| it.scope.end == usize::MAX && !matches!(it.value, Value::Unset));
        last.map(|binding| self.values_of(name, binding)).unwrap_or_default()
    }

    /// Only modules that have the name are entered, so that a ring of wildcards is not walked for nothing.
    fn through_wildcards(self, name: &str) -> Vec<Self> {
        let modules = self.module.outline().wildcards.iter().filter_map(|module| self.find_module(module));
        modules
            .filter(|module| module.file().text.contains(name))
            .flat_map(|module| module.top_level(name))
            .collect()
    }

    /// The files of this Go package in which `name` occurs.
    pub(super) fn package_files(self, name: &str) -> Vec<Self> {
        let folder = folder_of(&self.file().path);
        let holding = self.code.holding(Language::Go, name).into_iter();
        let declares = |module: &&Module| {
            let after = |(at, _): (usize, &str)| &module.file.text[at + name.len()..];
            let before = |at: usize| &module.file.text[..at];
            module.file.text.match_indices(name).any(|hit| {
                ["func ", "var ", "type ", ") "].iter().any(|keyword| before(hit.0).ends_with(keyword))
                    || after(hit).trim_start_matches(' ').starts_with(['=', ':'])
            })
        };
        let siblings = holding.filter(|module| folder_of(&module.file.path) == folder).filter(declares);
        siblings.filter_map(|module| self.code.root_of(module)).collect()
    }

    fn find_module(self, name: &str) -> Option<Self> {
        let here = folder_of(&self.file().path);
        let module = match self.language() {
            Language::Go => {
                // A path with no slash is in the standard library.
                let is_it = |module: &&Module| {
                    name.contains('/') && ends_with_path(name, folder_of(&module.file.path))
                };
                let in_module = |module: &&Module| {
                    let inner = name.split_once('/').map_or(name, |(_, inner)| inner);
                    let folder = folder_of(&module.file.path);
                    folder.split_once('/').is_some_and(|(_, folder)| ends_with_path(inner, folder))
                };
                let packages = || self.code.modules.iter().filter(|module| module.language == Language::Go);
                let longest = |module: &&Module| folder_of(&module.file.path).len();
                packages()
                    .filter(is_it)
                    .max_by_key(longest)
                    .or_else(|| packages().filter(in_module).max_by_key(longest))
            }
            Language::Python => {
                let path = name.trim_start_matches('.').replace('.', "/");
                let ups = name.len() - name.trim_start_matches('.').len();
                let path =
                    if ups == 0 { path } else { joined(here, &format!("{}{path}", "../".repeat(ups - 1))) };
                self.nearest_file(&path, &[".py", "/__init__.py"], ups > 0)
            }
            _ => {
                const ENDINGS: [&str; 10] =
                    [".ts", ".js", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts", "/index.ts", "/index.js"];
                let name = ENDINGS[..8].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
                if name.starts_with('.') {
                    self.nearest_file(&joined(here, name), &ENDINGS, true)
                } else {
                    // An alias such as `@/routes/users` stands for some folder of the project.
                    let path = name.trim_start_matches(['@', '~', '#', '/']);
                    path.contains('/').then(|| self.nearest_file(path, &ENDINGS, false)).flatten().or_else(
                        || (path != name).then(|| self.nearest_file(path, &ENDINGS, false)).flatten(),
                    )
                }
            }
        };
        self.code.root_of(module?)
    }

    fn nearest_file(self, stem: &str, endings: &[&str], is_exact: bool) -> Option<&'a Module<'a>> {
        let paths: Vec<String> = endings
            .iter()
            .map(|ending| format!("{stem}{ending}").trim_start_matches('/').to_owned())
            .collect();
        let fitting = paths.iter().flat_map(|path| {
            self.code.project.ending_with(path).filter(move |file| !is_exact || file.path == *path)
        });
        let others = fitting.filter(|file| file.path != self.file().path);
        let modules = &self.code.modules;
        let index =
            others.filter_map(|file| modules.binary_search_by_key(&&file.path, |it| &it.file.path).ok());
        index.map(|index| &modules[index]).min_by_key(|module| std::cmp::Reverse(self.closeness(module)))
    }

    /// How many folders this file shares with `other`, and then how shallow `other` is.
    fn closeness(self, other: &Module) -> (usize, isize) {
        let shared = self.file().path.split('/').zip(other.file.path.split('/')).take_while(|(a, b)| a == b);
        (shared.count(), -(other.file.path.matches('/').count() as isize))
    }

    /// The Rust function, constant or type `path::name`: the one whose own path ends most like `path`.
    pub(super) fn rust_item(self, path: &str, name: &str) -> Vec<Self> {
        let is_relative = |part: &&str| matches!(*part, "" | "crate" | "super" | "self" | "Self");
        let mut wanted: Vec<&str> = path.split("::").filter(|part| !is_relative(part)).collect();
        if let Some(first) = wanted.first_mut() {
            let aliases = self.module.outline().bindings.get(first).into_iter().flatten();
            *first = aliases
                .filter_map(|it| match it.value {
                    Value::Import { name, .. } => name,
                    _ => None,
                })
                .next()
                .unwrap_or(first);
        }
        let keywords: &[&str] = match name.starts_with(char::is_uppercase) {
            true => &["struct", "enum", "const", "static"],
            false => &["fn"],
        };
        let mut items = Vec::new();
        for module in keywords
            .iter()
            .flat_map(|keyword| self.code.holding(Language::Rust, &format!("{keyword} {name}")))
        {
            let file_path = module.file.path.replace('-', "_");
            let mut parts: Vec<&str> = file_path.trim_end_matches(".rs").split('/').collect();
            parts.retain(|part| !matches!(*part, "src" | "mod" | "lib" | "main"));
            let could_own = |owner: &&str| {
                let is_declared = |keyword| module.file.text.contains(&format!("{keyword} {owner}"));
                // A package's binary knows its library by a name that no path shows.
                let is_library = wanted.len() == 1
                    && module.file.path.ends_with("lib.rs")
                    && self.file().path.ends_with("main.rs");
                parts.contains(owner)
                    || ["impl", "mod", "for"].into_iter().any(is_declared)
                    || (is_library && !owner.starts_with(char::is_uppercase))
            };
            let Some(root) = wanted.last().is_none_or(could_own).then(|| self.code.root_of(module)).flatten()
            else {
                continue;
            };
            for binding in module.outline().bindings.get(name).into_iter().flatten() {
                let Value::Is(node) = binding.value else { continue };
                let owner = root.at(node).rust_owner();
                let is_method = owner.is_some_and(|owner| owner.starts_with(char::is_uppercase));
                let fits = match wanted.last() {
                    Some(last) if is_method || last.starts_with(char::is_uppercase) => owner == Some(last),
                    Some(_) => true,
                    None => is_method == (path == "Self"),
                };
                let own_path = parts.iter().copied().chain(owner).rev();
                let likeness =
                    own_path.zip(wanted.iter().rev()).take_while(|(own, wanted)| own == *wanted).count();
                items.extend(fits.then(|| ((likeness, self.closeness(module)), root.at(node))));
            }
        }
        let best = items.iter().map(|(rank, _)| *rank).max();
        items.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, item)| item).collect()
    }

    /// The name of the `impl` or inline module that holds an item.
    fn rust_owner(self) -> Option<&'a str> {
        let mut outer = std::iter::successors(self.parent(), |outer| outer.parent()).take(3);
        let block = outer.find(|outer| matches!(outer.kind(), "impl_item" | "mod_item"))?;
        block.field("name").or_else(|| block.field("type"))?.text().split('<').next()
    }
}
