#!/bin/bash
# Softens a picture, by masking its high frequencies.
set -euo pipefail
data=$(dirname "$0")/../data

fftk fft2 "$data/photo.png" --shift : mul - "$data/mask.npy" \
    : ifft2 --shift --part real -o soft.png
fftk info soft.png
