"""The measurements: their speed, and their memory on long inputs."""

from jobs_inputs import stereo, tensor
from jobs_rows import READ_WAV, TEN_MINUTES, Peer, Row

SCIPY_TRANSFER = READ_WAV + (
    "frames = dict(fs=rate, nperseg=8192, detrend=False); "
    "f, cross = scipy.signal.csd(x[0], x[1], **frames); "
    "response = cross / scipy.signal.welch(x[0], **frames)[1]; "
    "coherence = scipy.signal.coherence(x[0], x[1], **frames)[1]; ")
READ_TABLE = "import numpy; got = numpy.loadtxt('out.csv', delimiter=',', skiprows=1).T; "
LONG = {"in.npy": tensor((15_700_123,), parts=1)}
IMAGE = {"in.npy": tensor((4096, 4096), parts=1)}
HOUR = {"in.wav": stereo(3600)}

# Each channel of `stereo` is a tone of amplitude 8000 in white noise with an RMS of 1500.
ROWS = [
    Row("transfer", "`transfer`, ten minutes of stereo", "fftk transfer in.wav -o out.csv", TEN_MINUTES,
        (Peer("SciPy", SCIPY_TRANSFER + "numpy.savetxt('out.csv', numpy.c_[f, 20 * numpy.log10(abs(response)), "
              "numpy.angle(response, deg=True), coherence], delimiter=',')", "scipy"),),
        faster_than=("SciPy", 30), most_mib=64,
        check=Peer("SciPy", SCIPY_TRANSFER + READ_TABLE
                   + "error = 10 ** (got[1] / 20) * numpy.exp(1j * numpy.radians(got[2])) - response; "
                   "assert numpy.linalg.norm(error) < 1e-4 * numpy.linalg.norm(response); "
                   "assert abs(got[3] - coherence).max() < 1e-4", "scipy")),
    Row("hour-bands", "`bands`, an hour of stereo", "fftk bands in.wav -o out.csv", HOUR, most_mib=64,
        check=Peer("theory", READ_TABLE + "noise = 1500**2 * (got[2, -1] - got[1, 0]) / 22050; "
                   "want = (8000**2 / 2 + noise) / 32768**2; "
                   "assert abs((got[3:] ** 2).sum(1) / want - 1).max() < 0.01", "numpy")),
    Row("bands-wide", "`bands` of 1,000 channels", "fftk bands in.npy -r 48k --axis 0 -o out.csv",
        {"in.npy": tensor((15_700, 1000), parts=1)}, most_mib=96),
    Row("spectrum-whole", "`spectrum -n all` of an awkward length", "fftk spectrum in.npy -n all -r 1k -o out.npy",
        LONG, slower_than=("cp", 6), most_mib=256),
    Row("spectrum-rows", "`spectrum` of 3,000 rows", "fftk spectrum in.npy -r 1k -o out.npy",
        {"in.npy": tensor((3000, 5003), parts=1)}, slower_than=("cp", 6)),
    Row("peaks-each", "`peaks --each` of 32 channels", "fftk peaks in.npy --each -r 48k -o out.csv",
        {"in.npy": tensor((32, 490_000), parts=1)}, (Peer("cp of the input", "cp in.npy out.copy"),),
        slower_than=("cp of the input", 6)),
    Row("hour-distortion", "`distortion`, an hour of stereo", "fftk distortion in.wav -o out.csv", HOUR,
        most_mib=64,
        check=Peer("theory", READ_TABLE + "want = numpy.array([0.0627, 0.2113]) * 44100 / (2 * numpy.pi); "
                   "assert abs(got[1] - want).max() < 0.2 and abs(got[2] * 32768 / 8000 - 1).max() < 0.01",
                   "numpy")),
    Row("delay", "`delay` of a stereo file of 60 MiB", "fftk delay in.wav --channel 1,1 -o out.csv",
        {"in.wav": stereo(356)}, (Peer("cp of the input", "cp in.wav out.copy"),),
        slower_than=("cp of the input", 6), most_mib=512,
        check=Peer("theory", READ_TABLE + "assert got[1] == 0 and got[2] > 0.9999", "numpy")),
    Row("delay-limited", "`delay --max-lag 1`, ten minutes of stereo",
        "fftk delay in.wav --channel 1,1 --max-lag 1 -o out.csv", TEN_MINUTES, most_mib=96),
    Row("delay-images", "`delay` of two images of 4096²", "fftk delay in.npy in.npy --axes 0,1 -o out.csv", IMAGE,
        (Peer("scikit-image", "import numpy; from skimage.registration import phase_cross_correlation; "
              "found = phase_cross_correlation(numpy.load('in.npy'), numpy.load('in.npy'), upsample_factor=50); "
              "numpy.savetxt('out.csv', found[0])", "skimage"),),
        faster_than=("scikit-image", 2), most_mib=544),
    Row("deconvolve", "`deconvolve` of 60 MiB by a short stimulus", "fftk deconvolve in.npy x.npy -o out.npy",
        {**LONG, "x.npy": tensor((1500,), parts=1)}, slower_than=("cp", 6), most_mib=512),
    Row("deconvolve-rows", "`deconvolve` of 20,000 rows of 20", "fftk deconvolve -q in.npy x.npy --axis -1 -o out.npy",
        {"in.npy": tensor((20_000, 20), parts=1), "x.npy": tensor((5,), parts=1)}, most_mib=96),
    Row("correlate-long", "`correlate` of two signals of 60 MiB", "fftk correlate in.npy in.npy -o out.npy", LONG,
        slower_than=("cp", 6), most_mib=512),
]
