"""Makes the files of science.test, in the current directory.

Needs NumPy, SciPy, h5py, netCDF4, Astropy and pyEDFlib. An .npy holds what the library that wrote a
file reads back from it, or the values that it was given.
"""

from datetime import datetime
from typing import Any

import h5py
import netCDF4
import numpy as np
import pyedflib
import scipy.io
import scipy.sparse
from astropy.io import fits

random = np.random.default_rng(23)
STEPS = np.arange(200)
TONE = np.sin(2 * np.pi * STEPS / 8)  # at an eighth of the rate
CUBE = random.normal(size=(3, 4, 5)).astype("float32")
COMPLEX = (CUBE + 1j * CUBE[::-1]).astype("complex64")


def save(name: str, values: Any) -> None:
    np.save(name, np.ascontiguousarray(values))


def make_matlab() -> None:
    cells = np.empty(2, object)
    cells[:] = "words", CUBE
    mixed = {"cube": CUBE, "z": COMPLEX, "note": "text", "s": {"inner": {"z": COMPLEX}},
             "c": cells, "thin": scipy.sparse.eye(3).tocsc()}
    scipy.io.savemat("plain.mat", mixed)
    scipy.io.savemat("z.mat", {"z": COMPLEX})
    scipy.io.savemat("packed.mat", mixed, do_compression=True)
    scipy.io.savemat("v4.mat", {"x": TONE[:, None], "Fs": 800}, format="4")
    bearing = {"rate": 25, "gs": TONE[:, None], "sr": 8000}
    scipy.io.savemat("bearing.mat", {"bearing": bearing}, do_compression=True)
    scipy.io.savemat("times.mat", {"x": np.tile(TONE[:, None], 20), "t": 3 + STEPS / 400},
                     do_compression=True)
    scipy.io.savemat("days.mat", {"x": TONE, "time": 738000 + STEPS / 24}, do_compression=True)
    scipy.io.savemat("columns.mat", {"x": np.tile(TONE[:, None], 20), "fs": 80}, do_compression=True)
    with h5py.File("v73.mat", "w", userblock_size=512) as file:
        file["s/z"] = COMPLEX.T.copy().view([("real", "f4"), ("imag", "f4")])
        file["#refs#/a"], file["x"], file["fs"] = CUBE.T, TONE[None], [[160.0]]
        file["c"] = np.array([[file["#refs#/a"].ref]], h5py.ref_dtype)
        for name, kind in {"s": "struct", "s/z": "single", "#refs#/a": "single", "x": "double",
                           "fs": "double", "c": "cell"}.items():
            file[name].attrs["MATLAB_class"] = np.bytes_(kind)
    with open("v73.mat", "r+b") as header:
        header.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def make_hdf5() -> None:
    with h5py.File("tree.h5", "w") as file:
        file["raw/big"], file["raw/z"] = CUBE.astype(">f4"), COMPLEX
        file.create_dataset("tiles", data=CUBE, chunks=(2, 3, 2), compression="gzip")
        file["strain/Strain"] = TONE
        file["strain/Strain"].attrs.update(Xspacing=1 / 4096, Xstart=1000)
        file["log/rows"] = np.rec.fromarrays([STEPS / 16, TONE], names="time,level")
        file["khz/x"], file["both/x"] = TONE, TONE
        file["khz"].attrs["Sampling Rate"] = "2 kHz"
        file["both"].attrs.update(fs=100, sample_rate=200)
    with h5py.File("target.h5", "w") as file:
        file["x"] = np.arange(4.0)
    with h5py.File("pointing.h5", "w") as file:
        file["link"] = h5py.ExternalLink("target.h5", "x")
        file["soft"] = h5py.SoftLink("/link")
        file.create_dataset("stored", (4,), "u1", external=[("target.h5", 0, 4)])
        layout = h5py.VirtualLayout((4,), "f8")
        layout[:] = h5py.VirtualSource("target.h5", "x", (4,))
        file.create_virtual_dataset("virtual", layout)
        file.create_dataset("plugin", data=np.zeros(99), compression="lzf")
        file.create_dataset("vast", (1 << 40,), "f4", chunks=(1024,))


