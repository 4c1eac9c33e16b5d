#!/bin/bash
# Makes the log-mel features that the Whisper speech models take.
set -euo pipefail
speech=$(dirname "$0")/../data/speech.wav

# 80 bands, 100 frames a second. The audio must be at 16 kHz; for any other, put
#     ffmpeg -i talk.mp4 -ar 16000 -f wav - |
# before the command.
fftk mel "$speech" --preset whisper -o features.npy
fftk info features.npy

# The large-v3 model takes 128 bands. An encoder takes exactly 30 s, as 3000 frames: here the
# samples are cut or padded with silence to that, and the result is a C array of half floats.
fftk cast "$speech" --duration 30 --to raw --dtype float32 >window.raw
truncate -s $((30 * 16000 * 4)) window.raw
fftk mel window.raw --in-dtype float32 --rate 16k --preset whisper --mels 128 \
    --order C --dtype float16 -o encoder-input.npy
fftk info encoder-input.npy
