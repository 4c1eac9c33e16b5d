#!/bin/bash
# The spectrum of each recording in a folder, in two ways that give the same files.
# Usage: many-files-xargs.sh [FOLDER]
set -euo pipefail
folder=${1:-$(dirname "$0")/../data}

# One process spreads the files over its threads, and plans each size once.
fftk spectrum --db --out-dir together "$folder"/*.wav

# For more files than a command line holds, xargs starts a process for every few of them. Each gets
# one thread, since the processes already fill the CPUs.
find "$folder" -maxdepth 1 -name '*.wav' -print0 |
    xargs -0 -n 2 -P "$(getconf _NPROCESSORS_ONLN)" fftk spectrum --db -j 1 --out-dir apart

diff -r together apart
ls apart
