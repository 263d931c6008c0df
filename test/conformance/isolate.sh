#!/bin/sh
# Runs a command with a clean environment, in namespaces that hold only a loopback network. Every process that it
# starts ends with it. Linux only: there is no unisolated fallback.
set -eu
real_home=$(getent passwd "$(id -u)" | cut -d: -f6)
cover=$real_home
# Hide the real home too, unless something that the run needs lives there.
for needed in "$PWD" "$1" "${HARNESS_PREFIX:-}" "${TMPDIR:-/tmp}"; do
  case $needed/ in "$real_home"/*) cover= ;; esac
done
[ "$(id -u)" = 0 ] && as_root= || as_root=--map-root-user
exec env -i PATH=/usr/bin:/bin:/usr/sbin:/sbin HOME=/nonexistent HARNESS_PREFIX="${HARNESS_PREFIX:-}" TMPDIR="${TMPDIR:-/tmp}" \
  unshare $as_root --net --mount --pid --fork --kill-child --mount-proc \
  sh -c 'ip link set lo up && { [ ! -d "$0" ] || mount -t tmpfs none "$0"; } && "$@"' "$cover" "$@"
