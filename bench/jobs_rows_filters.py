"""The rows of `filter` and `envelope`."""

from jobs_rows import READ_WAV, TEN_MINUTES, Peer, Row

READ_RESULT = ("import warnings; warnings.simplefilter('ignore'); "
               "y = scipy.io.wavfile.read('out.wav')[1].T; assert y.shape == x.shape; ")

# Filters with the same edges may differ on their slopes, where a little of the noise lies.
FILTERED = Peer("SciPy", READ_WAV + READ_RESULT + """
count, beta = scipy.signal.kaiserord(108, 30 / (rate / 2))
taps = scipy.signal.firwin(count | 1, [300, 3400], window=('kaiser', beta), pass_zero=False, fs=rate)
for got, signal in zip(y, x):
    padded = numpy.pad(signal, taps.size // 2, 'reflect', reflect_type='odd')
    assert abs(got - scipy.signal.oaconvolve(padded, taps, 'valid')).max() < 1e-4
""", "scipy")

ENVELOPE = "abs(scipy.signal.hilbert(x))"
ENVELOPED = Peer("SciPy", READ_WAV + READ_RESULT + f"assert abs(y - {ENVELOPE}).max() < 1e-5", "scipy")
ENVELOPE_SCRIPT = Peer("SciPy", READ_WAV + f"scipy.io.wavfile.write('out.wav', rate, {ENVELOPE}.T)",
                       "scipy")

ROWS = [
    Row("filter", "`filter --band 300,3400`, ten minutes of stereo",
        "fftk filter in.wav --band 300,3400 -o out.wav", TEN_MINUTES,
        (Peer("SoX", "sox in.wav -e float out.wav sinc -a 100 -t 30 300-3400 -t 30"),),
        faster_than=("SoX", 6), most_mib=64, check=FILTERED),
    Row("envelope", "`envelope`, the same audio", "fftk envelope in.wav -o out.wav", TEN_MINUTES,
        (ENVELOPE_SCRIPT,), faster_than=("SciPy", 4), check=ENVELOPED),
]
