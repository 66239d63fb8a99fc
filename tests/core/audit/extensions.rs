//! The extensions' functions and constants agree with Khronos's registry too.

use std::collections::{BTreeMap, BTreeSet};

use ocl::core::__private::audit::{EXTENSION_FUNCTIONS, FunctionRow, NUMBERS};
use roxmltree::{Document, Node};

use super::{Registry, assert_none, children, names, rows};

fn functions() -> impl Iterator<Item = &'static FunctionRow> {
    EXTENSION_FUNCTIONS.iter().copied().flatten()
}

/// Extensions that have another's functions, or are listed by devices under another name.
const ALSO_PROVIDING: [&str; 3] =
    ["cl_APPLE_gl_sharing", "cl_nv_d3d11_sharing", "cl_intel_sharing_format_query"];

#[test]
fn every_function_for_applications_has_a_row_with_its_extension() {
    let registry = registry!();
    // The rest are for the loader to call in drivers and layers.
    let listed = registry.0.iter().filter(|(name, entry)| {
        let is_loaders = name.starts_with("clIcd") || entry.extensions.contains("cl_loader_layers");
        name.starts_with("cl") && entry.version.is_none() && !is_loaders
    });
    let listed: BTreeSet<_> = listed
        .map(|(name, entry)| {
            // No device lists the loader's own extension.
            let extensions = entry.extensions.iter().filter(|name| *name != "cl_loader_info");
            (name.as_str(), Vec::from_iter(extensions.map(String::as_str)))
        })
        .collect();
    let ours: BTreeSet<_> = functions()
        .map(|row| {
            let extensions = row.extensions.iter().copied();
            (row.name, extensions.filter(|name| !ALSO_PROVIDING.contains(name)).collect())
        })
        .collect();
    assert_none(listed.symmetric_difference(&ours).map(|row| format!("{row:?}")).collect());
    assert!(ours.len() >= 130, "there are only {} rows", ours.len());
}

fn text(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|text| text.text()).collect()
}

fn child_text<'a>(node: Node<'a, 'a>, tag: &'a str) -> Option<&'a str> {
    children(node, tag).next()?.text()
}

/// The Rust type of a C type's name, as `type_name` writes it without paths.
fn rust_type(name: &str, typedefs: &BTreeMap<&str, Node>) -> String {
    String::from(match name {
        "int" | "cl_int" | "cl_GLint" => "i32",
        "cl_uint" | "cl_GLuint" | "cl_GLenum" => "u32",
        "cl_ulong" => "u64",
        "size_t" => "usize",
        "intptr_t" => "isize",
        "char" => std::any::type_name::<std::ffi::c_char>(),
        "cl_image_format" | "cl_image_desc" => name,
        // These are of Windows and VA-API.
        "UINT" | "D3DFORMAT" | "DXGI_FORMAT" | "VASurfaceID" => "u32",
        "HANDLE" => "*mut c_void",
        "void" | "VAImageFormat" => "c_void",
        _ if name.starts_with("ID") => "c_void",
        _ if text(typedefs[name]).contains('*') => "*mut c_void",
        _ => return rust_type(child_text(typedefs[name], "type").unwrap(), typedefs),
    })
}

/// The Rust type of a parameter, or of a prototype's result.
fn declared_type(node: Node, typedefs: &BTreeMap<&str, Node>) -> String {
    let declaration = text(node);
    if declaration.contains("CL_CALLBACK") {
        return "callback".into();
    }
    let pointee = rust_type(child_text(node, "type").unwrap(), typedefs);
    (0..declaration.matches(['*', '[']).count()).fold(pointee, |pointee, level| {
        let is_const = level == 0 && declaration.starts_with("const");
        format!("*{} {pointee}", if is_const { "const" } else { "mut" })
    })
}

