"""Prints a Rust `use` for each public path of `ocl` and `ocl_core`.

The argument is a folder of rustdoc's JSON, made with --document-hidden-items. Re-exports and globs
are followed into every crate that has a file there.
"""

import json
import sys
from pathlib import Path

# Hidden from the docs, but kept for programs written for ocl-core 0.11.
PROMISED = {"ocl_core::types"}

crates = {file.stem: json.loads(file.read_text()) for file in Path(sys.argv[1]).glob("*.json")}
modules = {
    tuple(entry["path"]): (name, key)
    for name, crate in crates.items()
    for key, entry in crate["paths"].items()
    if entry["crate_id"] == 0 and entry["kind"] == "module"
}


def is_hidden(item):
    return "doc(hidden)" in json.dumps(item["attrs"])


def resolve(crate, key):
    """The crate and item behind an id. Of other crates' items, only modules are found."""
    key = str(key)
    if key not in crates[crate]["index"]:
        path = crates[crate]["paths"].get(key, {}).get("path", ())
        crate, key = modules.get(tuple(path), (crate, key))
    return crate, crates[crate]["index"].get(key)


def members(crate, module, path):
    """Yields the name, crate and item of all that a module exports under `path`."""
    for key in module["inner"]["module"]["items"]:
        item = crates[crate]["index"][str(key)]
        use = item["inner"].get("use")
        home, target = resolve(crate, use["id"]) if use else (crate, item)
        if use and use["is_glob"]:
            assert target, f"{path} has a glob of {use['source']}, which has no JSON"
            yield from () if is_hidden(item) else members(home, target, path)
            continue
        name = use["name"] if use else item["name"]
        hidden = is_hidden(item) or (target and is_hidden(target))
        if name not in (None, "_") and (not hidden or f"{path}::{name}" in PROMISED):
            yield name, home, target


def walk(crate, module, path, outer):
    """Yields the paths in a module. One that contains itself is entered twice, and no further."""
    for name, home, item in members(crate, module, path):
        inner = f"{path}::{'r#async' if name == 'async' else name}"
        yield inner
        if item and "module" in item["inner"] and not any(module is seen for seen in outer):
            yield from walk(home, item, inner, outer + [module])


for name in ("ocl", "ocl_core"):
    for path in sorted(set(walk(*resolve(name, crates[name]["root"]), name, []))):
        print(f"use {path} as _;")
