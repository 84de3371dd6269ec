//! Follows a value back through variables, members, calls and parameters.

use std::collections::HashSet;

use super::outline::{Binding, Value};
use super::{Call, Expr};
use crate::drift::project::name_of;
use crate::source::Language;

/// How many questions may be open at once, which bounds the stack however the source nests.
const MAX_DEPTH: u32 = 40;

impl<'a> Expr<'a> {
    /// The expressions that make this value and that `is_origin` accepts.
    ///
    /// A method that the project does not define is taken to return its receiver, as a builder's does.
    pub(crate) fn origins(self, is_origin: impl Fn(Self) -> bool) -> Vec<Self> {
        let mut ends = self.trace(&is_origin);
        ends.retain(|&end| is_origin(end));
        ends
    }

    /// Where each way back from this value ends: where `stops` says so, or where no more is known.
    pub(crate) fn trace(self, stops: impl Fn(Self) -> bool) -> Vec<Self> {
        let (mut ends, mut seen, mut open) = (Vec::new(), HashSet::new(), vec![self]);
        while let Some(expr) = open.pop() {
            if seen.insert(expr) {
                let sources = if stops(expr) { Vec::new() } else { expr.sources() };
                ends.extend(sources.is_empty().then_some(expr));
                open.extend(sources.into_iter().rev());
            }
        }
        ends
    }

    /// The project's functions that this value can be.
    pub(crate) fn functions(self) -> Vec<Self> {
        self.origins(Self::is_function)
    }

    /// Runs `step`, unless too many are running already.
    pub(super) fn nested<T: Default>(self, step: impl FnOnce() -> T) -> T {
        let depth = self.code.depth.get();
        if depth == MAX_DEPTH {
            return T::default();
        }
        self.code.depth.set(depth + 1);
        let result = step();
        self.code.depth.set(depth);
        result
    }

    /// One step back.
    fn sources(self) -> Vec<Self> {
        if let Some(known) = self.code.sources.borrow().get(&self) {
            return known.clone();
        }
        // A value that depends on itself finds this entry, and ends there.
        self.code.sources.borrow_mut().insert(self, Vec::new());
        let sources = self.nested(|| self.find_sources());
        self.code.sources.borrow_mut().insert(self, sources.clone());
        sources
    }

    fn find_sources(self) -> Vec<Self> {
        if let Some(call) = self.as_call() {
            return call.results();
        } else if let Some((object, name)) = self.as_member() {
            // Python's `import a.b` binds the whole dotted name.
            let imported = self.bound_to(self.text());
            return imported.unwrap_or_else(|| object.member(name.text()));
        }
        let fields = |names: &[&str]| names.iter().filter_map(|name| self.field(name)).collect();
        match self.kind() {
            "identifier" | "type_identifier" | "shorthand_property_identifier" => {
                self.bound_to(self.text()).unwrap_or_else(|| self.unbound(self.text()))
            }
            "scoped_identifier" | "scoped_type_identifier" => {
                self.rust_item(self.field("path").map_or("", Self::text), self.name())
            }
            "parenthesized_expression"
            | "await_expression"
            | "await"
            | "try_expression"
            | "as_expression"
            | "satisfies_expression"
            | "non_null_expression"
            | "literal_element"
            | "else_clause"
            | "expression_statement" => self.children().into_iter().take(1).collect(),
            "expression_list" if self.language() == Language::Go => {
                self.children().into_iter().take(1).collect()
            }
            "block" | "reference_expression" | "unary_expression" => {
                self.children().pop().into_iter().collect()
            }
            "if_expression" | "ternary_expression" => fields(&["consequence", "alternative"]),
            "assignment_expression" => fields(&["right"]),
            "generic_function" => fields(&["function"]),
            _ => Vec::new(),
        }
    }

    /// The values of `name` as it is seen from here, if this file binds it.
    pub(super) fn bound_to(self, name: &str) -> Option<Vec<Self>> {
        let at = self.node.start_byte();
        let bindings = self.module.outline().bindings.get(name)?;
        let visible = || bindings.iter().filter(|binding| binding.scope.contains(&at));
        let is_set = |binding: &&Binding| !matches!(binding.value, Value::Unset);
        let latest = visible().filter(is_set).filter(|binding| binding.since <= at);
        // Functions, and globals that a function reads, may be declared further down.
        let binding = latest.max_by_key(|binding| binding.scope.start).or_else(|| visible().rfind(is_set))?;
        Some(self.values_of(name, binding))
    }

