"""The rows of `cwt`, `pitch` and `denoise`."""

from jobs_inputs import stereo, tensor
from jobs_rows import READ_WAV, TEN_MINUTES, Peer, Row

SIGNAL = {"in.npy": tensor((480000,), parts=1)}
# The same bells as the default rows: a bandwidth of 2·(7 / 2π)², and periods from 1024 samples to 4.
PYWAVELETS = Peer("PyWavelets", "import numpy, pywt; numpy.save('out.npy', pywt.cwt(numpy.load('in.npy'), "
                  "1024 / 2 ** (numpy.arange(97) / 12), 'cmor2.482-1', method='fft')[0])", "pywt")
PYIN = Peer("pYIN", READ_WAV + "import librosa; numpy.savetxt('out.csv', librosa.pyin("
            "x.mean(0), fmin=50, fmax=2000, sr=rate, hop_length=rate // 100)[0])", "librosa")
NOISERED = Peer("SoX", "sox noise.wav -n noiseprof | sox in.wav -e float out.wav noisered - 0.1")

ROWS = [
    Row("cwt", "`cwt`, 97 rows of 480,000 samples", "fftk cwt in.npy -o out.npy", SIGNAL,
        (PYWAVELETS,), slower_than=("cp", 1.3), most_mib=64),
    Row("cwt-hop", "`cwt --hop 16`, the same", "fftk cwt in.npy --hop 16 -o out.npy", SIGNAL,
        (Peer("no hop", "fftk cwt in.npy -o out.npy"),), faster_than=("no hop", 8)),
    Row("pitch", "`pitch`, ten minutes", "fftk pitch in.wav --mono -o out.csv", TEN_MINUTES,
        (Peer("aubiopitch", "aubiopitch -i in.wav >out.csv"),), faster_than=("aubiopitch", 3),
        most_mib=64),
    Row("pitch-short", "`pitch`, 20 seconds", "fftk pitch in.wav --mono -o out.csv",
        {"in.wav": stereo(20)}, (PYIN,), faster_than=("pYIN", 100)),
    Row("denoise", "`denoise --noise`, ten minutes of stereo",
        "fftk denoise in.wav --noise noise.wav -o out.wav", {**TEN_MINUTES, "noise.wav": stereo(2)},
        (NOISERED,), faster_than=("SoX", 5), most_mib=64),
]
