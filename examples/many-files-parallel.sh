#!/bin/bash
# The spectrum of each recording in a folder, under GNU parallel.
# Usage: many-files-parallel.sh [FOLDER [HOST,...]]
# Needs: parallel
#
# Given hosts that have fftk and share this disk, it spreads the files over them.
set -euo pipefail
folder=${1:-$(dirname "$0")/../data}
hosts=${2:-:} # to parallel, ":" is this machine

# An output appears whole or not at all, so a host that dies leaves no half file. With the log,
# --resume-failed would run only what is still to do.
parallel --sshlogin "$hosts" --workdir . --joblog jobs.log \
    fftk spectrum --db -j 1 --out-dir spectra {} ::: "$folder"/*.wav
ls spectra
