#!/bin/bash
# Reconstructs an MRI slice: an image for each coil, and then the root of their sum of squares.
set -euo pipefail
data=$(dirname "$0")/../data

fftk ifftn "$data/kspace.cfl" --axes 0,1 --centered --norm ortho : reduce rss --axes -1 \
    : plot --square -o slice.png