    pub(super) fn values_of(self, name: &str, binding: &Binding<'a>) -> Vec<Self> {
        match binding.value {
            Value::Is(node) => vec![self.at(node)],
            Value::ElementOf(list) => self.at(list).elements(),
            Value::ColumnOf(table, index) => self.at(table).column(index),
            Value::MemberOf(object, key) => self.at(object).member(key),
            Value::Import { module, name } => self.imported(module, name),
            Value::Parameter { function, index: 0, .. }
                if let Some(list) = self.at(function).looped_over() =>
            {
                list.elements()
            }
            Value::Parameter { function, index, declaration } => {
                let passed = |call: &Call<'a>| call.passed_as(name, index, self.at(declaration));
                let mut values: Vec<Self> = self.at(function).callers().iter().flat_map(passed).collect();
                // What nobody is seen to pass is at least the same thing wherever the function uses it.
                values.extend((values.is_empty() && self.node != declaration).then(|| self.at(declaration)));
                values
            }
            Value::Unset => Vec::new(),
        }
    }

    /// The list in `list.forEach(this)`.
    fn looped_over(self) -> Option<Self> {
        self.parent()?.parent()?.as_call().filter(|call| matches!(call.name, "forEach" | "map"))?.receiver
    }

    /// The values of `self.name`.
    fn member(self, name: &str) -> Vec<Self> {
        let in_module = |module: Self| {
            let values = module.module.outline().members.get(name).into_iter().flatten();
            values.map(move |&value| module.at(value))
        };
        let is_own = matches!(self.text(), "self" | "this" | "cls");
        if self.language() == Language::Rust {
            return if is_own { self.rust_item("Self", name) } else { Vec::new() };
        } else if is_own {
            return in_module(self).collect();
        }
        let mut values = Vec::new();
        for owner in self.trace(|expr| expr.is_class() || expr.is_module() || expr.as_record().is_some()) {
            if owner.is_module() {
                values.extend(owner.exported(name));
            } else if owner.is_class() {
                let is_inside = |value: &Self| owner.node.byte_range().contains(&value.node.start_byte());
                values.extend(in_module(owner).filter(is_inside));
            } else {
                values.extend(owner.entry(name));
            }
        }
        if values.is_empty()
            && self.language() == Language::Python
            && regex!("(?i-u)(?:settings|config)$").is_match(self.text())
        {
            // The class of settings is often chosen when the program runs, so it is any that has the field.
            let declaring = self.code.holding(Language::Python, &format!("    {name}: ")).into_iter();
            values.extend(declaring.filter_map(|module| self.code.root_of(module)).flat_map(in_module));
        }
        let is_package = || self.module.outline().imports(self.text());
        if values.is_empty() && self.language() == Language::Go && !is_package() {
            // Types are not known, so a field is any of that name in the package, and a method any in the project.
            values.extend(self.package_files(name).into_iter().flat_map(in_module));
            if values.is_empty() {
                let declaring = self.code.holding(Language::Go, &format!(") {name}("));
                values.extend(
                    declaring.into_iter().filter_map(|module| self.code.root_of(module)).flat_map(in_module),
                );
            }
        }
        values
    }

    fn is_class(self) -> bool {
        matches!(self.kind(), "class_definition" | "class_declaration")
    }

    pub(super) fn is_module(self) -> bool {
        matches!(self.kind(), "module" | "program" | "source_file")
    }

    /// The calls of a function, in any file.
    pub(crate) fn callers(self) -> Vec<Call<'a>> {
        let holder = self.parent().filter(|parent| {
            matches!(parent.kind(), "variable_declarator" | "assignment_expression" | "export_statement")
        });
        // Go's `name := func…`.
        let variable = || self.parent()?.parent()?.field("left").filter(|_| self.kind() == "func_literal");
        let name = Some(self.name()).filter(|name| !name.is_empty()).or(holder.map(Self::name));
        let name = name.or_else(|| variable().map(Self::text));
        let Some(name) = name else { return Vec::new() };
        let mut modules = if name.is_empty() {
            Vec::new()
        } else {
            self.code.holding(self.language(), &format!("{name}("))
        };
        // A script's default export is called by whatever name its importer likes.
        let is_default = self.language() == Language::Script
            && self.exported("default").iter().any(|it| it.functions().contains(&self));
        if is_default {
            let stem =
                self.file().path.rsplit_once('.').map_or("", |(stem, _)| stem).trim_end_matches("/index");
            modules.extend(self.code.holding(Language::Script, &format!("/{}", name_of(stem))));
            modules.sort_by_key(|module| &module.file.path);
            modules.dedup_by_key(|module| &module.file.path);
        }
        let files = modules.into_iter().filter_map(|module| self.code.root_of(module));
        let calls = files.flat_map(|file| if is_default { file.calls() } else { file.calls_of(name) });
        let could_be = |call: &Call| call.name == name || (is_default && call.receiver.is_none());
        calls.filter(|call| could_be(call) && call.callee.functions().contains(&self)).collect()
    }
}