def make_netcdf() -> None:
    for name, kind in [("classic", "NETCDF3_CLASSIC"), ("cdf5", "NETCDF3_64BIT_DATA"),
                       ("four", "NETCDF4")]:
        with netCDF4.Dataset(f"{name}.nc", "w", format=kind) as file:
            for dimension, length in {"time": None, "height": 3, "side": 2}.items():
                file.createDimension(dimension, length)
            time = file.createVariable("time", "f8", ["time"])
            time.setncatts({"units": "hours since 2020-01-01 06:00 +06:00", "bounds": "edges"})
            time[:] = 24 + STEPS[:40]
            file.createVariable("edges", "f4", ["time", "side"], chunksizes=(40, 2))
            height = file.createVariable("height", "f4", ["height"])
            height.units, height[:] = "m", [2, 10, 50]
            wind = file.createVariable("wind", "i2", ["time", "height"], fill_value=-32767,
                                       chunksizes=(40, 3))
            wind.setncatts({"units": "m/s", "scale_factor": 0.001, "add_offset": 5.0})
            wind[:] = 5 + TONE[:40, None] * [1, 2, 3]
            wind[7, 2] = np.ma.masked
            save("wind", wind[:].filled(np.nan))
    with netCDF4.Dataset("gap.nc", "w", format="NETCDF3_CLASSIC") as file:
        file.createDimension("t", 60)
        time = file.createVariable("t", "i4", ["t"])
        time.units, time[:] = "s", np.delete(STEPS[:70], range(30, 40))
        file.createVariable("x", "f4", ["t"])[:] = TONE[:60]


def make_fits() -> None:
    counts = random.integers(0, 65536, (4, 6)).astype("uint16")
    scaled = fits.ImageHDU(CUBE.copy(), name="SCALED")
    scaled.scale("int16", bscale=0.001, bzero=2)
    wave = fits.ImageHDU(TONE, name="WAVE")
    wave.header.update(CTYPE1="TIME", CUNIT1="ms", CDELT1=2, CRVAL1=0, CRPIX1=1)
    fits.HDUList([fits.PrimaryHDU(counts), scaled, wave, fits.CompImageHDU(counts, name="RICE")]
                 ).writeto("images.fits", overwrite=True)
    save("counts", counts)
    save("scaled", fits.getdata("images.fits", "SCALED"))
    fits.BinTableHDU.from_columns([
        fits.Column("TIME", "D", "BJD - 2457000", array=100 + STEPS / 48),
        fits.Column("FLUX", "E", "e-/s", array=TONE),
        fits.Column("BAND", "2A", array=["r"] * len(STEPS)),
    ]).writeto("curve.fits", overwrite=True)


def make_edf() -> None:
    for name, kind, most in [("eeg.edf", pyedflib.FILETYPE_EDFPLUS, 2**15),
                             ("eeg.bdf", pyedflib.FILETYPE_BDFPLUS, 2**23)]:
        signals = {"Fp1": 50 * TONE, "Pulse": 9 * TONE[:20], "O2": random.uniform(-90, 90, 200)}
        with pyedflib.EdfWriter(name, 3, kind) as file:
            file.setStartdatetime(datetime(2020, 1, 1))
            file.setSignalHeaders([
                {"label": label, "dimension": "uV", "sample_frequency": len(values) // 5,
                 "physical_min": -100, "physical_max": 120, "digital_min": -most,
                 "digital_max": most - 1} for label, values in signals.items()])
            file.writeSamples(list(signals.values()))
        with pyedflib.EdfReader(name) as file:
            save(name + ".npy", np.array([file.readSignal(2), file.readSignal(0)],
                                         "float32" if most == 2**15 else "float64"))


save("cube", CUBE)
save("complex", COMPLEX)
np.savez("beside.npz", x=TONE, fs=2400)
np.savez_compressed("timed.npz", t=STEPS / 64, x=TONE)
for make in [make_matlab, make_hdf5, make_netcdf, make_fits, make_edf]:
    make()
