"""Compares two listings of cargo-public-api, and two sets of Cargo features.

The arguments are the release's folder, today's, and the list of compatible changes. It is a break
when a feature or an item of the release is missing or reads differently, and when a member is added
to an enum, struct or trait that users can match, build or implement in full.
"""

import json
import re
import sys
from pathlib import Path

CRATES = ("ocl", "ocl_core", "ocl_macros")
# The compiler checks re-exports. The others promise nothing, or are unstable.
IGNORED = re.compile(r"^pub use |^impl.* (!|core::marker::(Freeze|UnsafeUnpin|Structural\w+) )")
GENERICS = r"(?:<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>)?"


def normalise(line):
    """Drops what may change freely: the module that defines a type, and private tuple fields."""
    line = re.sub(r"(?<= )_*private::", "ocl::", line)
    line = re.sub(r"\b(ocl|ocl_core)(::[a-z_][a-z_0-9#]*)+(?=::[A-Z])", r"\1", line)
    return re.sub(r"(?<=[\w>])\(_(, _)*\)$", "", line) if "pub struct " in line else line


def items(listing):
    """Yields each item. A member of an impl has that in front, since its bounds apply too."""
    impl = owner = None
    for line in map(normalise, listing.read_text().splitlines()):
        if line.startswith("impl"):
            impl, head = line, line.split(" where ")[0]
            owner = head.rsplit(" for ", 1)[1] if " for " in head else re.sub(f"^impl{GENERICS} ", "", head)
        elif impl and f" {owner}::" in line:
            # A trait fixes the signatures of its methods.
            if " for " in impl and re.match(r"pub (\w+ )*fn ", line):
                continue
            line = impl + " { " + re.sub(r"\bSelf\b", owner, line) + " }"
        else:
            impl = None
        if not IGNORED.search(line):
            yield line


def features(metadata):
    for package in json.loads(metadata.read_text())["packages"]:
        if package["name"].replace("-", "_") in CRATES:
            yield from (f"feature {package['name']}/{name}" for name in package["features"])


def api(folder):
    listed = (item for crate in CRATES for item in items(folder / f"{crate}.txt"))
    return {*listed, *features(folder / "metadata.json")}


def closed(api):
    """The enums, structs and traits to which nothing can be added."""
    for item in api:
        found = re.match(r"(?:#\[repr\S* )?pub (?:unsafe )?(?:enum|struct|trait) ([\w:]+)", item)
        if found and "Sealed" not in item:
            yield found[1]


def main(then, now, compatible):
    then, now = api(then), api(now)
    kept = now | {item.replace("pub const fn ", "pub fn ") for item in now}
    breaks = [f"gone or changed: {item}" for item in then - kept]

    owners = set(closed(then))
    for item in now - then:
        member = re.match(r"pub (?:(?:unsafe|fn|type|const) )*([\w:]+)::\w+", item)
        if member and member[1] in owners:
            breaks.append(f"added: {item}")

    excuses = [line for line in compatible.read_text().splitlines() if line and line[0] != "#"]
    unused = [f"{compatible} needlessly has: {e}" for e in excuses if not any(e in b for b in breaks)]
    breaks = [b for b in breaks if not any(excuse in b for excuse in excuses)]
    print(*sorted(breaks), *unused, f"{len(breaks)} breaks in the release's {len(then)} items.", sep="\n")
    return bool(breaks or unused)


sys.exit(main(*map(Path, sys.argv[1:])))
