//! Writes a script as the Rust expression that equals it. Texts go through quote, so they stay texts.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::script::{Is, Json, Op, Part, Presence, Step, Stream, Text};

impl ToTokens for Step<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (line, ops) = (Literal::u32_unsuffixed(self.line), self.ops);
        let text = self.text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        tokens.extend(quote!(Step { line: #line, text: #text, ops: &[#(#ops),*] }));
    }
}

impl ToTokens for Op<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Op::Fixture(name) => quote!(Fixture(#name)),
            Op::Directory(path) => quote!(Directory(#path)),
            Op::File(path, content) => quote!(File(#path, #content)),
            Op::FileBytes(path, hex) => quote!(FileBytes(#path, #hex)),
            Op::NoFile(path) => quote!(NoFile(#path)),
            Op::WorkingDirectory(path) => quote!(WorkingDirectory(#path)),
            Op::Variable(name, value) => quote!(Variable(#name, #value)),
            Op::Stdin(text) => quote!(Stdin(#text)),
            Op::Program(name, prints, code) => quote!(Program(#name, #prints, #code)),
            Op::Run(words) => quote!(Run(&[#(#words),*])),
            Op::RunLine(line) => quote!(RunLine(#line)),
            Op::Script(body, values) => {
                let values = pairs(values);
                quote!(Script(#body, #values))
            }
            Op::Aside(ops) => quote!(Aside(&[#(#ops),*])),
            Op::Call(function, values) => quote!(Call(#function, &[#(#values),*])),
            Op::Exits(code) => quote!(Exits(#code)),
            Op::ExitsNonZero => quote!(ExitsNonZero),
            Op::Output(stream, is) => quote!(Output(#stream, #is)),
            Op::Content(path, is) => quote!(Content(#path, #is)),
            Op::Path(path, presence) => quote!(Path(#path, #presence)),
            Op::Glob(glob, presence) => quote!(Glob(#glob, #presence)),
            Op::Json(path, json) => quote!(Json(#path, #json)),
            Op::Unchanged => quote!(Unchanged),
            Op::RememberJson(path, name) => quote!(RememberJson(#path, #name)),
            Op::RememberMatch(stream, regex, name) => quote!(RememberMatch(#stream, #regex, #name)),
        });
    }
}

impl ToTokens for Is<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Is::Exactly(text) => quote!(Exactly(#text)),
            Is::Containing(text) => quote!(Containing(#text)),
            Is::Lacking(text) => quote!(Lacking(#text)),
            Is::Matching(regex) => quote!(Matching(#regex)),
            Is::NotMatching(regex) => quote!(NotMatching(#regex)),
            Is::Empty => quote!(Empty),
            Is::NotEmpty => quote!(NotEmpty),
        });
    }
}

impl ToTokens for Json<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Json::Equals(value) => quote!(Equals(#value)),
            Json::Contains(text) => quote!(Contains(#text)),
            Json::Lacks(text) => quote!(Lacks(#text)),
            Json::Present => quote!(Present),
            Json::Missing => quote!(Missing),
            Json::HasNothing => quote!(HasNothing),
            Json::HasItems(count) => quote!(HasItems(#count)),
            Json::Follows(first, moves) => {
                let moves = pairs(moves);
                quote!(Follows(#first, #moves))
            }
        });
    }
}

impl ToTokens for Text<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Text::Fixed(text) => quote!(Fixed(#text)),
            Text::Joined(parts) => quote!(Joined(&[#(#parts),*])),
        });
    }
}

impl ToTokens for Part<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Part::Written(text) => quote!(Written(#text)),
            Part::Value(text) => quote!(Value(#text)),
            Part::Remembered(name) => quote!(Remembered(#name)),
        });
    }
}

impl ToTokens for Stream {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        format_ident!("{}", format!("{self:?}")).to_tokens(tokens);
    }
}

impl ToTokens for Presence {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        format_ident!("{}", format!("{self:?}")).to_tokens(tokens);
    }
}

fn pairs(pairs: &[(Text, Text)]) -> TokenStream {
    let pairs = pairs.iter().map(|(first, second)| quote!((#first, #second)));
    quote!(&[#(#pairs),*])
}
