#!/bin/bash
# A recording goes to its spectrum and back, and every sample returns.
set -euo pipefail
recording=$(dirname "$0")/../data/speech.wav

# An .npy carries no rate, encoding or odd length: --like takes them from the original.
fftk rfft "$recording" | fftk irfft --like "$recording" -o back.wav
fftk diff back.wav "$recording" --l2 0
