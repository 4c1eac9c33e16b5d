"""Wisdom between FFTW and the stand-in, whose path is the argument. Each step is a process."""

import ctypes
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def step(prefix: str, libraries: str, *actions: str) -> None:
    """Does the actions through the first library's functions, or the preloaded ones."""
    for library in libraries.split(","):
        ctypes.CDLL(library, ctypes.RTLD_GLOBAL)
    data = (ctypes.c_double * 256)()
    for verb, _, argument in (action.partition("=") for action in actions):
        name, *arguments = {
            "threads": ["init_threads"],
            "import": ["import_wisdom_from_filename", argument.encode()],
            "export": ["export_wisdom_to_filename", argument.encode()],
            "plan": ["plan_dft_1d", int(argument) if verb == "plan" else 0, data, data, -1, 0],
        }[verb]
        assert getattr(ctypes.CDLL(None), prefix + name)(*arguments), (libraries, verb, argument)


def check(standin: str, letter: str, start: list[str]) -> None:
    fftw = f"libfftw3{letter}.so.3,libfftw3{letter}_threads.so.3"

    def run(libraries: str, *actions: str) -> None:
        command = [sys.executable, PROGRAM, f"fftw{letter}_", libraries, *start, *actions]
        subprocess.run(command, check=True)

    def lines(*names: str) -> set[str]:
        return {line for name in names for line in Path(name).read_text().splitlines()}

    run(fftw, "plan=64", "export=first")
    run(fftw, "plan=30", "export=second")
    first = Path("first").read_text()
    for ours in standin, f"{standin},{fftw}":
        run(ours, "import=first", "plan=16", "export=copy")
        assert Path("copy").read_text() == first
        run(ours, "plan=16", "export=copy")
        assert Path("copy").read_text() == first
        run(ours, "import=first", "import=second", "import=first", "export=both")
        assert lines("both") == lines("first", "second")
        assert len(lines("both")) == Path("both").read_text().count("\n")
        run(ours, "plan=16", "export=empty")
        run(fftw, "import=empty", "import=both")

        foreign = first.replace("(fftw-3.", "(fftw-2.")
        Path("foreign").write_text(foreign)
        run(ours, "import=foreign", "import=empty", "export=copy")
        assert Path("copy").read_text() == foreign


PROGRAM = os.path.abspath(__file__)
if len(sys.argv) > 2:
    step(*sys.argv[1:])
else:
    path = os.path.abspath(sys.argv[1])
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        for precision in "", "f":
            check(path, precision, [])
            check(path, precision, ["threads"])
