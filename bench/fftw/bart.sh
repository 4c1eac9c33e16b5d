#!/bin/bash
# Times BART, unchanged, with FFTW and with the stand-in preloaded. Usage: bart.sh LIBRARY
set -euo pipefail
library=$(realpath "$1")
if ! command -v bart >/dev/null; then
    echo "BART is not installed, so the stand-in for FFTW is not timed in a program." >&2
    exit 0
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export OMP_NUM_THREADS=1 LC_ALL=C

# timed PRELOADED OUTPUT ARGUMENT...: adds the seconds to OUTPUT.times.
timed() {
    local TIMEFORMAT=%R
    { time LD_PRELOAD=$1 bart "${@:3}" "$2" >/dev/null 2>&3; } 3>&2 2>>"$2.times"
}

# row TITLE ARGUMENT...: the best of three runs. Fails unless the results agree.
row() {
    rm -f ./*.times
    for _ in 1 2 3; do
        timed '' theirs "${@:2}"
        timed "$library" ours "${@:2}"
    done
    bart nrmse -t 0.001 theirs ours >/dev/null
    paste <(sort -n theirs.times) <(sort -n ours.times) |
        awk -v title="$1" 'NR == 1 { printf "| %s | %.2f | %.2f | %.2f |\n", title, $1, $2, $1 / $2 }'
}

bart phantom -x 320 -s 8 coils
bart fft -u 3 coils samples
bart phantom -x 320 -S 8 maps
bart zeros 3 256 256 128 zeros
bart noise zeros volume

printf '\n| BART, one thread | Seconds with FFTW | With the stand-in | Gain |\n|---|---|---|---|\n'
row 'fft, 256 × 256 × 128' fft 7 volume
row 'nlinv, 320 × 320, 8 coils, 5 steps' nlinv -i 5 samples
row 'pics, 320 × 320, 8 coils, 30 iterations' pics -S -r 0.01 -i 30 samples maps
