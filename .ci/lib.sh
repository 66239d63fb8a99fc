# What the steps share. Several run at once, so whatever installs something holds a lock.
. scripts/apt.sh

# Lasts for one run. Each step also gets an empty folder of its own, $scratch.
work=$OCL_CI_WORK
# Installed tools and drivers, which last from run to run.
cache=${OCL_CI_RUNTIMES:-$HOME/.cache/ocl-ci}

export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
# Each crate is compiled once, so incremental state would only cost time.
export CARGO_INCREMENTAL=${CARGO_INCREMENTAL:-0}
# A program that hangs fails its step, and holds up no other.
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="timeout --foreground --verbose ${OCL_CI_PATIENCE:-900}"
# PoCL's cache doesn't tell apart the compiler settings that some tests use.
export POCL_CACHE_DIR=$work/pocl-cache
# Each run starts with no programs on disk, and leaves none in the user's folder.
export XDG_CACHE_HOME=$work/caches
# The audit needs Khronos's registry: where OCL_CL_XML says, or in any folder beside the checkout.
for registry in "$PWD"/../*/cl.xml; do
  [ ! -f "$registry" ] || export OCL_CL_XML=${OCL_CL_XML:-$registry}
done

# fail LINE...
fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# after NAME...: waits for these steps, and runs those that have not begun. They must pass.
after() {
  local name
  for name; do .ci/step "$name" || fail "The step $name has failed."; done
}

is_quick() { [ "$OCL_CI_TIER" = quick ]; }

# lock NAME: keeps other steps from the same lock until the subshell ends.
lock() {
  exec 8>"$work/lock-$1"
  flock 8
}

# packages NAME...: installs Debian packages, unless they are all there.
packages() {
  local installed
  installed=$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed || true)
  [ "$installed" -ge $# ] || apt_install "$@" >&2
}

# conda_prefix NAME PACKAGE...: installs packages of conda-forge once, and prints where they are.
conda_prefix() (
  prefix=$cache/$1
  lock conda
  compgen -G "$prefix/conda-meta/*.json" >/dev/null ||
    micromamba create -y -q -p "$prefix" -c conda-forge "${@:2}" >&2
  echo "$prefix"
)

# unpacked NAME ARCHITECTURE PACKAGE...: unpacks Debian packages into a folder of their own, once, and
# prints where it is. Nothing is installed, so no driver is registered. Their dependencies come too,
# except those that this machine has. With `suite` set, all come from that release of Debian.
unpacked() (
  root=$cache/$1 apt=$scratch/apt-$1 architecture=$2
  lock "$1"
  if [ ! -d "$root" ]; then
    mkdir -p "$apt"/{lists,archives}/partial "$apt/root" "$cache"
    options=(-qq -o Dir::Cache="$apt" -o Dir::State::Lists="$apt/lists" -o Debug::NoLocking=1
      -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" -o APT::Sandbox::User=root)
    [ "$architecture${suite:-}" = "$(dpkg --print-architecture)" ] || options+=(-o Dir::State::status=/dev/null)
    if [ -n "${suite:-}" ]; then
      # The mirror is the one that this machine uses for its own release.
      . /etc/os-release
      apt-get indextargets --no-release-info --format "deb \$(REPO_URI) $suite main" "Release: $VERSION_CODENAME" |
        sed -n 1p >"$apt/sources.list"
      options+=(-o Dir::Etc::SourceList="$apt/sources.list" -o Dir::Etc::SourceParts=/dev/null)
    fi
    apt-get "${options[@]}" update >&2
    apt-get "${options[@]}" install --download-only --reinstall --no-install-recommends "${@:3}" >&2
    for package in "$apt"/archives/*.deb; do dpkg-deb --extract "$package" "$apt/root"; done
    mv "$apt/root" "$root"
  fi
  echo "$root"
)

# use_driver NAME: installs a driver, and makes its device the default for the rest of the step.
use_driver() {
  packages ocl-icd-libopencl1 clinfo
  unset OCL_DEVICE
  case $1 in
    pocl)
      packages pocl-opencl-icd
      OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd
      ;;
    newest-pocl) OCL_ICD_VENDORS=$(conda_prefix pocl pocl-core pocl-cpu)/etc/OpenCL/vendors ;;
    intel) OCL_ICD_VENDORS=$(conda_prefix intel intel-opencl-rt)/etc/OpenCL/vendors ;;
    rusticl)
      # PoCL stays in view, for the tests that need two platforms.
      packages mesa-opencl-icd pocl-opencl-icd
      OCL_ICD_VENDORS=/etc/OpenCL/vendors
      export RUSTICL_ENABLE=llvmpipe OCL_DEVICE=rusticl
      ;;
    newest-rusticl)
      # It reads its built-in functions from /usr/lib/clc, where Debian 12's Mesa puts them too.
      packages mesa-opencl-icd patchelf
      local root
      root=$(suite=trixie unpacked mesa amd64 mesa-opencl-icd clinfo)
      # Its compiler looks for its headers under lib/lib.
      ln -sfn . "$root/usr/lib/lib"
      OCL_ICD_VENDORS=$root/usr/lib/x86_64-linux-gnu/libRusticlOpenCL.so.1
      # Debian 13's libraries need its libc, and so does each program that loads them.
      local runner="$PWD/.ci/systems/run-with-libc $root"
      export RUSTICL_ENABLE=llvmpipe CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER+=" $runner"
      printf '#!/bin/sh\nexec %s "$@"\n' "$runner $root/usr/bin/clinfo" >"$scratch/clinfo"
      chmod +x "$scratch/clinfo"
      PATH=$scratch:$PATH
      ;;
    oclgrind)
      packages oclgrind
      OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so
      ;;
    *) fail "There is no driver \"$1\"." ;;
  esac
  export OCL_ICD_VENDORS
}

# recorded COMMAND...: runs tests, and notes which were skipped and which really ran, for the step
# `skips`. With a single thread, tests would not know their own names.
recorded() {
  : >"$scratch/skips"
  RUST_TEST_THREADS=2 OCL_SKIP_LOG=$scratch/skips "$@" | tee "$scratch/output"
  cut -d' ' -f1 "$scratch/skips" | sort -u | tee -a "$scratch/skipped" >"$scratch/names"
  sed -n 's/^test \(.*\) \.\.\. ok$/\1/p' "$scratch/output" | sort -u | comm -23 - "$scratch/names" >>"$scratch/ran"
}

# suites_on DRIVER [FILTER...]: runs the thorough tier of every test binary that uses a real driver. The
# filters pick among the tests of arrays, whose time goes to the driver's compiler. A suite that `apart`
# names is left to the caller.
suites_on() {
  local folder suites=()
  use_driver "$1"
  for folder in tests/*/main.rs; do
    folder=$(basename "${folder%/*}")
    [[ $folder =~ ^(arrays|mock|systems|${apart:-})$ ]] || suites+=(--test "$folder")
  done
  OCL_TEST_THOROUGH=1 recorded cargo test --no-fail-fast "${suites[@]}"
  OCL_TEST_THOROUGH=1 recorded cargo test --test arrays -- "${@:2}"
}

