//! Reads the hand-written Rust beside a generated suite: its phrases, generators and observers.

use std::collections::BTreeMap;
use std::path::Path;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use crate::bind::RustPhrase;
use crate::diagnostic::Diagnostic;
use crate::source::{Arena, Source};
use crate::spec::{Keyword, Step};

/// The public items of one file: `bindings/mod.rs`, which serves every spec, or one of its modules.
#[derive(Debug, Default)]
pub(crate) struct Module<'a> {
    /// Empty for `bindings/mod.rs`.
    name: String,
    pub(crate) functions: BTreeMap<String, Function>,
    pub(crate) phrases: Vec<RustPhrase<'a>>,
    structs: BTreeMap<String, Vec<Field>>,
    /// Constants and unit variants, as paths under the module.
    constants: Vec<Vec<String>>,
}

#[derive(Debug)]
pub(crate) struct Function {
    /// Under `bindings`, such as `doctor::p_mode`.
    pub(crate) name: String,
    pub(crate) parameters: Vec<Parameter>,
    /// The name of the type that it returns, in a `Result` or not.
    pub(crate) returns: Option<String>,
    pub(crate) is_fallible: bool,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    name: String,
    pub(crate) is_world: bool,
    pub(crate) is_borrowed: bool,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub(crate) name: String,
    /// Whether it is a collection of `String`s.
    pub(crate) holds_strings: bool,
}

/// The modules that one spec sees, its own first.
pub(crate) struct Bindings<'m>(pub(crate) Vec<&'m Module<'m>>);

/// Reads `bindings` under the suite's folder, and each `pub mod` that it declares. Keys are the modules' names.
pub(crate) fn read<'a>(
    arena: &'a Arena,
    root: &Path,
    suite: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> BTreeMap<String, Module<'a>> {
    let mut modules = BTreeMap::new();
    let mut wanted = vec![String::new()];
    while let Some(name) = wanted.pop() {
        let stem = format!("{suite}/bindings/{name}");
        let paths = [".rs", "/mod.rs"].map(|ending| format!("{}{ending}", stem.trim_end_matches('/')));
        let Some(path) = paths.iter().find(|path| root.join(path).exists()) else { continue };
        let parsed = Source::load(arena, root, path).and_then(|source| {
            let fault = |error: syn::Error| {
                Diagnostic::error("bindings", source, line_at(source, error.span()), error.to_string())
            };
            Ok((source, syn::parse_file(source.text).map_err(fault)?))
        });
        let Ok((source, file)) = parsed.map_err(|error| diagnostics.push(error)) else { continue };
        let mut module = Module { name: name.clone(), ..Module::default() };
        for item in &file.items {
            match item {
                syn::Item::Mod(inner) if name.is_empty() && inner.content.is_none() => {
                    wanted.push(inner.ident.unraw().to_string())
                }
                syn::Item::Fn(function) => {
                    diagnostics.extend(module.add_function(arena, source, function).err())
                }
                item => module.add_data(item),
            }
        }
        modules.insert(name, module);
    }
    modules
}

impl<'a> Module<'a> {
    fn add_data(&mut self, item: &syn::Item) {
        let name = |ident: &syn::Ident| ident.unraw().to_string();
        match item {
            syn::Item::Const(constant) if is_public(&constant.vis) => {
                self.constants.push(vec![name(&constant.ident)])
            }
            syn::Item::Enum(choice) if is_public(&choice.vis) => {
                let units = choice.variants.iter().filter(|variant| variant.fields.is_empty());
                self.constants.extend(units.map(|variant| vec![name(&choice.ident), name(&variant.ident)]));
            }
            syn::Item::Struct(structure) if is_public(&structure.vis) => {
                let fields =
                    structure.fields.iter().filter(|field| is_public(&field.vis)).filter_map(|field| {
                        let holds_strings = type_name(&field.ty)
                            .and_then(|(_, inner)| type_name(inner?))
                            .is_some_and(|(inner, _)| inner == "String");
                        Some(Field { name: name(field.ident.as_ref()?), holds_strings })
                    });
                self.structs.insert(name(&structure.ident), fields.collect());
            }
            _ => {}
        }
    }

    fn add_function(
        &mut self,
        arena: &'a Arena,
        source: &'a Source<'a>,
        item: &syn::ItemFn,
    ) -> Result<(), Diagnostic> {
        let ident = item.sig.ident.unraw().to_string();
        let returned = match &item.sig.output {
            syn::ReturnType::Type(_, returned) => type_name(returned),
            syn::ReturnType::Default => None,
        };
        let (is_fallible, returns) = match returned {
            Some((name, inner)) if name == "Result" => {
                (true, inner.and_then(type_name).map(|(name, _)| name))
            }
            other => (false, other.map(|(name, _)| name)),
        };
        let name = if self.name.is_empty() { ident.clone() } else { format!("{}::{ident}", self.name) };
        let function = Function {
            name,
            parameters: item.sig.inputs.iter().map(parameter).collect(),
            returns,
            is_fallible,
        };

        for heading in
            item.attrs.iter().filter_map(|attribute| heading(source, line_at(source, attribute.span())))
        {
            let statements: String =
                item.block.stmts.iter().map(|statement| statement.to_token_stream().to_string()).collect();
            let fault = match () {
                () if !is_public(&item.vis) => "the function of a phrase must be `pub`",
                () if item.sig.asyncness.is_some() => {
                    "the function of a phrase cannot be `async`: nothing would await it"
                }
                () if function.returns.is_some() => {
                    "the function of a phrase returns `Result<()>` or nothing; any other value would be ignored"
                }
                () if heading.keyword == Keyword::Then
                    && matches!(statements.replace(' ', "").as_str(), "" | "Ok(())") =>
                {
                    "the function of this THEN phrase asserts nothing, so it could never fail"
                }
                () => {
                    let keep = |text: &str| &*arena.get().alloc_str(text);
                    let holes = function.parameters.iter().filter(|parameter| !parameter.is_world);
                    let parameters = holes.map(|parameter| keep(&parameter.name)).collect();
                    self.phrases.push(RustPhrase { heading, function: keep(&function.name), parameters });
                    continue;
                }
            };
            return Err(Diagnostic::error("bindings", source, heading.text, fault));
        }
        if is_public(&item.vis) {
            self.functions.insert(ident, function);
        }
        Ok(())
    }

