"""The benchmark's rows for `resample` and `tune`."""

import math
import random
from pathlib import Path

from jobs_inputs import NOISE_LENGTH, repeat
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


def agrees_with_soxr(samples: str, in_rate: int, out_rate: int) -> Peer:
    """`samples` is Python for (frames, 2). Each resampler has a slope of its own, so the results are
    compared below 0.85 of the lower Nyquist frequency, a second at a time, to 110 dB."""
    return Peer("soxr", f"""
import numpy, scipy.io.wavfile, soxr
{samples}
want = soxr.resample(x, {in_rate}, {out_rate}, 'VHQ')
rate, got = scipy.io.wavfile.read('out.wav')
assert rate == {out_rate} and got.shape == want.shape
window = numpy.kaiser(rate, 20)[:, None]
for start in range(0, len(got), rate):
    a, b = (numpy.fft.rfft(y[start:start + rate] * window, axis=0)[:{int(0.425 * min(in_rate, out_rate))}]
            for y in (got, want))
    assert numpy.linalg.norm(a - b) < 10 ** (-110 / 20) * numpy.linalg.norm(b)
""", "soxr")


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
               faster_than=(FASTEST, times), most_mib=64, check=agrees_with_soxr(read, 44100, rate))


SHIFTED = f"""
x = (numpy.fromfile('in.cu8', numpy.uint8) - numpy.float32(127.5)) / numpy.float32(127.5)
period = x.view(numpy.complex64).reshape(-1, {RADIO_RATE // math.gcd(RADIO_RATE, CHANNEL)})
period *= numpy.exp(-2j * numpy.pi * {CHANNEL / RADIO_RATE} * numpy.arange(period.shape[1]))
x = x.reshape(-1, 2)
"""

ROWS = [
    resample_row(16000, 3),
    resample_row(48000, 3),
    resample_row(48001, 1),
    Row("tune", "`tune`, a minute of `cu8` from 2.4 MHz to 48 kHz",
        f"fftk tune in.cu8 -r {RADIO_RATE} --freq {CHANNEL} --out-rate {CHANNEL_RATE} -o out.wav",
        {"in.cu8": capture}, (Peer("cp of the input", "cp in.cu8 out.copy"),),
        slower_than=("cp of the input", 4), most_mib=64,
        check=agrees_with_soxr(SHIFTED, RADIO_RATE, CHANNEL_RATE)),
]
