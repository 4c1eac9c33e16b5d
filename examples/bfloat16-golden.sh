#!/bin/bash
# Makes a golden file for a bfloat16 FFT kernel, and checks a kernel's output against it.
set -euo pipefail
data=$(dirname "$0")/../data

# Round the input first: the kernel and the reference must start from the same values.
fftk cast "$data/z.npy" --out-pairs --dtype bfloat16 -o input.npy

# Work in double precision, and round once at the end.
fftk fft input.npy --pairs --precision double --dtype bfloat16 -o golden.npy

# A kernel reads and writes bare buffers. fftk in single precision stands in for yours.
kernel() {
    fftk "$1" --in-dtype bfloat16 --shape 4,64,2 --pairs --dtype bfloat16 --to raw "${@:2}"
}
judge() {
    fftk diff - golden.npy --in-dtype bfloat16 --shape 4,64,2 --in-pairs
}
fftk cast input.npy -o input.raw
kernel fft <input.raw | judge

# A kernel with the wrong sign in its exponent is caught: the status is 1.
status=0
kernel ifft --norm forward <input.raw | judge || status=$?
[ "$status" -eq 1 ]
