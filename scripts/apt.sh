# Installing Debian packages. Source this file.

has_apt() { command -v apt-get >/dev/null; }

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

apt_install() (
  # The checks' steps run side by side, and apt refuses to wait for another apt.
  exec 7</etc/apt
  flock 7
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
)
