# shellcheck shell=bash
# Makes and shows small tensors, for the tests of the tensor tools.

# vector TYPE VALUE...: a 1-D .npy on standard output.
vector() {
    printf '%s\n' "${@:2}" | fftk cast --dtype "$1"
}

# table ROWS COLUMNS EXPRESSION: a float32 .npy whose element (r, c) awk works out.
table() {
    awk -v rows="$1" -v columns="$2" "BEGIN {
        for (r = 0; r < rows; r++) for (c = 0; c < columns; c++) print $3
    }" | fftk cast --dtype float32 --to raw | fftk cast --in-dtype float32 --shape "$1,$2"
}

values() {
    fftk cast --to text --rows "$@" | tr '\t\n' ' ;'
}
