#!/bin/bash
# Softens a picture, by masking its high frequencies.
set -euo pipefail
data=$(dirname "$0")/../data

fftk fft2 "$data/photo.png" --shift | fftk mul - "$data/mask.npy" |
    fftk ifft2 --shift --part real -o soft.png
fftk info soft.png
