//! Which backend a resource's URI belongs to.
//!
//! A URI keeps its form unless that would lead to another backend. Then it is qualified with its backend's name.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::View;
use super::view::VisibleBackend;
use crate::backend::{Backend, Kind};

const QUALIFIED: &str = "mcp-router://via/";
/// Hosts know an MCP App by this scheme, so it stays.
const QUALIFIED_APP: &str = "ui://mcp-router/";
const NAME_ESCAPES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
const KEPT_LINKS: usize = 4_096;

/// The URIs that one host was given and that no backend lists, with the backend that gave each.
#[derive(Default)]
pub(crate) struct Links(IndexMap<String, Arc<str>>);

pub(crate) struct Owners<'a> {
    view: &'a View,
    links: &'a mut Links,
    /// URIs and templates, each with the first backend that lists it.
    listed: HashMap<&'a str, &'a VisibleBackend>,
}

impl<'a> Owners<'a> {
    pub fn new(view: &'a View, links: &'a mut Links) -> Self {
        let mut listed = HashMap::new();
        for visible in view.backends.iter().rev() {
            let items = visible.listing.iter().flat_map(|listing| {
                [
                    listing.items(Kind::Resources),
                    listing.items(Kind::Templates),
                ]
            });
            listed.extend(items.flatten().map(|item| (item.key.as_str(), visible)));
        }
        Self {
            view,
            links,
            listed,
        }
    }

    /// The backend, and its own form of the URI.
    pub fn resolve<'u>(&self, uri: &'u str) -> Option<(Arc<Backend>, &'u str)> {
        let qualified = uri
            .strip_prefix(QUALIFIED)
            .or_else(|| uri.strip_prefix(QUALIFIED_APP));
        let (visible, uri) = match qualified.and_then(|rest| rest.split_once('/')) {
            Some((name, own)) => (
                self.backend(&percent_decode_str(name).decode_utf8_lossy())?,
                own,
            ),
            None => (self.owner(uri)?, uri),
        };
        Some((visible.backend.clone(), uri))
    }

    /// The form in which the host gets a backend's URI.
    pub fn expose<'u>(&mut self, backend: &Arc<str>, uri: &'u str) -> Cow<'u, str> {
        match self.owner(uri) {
            Some(owner) if owner.backend.name != *backend => return qualify(backend, uri).into(),
            Some(_) => {}
            None => {
                if self.links.0.len() >= KEPT_LINKS {
                    self.links.0.drain(..KEPT_LINKS / 2);
                }
                self.links.0.insert(uri.to_owned(), backend.clone());
            }
        }
        uri.into()
    }

    /// An earlier template takes all URIs that start as it does, so a later one with that start is qualified.
    pub fn expose_template<'u>(&self, backend: &Arc<str>, template: &'u str) -> Cow<'u, str> {
        match self.template_owner(template) {
            Some(owner) if owner.backend.name != *backend => qualify(backend, template).into(),
            _ => template.into(),
        }
    }

    fn backend(&self, name: &str) -> Option<&'a VisibleBackend> {
        self.view
            .backends
            .iter()
            .find(|visible| &*visible.backend.name == name)
    }

    fn owner(&self, uri: &str) -> Option<&'a VisibleBackend> {
        let linked = self.links.0.get(uri).and_then(|name| self.backend(name));
        linked
            .or_else(|| self.listed.get(uri).copied())
            .or_else(|| self.template_owner(uri))
    }

    /// The longest fixed start wins, and among equals the first backend.
    fn template_owner(&self, uri: &str) -> Option<&'a VisibleBackend> {
        let starts = self.view.backends.iter().rev().flat_map(|visible| {
            let templates = visible
                .listing
                .iter()
                .flat_map(|listing| listing.items(Kind::Templates));
            templates
                .map(move |template| (template.key.split('{').next().unwrap_or_default(), visible))
        });
        starts
            .filter(|(start, _)| uri.starts_with(start))
            .max_by_key(|(start, _)| start.len())
            .map(|(_, visible)| visible)
    }
}

fn qualify(backend: &str, uri: &str) -> String {
    let start = if uri.starts_with("ui://") {
        QUALIFIED_APP
    } else {
        QUALIFIED
    };
    format!(
        "{start}{}/{uri}",
        utf8_percent_encode(backend, NAME_ESCAPES)
    )
}
