#!/bin/sh
# Installs PostgreSQL, Redis and MySQL for the tests, where it can. The tests start their own.
cd "$(dirname "$0")/.." || exit
PATH=$PWD/.tools/services/bin:$PWD/.tools/mysql/bin:$(printf '%s:' /usr/lib/postgresql/*/bin)$PATH:/usr/sbin

has() { command -v "$1" >/dev/null; }

from_apt() {
  [ "$(id -u)" = 0 ] && has apt-get && apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
    apt-get -o DPkg::Lock::Timeout=300 install -qq --no-install-recommends "$@" >/dev/null
}

from_conda() {
  folder=$PWD/.tools/$1
  shift
  for conda in micromamba mamba conda; do
    has $conda && $conda create --yes --quiet --prefix "$folder" \
      --override-channels --channel conda-forge "$@" && return
  done
  return 1
}

missing() { echo "$1 could not be installed, so the tests that need it will be skipped." >&2; }

{ has initdb && has redis-server; } || from_apt postgresql redis-server ||
  from_conda services postgresql redis-server || missing "PostgreSQL or Redis"
# Debian has only MariaDB, so conda-forge comes first.
has mysqld || has mariadbd || from_conda mysql mysql-server=8 ||
  from_apt mariadb-server-core || missing MySQL
