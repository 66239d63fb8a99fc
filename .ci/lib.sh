# What the steps share. .ci/run sources this file.
. scripts/apt.sh

# Lasts for one run. Each step also gets an empty folder of its own, $scratch.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Installed tools and drivers, which last from run to run.
cache=${OCL_CI_RUNTIMES:-$HOME/.cache/ocl-ci}

export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
# Each crate is compiled once, so incremental state would only cost time.
export CARGO_INCREMENTAL=${CARGO_INCREMENTAL:-0}
# PoCL's cache doesn't tell apart the compiler settings that some tests use.
export POCL_CACHE_DIR=$work/pocl-cache
# The audit needs Khronos's registry: where OCL_CL_XML says, or in any folder beside the checkout.
for registry in "$PWD"/../*/cl.xml; do
  [ ! -f "$registry" ] || export OCL_CL_XML=${OCL_CL_XML:-$registry}
done

# fail LINE...
fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# steps NAME...: runs those of the steps that have not run yet.
steps() {
  local name scratch start
  for name; do
    scratch=$work/step-$name start=$SECONDS
    [ ! -d "$scratch" ] || continue
    mkdir "$scratch"
    printf '\n== %s (at %d s)\n' "$name" "$start"
    (. .ci/steps/[0-9][0-9]-"$name")
    printf '%5d s  %s\n' $((SECONDS - start)) "$name" | tee -a "$work/times"
  done
}

# packages NAME...: installs Debian packages, unless they are all there.
packages() {
  local installed
  installed=$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed || true)
  [ "$installed" -ge $# ] || apt_install "$@" >&2
}

# conda_prefix NAME PACKAGE...: installs packages of conda-forge once, and prints where they are.
conda_prefix() {
  local prefix=$cache/$1
  shift
  compgen -G "$prefix/conda-meta/*.json" >/dev/null ||
    micromamba create -y -q -p "$prefix" -c conda-forge "$@" >&2
  echo "$prefix"
}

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
    oclgrind)
      packages oclgrind
      OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so
      ;;
    *) fail "There is no driver \"$1\"." ;;
  esac
  export OCL_ICD_VENDORS
}

# The test binaries that use a real driver, as arguments of `cargo test`.
on_a_driver=(--test core --test standard --test memory --test algo --test ext --test macros --test check --test sequences)

# recorded COMMAND...: runs tests, and notes which were skipped and which really ran, for the step
# `skips`. With a single thread, tests would not know their own names.
recorded() {
  : >"$work/skips"
  RUST_TEST_THREADS=2 OCL_SKIP_LOG=$work/skips "$@" | tee "$work/output"
  cut -d' ' -f1 "$work/skips" | sort -u | tee -a "$work/skipped" >"$work/names"
  sed -n 's/^test \(.*\) \.\.\. ok$/\1/p' "$work/output" | sort -u | comm -23 - "$work/names" >>"$work/ran"
}

# test_binary NAME [ARGUMENT...]: builds a test binary, and prints its path.
test_binary() {
  cargo test --no-run --message-format json-render-diagnostics --test "$@" |
    sed -n 's/.*"executable":"\([^"]*\)".*/\1/p'
}

packages_for_mpi=(libopenmpi-dev openmpi-bin libclang-dev pkg-config)

# The release, with which programs must keep working.
release=9486fed

# unpack_release FOLDER [PATH...]
unpack_release() {
  mkdir -p "$1"
  git archive $release "${@:2}" | tar -xC "$1"
}
