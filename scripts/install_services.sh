#!/bin/sh
# Installs PostgreSQL and Redis for the tests, where it can. The tests start their own instances.
cd "$(dirname "$0")/.." || exit
PATH=$PWD/.tools/services/bin:$(printf '%s:' /usr/lib/postgresql/*/bin)$PATH

installed() { command -v initdb >/dev/null && command -v redis-server >/dev/null; }
installed && exit

if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
    apt-get -o DPkg::Lock::Timeout=300 install -qq --no-install-recommends postgresql redis-server >/dev/null && exit
else
  for conda in micromamba mamba conda; do
    command -v $conda >/dev/null && $conda create --yes --quiet --prefix "$PWD/.tools/services" \
      --override-channels --channel conda-forge postgresql redis-server && exit
  done
fi
echo "PostgreSQL and Redis could not be installed, so their tests will be skipped." >&2