/// A row's type without paths, and with each callback's type reduced to that word.
fn simplified(signature: &str) -> String {
    let words = signature.split_inclusive([' ', '(', '<']);
    let bare: String = words.map(|word| word.rsplit("::").next().unwrap()).collect();
    match (bare.split_once("Option<"), bare.split_once(")>")) {
        (Some((before, _)), Some((_, after))) => format!("{before}callback{after}"),
        _ => bare,
    }
}

#[test]
fn every_function_has_the_registrys_signature() {
    let path = std::env::var_os("OCL_CL_XML");
    need!(path.is_some(), "a cl.xml at OCL_CL_XML");
    let xml = std::fs::read_to_string(path.unwrap()).unwrap();
    let document = Document::parse(&xml).unwrap();
    let list = |of, tag| children(document.root_element(), of).flat_map(move |n| children(n, tag));
    let typedefs =
        list("types", "type").filter_map(|n| Some((child_text(n, "name")?, n))).collect();
    let mut listed = BTreeMap::new();
    for command in list("commands", "command") {
        let proto = children(command, "proto").next().unwrap();
        listed.insert(child_text(proto, "name").unwrap(), (command, proto));
    }

    let mut faults = Vec::new();
    for row in functions() {
        let (command, proto) = listed[row.name];
        let params =
            Vec::from_iter(children(command, "param").map(|p| declared_type(p, &typedefs)));
        let result = format!(" -> {}", declared_type(proto, &typedefs)).replace(" -> c_void", "");
        let theirs = format!("unsafe extern \"system\" fn({}){result}", params.join(", "));
        let ours = simplified((row.signature)());
        if ours != theirs {
            faults.push(format!("{} is\n  {ours}, but the registry has\n  {theirs}", row.name));
        }
    }
    assert_none(faults);
}

/// The extensions with typed support.
const TYPED: &str = "
    cl_amd_device_attribute_query cl_arm_printf cl_ext_device_fission cl_ext_migrate_memobject
    cl_intel_device_attribute_query cl_intel_driver_diagnostics cl_intel_unified_shared_memory
    cl_khr_command_buffer cl_khr_d3d11_sharing cl_khr_device_uuid cl_khr_egl_image
    cl_khr_extended_versioning cl_khr_external_memory cl_khr_external_memory_dma_buf
    cl_khr_external_memory_opaque_fd cl_khr_external_memory_win32 cl_khr_external_semaphore
    cl_khr_external_semaphore_opaque_fd cl_khr_external_semaphore_sync_fd
    cl_khr_external_semaphore_win32 cl_khr_fp16 cl_khr_fp64 cl_khr_gl_event cl_khr_gl_msaa_sharing
    cl_khr_gl_sharing cl_khr_icd cl_khr_il_program cl_khr_initialize_memory
    cl_khr_integer_dot_product cl_khr_pci_bus_info cl_khr_priority_hints cl_khr_semaphore
    cl_khr_spir cl_khr_subgroups cl_khr_terminate_context cl_khr_throttle_hints
    cl_nv_device_attribute_query cl_qcom_ext_host_ptr";

#[test]
fn no_constant_of_a_typed_extension_is_missing() {
    let registry = registry!();
    let mut ours: BTreeSet<_> = rows().flat_map(names).collect();
    for &(name, value) in NUMBERS.iter().copied().flatten() {
        assert_eq!(registry.0[name].number, Some(value), "{name}");
        ours.insert(name);
    }
    let mut faults = Vec::new();
    for extension in TYPED.split_whitespace() {
        let listed = registry.0.iter().filter(|(_, entry)| entry.extensions.contains(extension));
        let listed = Vec::from_iter(listed.map(|(name, _)| name).filter(|n| n.starts_with("CL_")));
        assert!(!listed.is_empty(), "{extension}");
        // That one marks the drivers that a loader talks to.
        let missing = listed
            .iter()
            .filter(|name| !ours.contains(name.as_str()) && !name.starts_with("CL_ICD2"));
        faults.extend(missing.map(|name| format!("{name} of {extension} is missing")));
    }
    assert_none(faults);
}
