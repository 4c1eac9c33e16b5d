#!/bin/bash
# Finds mains hum in an oscilloscope's table, and plots the spectrum around it.
set -euo pipefail
scope=$(dirname "$0")/../data/scope.csv

# The table's time column gives the rate. Hum is the strongest tone near 50 or 60 Hz.
fftk peaks "$scope" --column 2 --fmin 45 --fmax 65 -k 1

fftk spectrum "$scope" --column 2 --db --freq-scale log --title "Mains hum" -o hum.png
