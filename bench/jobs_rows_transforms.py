"""The real, cosine and sine transforms."""

from jobs_inputs import tensor
from jobs_rows import Peer, Row, transform_peers


def matches_scipy(function: str) -> Peer:
    return Peer("SciPy", f"import numpy, scipy.fft; want = scipy.fft.{function}(numpy.load('in.npy')); "
                "assert abs(numpy.load('out.npy') - want).max() < 1e-5 * abs(want).max()", "scipy")


def against_scipy(name: str, function: str, shape: tuple[int, ...], most_mib: int,
                  parts: int = 1) -> Row:
    title = f"`{function}`, {' × '.join(map(str, shape))} `{'float32' if parts == 1 else 'complex64'}`"
    peers = tuple(peer for peer in transform_peers(function, shape) if peer.name == "SciPy")
    return Row(name, title, f"fftk {function} in.npy -o out.npy", {"in.npy": tensor(shape, parts=parts)},
               peers, most_mib=most_mib, check=matches_scipy(function))


def out_of_core(function: str, title: str, length: int, most_times: float, parts: int = 1) -> Row:
    command = f"fftk {function} in.npy -o out.npy"
    return Row(f"{function}-out-of-core", f"`{function} --memory 64M`, {title}", f"{command} --memory 64M",
               {"in.npy": tensor((length,), parts=parts)}, (Peer("in memory", command),),
               slower_than=("in memory", most_times), most_mib=96, check=matches_scipy(function))


def awkward(function: str, length: int, parts: int = 1) -> Row:
    title = f"`{function}`, {length:,} `{'float32' if parts == 1 else 'complex64'}`, an awkward length"
    return Row(f"{function}-awkward", title, f"fftk {function} in.npy -o out.npy",
               {"in.npy": tensor((length,), parts=parts)}, slower_than=("cp", 6), most_mib=192,
               check=matches_scipy(function))


ROWS = [
    against_scipy("dct-batch", "dct", (524288, 80), most_mib=64),
    against_scipy("dctn", "dctn", (4096, 4096), most_mib=64 + 32),
    against_scipy("irfft2", "irfft2", (8192, 4097), most_mib=256 + 32, parts=2),
    awkward("rfft", 2281 * 6883),
    awkward("dct", 2281 * 6883),
    awkward("fft", 13 * 603_851, parts=2),
    awkward("irfft", 13 * 603_851 + 1, parts=2),
    out_of_core("rfft", "2^27 `float32`", 2**27, 2.5),
    out_of_core("irfft", "2^26 + 1 `complex64`", 2**26 + 1, 2.5, parts=2),
    out_of_core("dct", "2^27 `float32`", 2**27, 4),
]
