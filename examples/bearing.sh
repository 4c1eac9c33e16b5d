#!/bin/bash
# Finds a bearing's fault in an accelerometer's table, by the spectrum of the envelope.
set -euo pipefail
table=$(dirname "$0")/../data/bearing.csv

# The shaft's own shake is the strongest tone, and the fault has no line at its own frequency.
echo "The vibration:"
fftk peaks "$table" --column az -k 1

# But each strike rings the housing near 1.8 kHz, so the level of that band beats with the strikes.
# The time column gives the rate.
echo "Its envelope:"
fftk filter "$table" --column az --band 1300,2300 : envelope : peaks -k 3 | tee peaks.csv

# This bearing's geometry puts a fault of the outer race at 107.3 Hz.
if grep -q '^107\.' peaks.csv; then
    echo "The outer race is damaged."
else
    echo "No fault was found."
    exit 1
fi

fftk filter "$table" --column az --band 1300,2300 : envelope \
    : spectrum --fmin 20 --fmax 500 --title "Envelope spectrum" -o envelope.png
