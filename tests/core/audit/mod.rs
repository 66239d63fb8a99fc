//! The tables and the function list agree with Khronos's registry, the `cl.xml` at `OCL_CL_XML`.

use std::collections::{BTreeMap, BTreeSet};

use ocl::core::__private::table_index::{Row, tables};
use ocl::core::ffi;
use roxmltree::{Document, Node};

type Version = (u16, u16);

/// What the registry says of a constant or function.
#[derive(Debug, Default)]
struct Entry {
    /// A constant's value, or a function's arity.
    number: Option<i64>,
    version: Option<Version>,
    extensions: BTreeSet<String>,
    /// The heading under which a core version lists it.
    group: String,
}

struct Registry(BTreeMap<String, Entry>);

fn children<'a>(node: Node<'a, 'a>, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

/// Evaluates `5`, `-5`, `0x5`, `(1 << 5)` or `((type)0 - 1)`.
fn number(text: &str) -> Option<i64> {
    let text = text.trim_matches(['(', ')', ' ']);
    if let Some((value, less)) = text.split_once(" - ") {
        return Some(number(value)? - number(less)?);
    }
    match (text.split_once("<<"), text.strip_prefix("0x")) {
        (Some((value, shift)), _) => Some(number(value)? << number(shift)?),
        (None, Some(hex)) => i64::from_str_radix(hex, 16).ok(),
        (None, None) => text.rsplit(')').next()?.parse().ok(),
    }
}

impl Registry {
    fn load() -> Option<Registry> {
        let text = std::fs::read_to_string(std::env::var_os("OCL_CL_XML")?).unwrap();
        let document = Document::parse(&text).unwrap();
        let root = document.root_element();
        let mut entries = BTreeMap::<String, Entry>::new();
        let mut define =
            |name: &str, number| entries.entry(name.into()).or_default().number = number;

        let constants: Vec<_> =
            children(root, "enums").flat_map(|group| children(group, "enum")).collect();
        for constant in &constants {
            // A value may be the name of another constant.
            let other =
                constants.iter().find(|c| c.attribute("name") == constant.attribute("value"));
            let source = other.unwrap_or(constant);
            let bit = source.attribute("bitpos").and_then(number).map(|bit| 1 << bit);
            define(
                constant.attribute("name").unwrap(),
                bit.or(source.attribute("value").and_then(number)),
            );
        }
        for command in children(root, "commands").flat_map(|list| children(list, "command")) {
            let name = children(command, "proto").flat_map(|proto| children(proto, "name")).next();
            define(name.unwrap().text().unwrap(), Some(children(command, "param").count() as i64));
        }

        for owner in
            root.descendants().filter(|n| n.has_tag_name("feature") || n.has_tag_name("extension"))
        {
            for group in children(owner, "require") {
                for item in children(group, "enum").chain(children(group, "command")) {
                    let entry = entries.entry(item.attribute("name").unwrap().into()).or_default();
                    match owner.attribute("number").and_then(|number| number.split_once('.')) {
                        Some((major, minor)) => {
                            entry.version = Some((major.parse().unwrap(), minor.parse().unwrap()));
                            entry.group = group.attribute("comment").unwrap_or_default().into();
                        }
                        None => {
                            entry.extensions.insert(owner.attribute("name").unwrap().into());
                        }
                    }
                }
            }
        }
        Some(Registry(entries))
    }

    fn core(&self, prefix: &str) -> impl Iterator<Item = (&str, &Entry)> {
        let all = self.0.iter().map(|(name, entry)| (name.as_str(), entry));
        all.filter(move |(name, entry)| name.starts_with(prefix) && entry.version.is_some())
    }

    fn has_extension(&self, name: &str) -> bool {
        self.0.values().any(|entry| entry.extensions.contains(name))
    }
}

macro_rules! registry {
    () => {{
        let registry = Registry::load();
        need!(registry.is_some(), "a cl.xml at OCL_CL_XML");
        registry.unwrap()
    }};
}
mod extensions;

