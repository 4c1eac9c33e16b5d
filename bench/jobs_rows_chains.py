"""The rows of chains, each beside the pipe that it stands for."""

from jobs_inputs import stereo, tensor
from jobs_rows import TEN_MINUTES, Peer, Row

PIPE = "the same pipe"
MASKING = "stft {} : mul - mask.npy : istft -o out.wav"
FEATURES = "filter {} --highpass 80 : resample --out-rate 16k : mel -o out.npy"
MASK = {"mask.npy": tensor((1025, 1), parts=1)}
PIPED = {"in.wav": stereo(600, True)}


def from_file(chain: str) -> str:
    return f"fftk {chain.format('in.wav')}"


def from_pipe(chain: str) -> str:
    return f"cat in.wav | fftk {chain.format('-')}"


def as_pipe(command: str) -> tuple[Peer]:
    return (Peer(PIPE, command.replace(" : ", " | fftk ")),)


ROWS: list[Row] = [
    Row("chain-mask", "`stft : mul : istft`, ten minutes of stereo", from_file(MASKING),
        TEN_MINUTES | MASK, as_pipe(from_file(MASKING)), faster_than=(PIPE, 2), most_mib=64),
    Row("chain-mel", "`filter : resample : mel`, the same audio", from_file(FEATURES),
        TEN_MINUTES, as_pipe(from_file(FEATURES)), faster_than=(PIPE, 1.2)),
    Row("chain-mask-pipe", "`stft : mul : istft`, the same audio from a pipe", from_pipe(MASKING),
        PIPED | MASK, as_pipe(from_pipe(MASKING)), faster_than=(PIPE, 1), most_mib=64),
    Row("chain-mel-pipe", "`filter : resample : mel`, the same audio from a pipe",
        from_pipe(FEATURES), PIPED, as_pipe(from_pipe(FEATURES)), faster_than=(PIPE, 1)),
]
