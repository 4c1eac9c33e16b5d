#!/bin/bash
# Draws resampling.png in the current directory. It needs an ffmpeg that has soxr.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# On the way up, the result for an impulse is the filter itself. This height makes its gain read 0 dB.
awk 'BEGIN { for (i = 0; i < 4410; i++) print i == 2205 ? 2205 : 0 }' |
    fftk cast --from text -r 44.1k --dtype float64 -o "$work/impulse.wav"

# response NAME reads a WAV.
response() {
    fftk spectrum -n all --window rect --db --fmin 18k --fmax 26k --precision double -o "$work/$1.csv"
}

# soxr BITS FORMAT
soxr() {
    ffmpeg -v error -i "$work/impulse.wav" -af "aresample=96000:resampler=soxr:precision=$1" \
        -c:a "$2" -f wav -
}

fftk resample "$work/impulse.wav" --out-rate 96k --precision single | response single
fftk resample "$work/impulse.wav" --out-rate 96k --precision double | response double
soxr 20 pcm_f32le | response high
soxr 28 pcm_f64le | response very-high

paste -d , "$work"/{single,high,double,very-high}.csv | cut -d , -f 1,2,4,6,8 |
    fftk plot --from csv --unit dB --max 10 --range 230 --width 800 --height 400 \
        --labels 'fftk single,soxr HQ,fftk double,soxr VHQ' --title 'Gain from 44.1 kHz to 96 kHz' \
        -o resampling.png