fn rows() -> impl Iterator<Item = &'static Row> {
    tables().flat_map(|table| table.rows)
}

fn names(row: &Row) -> impl Iterator<Item = &'static str> {
    [row.c_name].into_iter().chain(row.aliases.iter().copied())
}

#[track_caller]
fn assert_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// Rows take their values from cl-sys where it has them, so this checks those too.
#[test]
fn every_constant_has_the_registrys_value() {
    let registry = registry!();
    let mut faults = Vec::new();
    for (row, name) in rows().flat_map(|row| names(row).map(move |name| (row, name))) {
        let listed = registry.0.get(name).and_then(|entry| entry.number);
        if listed != (!row.unregistered).then_some(row.value) {
            faults.push(format!("{row:?}, but the registry has {name} = {listed:?}"));
        }
    }
    assert_none(faults);
}

/// Gates that the specification's text gives, but the registry doesn't.
const GATES_FROM_THE_TEXT: [(&str, &str); 2] = [
    ("CL_DEVICE_IMAGE_PITCH_ALIGNMENT", "cl_khr_image2d_from_buffer"),
    ("CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT", "cl_khr_image2d_from_buffer"),
];

#[test]
fn every_gate_is_the_registrys() {
    let registry = registry!();
    let mut faults = Vec::new();
    for row in rows().filter(|row| !row.unregistered) {
        let entries: Vec<_> = names(row).filter_map(|name| registry.0.get(name)).collect();
        let version = entries.iter().filter_map(|entry| entry.version).min();
        if row.version() != version {
            faults.push(format!("{row:?}, but the registry's version is {version:?}"));
        }
        for extension in row.extensions() {
            let listed = entries.iter().any(|entry| entry.extensions.contains(extension));
            let excused = GATES_FROM_THE_TEXT.contains(&(row.c_name, extension));
            // The registry lacks NVIDIA's form of this extension, whose numbers are the same.
            let is_twin = extension == "cl_nv_d3d11_sharing" && row.c_name.contains("D3D11");
            if !(listed || is_twin || excused && registry.has_extension(extension)) {
                faults.push(format!("{row:?}, but the registry has {entries:?}"));
            }
        }
    }
    assert_none(faults);
}

macro_rules! numbers {
    ($($name:ident)*) => { [$((stringify!($name), ffi::$name as i64)),*] };
}

#[test]
fn no_core_constant_is_missing() {
    let registry = registry!();
    let rowless = numbers! {
        CL_DEVICE_QUEUE_ON_HOST_PROPERTIES CL_KHRONOS_VENDOR_ID_CODEPLAY CL_KHRONOS_VENDOR_ID_POCL
        CL_LUID_SIZE CL_NAME_VERSION_MAX_NAME_SIZE CL_UUID_SIZE
        CL_VERSION_MAJOR_BITS CL_VERSION_MINOR_BITS CL_VERSION_PATCH_BITS
    };
    let mut ours: BTreeSet<_> = rows().flat_map(names).collect();
    for (name, value) in rowless {
        assert_eq!(registry.0[name].number, Some(value), "{name}");
        ours.insert(name);
    }

    // That heading is for the limits of C's number types, which Rust has of its own.
    let wanted: Vec<_> =
        registry.core("CL_").filter(|(_, entry)| entry.group != "Constants").collect();
    assert!(wanted.len() > 400, "the registry has only {} core constants", wanted.len());
    let missing = wanted.iter().filter(|(name, _)| !ours.contains(name));
    assert_none(missing.map(|(name, entry)| format!("{name} is missing: {entry:?}")).collect());
}

#[test]
fn the_core_functions_are_the_registrys() {
    let registry = registry!();
    let listed: BTreeSet<_> = registry
        .core("cl")
        .map(|(name, entry)| (name, entry.version.unwrap(), entry.number.unwrap() as usize))
        .collect();
    let ours: BTreeSet<_> = ocl::core::__private::audit::CORE_FUNCTIONS.iter().copied().collect();
    assert_none(listed.symmetric_difference(&ours).map(|row| format!("{row:?}")).collect());
}
