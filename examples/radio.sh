#!/bin/bash
# Picks two stations out of a radio capture, measures the carrier of one, and demodulates the other.
# A receiver can take the file's place:
#     rtl_sdr -f 100M -s 2.4M - | fftk tune --from cu8 -r 2.4M --center-freq 100M ...
set -euo pipefail
capture=("$(dirname "$0")/../data/capture.cu8" --rate 2.4M --center-freq 100M)

# report LABEL HERTZ prints the strongest of the peaks, and fails unless it is within 5 Hz of HERTZ.
report() {
    awk -F, -v label="$1" -v want="$2" '
        NR == 2 { printf "%s at %.0f Hz\n", label, $1; found = ($1 - want) ^ 2 < 25 }
        END { exit !found }'
}

fftk spectrum "${capture[@]}" -n 1024 --db --title "The whole band" -o band.png

# The channel's rate and centre go down the pipe with it, so the peak is in real hertz.
fftk tune "${capture[@]}" --freq 100.29M --out-rate 48k | fftk peaks -k 1 | report Carrier 100300000

fftk tune "${capture[@]}" --freq 99.4M --out-rate 250k -o station.wav
fftk spectrogram station.wav -n 32 --hop 2 --title "The FM station" -o station.png

# FM carries its sound in the turn of phase from each sample to the next, which is 4 us later.
# The turn is in radians, and so may pass full scale.
fftk cast station.wav --duration 6ms --part conj |
    fftk mul station.wav - --start 4us --duration 6ms --part phase |
    fftk resample --rate 250k --out-rate 48k -o sound.wav
fftk peaks sound.wav -k 1 | report Tone 1000
