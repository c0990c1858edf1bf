//! Imports point down the layers of `docs/architecture.md`, and no files form a circle.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use syn::{Item, UseTree, visit::Visit};

/// From the bottom up. The folders of one layer do not know each other.
const LAYERS: [&[&str]; 11] = [
    &["kernels", "unicode"],
    &["stream"],
    &["engine"],
    &["encoding"],
    &["probe"],
    &["decode", "repair"],
    &["fields"],
    &["codecs", "map", "scan", "tr"],
    &["text"],
    &["cli"],
    &["tests"],
];

/// Such as `["engine", "chars", "dense"]`.
type ModulePath = Vec<String>;

/// What one source file says of other files.
#[derive(Default)]
struct Source {
    module: ModulePath,
    /// Each name that it imports, and the path behind it.
    names: BTreeMap<String, ModulePath>,
    /// Every path into this crate, in an import or in code.
    paths: BTreeSet<ModulePath>,
}

impl Source {
    fn absolute(&self, path: &[String]) -> Option<ModulePath> {
        let ups = path.iter().take_while(|&segment| segment == "super").count();
        match path[0].as_str() {
            "crate" => Some(path[1..].to_vec()),
            "self" if path.len() > 1 => Some([&self.module, &path[1..]].concat()),
            "super" => Some([&self.module[..self.module.len() - ups], &path[ups..]].concat()),
            _ => None,
        }
    }

    fn add_import(&mut self, prefix: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let path = match tree {
            UseTree::Path(step) => return self.add_import(&with(&step.ident), &step.tree),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|item| self.add_import(prefix, item));
            }
            UseTree::Name(name) if name.ident != "self" => with(&name.ident),
            UseTree::Rename(rename) => with(&rename.ident),
            UseTree::Name(_) | UseTree::Glob(_) => prefix.to_vec(),
        };
        if let Some(path) = self.absolute(&path) {
            self.names.insert(path[path.len() - 1].clone(), path.clone());
            self.paths.insert(path);
        }
    }
}

impl Visit<'_> for Source {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Use(import) => self.add_import(&[], &import.tree),
            // A module is another file, or this file's tests.
            Item::Mod(_) => {}
            _ => syn::visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let segments: Vec<_> = path.segments.iter().map(|part| part.ident.to_string()).collect();
        self.paths.extend(self.absolute(&segments));
        syn::visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn read_sources(dir: &Path, module: &[String], sources: &mut BTreeMap<ModulePath, Source>) {
    for entry in fs::read_dir(dir).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let is_root = name == "mod" || name == "lib";
        let module = if is_root { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            read_sources(&path, &module, sources);
        } else if path.extension().is_some_and(|end| end == "rs") && module != ["main"] {
            let mut source = Source { module: module.clone(), ..Source::default() };
            source.visit_file(&syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap());
            sources.insert(module, source);
        }
    }
}

/// The file that defines what `path` names. Re-exports are followed.
fn defining_file(path: &[String], sources: &BTreeMap<ModulePath, Source>) -> ModulePath {
    let len = (0..=path.len()).rfind(|&len| sources.contains_key(&path[..len])).unwrap();
    let (file, rest) = path.split_at(len);
    match rest.first().and_then(|name| sources[file].names.get(name)) {
        Some(origin) => defining_file(&[origin, &rest[1..]].concat(), sources),
        None => file.to_vec(),
    }
}

/// For each file, the other files that it uses.
fn imports() -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let mut sources = BTreeMap::new();
    read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut sources);
    let used_by = |source: &Source| {
        let files = source.paths.iter().map(|path| defining_file(path, &sources));
        files.filter(|file| *file != source.module).collect()
    };
    sources.values().map(|source| (source.module.clone(), used_by(source))).collect()
}

fn layer(folder: &str) -> usize {
    let found = LAYERS.iter().position(|layer| layer.contains(&folder));
    found.unwrap_or_else(|| panic!("{folder} is in no layer"))
}

#[test]
fn imports_point_down() {
    let mut crossings = 0;
    for (file, used_files) in imports().iter().filter(|(file, _)| !file.is_empty()) {
        for used in used_files.iter().filter(|used| used[0] != file[0]) {
            assert!(layer(&used[0]) < layer(&file[0]), "{file:?} uses {used:?}");
            crossings += 1;
        }
    }
    assert!(crossings > 100, "only {crossings} imports were found");
}

#[test]
fn no_files_form_a_circle() {
    let mut imports = imports();
    // Files that use no remaining file are taken away, until none is left or a circle holds them.
    while let Some(file) = imports.iter().find(|(_, used)| used.is_empty()).map(|(file, _)| file) {
        let file = file.clone();
        imports.remove(&file);
        for used in imports.values_mut() {
            used.remove(&file);
        }
    }
    // So are the files that only use a circle, to keep the message short.
    while let Some(file) =
        imports.keys().find(|file| imports.values().all(|used| !used.contains(*file)))
    {
        imports.remove(&file.clone());
    }
    assert!(imports.is_empty(), "these files are in a circle: {imports:?}");
}
