# shellcheck shell=bash
# Sourced by each test script, which then runs in an empty directory of its own with the built fftk
# first in PATH. To run one script alone: bash tests/cli/TOPIC.test

set -u -o pipefail
top_srcdir=${top_srcdir:-$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)}
top_builddir=${top_builddir:-$top_srcdir/build}
# shellcheck disable=SC2034 # for the scripts
golden=$top_srcdir/tests/golden data=$top_srcdir/data
export PATH=$top_builddir:$top_builddir/tests/tools:$PATH LC_ALL=C

sandbox=$(mktemp -d) || exit 1
trap 'chmod -R u+w "$sandbox"; rm -rf "$sandbox"' EXIT
export TMPDIR=$sandbox/tmp
mkdir "$sandbox/work" "$TMPDIR" && cd "$sandbox/work" || exit 1

# check NAME COMMAND...: one case, which passes if the command does. The command runs in a subshell
# under `set -e`, so a function fails at its first failing line (but for `! x`, and `x` in `x && y`).
check() {
    (
        set -eE
        trap 'echo "failed: $BASH_COMMAND" >&2' ERR
        "${@:2}"
    ) >"$sandbox/log" 2>&1
    # shellcheck disable=SC2181 # as the condition itself, the subshell would ignore set -e
    if [ $? -eq 0 ]; then
        echo "ok - $1"
    else
        echo "not ok - $1"
        head -n 12 "$sandbox/log" | cut -c 1-300 | cat -v | sed 's/^/# /'
    fi
}

# run_cases: a case for each function named test_*, each in a directory of its own.
run_cases() {
    local name
    for name in $(compgen -A function test_); do
        name=${name#test_}
        check "${name//_/ }" in_directory "$name" "test_$name"
    done
}

in_directory() {
    mkdir "$1"
    cd "$1" || return
    "${@:2}"
}

fail() {
    echo "$*" >&2
    return 1
}

# equal GOT WANT
equal() {
    [ "$1" = "$2" ] || fail "got '$1', expected '$2'"
}

# near GOT WANT TOLERANCE: two numbers differ by no more than that.
near() {
    [[ $1 =~ ^[-+]?[0-9.]+([eE][-+]?[0-9]+)?$ ]] || fail "'$1' is not a number" || return
    awk -v got="$1" -v want="$2" -v most="$3" 'BEGIN { exit (got - want) ^ 2 > most ^ 2 }' ||
        fail "got $1, expected $2 within $3"
}

# exits STATUS COMMAND...
exits() {
    local status=0
    "${@:2}" || status=$?
    [ "$status" -eq "$1" ] || fail "${*:2}: status $status, expected $1"
}

# refuses TEXT COMMAND...: status 2, and one line of error that holds the text.
refuses() {
    local message status=0
    message=$("${@:2}" 2>&1 >/dev/null) || status=$?
    [[ $status -eq 2 && $message == "fftk: "* && ${message#fftk: } == *"$1"* &&
        $message != *$'\n'* ]] ||
        fail "${*:2}: status $status and '$message', expected 2 and one line with '$1'"
}

# warns TEXT COMMAND...: status 0, and a warning that holds the text. Output passes through.
warns() {
    local message status=0
    { message=$("${@:2}" 2>&1 >&3) || status=$?; } 3>&1
    [[ $status -eq 0 && $message == "fftk: warning: "*"$1"* ]] ||
        fail "${*:2}: status $status and '$message', expected 0 and a warning with '$1'"
}

# silent COMMAND...: status 0, and nothing on standard error. Output passes through.
silent() {
    local message status=0
    { message=$("$@" 2>&1 >&3) || status=$?; } 3>&1
    [[ $status -eq 0 && -z $message ]] || fail "$*: status $status and '$message'"
}

# gives WANT.npy COMMAND...: the command writes an .npy that is close to that one. See
# tests/tools/npyclose.c, whose default the variable `tolerance` overrides.
gives() {
    local got
    got=$(mktemp -p "$sandbox") && "${@:2}" >"$got" && npyclose "$got" "$1" ${tolerance:+"$tolerance"}
}

# Whether fftk was built with a sanitizer, which cannot run under a cap on memory or with a
# preloaded allocator.
is_sanitized() {
    grep -q '__[at]san_init' "$top_builddir/fftk"
}

# ThreadSanitizer holds a signal back while its thread waits for a lock or runs a handler.
defers_signals() {
    grep -q __tsan_init "$top_builddir/fftk"
}
