"""The rows of demodulation, calculus and decay."""

import math
import random
import struct
import wave
from pathlib import Path

from jobs_inputs import tensor
from jobs_rows import TEN_MINUTES, Peer, Row

CAPTURE = {"in.npy": tensor((1 << 25,))}


def room(path: Path) -> None:
    """Three seconds of noise that falls by 60 dB in one, onto a floor 45 dB down."""
    noise, rate = random.Random(1), 48000
    samples = [round(noise.gauss(0, 5000 * math.hypot(10 ** (-3 * n / rate), 10 ** (-45 / 20))))
               for n in range(3 * rate)]
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(struct.pack(f"<{len(samples)}h", *samples))


SCHROEDER = Peer("SciPy", """
import numpy, scipy.io.wavfile, scipy.signal
rate, x = scipy.io.wavfile.read('in.wav')
times = []
for middle in 125 * 2 ** numpy.arange(7):
    band = scipy.signal.butter(3, [middle / 2**0.5, middle * 2**0.5], 'band', fs=rate, output='sos')
    power = scipy.signal.sosfilt(band, x) ** 2
    curve = numpy.cumsum((power - power[-rate:].mean())[rate::-1])[::-1]
    first, end = (numpy.argmax(curve < curve[0] * 10 ** (-db / 10)) for db in (5, 35))
    times.append(-60 / rate / numpy.polyfit(range(first, end), 10 * numpy.log10(curve[first:end]), 1)[0])
numpy.savetxt('out.csv', times)
""", "scipy")

ROWS = [
    Row("demod-fm", "`demod fm`, 256 MiB", "fftk demod fm in.npy -r 240k -o out.npy", CAPTURE,
        (Peer("cp of the input", "cp in.npy out.copy"),), slower_than=("cp of the input", 1.5), most_mib=64),
    Row("demod-phase", "`demod phase`, 256 MiB", "fftk demod phase in.npy -o out.npy", CAPTURE,
        slower_than=("cp", 1.5), most_mib=64),
    Row("integrate", "`integrate --fmin 20`, ten minutes of stereo",
        "fftk integrate in.wav --fmin 20 -o out.wav", TEN_MINUTES, slower_than=("cp", 1.5), most_mib=64),
    Row("differentiate", "`differentiate`, the same audio", "fftk differentiate in.wav -o out.wav",
        TEN_MINUTES, slower_than=("cp", 1.5), most_mib=64),
    Row("decay", "`decay`, a response of three seconds", "fftk decay in.wav -o out.csv", {"in.wav": room},
        (SCHROEDER,), faster_than=("SciPy", 20)),
]
