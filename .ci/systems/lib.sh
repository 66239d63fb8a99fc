# What the steps for other systems share. Each of them sources this file.

minimum_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
clippy_targets=(x86_64-pc-windows-msvc aarch64-apple-darwin aarch64-linux-android armv7-linux-androideabi)
# The names of the files of kernels that only NVIDIA's GPUs get, as a pattern.
nvidia_kernels='nvidia|warp|board|tensor/[a-z_]+'

# require_built FOLDER TESTS [-v] PATTERN: fails unless each file of kernels whose path matches (with
# -v, doesn't match) is in one of the programs that TESTS recorded in FOLDER.
require_built() {
  local text file
  text=$(cat "$1"/*.cl)
  for file in $(find ocl/src -name '*.cl' | grep -E "${@:3}"); do
    [[ $text = *"$(<"$file")"* ]] || fail "No test in $2 builds $file."
  done
}

# use_minimum_rust: makes the oldest supported Rust the default for the rest of the step.
#
# All steps for other systems use it, and one target folder. So the macros and build scripts are
# compiled once, and the minimum is checked on every system.
use_minimum_rust() {
  local target parts=(rust rust-src)
  for target in "${clippy_targets[@]}" aarch64-unknown-linux-gnu; do parts+=("rust-std-$target"); done
  toolchain=$(conda_prefix "rust-$minimum_rust" "${parts[@]/%/=$minimum_rust.0}")
  export PATH=$toolchain/bin:$PATH CARGO_TARGET_DIR=$CARGO_TARGET_DIR/rust-$minimum_rust
  export CARGO_PROFILE_DEV_DEBUG=false
}

# build_std TARGET: compiles the standard library into the toolchain, for a target that conda-forge
# has none for.
build_std() {
  local lib=$toolchain/lib/rustlib/$1/lib crate=$scratch/empty object
  [ ! -d "$lib" ] || return 0
  cargo init --quiet --lib --vcs none "$crate"
  RUSTC_BOOTSTRAP=1 cargo build --quiet --manifest-path "$crate/Cargo.toml" --target-dir "$crate/target" \
    -Zbuild-std=std,test --target "$1"
  mkdir -p "$lib"
  cp "$crate/target/$1"/debug/deps/*.rlib "$lib"
  [[ $1 = *-windows-gnu ]] || return 0
  for object in rsbegin rsend; do
    RUSTC_BOOTSTRAP=1 rustc --target "$1" --emit obj -o "$lib/$object.o" \
      "$toolchain/lib/rustlib/src/rust/library/rtstartup/$object.rs"
  done
}
