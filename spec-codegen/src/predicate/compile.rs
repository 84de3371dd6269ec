//! Compiles a property's cells to a Rust closure. The bindings only observe: all judging comes from the cell.

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::cell::{self, Predicate};
use super::{Expr, Fault};
use crate::bindings::{Bindings, Field, Function, Parameter, identifier};
use crate::diagnostic::nearest;
use crate::spec::Property;

type Code<'a> = Result<TokenStream, Fault<'a>>;

/// The text of a `fn(&Trials) -> Result<(), String>` that checks `property` through `observer`.
pub(crate) fn compile<'a>(
    property: &Property<'a>,
    observer: &Function,
    bindings: &Bindings,
) -> Result<String, Fault<'a>> {
    let observation = observer.returns.as_deref().and_then(|name| bindings.observation(name));
    let (structure, fields) = observation.ok_or_else(|| {
        Fault::new(
            property.name,
            format!("`{}` must return a struct of its module that has named fields", property.name),
        )
    })?;
    let mut compiler =
        Compiler { bindings, fields: &[], variables: Vec::new(), premises: Vec::new(), observes: false };
    let generators = cell::generators(property.generator)?;
    let strategies = generators.iter().map(|generator| match generator {
        Expr::Name(name) => compiler.call(name, &[]),
        Expr::Call(name, arguments) => compiler.call(name, arguments),
        _ => Err(Fault::new(
            property.generator,
            "a generator is a call of a function that returns a proptest strategy",
        )),
    });
    let strategies = strategies.collect::<Result<Vec<_>, _>>()?;
    let wanted = observer.parameters.iter().filter(|parameter| !parameter.is_world).count();
    if wanted != strategies.len() {
        let message = format!(
            "this cell has {} generators, but `{}` takes {wanted} cases",
            strategies.len(),
            property.name
        );
        return Err(Fault::new(property.generator, message));
    }

    compiler.fields = fields;
    let verdict = match cell::predicate(property.predicate)? {
        Predicate::Logic(predicate) => compiler.value(&predicate)?,
        Predicate::Rust(text) => compiler.rust(text)?,
    };
    if !compiler.observes {
        let message = format!(
            "this predicate names nothing that `{}` observes, so no program could fail it",
            property.name
        );
        return Err(Fault::new(property.predicate, message));
    }

    let cases: Vec<_> = (0..wanted).map(|at| format_ident!("case_{at}")).collect();
    let mut unpassed = cases.iter();
    let arguments =
        observer.parameters.iter().map(|parameter| match (parameter.is_world, parameter.is_borrowed) {
            (true, _) => quote!(__trial.world()),
            (false, borrowed) => {
                let case = unpassed.next();
                if borrowed { quote!(&#case) } else { quote!(#case) }
            }
        });
    let (observe, attempt) = (observer.path(), observer.is_fallible.then(|| quote!(?)));
    let labels = fields.iter().map(|field| &field.name);
    let names: Vec<_> = fields.iter().filter_map(|field| identifier(&field.name)).collect();
    let premises = &compiler.premises;
    let closure = quote! {
        |trials| conformance::property::check(trials, (#(#strategies,)*), &[#(#premises),*], |(#(#cases,)*), __trial| {
            let #structure { #(#names,)* .. } = #observe(#(#arguments),*) #attempt;
            __trial.observed(&[#((#labels, &#names)),*]);
            Ok(#verdict)
        })
    };
    Ok(closure.to_string())
}

struct Compiler<'c, 'a> {
    bindings: &'c Bindings<'c>,
    fields: &'c [Field],
    /// Those of the enclosing quantifiers.
    variables: Vec<&'a str>,
    /// What has to be true in some case, or else a part of the predicate was never put to the test.
    premises: Vec<String>,
    observes: bool,
}

impl<'a> Compiler<'_, 'a> {
    fn value(&mut self, expr: &Expr<'a>) -> Code<'a> {
        Ok(match expr {
            Expr::Name(name) => self.name(name)?,
            Expr::Number(number) => number
                .parse::<Literal>()
                .map(|number| quote!(#number))
                .map_err(|_| Fault::new(number, "this is not a number"))?,
            Expr::Text(text) => quote!(#text),
            Expr::Field(owner, field) => {
                let (owner, field) = (self.operand(owner)?, rust_name(field)?);
                quote!(#owner.#field)
            }
            Expr::Call(name, arguments) => self.call(name, arguments)?,
            Expr::Method(owner, method, arguments) => {
                let (owner, method) = (self.operand(owner)?, rust_name(method)?);
                self.each(arguments, Self::value).map(|arguments| quote!(#owner.#method(#(#arguments),*)))?
            }
            Expr::Set(items) => {
                let items = self.each(items, Self::value)?;
                quote!([#(#items),*])
            }
            Expr::Not(inner) => self.operand(inner).map(|inner| quote!(!#inner))?,
            Expr::Negative(inner) => self.operand(inner).map(|inner| quote!(-#inner))?,
            Expr::All(parts) => self.each(parts, Self::operand).map(|parts| quote!(#(#parts)&&*))?,
            Expr::Any(parts) => self.each(parts, Self::operand).map(|parts| quote!(#(#parts)||*))?,
            Expr::Implies(premise, text, consequence) => {
                let number = self.premise(format!("`{text}` was never true"));
                let (premise, consequence) = (self.value(premise)?, self.operand(consequence)?);
                quote!(!__trial.premise(#number, #premise) || #consequence)
            }
            Expr::Binary(left, operator, right) => {
                let (left, right) = (self.operand(left)?, self.operand(right)?);
                let operator = operator.parse::<TokenStream>().unwrap_or_default();
                quote!(#left #operator #right)
            }
            Expr::Member(item, collection) => self.member(item, collection)?,
            Expr::Quantified { universal, variable, domain, head, body } => {
                let (domain, name) = (self.operand(domain)?, rust_name(variable)?);
                self.variables.push(variable);
                let body = self.operand(body)?;
                self.variables.pop();
                if *universal {
                    let number = self.premise(format!("`{head}` never had an item to look at"));
                    quote!(#domain.iter().all(|#name| __trial.premise(#number, true) && #body))
                } else {
                    quote!(#domain.iter().any(|#name| #body))
                }
            }
        })
    }

    /// The value, in brackets where Rust could read it otherwise beside an operator.
    fn operand(&mut self, expr: &Expr<'a>) -> Code<'a> {
        let value = self.value(expr)?;
        let is_atom = matches!(
            expr,
            Expr::Name(_)
                | Expr::Number(_)
                | Expr::Text(_)
                | Expr::Field(..)
                | Expr::Call(..)
                | Expr::Method(..)
                | Expr::Set(_)
        );
        Ok(if is_atom { value } else { quote!((#value)) })
    }

    fn each(
        &mut self,
        items: &[Expr<'a>],
        compile: fn(&mut Self, &Expr<'a>) -> Code<'a>,
    ) -> Result<Vec<TokenStream>, Fault<'a>> {
        items.iter().map(|item| compile(self, item)).collect()
    }

    fn premise(&mut self, if_never_met: String) -> Literal {
        self.premises.push(if_never_met);
        Literal::usize_unsuffixed(self.premises.len() - 1)
    }

    fn member(&mut self, item: &Expr<'a>, collection: &Expr<'a>) -> Code<'a> {
        let value = self.operand(item)?;
        // `contains` cannot look for a `&str` among `String`s.
        let holds_strings =
            |name: &str| self.fields.iter().any(|field| field.name == name && field.holds_strings);
        Ok(match (item, collection) {
            (_, Expr::Set(options)) => {
                let options = self.each(options, Self::operand)?;
                quote!(false #(|| #value == #options)*)
            }
            (Expr::Text(_), Expr::Name(name)) if holds_strings(name) => self
                .operand(collection)
                .map(|collection| quote!(#collection.contains(&String::from(#value))))?,
            _ => self.operand(collection).map(|collection| quote!(#collection.contains(&#value)))?,
        })
    }

    fn name(&mut self, name: &'a str) -> Code<'a> {
        if self.variables.contains(&name) {
            return rust_name(name).map(|name| quote!((*#name)));
        }
        if self.fields.iter().any(|field| field.name == name) {
            self.observes = true;
            return rust_name(name).map(|name| quote!(#name));
        }
        match name {
            "true" => Ok(quote!(true)),
            "false" => Ok(quote!(false)),
            "None" => Ok(quote!(None)),
            _ => self.bindings.constant(name).ok_or_else(|| {
                let close = nearest(name, self.fields.iter().map(|field| field.name.as_str()));
                let hint = close.map(|field| format!("; did you mean `{field}`?")).unwrap_or_default();
                Fault::new(
                    name,
                    format!(
                        "`{name}` is neither a field of the observation nor a constant of the bindings{hint}"
                    ),
                )
            }),
        }
    }

    fn call(&mut self, name: &'a str, arguments: &[Expr<'a>]) -> Code<'a> {
        let values = self.each(arguments, Self::operand)?;
        let function = match (self.bindings.function(name), name, &values[..]) {
            (Some(function), ..) => function,
            (None, "len", [value]) => return Ok(quote!(#value.len())),
            (None, "Some", [value]) => return Ok(quote!(Some(#value.clone()))),
            _ => return Err(Fault::new(name, format!("the bindings have no `pub fn {name}`"))),
        };
        if function.parameters.len() != values.len() {
            return Err(Fault::new(
                name,
                format!("`{name}` takes {} arguments, not {}", function.parameters.len(), values.len()),
            ));
        }
        let passed = function.parameters.iter().zip(arguments).zip(values).map(
            |((parameter, argument), value)| match (parameter, argument) {
                (Parameter { is_borrowed: true, .. }, Expr::Text(_)) => value,
                (Parameter { is_borrowed: true, .. }, _) => quote!(&#value),
                (_, Expr::Text(_)) => quote!(#value.into()),
                (_, Expr::Name(_) | Expr::Field(..)) => quote!(#value.clone()),
                _ => value,
            },
        );
        let path = function.path();
        Ok(quote!(#path(#(#passed),*)))
    }

    fn rust(&mut self, text: &'a str) -> Code<'a> {
        let expr: syn::Expr = syn::parse_str(&text.replace("\\|", "|"))
            .map_err(|error| Fault::new(text, format!("this is not a Rust expression: {error}")))?;
        self.observes = self.names_a_field(quote!(#expr));
        let modules = self.bindings.paths();
        Ok(quote!({ #(use #modules::*;)* #expr }))
    }

    fn names_a_field(&self, code: TokenStream) -> bool {
        code.into_iter().any(|token| match token {
            TokenTree::Ident(name) => self.fields.iter().any(|field| name.unraw() == field.name),
            TokenTree::Group(group) => self.names_a_field(group.stream()),
            _ => false,
        })
    }
}

fn rust_name(name: &str) -> Result<syn::Ident, Fault<'_>> {
    identifier(name).ok_or_else(|| Fault::new(name, format!("`{name}` cannot be a name in Rust")))
}
