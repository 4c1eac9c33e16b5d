#!/bin/bash
# Takes a recording of speech to the features that recognisers want.
set -euo pipefail
speech=$(dirname "$0")/../data/speech.wav

# A recording as it might come from a phone, at 44.1 kHz.
fftk resample "$speech" --out-rate 44.1k -o recording.wav

# Take out rumble and mains hum, and make a batch for Whisper's encoder: pieces of 30 s, each of
# 80 bands and 3000 frames. The preset mixes to mono and resamples to 16 kHz.
fftk filter recording.wav --highpass 80 --notch 50 --harmonics 3 \
    : mel --preset whisper --chunk 30 -o whisper.npy
fftk info whisper.npy

# The large-v3 model takes 128 bands, and often half floats.
fftk mel recording.wav --preset whisper --chunk 30 --mels 128 --dtype float16 -o large-v3.npy

# Kaldi's filter banks, as many other recognisers take them, and the classic 13 cepstra.
fftk mel recording.wav --resample 16k --preset kaldi --mels 80 -o fbank.npy
fftk mfcc recording.wav --resample 16k -n 25ms --hop 10ms --mels 40 --coeffs 13 -o mfcc.npy
fftk info mfcc.npy
