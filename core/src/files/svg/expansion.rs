//! Refuses an SVG that would grow beyond all bounds as its references are followed, before any of them is.

use resvg::usvg::roxmltree::{Document, Node, NodeId};
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};

/// The elements of an SVG, each counted as often as it is used.
pub(super) const ELEMENTS: usize = 500_000;
/// How deeply elements nest or refer to each other. Reading and drawing them recurses that far.
pub(super) const DEPTH: usize = 64;
const ENTITY_BYTES: usize = 256 << 20;
/// Each is a pass over the pixels, and those after the tenth cannot be seen.
const OCTAVES: usize = 32;

pub(super) const TOO_MANY: Error = Error::Limit {
    what: "the number of elements in an SVG, with every use of one counted,",
    limit: ELEMENTS,
};

/// The parser limits how often entities refer to each other, but not how long they are.
pub(super) fn check_entities(text: &str) -> Result {
    let values = text.split("<!ENTITY").skip(1).filter_map(|declaration| {
        let quote = declaration.chars().find(|it| matches!(it, '"' | '\''))?;
        declaration.split(quote).nth(1)
    });
    let (longest, nests) =
        values.fold((0, false), |(most, nests), it| (it.len().max(most), nests || it.contains('&')));
    let references = if longest > 0 { text.matches('&').count() } else { 0 };
    if longest.saturating_mul(references).saturating_mul(if nests { 255 } else { 1 }) > ENTITY_BYTES {
        return Err(Error::Limit { what: "the number of bytes in an SVG's entities", limit: ENTITY_BYTES });
    }
    Ok(())
}

pub(super) fn check_elements(document: &Document<'_>) -> Result {
    let mut by_id = FxHashMap::default();
    for (id, node) in document.descendants().filter_map(|node| Some((node.attribute("id")?, node))) {
        by_id.entry(id).or_insert(node);
    }
    Counter { by_id, known: FxHashMap::default() }.count(document.root_element(), 0).map(drop)
}

#[derive(Clone, Copy, Default)]
struct Count {
    elements: usize,
    /// The corners of its paths, at each of which a marker can be drawn.
    corners: usize,
    depth: usize,
}

struct Counter<'a, 'input> {
    by_id: FxHashMap<&'a str, Node<'a, 'input>>,
    known: FxHashMap<NodeId, Count>,
}

impl<'a, 'input> Counter<'a, 'input> {
    fn count(&mut self, node: Node<'a, 'input>, depth: usize) -> Result<Count> {
        let known = self.known.get(&node.id()).copied();
        if depth + known.map_or(1, |count| count.depth) > DEPTH {
            return Err(Error::Limit { what: "the depth of an SVG's elements", limit: DEPTH });
        }
        if let Some(count) = known {
            return Ok(count);
        }
        // A reference back to an element that is being counted is dropped when the file is read.
        self.known.insert(node.id(), Count::default());
        if node
            .attribute("numOctaves")
            .and_then(|it| it.trim().parse().ok())
            .is_some_and(|it: f32| it > OCTAVES as f32)
        {
            return Err(Error::Limit { what: "the numOctaves of an SVG", limit: OCTAVES });
        }

        let path = node.attribute("d").or(node.attribute("points")).unwrap_or_default();
        let numbers =
            path.split(|it: char| !it.is_ascii_digit() && it != '.').filter(|it| !it.is_empty()).count();
        let mut total = Count { elements: 1, corners: numbers / 2, depth: 1 };
        let links = node.attributes().flat_map(|attribute| {
            let (name, value) = (attribute.name(), attribute.value());
            // A link to click on is not drawn.
            let direct = value.strip_prefix('#').filter(|_| name == "href" && !node.has_tag_name("a"));
            let urls = value.split("url(").skip(1).filter_map(|url| url.split(')').next());
            urls.map(|url| url.trim_matches(['"', '\'', ' ', '#'])).chain(direct)
        });
        let linked: Vec<_> = links.filter_map(|id| self.by_id.get(id).copied()).collect();
        let children = node.children().filter(Node::is_element).map(|child| (child, false));
        for (other, is_link) in children.chain(linked.into_iter().map(|other| (other, true))) {
            let count = self.count(other, depth + 1)?;
            let times = match other.tag_name().name() {
                "linearGradient" | "radialGradient" if is_link => 0,
                "marker" if is_link => total.corners.max(1),
                _ => {
                    total.corners = total.corners.saturating_add(count.corners);
                    1
                }
            };
            total.elements = total.elements.saturating_add(count.elements.saturating_mul(times));
            total.depth = total.depth.max(count.depth + 1);
            if total.elements > ELEMENTS {
                return Err(TOO_MANY);
            }
        }
        self.known.insert(node.id(), total);
        Ok(total)
    }
}
