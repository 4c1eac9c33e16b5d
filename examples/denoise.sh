#!/bin/bash
# Takes hiss out of a recording with a mask on its short-time spectrum.
set -euo pipefail
clean=$(dirname "$0")/../data/speech.wav

# The speech with white noise added.
fftk cast "$clean" --to text |
    awk '{ print $1 + 0.04 * (rand() - 0.5) }' |
    fftk cast --rate 16k -o noisy.wav

# A Wiener gain for each bin of each frame, with the noise's power from the band above the voice.
# A bin's amplitude A stands for a power of (A * size / 4)^2 in frames under a Hann window.
size=512
noise=$(fftk spectrum noisy.wav -n $size --fmin 7k --fmax 7.9k |
    awk -F, -v size=$size 'NR > 1 { sum += ($2 * size / 4) ^ 2 } END { print sum / (NR - 1) }')
fftk stft noisy.wav -n $size --part power --to text |
    awk -v noise="$noise" '{ for (i = 1; i <= NF; i++) $i = $i > 2 * noise ? 1 - 2 * noise / $i : 0 } 1' |
    fftk cast --dtype float32 -o mask.npy

fftk stft noisy.wav -n $size | fftk mul - mask.npy | fftk istft --like noisy.wav -o denoised.wav

echo "Before:"
fftk diff noisy.wav "$clean" --l2 0.5
echo "After:"
fftk diff denoised.wav "$clean" --l2 0.05
