//! Reads the parts of settings that are Rust: types and `use`.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::UseTree;

use super::{Declared, invalid, repeated};
use crate::diagnostic::{Diagnostic, picture, quoted};
use crate::label::Read;
use crate::model::{FloatType, IntType, Scalar, Type};
use crate::names::{GENERATED_TYPES, last_segment};
use crate::report::Report;
use crate::span::{Span, Text};

/// The most brackets and operators that a type or path may have. syn recurses on each, so this
/// bounds its depth.
const NESTING_SIGNS: usize = 48;

pub(super) fn parse<T: syn::parse::Parse>(text: &Text, source: &str, what: &str) -> Read<T> {
    let signs = source
        .matches(['<', '(', '[', '{', '&', '*', '!', '-', '|', '=', '.'])
        .count();
    if signs + source.matches("::").count() > NESTING_SIGNS {
        let message =
            format!("this is past the limit of {NESTING_SIGNS} brackets and operators in {what}");
        return Err(picture::LIMIT_EXCEEDED
            .at(text.span, message)
            .help("give it a short name in Rust, and `use` that")
            .into());
    }
    syn::parse_str(source)
        .map_err(|_| invalid(text.span, format!("{} is not {what}", quoted(&text.value))).into())
}

/// Returns the scalar that one of Rust's own type names stands for.
fn primitive(name: &str) -> Option<Scalar> {
    let floats = [FloatType::F32, FloatType::F64].map(Scalar::Float);
    let mut scalars = IntType::ALL.into_iter().map(Scalar::Int);
    (scalars.find(|scalar| scalar.name() == name))
        .or(floats.into_iter().find(|scalar| scalar.name() == name))
        .or((name == "bool").then_some(Scalar::Bool))
}

fn written_type(text: &Text) -> Read<Type> {
    let ty: syn::Type = parse(text, &text.value, "a Rust type")?;
    let tokens: TokenStream = parse(text, &text.value, "a Rust type")?;
    let spelled = |lifetime| {
        let mut spelling = Spelling {
            lifetime,
            ..Spelling::default()
        };
        spelling.write(tokens.clone(), false);
        spelling.text.trim_end().to_owned()
    };
    let (elided, stored) = (spelled(None), spelled(Some("'e ")));
    let is_storable = !matches!(
        ty,
        syn::Type::Slice(_) | syn::Type::TraitObject(_) | syn::Type::Never(_)
    );
    let parses = |spelling| syn::parse_str::<syn::Type>(spelling).is_ok();
    let is_inferred = (stored.split(|c| c != '\'' && !unicode_ident::is_xid_continue(c)))
        .any(|word| matches!(word, "_" | "impl" | "Self"));
    if !is_storable || is_inferred || elided == "str" || !parses(&elided) || !parses(&stored) {
        let mistake = invalid(
            text.span,
            format!("a field cannot have the type {}", quoted(&text.value)),
        );
        return Err(mistake
            .help("name a type with a size, or borrow it with `&`")
            .into());
    }
    Ok(Type {
        scalar: None,
        shared_reference: matches!(&ty, syn::Type::Reference(reference) if reference.mutability.is_none()),
        elided,
        stored,
    })
}

/// Prints tokens in one standard spelling, with the payload's lifetimes replaced.
#[derive(Default)]
struct Spelling {
    /// The lifetime that replaces the payload's lifetimes. With `None`, they are elided.
    lifetime: Option<&'static str>,
    text: String,
    /// The lifetimes that a `for<..>` introduces.
    bound: Vec<String>,
}

impl Spelling {
    /// Appends the tokens. Inside the signature of a function, an elided lifetime belongs to that
    /// function and is left alone.
    fn write(&mut self, tokens: TokenStream, in_signature: bool) {
        let mut tokens = tokens.into_iter().peekable();
        let (mut angles, mut in_binder) = (0usize, false);
        // Inside a return type, this is the depth of angle brackets at which it began.
        let mut returns = None;
        while let Some(token) = tokens.next() {
            let in_signature = in_signature || returns.is_some();
            match token {
                TokenTree::Group(group) => {
                    let (open, close) = match group.delimiter() {
                        Delimiter::Bracket => ('[', ']'),
                        Delimiter::Brace => ('{', '}'),
                        _ => ('(', ')'),
                    };
                    let is_signature = open == '(' && self.text.ends_with(char::is_alphanumeric);
                    self.text.push(open);
                    self.write(group.stream(), in_signature || is_signature);
                    self.text.push(close);
                }
                TokenTree::Punct(sign) => match sign.as_char() {
                    '\'' => {
                        let name = tokens
                            .next()
                            .map(|name| name.to_string())
                            .unwrap_or_default();
                        self.bound.extend(in_binder.then(|| name.clone()));
                        if name == "static"
                            || self.bound.contains(&name)
                            || (name == "_" && in_signature)
                        {
                            self.text += &format!("'{name} ");
                        } else {
                            let elided = if self.text.ends_with('&') { "" } else { "'_ " };
                            self.text += self.lifetime.unwrap_or(elided);
                        }
                    }
                    '&' => {
                        self.text.push('&');
                        let is_named = matches!(tokens.peek(), Some(TokenTree::Punct(next)) if next.as_char() == '\'');
                        self.text += self
                            .lifetime
                            .filter(|_| !is_named && !in_signature)
                            .unwrap_or("");
                    }
                    '>' if self.text.ends_with('-') => {
                        returns = returns.or(Some(angles));
                        self.text += "> ";
                    }
                    sign @ (',' | ';' | '>') => {
                        returns = returns.filter(|&depth| depth < angles);
                        angles = angles.saturating_sub(usize::from(sign == '>'));
                        in_binder &= sign != '>';
                        self.text.truncate(self.text.trim_end().len());
                        self.text.push(sign);
                        self.text += if sign == '>' { "" } else { " " };
                    }
                    sign => {
                        angles += usize::from(sign == '<');
                        self.text.push(sign);
                    }
                },
                word => {
                    let word = word.to_string();
                    in_binder |= word == "for";
                    if self
                        .text
                        .ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '"')
                    {
                        self.text.push(' ');
                    }
                    self.text += &word;
                    self.text += if matches!(word.as_str(), "mut" | "const" | "dyn") {
                        " "
                    } else {
                        ""
                    };
                }
            }
        }
    }
}

