"""The tensor tools."""

from jobs_inputs import tensor
from jobs_rows import Peer, Row

LOAD = "import os; os.environ['OPENBLAS_NUM_THREADS'] = '1'; import numpy; a = numpy.load('a.npy'); "
LOAD_BOTH = LOAD + "b = numpy.load('b.npy'); "
LARGE = tensor((8192, 8192), parts=1)


def agrees(load: str, want: str) -> Peer:
    return Peer("NumPy", f"{load}a = a.astype(float); want = {want}; norm = numpy.linalg.norm; "
                "assert norm(numpy.load('out.npy') - want) <= 1e-5 * norm(want)", "numpy")


def reduce_row(name: str, words: str, expression: str) -> Row:
    return Row(f"reduce-{name}", f"`reduce {words}`, 8192 × 8192 `float32`",
               f"fftk reduce {words} a.npy -o out.npy", {"a.npy": LARGE},
               (Peer("cp of the input", "cp a.npy out.copy"),
                Peer("NumPy", f"{LOAD}numpy.save('out.npy', {expression})", "numpy")),
               slower_than=("cp of the input", 1), most_mib=64, check=agrees(LOAD, expression))


def matmul_row(name: str, a: tuple[int, ...], b: tuple[int, ...]) -> Row:
    return Row(f"matmul-{name}", f"`matmul` on one thread, {a} by {b} `float32`",
               "fftk matmul a.npy b.npy -j 1 -o out.npy",
               {"a.npy": tensor(a, parts=1), "b.npy": tensor(b, parts=1)},
               (Peer("NumPy", LOAD_BOTH + "numpy.save('out.npy', a @ b)", "numpy"),),
               faster_than=("NumPy", 1), most_mib=64, check=agrees(LOAD_BOTH, "a @ b"))


ROWS = [
    Row("add", "`add`, two of 8192 × 8192 `float32`", "fftk add a.npy b.npy -o out.npy",
        {"a.npy": LARGE, "b.npy": LARGE},
        (Peer("cp of both", "sh -c 'cp a.npy out.a; cp b.npy out.b'"),
         Peer("NumPy", LOAD_BOTH + "numpy.save('out.npy', a + b)", "numpy")),
        slower_than=("cp of both", 1.5), most_mib=64, check=agrees(LOAD_BOTH, "a + b")),
    reduce_row("all", "rms", "numpy.sqrt((a * a).mean())"),
    reduce_row("columns", "sum --axes 0", "a.sum(0)"),
    matmul_row("tall", (2**24, 3), (3, 3)),
    matmul_row("dot", (2**26,), (2**26,)),
    matmul_row("deep", (4, 2**23), (2**23, 4)),
]
