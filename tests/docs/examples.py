"""Lists what lacks an example or a section on errors, from the JSON that rustdoc writes for a crate.

Every public type, and every function and method of arrays, must have an example or link to one.
"""

import json
import re
import sys
from pathlib import Path


def has_example(item):
    return bool(re.search(r"^ *```(rust|no_run|rust,no_run)?$", item["docs"] or "", re.MULTILINE))


def with_linked(index, item):
    return [item, *(index[str(link)] for link in item["links"].values() if str(link) in index)]


def says_how_it_fails(index, item):
    """One whose docs begin "As `other`" fails as that does."""
    items = with_linked(index, item) if item["docs"].startswith("As [") else [item]
    return any(re.search("# Errors|[Ff]ails", it["docs"] or "") for it in items)


def public(index, number):
    """The items that a user can name, from this one on. Those of other crates have no entry."""
    item = index.get(str(number))
    if item is None:
        return
    yield item
    ((kind, inner),) = item["inner"].items()
    if kind == "use":
        yield from public(index, inner["id"])
    elif kind in ("module", "struct", "enum") or (kind == "impl" and not inner["trait"]):
        for part in inner.get("items") or inner.get("impls", []):
            if not index[str(part)]["inner"].get("module", {}).get("is_stripped"):
                yield from public(index, part)


def problems(crate):
    index = crate["index"]
    # The core's functions fail as their C functions do, which its first page says once.
    checks_errors = index[str(crate["root"])]["name"] == "ocl"
    for item in filter(lambda item: item["span"] and item["name"], public(index, crate["root"])):
        ((kind, inner),) = item["inner"].items()
        place = f"{item['span']['filename']}:{item['span']['begin'][0]}: {item['name']}"
        is_of_arrays = kind == "function" and "src/array/" in Path(item["span"]["filename"]).as_posix()
        if (is_of_arrays or kind in ("struct", "enum", "trait")) and not any(
            map(has_example, with_linked(index, item))
        ):
            yield f"{place} has no example, and links to none"
        output = kind == "function" and (inner["sig"]["output"] or {}).get("resolved_path")
        if checks_errors and output and output["path"].endswith("Result") and not says_how_it_fails(index, item):
            yield f"{place} doesn't say how it fails"


if __name__ == "__main__":
    sys.exit("\n".join(sorted(set(problems(json.loads(Path(sys.argv[1]).read_text()))))) or None)
