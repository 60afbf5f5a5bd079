//! The outline: each machine with its states as they nest, its events, variables and activities.

use super::document::{Diagram, Document};
use super::navigate::defining;
use super::transport::Answer;
use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, SymbolInformation, SymbolKind,
};
use mmd2rs_compiler::internals::drawing::{Drawing, ShapeId, ShapeKind};
use mmd2rs_compiler::internals::language::mentions::{Kind, Mention};
use mmd2rs_compiler::internals::source::Span;
use std::collections::{BTreeMap, HashMap};

struct Symbol {
    name: String,
    kind: SymbolKind,
    at: Span,
    /// The span that covers `at` and the children.
    extent: Span,
    children: Vec<Symbol>,
}

impl Symbol {
    fn new(name: &str, kind: SymbolKind, at: Span, children: Vec<Self>) -> Self {
        let extent = children
            .iter()
            .fold(at, |extent, child| extent.to(child.extent));
        Self {
            name: name.to_owned(),
            kind,
            at,
            extent,
            children,
        }
    }

    #[expect(deprecated, reason = "the struct cannot be made without the field")]
    fn nested(&self, document: &Document) -> DocumentSymbol {
        DocumentSymbol {
            name: self.name.clone(),
            detail: None,
            kind: self.kind,
            tags: None,
            deprecated: None,
            range: document.range(self.extent),
            selection_range: document.range(self.at),
            children: Some(self.children.iter().map(|it| it.nested(document)).collect()),
        }
    }

    #[expect(deprecated, reason = "the struct cannot be made without the field")]
    fn flatten(&self, document: &Document, container: &str, list: &mut Vec<SymbolInformation>) {
        list.push(SymbolInformation {
            name: self.name.clone(),
            kind: self.kind,
            tags: None,
            deprecated: None,
            location: document.location(self.at),
            container_name: Some(container.to_owned()),
        });
        self.children
            .iter()
            .for_each(|child| child.flatten(document, &self.name, list));
    }
}

pub fn nested(
    document: &Document,
    _: DocumentSymbolParams,
) -> Answer<Option<DocumentSymbolResponse>> {
    let symbols = machines(document).map(|it| it.nested(document));
    Ok(Some(DocumentSymbolResponse::Nested(symbols.collect())))
}

pub fn flat(
    document: &Document,
    _: DocumentSymbolParams,
) -> Answer<Option<DocumentSymbolResponse>> {
    let mut list = Vec::new();
    machines(document).for_each(|it| it.flatten(document, "", &mut list));
    Ok(Some(DocumentSymbolResponse::Flat(list)))
}

fn machines(document: &Document) -> impl Iterator<Item = Symbol> {
    let drawn = document
        .diagrams()
        .iter()
        .filter_map(|it| Some((it, it.drawing.as_ref()?)));
    drawn.map(|(diagram, drawing)| machine(document, diagram, drawing))
}

fn machine(document: &Document, diagram: &Diagram, drawing: &Drawing) -> Symbol {
    let mut things = BTreeMap::<_, Vec<&Mention>>::new();
    for mention in &diagram.mentions {
        things
            .entry((mention.kind, mention.key.as_str()))
            .or_default()
            .push(mention);
    }
    let mut places = HashMap::new();
    let mut others = Vec::new();
    for ((kind, key), mentions) in things {
        let at = defining(document, mentions.iter().copied())
            .unwrap_or(mentions[0])
            .span;
        let mut add = |kind| others.push(Symbol::new(document.text(at), kind, at, Vec::new()));
        match kind {
            Kind::State => drop(places.insert(key, at)),
            Kind::Event => add(SymbolKind::EVENT),
            Kind::Param => add(SymbolKind::CONSTANT),
            Kind::Var => add(SymbolKind::VARIABLE),
            Kind::Property => add(SymbolKind::PROPERTY),
            Kind::Activity => add(SymbolKind::METHOD),
            _ => {}
        }
    }
    others.sort_by_key(|symbol| (symbol.kind == SymbolKind::EVENT, symbol.at));
    let mut members = HashMap::<_, Vec<ShapeId>>::new();
    for (id, shape) in drawing.shapes.iter().enumerate() {
        members.entry(shape.scope.owner()).or_default().push(id);
    }
    let mut children = Tree {
        drawing,
        members,
        places,
    }
    .inside(None);
    children.extend(others);
    let symbol = Symbol::new(&diagram.name, SymbolKind::MODULE, drawing.header, children);
    Symbol {
        extent: symbol.extent.to(diagram.extent),
        ..symbol
    }
}

struct Tree<'a> {
    drawing: &'a Drawing,
    members: HashMap<Option<ShapeId>, Vec<ShapeId>>,
    /// Where each state is defined.
    places: HashMap<&'a str, Span>,
}

impl Tree<'_> {
    fn inside(&self, owner: Option<ShapeId>) -> Vec<Symbol> {
        let symbols = self.members.get(&owner).into_iter().flatten().map(|&id| {
            let shape = &self.drawing.shapes[id];
            let kind = match shape.kind {
                ShapeKind::State => SymbolKind::ENUM_MEMBER,
                ShapeKind::Composite { .. } => SymbolKind::ENUM,
                ShapeKind::Choice | ShapeKind::Fork | ShapeKind::Join => SymbolKind::OPERATOR,
            };
            let at = self
                .places
                .get(shape.id.as_str())
                .unwrap_or(&shape.mentions[0]);
            Symbol::new(&shape.id, kind, *at, self.inside(Some(id)))
        });
        symbols.collect()
    }
}