impl<'a> Call<'a> {
    /// What it passes for the parameter at `index`, which may take all the rest.
    fn passed_as(&self, name: &str, index: usize, declaration: Expr) -> Vec<Expr<'a>> {
        let takes_the_rest = declaration.text().contains("...") || declaration.text().starts_with('*');
        let given = self.args.iter().copied().skip(index).take(if takes_the_rest { usize::MAX } else { 1 });
        given.chain(self.keyword(name)).collect()
    }

    /// Where its receiver is a parameter, as in a helper that joins what it is given: each caller of that helper,
    /// and what it passes. Otherwise every receiver would seem to get every caller's arguments.
    pub(crate) fn relayed(&self) -> Option<Vec<(Expr<'a>, Vec<Expr<'a>>)>> {
        let helper =
            std::iter::successors(self.expr.parent(), |outer| outer.parent()).find(|it| it.is_function())?;
        let parameters = helper.field("parameters")?.children();
        let is_inside = |it: Expr| {
            it.file().path == helper.file().path && helper.node.byte_range().contains(&it.node.start_byte())
        };
        let index =
            |it: Expr| parameters.iter().position(|parameter| parameter.name() == it.text() && is_inside(it));
        let position = |expr: Expr| expr.trace(|it| index(it).is_some()).into_iter().find_map(index);
        let (receiver, argument) = (position(self.receiver?)?, position(*self.arg(0)?.elements().first()?)?);
        let passed =
            |call: &Call<'a>| Some((call.arg(receiver)?, call.passed_as("", argument, parameters[argument])));
        Some(helper.callers().iter().filter_map(passed).collect())
    }

    /// This call once for each row, where its arguments are the fields of a table's rows: `use(row.path, row.router)`.
    pub(crate) fn unrolled(&self) -> Vec<Self> {
        let row = self.arg(0).and_then(Expr::as_member).map(|(row, _)| row);
        let rows = row.map(|row| row.origins(|it| it.as_record().is_some())).unwrap_or_default();
        let with_row = |record: Expr<'a>| {
            let field = |arg: &Expr<'a>| {
                let (_, name) =
                    arg.as_member().filter(|(object, _)| Some(object.text()) == row.map(Expr::text))?;
                record.entry(name.text())
            };
            Self { args: self.args.iter().map(|arg| field(arg).unwrap_or(*arg)).collect(), ..self.clone() }
        };
        if rows.is_empty() { vec![self.clone()] } else { rows.into_iter().map(with_row).collect() }
    }

    fn results(&self) -> Vec<Expr<'a>> {
        if let ("require" | "import", Some(path)) = (self.name, self.arg(0)) {
            let module = path.text().trim_matches(['"', '\'']);
            let default = self.expr.imported(module, Some("default"));
            return if default.is_empty() { self.expr.imported(module, None) } else { default };
        }
        // Asking about each link of a long chain would cost far more than it could find.
        let is_chained = self.receiver.and_then(Expr::as_call).is_some_and(|inner| inner.receiver.is_some());
        let defined =
            if is_chained { Vec::new() } else { self.callee.origins(|it| it.is_function() || it.is_class()) };
        if defined.is_empty() {
            let is_wrapper = self.expr.language() == Language::Rust
                && self.expr.is_call_of(&["Ok", "Some", "Arc::new", "Box::new"]);
            return if is_wrapper { self.args.clone() } else { self.receiver.into_iter().collect() };
        }
        defined.into_iter().flat_map(|it| if it.is_class() { vec![it] } else { it.returns() }).collect()
    }
}
