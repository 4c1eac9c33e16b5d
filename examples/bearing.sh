#!/bin/bash
# Finds a bearing's fault in an accelerometer's table, by the spectrum of the envelope.
set -euo pipefail
table=$(dirname "$0")/../data/bearing.csv

# The shaft's own shake is the strongest tone, and the fault has no line at its own frequency.
echo "The vibration:"
fftk peaks "$table" --column az -k 1

# But each strike rings the housing near 1.8 kHz, so the level of that band beats with the strikes.
# The time column gives the rate, and the pipe carries it on.
echo "Its envelope:"
fftk filter "$table" --column az --band 1300,2300 | fftk envelope | fftk peaks -k 3 | tee peaks.csv

# This bearing's geometry puts a fault of the outer race at 107.3 Hz.
awk -F, 'NR == 2 { found = ($1 - 107.3) ^ 2 < 1 }
         END { print found ? "The outer race is damaged." : "No fault was found."; exit !found }' peaks.csv

fftk filter "$table" --column az --band 1300,2300 | fftk envelope |
    fftk spectrum --fmin 20 --fmax 500 --title "Envelope spectrum" -o envelope.png