# test_binary NAME [ARGUMENT...]: builds a test binary, and prints its path.
test_binary() {
  cargo test --no-run --message-format json-render-diagnostics --test "$@" |
    sed -n 's/.*"executable":"\([^"]*\)".*/\1/p'
}

packages_for_mpi=(libopenmpi-dev openmpi-bin libclang-dev pkg-config)

# twin_workspace NAME: makes an empty package with this one's dependencies, and goes there. With the
# crates at their usual places, Cargo reuses their builds.
twin_workspace() {
  local member root=$PWD twin=$CARGO_TARGET_DIR/ci/$1
  rm -rf "$twin"
  mkdir -p "$twin/tests/docs"
  cd "$twin"
  ln -s "$root"/{ocl,ocl-core,ocl-macros} .
  for member in "$root"/tests/*/Cargo.toml; do ln -s "${member%/*}" tests; done
  cp "$root/Cargo.lock" .
  sed -e '/^\[\[/,/^$/d; /^\[lints/,/^$/d' -e "s/^name = \"ocl-workspace\"/name = \"$1\"\nautobins = false/" "$root/Cargo.toml" >Cargo.toml
  touch tests/docs/lib.rs
}

# run_example PROGRAM: runs an example's binary, with the arguments that it needs.
run_example() {
  local arguments=()
  echo "-- ${1##*/}"
  [[ $1 != *blur ]] || arguments=(docs/mandelbrot.png "$scratch/blurred.png")
  TMPDIR=$scratch "$1" "${arguments[@]}"
}

# use_python: puts Python, NumPy and the checkers on the path for the rest of the step.
use_python() {
  PATH=$(conda_prefix python python=3.13 numpy=2.3 array-api-strict=2.5 ruff mypy)/bin:$PATH
}