    fn path_of<'s>(&'s self, names: impl IntoIterator<Item = &'s str>) -> TokenStream {
        path([self.name.as_str()].into_iter().chain(names))
    }
}

impl Function {
    pub(crate) fn path(&self) -> TokenStream {
        path(self.name.split("::"))
    }
}

impl<'m> Bindings<'m> {
    pub(crate) fn function(&self, name: &str) -> Option<&'m Function> {
        self.0.iter().find_map(|module| module.functions.get(name))
    }

    /// The path and the public fields of a struct.
    pub(crate) fn observation(&self, name: &str) -> Option<(TokenStream, &'m [Field])> {
        self.0.iter().find_map(|module| Some((module.path_of([name]), module.structs.get(name)?.as_slice())))
    }

    /// The one constant or variant that a spec's `self_hosting` means: `SELF_HOSTING`, or `Mode::SelfHosting`.
    pub(crate) fn constant(&self, name: &str) -> Option<TokenStream> {
        let letters = |name: &str| name.replace('_', "").to_lowercase();
        self.0.iter().find_map(|module| {
            let fits = module
                .constants
                .iter()
                .filter(|path| path.last().is_some_and(|last| letters(last) == letters(name)));
            let [only] = fits.collect::<Vec<_>>()[..] else { return None };
            Some(module.path_of(only.iter().map(String::as_str)))
        })
    }

    pub(crate) fn paths(&self) -> Vec<TokenStream> {
        self.0.iter().map(|module| module.path_of([])).collect()
    }
}

/// `name` as Rust spells it, which for a keyword is `r#name`.
pub(crate) fn identifier(name: &str) -> Option<syn::Ident> {
    syn::parse_str(&format!("r#{name}"))
        .ok()
        .map(|raw| syn::parse_str(name).ok().filter(|_| name != "gen").unwrap_or(raw))
}

/// The name of the module or function that a capability or a property id gets.
pub(crate) fn rust_name(id: &str) -> String {
    id.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_")
}

fn path<'s>(names: impl Iterator<Item = &'s str>) -> TokenStream {
    let names = names.filter_map(identifier);
    quote!(crate::bindings #(::#names)*)
}

/// The phrase in a line such as ``/// THEN the total is `<n>` ``.
fn heading<'a>(source: &'a Source<'a>, line: &'a str) -> Option<Step<'a>> {
    let (keyword, text) = line.strip_prefix("///")?.trim().split_once(' ')?;
    let keyword = [Keyword::Given, Keyword::When, Keyword::Then]
        .into_iter()
        .find(|known| known.to_string() == keyword)?;
    Some(Step { source, keyword, continues: false, in_table: false, text, bullet: None, block: None })
}

fn line_at<'a>(source: &Source<'a>, span: proc_macro2::Span) -> &'a str {
    source.line(span.start().line as u32).trim()
}

fn parameter(argument: &syn::FnArg) -> Parameter {
    let syn::FnArg::Typed(typed) = argument else {
        return Parameter { name: "self".to_owned(), is_world: false, is_borrowed: false };
    };
    let name = match &*typed.pat {
        syn::Pat::Ident(pattern) => pattern.ident.unraw().to_string(),
        _ => "_".to_owned(),
    };
    let borrowed = match &*typed.ty {
        syn::Type::Reference(reference) => Some(&*reference.elem),
        _ => None,
    };
    let is_world = borrowed.and_then(type_name).is_some_and(|(name, _)| name == "World");
    Parameter { name, is_world, is_borrowed: borrowed.is_some() }
}

/// The last name of a type's path, and its first type argument.
fn type_name(of: &syn::Type) -> Option<(String, Option<&syn::Type>)> {
    let syn::Type::Path(path) = of else { return None };
    let last = path.path.segments.last()?;
    let first = match &last.arguments {
        syn::PathArguments::AngleBracketed(generics) => {
            generics.args.iter().find_map(|argument| match argument {
                syn::GenericArgument::Type(inner) => Some(inner),
                _ => None,
            })
        }
        _ => None,
    };
    Some((last.ident.to_string(), first))
}

fn is_public(visibility: &syn::Visibility) -> bool {
    !matches!(visibility, syn::Visibility::Inherited)
}
