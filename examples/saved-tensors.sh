#!/bin/bash
# Checks a kernel's output, expected.npy, against the transform of a framework's saved input.
set -euo pipefail
data=$(dirname "$0")/../data

fftk rfft "$data/case.safetensors" --member input : diff - "$data/expected.npy"
