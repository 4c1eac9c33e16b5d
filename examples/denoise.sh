#!/bin/bash
# Takes hiss out of a recording with a mask on its short-time spectrum.
set -euo pipefail
clean=$(dirname "$0")/../data/speech.wav

# The speech with white noise added.
fftk generate noise --duration 2 --rate 16k --amplitude 0.0115 : add "$clean" - -o noisy.wav

# The noise's power in a bin, from the band above the voice.
fftk stft noisy.wav -n 512 --part power : slice --index 7kHz:7.9kHz : reduce mean : mul - 2 -o floor.npy

# A Wiener gain for each bin of each frame: 1 - floor / power, but not below 0.
fftk stft noisy.wav -n 512 --part power : div floor.npy - : sub 1 - : max - 0 -o mask.npy

# The frames know how they were made, so istft needs no option.
fftk stft noisy.wav -n 512 : mul - mask.npy : istft -o denoised.wav

echo "Before:"
fftk diff noisy.wav "$clean" --l2 0.5
echo "After:"
fftk diff denoised.wav "$clean" --l2 0.05
