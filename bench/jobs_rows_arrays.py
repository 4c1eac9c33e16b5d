"""The jobs that read an archive."""

import zipfile
from pathlib import Path

from jobs_inputs import Maker, tensor
from jobs_rows import Peer, Row


def archive(shape: tuple[int, ...]) -> Maker:
    """What numpy.savez writes."""

    def make(path: Path) -> None:
        member = path.with_suffix(".member")
        tensor(shape)(member)
        with zipfile.ZipFile(path, "w") as zipped:
            zipped.write(member, "x.npy")
        member.unlink()

    return make


ROWS = [
    Row("npz", "`fft`, 32768 × 1024 `complex64` from `.npz`", "fftk fft in.npz -o out.npy",
        {"in.npz": archive((32768, 1024))},
        (Peer("SciPy", "import numpy, scipy.fft; numpy.save('out.npy', "
              "scipy.fft.fft(numpy.load('in.npz')['x'], workers=-1, overwrite_x=True))", "scipy"),),
        most_mib=64,
        check=Peer("NumPy", "import numpy; want = numpy.fft.fft(numpy.load('in.npz')['x'][::1000]); "
                   "assert abs(numpy.load('out.npy', 'r')[::1000] - want).max() < 1e-4", "numpy")),
]
