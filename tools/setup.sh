# shellcheck shell=bash
# Installing and building, for pipelines/run, tests/run and .ci/run to source.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Our matrices are small: more threads are slower, and change the last bits of results.
export OPENBLAS_NUM_THREADS=1

# install_packages PACKAGE...: installs those that are missing, and then sets `new_packages`.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This system has no dpkg, so it is taken to have its own form of: $*" >&2
    return
  fi

  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  new_packages=1
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing Debian packages${as_root[*]:+ with sudo}: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}

# unpack_package PACKAGE FOLDER: puts its files in FOLDER/PACKAGE, without installing it.
unpack_package() (
  [[ -d $2/$1 ]] && return
  cd "$2" && quietly apt-get download "$1" && dpkg-deb --extract "$1"_*.deb "$1" && rm "$1"_*.deb
)

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return
  printf '%s\n' "$output" >&2
  return 1
}

# configure FOLDER [MESON_OPTION...]: installs what the product needs, and sets up its build.
# New packages may allow more to be built, so it is then set up again.
configure() {
  local folder=$1
  shift
  install_packages gcc libc6-dev meson ninja-build pkgconf libglib2.0-dev libjson-glib-dev \
    libcsv-dev libcairo2-dev libopenblas-dev liblapacke-dev libgstreamer1.0-dev \
    libgstreamer-plugins-base1.0-dev libmosquitto-dev libnats-dev libgdk-pixbuf-2.0-dev \
    gstreamer1.0-tools fonts-dejavu-core tzdata || return

  if [[ ! -f $folder/build.ninja ]]; then
    quietly meson setup "$@" "$folder" "$root"
  elif (($# || ${new_packages:-0})); then
    quietly meson setup --reconfigure "$@" "$folder" "$root"
  fi
}

# compile FOLDER [TARGET...]
compile() {
  echo "Building in $1" >&2
  quietly ninja --quiet -C "$@"
}
