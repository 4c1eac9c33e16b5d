#!/bin/bash
# Picks two stations out of a radio capture, measures the carrier of one, and demodulates the other.
# A receiver can take the file's place:
#     rtl_sdr -f 100M -s 2.4M - | fftk tune --from cu8 -r 2.4M --center-freq 100M ...
set -euo pipefail
capture=("$(dirname "$0")/../data/capture.cu8" --rate 2.4M --center-freq 100M)

fftk spectrum "${capture[@]}" -n 1024 --db --title "The whole band" -o band.png

# The channel keeps its rate and centre, so the peak is in real hertz: 100.3 MHz.
fftk tune "${capture[@]}" --freq 100.29M --out-rate 48k : peaks -k 1 | grep -E '^(100300000|100299999)'

fftk tune "${capture[@]}" --freq 99.4M --out-rate 250k -o station.wav
fftk spectrogram station.wav -n 32 --hop 2 --title "The FM station" -o station.png

fftk demod fm station.wav --deviation 75k --deemphasis 75us : resample --out-rate 48k -o sound.wav

# The station sends a tone of 1 kHz.
fftk peaks sound.wav -k 1 | grep -E '^(99[5-9]|100[0-4])\b'
