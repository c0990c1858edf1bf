//! The members of JSON that are named, and noting which of them a source has.
//!
//! A *path* is the names of nested members, joined by dots. A name may hold dots itself, so `a.b`
//! finds both `{"a": {"b": 1}}` and `{"a.b": 1}`.

use crate::{
    fields::field::{MAX_LISTED, missing_field},
    stream::Problem,
};

/// A node for the empty path, and one for each start of a named path that ends at a dot or at its
/// end.
pub(crate) struct Paths(Vec<Node>);

#[derive(Default)]
struct Node {
    path: String,
    is_named: bool,
    /// The name of each member that leads to another node, and the index of that.
    members: Vec<(String, usize)>,
}

/// Where a value stands, as far as the paths care.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    node: Option<u32>,
    /// Whether it is a named member, or is inside one.
    pub(super) is_chosen: bool,
}

impl Place {
    pub(super) const ROOT: Place = Place { node: Some(0), is_chosen: false };

    /// Whether the names of an object's members matter here.
    pub(super) fn is_on_a_path(self) -> bool {
        self.node.is_some()
    }
}

impl Paths {
    pub(crate) fn new(named: &[String]) -> Paths {
        let mut nodes = vec![Node::default()];
        for path in named {
            // Each earlier node of this path, and the offset of what follows it.
            let mut earlier = vec![(0, 0)];
            for end in path.match_indices('.').map(|(dot, _)| dot).chain([path.len()]) {
                let known = (1..nodes.len()).find(|&index| nodes[index].path == path[..end]);
                let index = known.unwrap_or_else(|| {
                    let index = nodes.len();
                    for &(parent, start) in &earlier {
                        let members: &mut Vec<_> = &mut nodes[parent as usize].members;
                        members.push((path[start..end].to_owned(), index));
                    }
                    nodes.push(Node { path: path[..end].to_owned(), ..Node::default() });
                    index
                });
                nodes[index].is_named |= end == path.len();
                earlier.push((index as u32, end + 1));
            }
        }
        Paths(nodes)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.len() == 1
    }

    /// The place of the member `name` of an object at `object`.
    #[inline]
    pub(super) fn member(&self, object: Place, name: &[u8]) -> Place {
        let members = object.node.map_or(&[][..], |node| &self.0[node as usize].members);
        let node = members.iter().find(|(own, _)| own.as_bytes() == name).map(|&(_, node)| node);
        let is_chosen = object.is_chosen || node.is_some_and(|node| self.0[node].is_named);
        Place { node: node.map(|node| node as u32), is_chosen }
    }
}

/// Notes the members of a source until it has had all that are named, so that a message can list
/// them.
#[derive(Clone)]
pub(super) struct Census {
    /// The nodes that are named, and that the source has not had.
    missing: Vec<u32>,
    /// The name of the current member of each open object, as far as those are listed.
    names: Vec<Vec<u8>>,
    /// The different paths that there have been, for each depth.
    seen: [Vec<Vec<u8>>; Census::MAX_DEPTH],
    path: Vec<u8>,
}

impl Census {
    const MAX_DEPTH: usize = 4;
    const MAX_NAME_LEN: usize = 64;

    pub(super) fn new(paths: &Paths) -> Census {
        let named = (0..).zip(&paths.0).filter(|(_, node)| node.is_named);
        Census {
            missing: named.map(|(index, _)| index).collect(),
            names: vec![Vec::new(); Census::MAX_DEPTH],
            seen: Default::default(),
            path: Vec::new(),
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.missing.is_empty()
    }

    /// Notes a member at `place`, which is in `depth` objects beside its own.
    pub(super) fn note(&mut self, name: &[u8], depth: usize, place: Place) {
        self.missing.retain(|&node| Some(node) != place.node);
        let Some(own) = self.names.get_mut(depth) else { return };
        own.clear();
        own.extend(name.iter().take(Census::MAX_NAME_LEN));
        self.path.clear();
        for name in &self.names[..=depth] {
            self.path.extend_from_slice(name);
            self.path.push(b'.');
        }
        self.path.pop();
        let seen = &mut self.seen[depth];
        if seen.len() <= MAX_LISTED && !seen.contains(&self.path) {
            seen.push(self.path.clone());
        }
    }

    /// The problem of a source that has ended, if it lacks a named member.
    pub(super) fn problem(&self, paths: &Paths) -> Option<Problem> {
        let missing = &paths.0[*self.missing.first()? as usize];
        Some(missing_field(&missing.path, "the records have", &self.seen.concat()))
    }
}
