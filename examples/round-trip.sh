#!/bin/bash
# A recording goes to its spectrum and back, and every sample returns.
set -euo pipefail
recording=$(dirname "$0")/../data/speech.wav

# The spectrum knows the rate and the length of its signal, so irfft restores both.
fftk rfft "$recording" : irfft --dtype pcm16 -o back.wav
fftk diff back.wav "$recording" --l2 0