/// Adds to `found` each name that a `use` brings in, with a path that imports only that name.
fn imports(tree: &UseTree, prefix: &str, found: &mut Vec<(String, String)>) {
    match tree {
        UseTree::Path(path) => imports(&path.tree, &format!("{prefix}{}::", path.ident), found),
        UseTree::Group(group) => group
            .items
            .iter()
            .for_each(|item| imports(item, prefix, found)),
        UseTree::Glob(_) => found.push(("*".to_owned(), format!("{prefix}*"))),
        UseTree::Name(name) if name.ident == "self" => {
            let path = prefix.trim_end_matches(':');
            found.push((last_segment(path).to_owned(), path.to_owned()));
        }
        UseTree::Name(name) => {
            found.push((name.ident.to_string(), format!("{prefix}{}", name.ident)))
        }
        UseTree::Rename(it) => {
            let path = format!("{prefix}{}", it.ident);
            let path = path.strip_suffix("::self").unwrap_or(&path);
            found.push((it.rename.to_string(), format!("{path} as {}", it.rename)));
        }
    }
}

fn clash(name: &str, span: Span) -> Diagnostic {
    let mistake = invalid(
        span,
        format!("the generated module has a `{name}` of its own"),
    );
    mistake.help(format!("import it under another name, with `as My{name}`"))
}

impl Declared {
    /// Returns the scalar that a type stands for. `Duration` is one only if it is the standard type.
    pub(in crate::resolve) fn scalar(&self, name: &str) -> Option<Scalar> {
        let (head, rest) = name.split_at(name.find("::").unwrap_or(name.len()));
        let path = match self.imports.get(head) {
            Some((path, _)) => format!("{}{rest}", path.split(" as ").next().unwrap_or(path)),
            None if name == "Duration" && !self.has_glob => return Some(Scalar::Duration),
            None => name.to_owned(),
        };
        match path.trim_start_matches("::") {
            "core::time::Duration" | "std::time::Duration" => Some(Scalar::Duration),
            _ => primitive(name),
        }
    }

    /// Reads a type. `origin` is the place that a message from rustc about it should point to.
    pub(super) fn rust_type(&mut self, text: &Text, origin: Span) -> Read<Type> {
        let ty = written_type(text)?;
        if let Some(scalar) = self.scalar(&ty.elided) {
            return Ok(Type::of(scalar));
        }
        let origins = &mut self.settings.origins;
        origins.entry(ty.elided.clone()).or_insert(origin);
        Ok(ty)
    }

    /// Whether a label may start a Rust path with this word.
    pub(in crate::resolve) fn starts_path(&self, word: &str) -> bool {
        self.imports.contains_key(word)
            || self.has_glob && word.starts_with(char::is_uppercase)
            || self.scalar(word).is_some()
            || ["crate", "core", "std", "None"].contains(&word)
    }

    /// Refuses an import of a name that the module has because of a `data` or `activity` line.
    pub(super) fn check_imports(&self, report: &mut Report) {
        let has_data = !self.data.is_empty();
        let has_activities = self.settings.with.run || self.activities().next().is_some();
        for (name, is_generated) in [
            ("data", has_data),
            ("View", has_data),
            ("Activities", has_activities),
        ] {
            if let (Some((_, span)), true) = (self.imports.get(name), is_generated) {
                report.add(clash(name, *span));
            }
        }
    }

    pub(super) fn import(&mut self, text: &Text) -> Read<()> {
        let path = text.value.trim_end_matches(';');
        let root = if path.starts_with("::") { "::" } else { "" };
        let mut found = Vec::new();
        imports(
            &parse(text, &path[root.len()..], "a path to import")?,
            root,
            &mut found,
        );
        for (name, path) in found {
            if GENERATED_TYPES.contains(&name.as_str()) {
                return Err(clash(&name, text.span).into());
            }
            if matches!(name.as_str(), "" | "crate" | "super") || path == "*" {
                return Err(invalid(
                    text.span,
                    format!("{} imports no name", quoted(&text.value)),
                )
                .into());
            }
            self.has_glob |= name == "*";
            let key = if name == "*" || name == "_" {
                path.clone()
            } else {
                name
            };
            match self.imports.get(&key) {
                Some((same, _)) if *same == path => {}
                Some((_, first)) => {
                    return Err(repeated(
                        text.span,
                        *first,
                        &format!("the name {}", quoted(&key)),
                    ));
                }
                None => {
                    self.settings.uses.push(path.clone());
                    self.settings
                        .origins
                        .entry(path.clone())
                        .or_insert(text.span);
                    self.imports.insert(key, (path, text.span));
                }
            }
        }
        Ok(())
    }
}
