"""The benchmark's rows for `resample` and `tune`."""

import math
import random
from pathlib import Path

from jobs_inputs import NOISE_LENGTH, repeat, tensor
from jobs_rows import FASTEST, TEN_MINUTES, Peer, Row

RADIO_RATE, CHANNEL, CHANNEL_RATE = 2_400_000, 300_000, 48_000


def capture(path: Path) -> None:
    """A minute of cu8: a carrier near the channel's middle and a stronger one far off, in noise."""
    source = random.Random(4)
    block = bytes(round(127.5 + source.gauss(0, 8)
                        + sum(size * part(2 * math.pi * hertz * sample / RADIO_RATE)
                              for size, hertz in ((20, CHANNEL + 5000), (50, -450_000))))
                  for sample in range(NOISE_LENGTH) for part in (math.cos, math.sin))
    with path.open("wb") as file:
        repeat(file, block, 2 * 60 * RADIO_RATE)


def same_spectrum(samples: str, in_rate: int, out_rate: int, shift: int = 0) -> Peer:
    """Under one window, each second of the result has the pass band of that second of the input,
    to 120 dB in size and phase. `samples` is Python that sets x and y to those two signals."""
    edge = int(0.44 * min(in_rate, out_rate))
    return Peer("SciPy", f"""
import warnings, numpy, scipy.fft, scipy.io.wavfile
warnings.simplefilter('ignore', scipy.io.wavfile.WavFileWarning)
rate, y = scipy.io.wavfile.read('out.wav')
{samples}
assert rate == {out_rate} and len(y) * {in_rate} == len(x) * {out_rate}

def pass_bands(signal, rate, shift):
    window = numpy.kaiser(rate + 1, 20)[:-1] / rate
    for start in range(0, len(signal), rate):
        spectrum = scipy.fft.fft(signal[start:start + rate].T * window)
        yield spectrum[..., numpy.arange(-{edge}, {edge}) + shift]

for want, got in zip(pass_bands(x, {in_rate}, {shift}), pass_bands(y, rate, 0)):
    assert numpy.linalg.norm(got - want) < 1e-6 * numpy.linalg.norm(want)
""", "scipy")


def resample_row(rate: int, times: float) -> Row:
    """Every peer writes floating-point WAV too, at soxr's high quality, which is 20 bits."""
    read = "x = scipy.io.wavfile.read('in.wav')[1] / numpy.float32(32768)"
    peers = (
        Peer("SoX", f"sox in.wav -e float -b 32 out.wav rate -h {rate}"),
        Peer("ffmpeg", "ffmpeg -v error -y -i in.wav "
             f"-af aresample={rate}:resampler=soxr -c:a pcm_f32le out.wav"),
        Peer("soxr", f"import numpy, scipy.io.wavfile, soxr; {read}; "
             f"scipy.io.wavfile.write('out.wav', {rate}, soxr.resample(x, 44100, {rate}))", "soxr"),
    )
    return Row(f"resample-{rate}", f"`resample`, ten minutes of stereo from 44100 to {rate} Hz",
               f"fftk resample in.wav --out-rate {rate} -o out.wav", TEN_MINUTES, peers,
               faster_than=(FASTEST, times), most_mib=64, check=same_spectrum(read, 44100, rate))


READ_IQ = """
x = numpy.fromfile('in.cu8', numpy.uint8) - numpy.float32(127.5)
x /= 127.5
x, y = x.view(numpy.complex64), y.view(numpy.complex64)[:, 0]
"""

ROWS = [
    resample_row(16000, 3),
    resample_row(48000, 3),
    resample_row(48001, 1),
    Row("tune", "`tune`, a minute of `cu8` from 2.4 MHz to 48 kHz",
        f"fftk tune in.cu8 -r {RADIO_RATE} --freq {CHANNEL} --out-rate {CHANNEL_RATE} -o out.wav",
        {"in.cu8": capture}, (Peer("cp of the input", "cp in.cu8 out.copy"),),
        slower_than=("cp of the input", 4), most_mib=64,
        check=same_spectrum(READ_IQ, RADIO_RATE, CHANNEL_RATE, CHANNEL)),
    Row("tune-rows", "`tune`, 10,000 rows of 200 samples",
        "fftk tune in.npy -r 48k --axis -1 --freq 5k --out-rate 12k -o out.npy",
        {"in.npy": tensor((10_000, 200))}, most_mib=96),
]
