#!/bin/bash
# A transform that is larger than its memory budget goes through files in TMPDIR.
set -euo pipefail
image=$(dirname "$0")/../data/image.npy

# The diffraction pattern of a disc, padded to 8 MiB of complex numbers.
fftk fft2 "$image" --centered --size 1024,1024 --memory 1M -o small-budget.npy
fftk fft2 "$image" --centered --size 1024,1024 -o in-memory.npy
fftk diff small-budget.npy in-memory.npy
