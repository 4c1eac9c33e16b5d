#!/bin/bash
# build-fftw.sh PREFIX
#
# Builds FFTW from Debian's source package into PREFIX/lib, for the wide vectors that this processor
# has. The packaged library stops at AVX. It needs no privileges, and takes several minutes.
set -euo pipefail

mkdir -p "${1:?usage: build-fftw.sh PREFIX}"
prefix=$(realpath "$1")
scratch=$(mktemp -d "$prefix/source.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

vectors=()
if grep -qw avx2 /proc/cpuinfo; then vectors+=(--enable-avx2); fi
if grep -qw avx512f /proc/cpuinfo; then vectors+=(--enable-avx512); fi
if [ ${#vectors[@]} -eq 0 ]; then
    echo "This processor has no AVX2, so the packaged FFTW is the best for it." >&2
    exit 1
fi

# The system seldom lists sources, so ask the archive that has its packaged FFTW for them.
apt-cache madison libfftw3-dev | awk -F'|' '
    { split($3, place, " "); sub("/", " ", place[2]); print "deb-src", place[1], place[2] }' |
    sort -u >sources.list
mkdir -p lists/partial
apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::Etc::SourceList="$scratch/sources.list"
    -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$scratch/lists" -o Dir::Cache="$scratch")
"${apt[@]}" update
"${apt[@]}" source --download-only fftw3
mkdir fftw
tar -xf fftw3_*.orig.tar.* -C fftw --strip-components=1

for precision in --enable-single --disable-single; do
    mkdir "build$precision"
    (
        cd "build$precision"
        ../fftw/configure -q --prefix="$prefix" --libdir="$prefix/lib" "$precision" "${vectors[@]}" \
            --enable-shared --disable-static --disable-fortran --disable-doc \
            --disable-dependency-tracking
        MAKEFLAGS='' make -s -j"$(nproc)" install
    )
done
