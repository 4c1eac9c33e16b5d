"""The rows of `filter` and `envelope`."""

from jobs_inputs import tensor
from jobs_rows import READ_WAV, TEN_MINUTES, Peer, Row

READ_RESULT = ("import warnings; warnings.simplefilter('ignore'); "
               "y = scipy.io.wavfile.read('out.wav')[1].T; assert y.shape == x.shape; ")

# Filters with the same edges may differ on their slopes, where a little of the noise lies. SciPy
# predicts no ends, so they are left out.
FILTERED = Peer("SciPy", READ_WAV + READ_RESULT + """
count, beta = scipy.signal.kaiserord(108, 30 / (rate / 2))
taps = scipy.signal.firwin(count | 1, [300, 3400], window=('kaiser', beta), pass_zero=False, fs=rate)
for got, signal in zip(y, x):
    inner = got[taps.size // 2:-(taps.size // 2)]
    assert abs(inner - scipy.signal.oaconvolve(signal, taps, 'valid')).max() < 1e-4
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
        (ENVELOPE_SCRIPT,), faster_than=("SciPy", 8), most_mib=96, check=ENVELOPED),
    Row("hilbert", "`hilbert` of an awkward length", "fftk hilbert in.npy -o out.npy",
        {"in.npy": tensor((2281 * 6883,), parts=1)}, slower_than=("cp", 3), most_mib=64),
    Row("filter-notch", "`filter --notch 50`, 32 channels of ten seconds",
        "fftk filter in.npy -r 48k --notch 50 -o out.npy", {"in.npy": tensor((32, 490001), parts=1)},
        (Peer("cp of the input", "cp in.npy out.copy"),), slower_than=("cp of the input", 4), most_mib=64),
    Row("filter-rows", "`filter`, 20,000 rows of 16 samples",
        "fftk filter in.npy -r 48k --notch 50 -o out.npy", {"in.npy": tensor((20000, 16), parts=1)},
        most_mib=32),
]
