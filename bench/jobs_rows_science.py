"""The jobs that read 256 MiB from a scientific format."""

import struct
import subprocess
from pathlib import Path

from jobs_inputs import Maker, noise, repeat, tensor
from jobs_rows import Row

COUNT = 1 << 26  # of float32
SIGNALS, RUN = 32, 256


def after(header: bytes, padding: int = 0) -> Maker:
    def make(path: Path) -> None:
        with path.open("wb") as file:
            file.write(header)
            repeat(file, noise("f", COUNT), 4 * COUNT)
            file.write(bytes(padding))

    return make


def converted(path: Path) -> None:
    """What fftk writes for the path's extension."""
    plain = path.with_suffix(".npy")
    tensor((COUNT,), parts=1)(plain)
    subprocess.run(["fftk", "cast", plain, "-o", path], check=True)
    plain.unlink()


def classic_header() -> bytes:
    return struct.pack(">4s4I4s6I4s7I", b"CDF\1", 0, 10, 1, 1, b"n", COUNT, 0, 0, 11, 1, 1, b"x",
                       1, 0, 0, 0, 5, 4 * COUNT, 80)


def fits_header() -> bytes:
    cards = {"SIMPLE": "T", "BITPIX": -32, "NAXIS": 2, "NAXIS1": 8192, "NAXIS2": COUNT // 8192}
    text = "".join(f"{key:<8}= {value:>20}".ljust(80) for key, value in cards.items())
    return (text + "END").ljust(2880).encode()


def edf_header() -> bytes:
    whole = [("0", 168), ("01.01.2000.00.00", 16), (256 * (SIGNALS + 1), 52),
             (2 * COUNT // (SIGNALS * RUN), 8), (1, 8), (SIGNALS, 4)]
    each = [("EEG", 16), ("", 80), ("uV", 8), (-100, 8), (100, 8), (-32768, 8), (32767, 8),
            ("", 80), (RUN, 8), ("", 32)]
    fields = [f"{value:<{width}}" for value, width in whole]
    return "".join(fields + [f"{value:<{width}}" * SIGNALS for value, width in each]).encode()


def row(name: str, title: str, extension: str, make: Maker, options: str = "") -> Row:
    return Row(f"read-{name}", f"`cast`, 256 MiB from {title}",
               f"fftk cast in.{extension}{options} -o out.npy", {f"in.{extension}": make},
               slower_than=("cp", 1.5), most_mib=64)


ROWS = [
    row("hdf5", "HDF5, as NetCDF-4", "nc", converted),
    row("netcdf", "classic NetCDF", "nc", after(classic_header())),
    row("fits", "FITS", "fits", after(fits_header(), -4 * COUNT % 2880)),
    row("edf", "EDF", "edf", after(edf_header()), " --order F"),
    row("matlab", "`.mat`", "mat", converted),
]
