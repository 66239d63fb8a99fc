# The README's test command on each system. `.ci/run` has the other checks.
name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test

  # GitHub's machines have no GPU, so these get a driver for the CPU from conda-forge.
  windows:
    runs-on: windows-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: opencl
          create-args: intel-opencl-rt khronos-opencl-icd-loader
          init-shell: powershell
      # Khronos's loader ignores the variables that name drivers if it runs as an administrator, as it does here.
      - name: Register the driver
        run: |
          $driver = (Get-ChildItem $env:CONDA_PREFIX -Recurse -Filter intelocl64.dll)[0].FullName
          reg add HKLM\SOFTWARE\Khronos\OpenCL\Vendors /v $driver /t REG_DWORD /d 0 /f
      - run: cargo test

  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: opencl
          create-args: pocl khronos-opencl-icd-loader
      - run: LIBOPENCL_SO="$CONDA_PREFIX/lib/libOpenCL.dylib" cargo test
