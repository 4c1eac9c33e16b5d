"""Writes the expected speech features of noise.wav. Needs librosa and torchaudio.

Results are worked out in double, as far as those libraries allow, and then rounded to single.
"""

from pathlib import Path

import librosa
import numpy as np
import scipy.io.wavfile
import torch
import torchaudio
from numpy.typing import ArrayLike, NDArray
from torchaudio.compliance import kaldi

HERE = Path(__file__).parent
RATE = 16000


def save(name: str, values: ArrayLike) -> None:
    np.save(HERE / f"{name}.npy", np.asarray(values, np.float32))


def whisper(piece: NDArray[np.float64]) -> NDArray[np.float64]:
    power = librosa.feature.melspectrogram(
        y=piece, sr=RATE, n_fft=400, hop_length=160, pad_mode="reflect", n_mels=80, dtype=np.float64
    )
    levels = np.log10(np.maximum(power[:, :-1], 1e-10))
    return np.asarray((np.maximum(levels, levels.max() - 8) + 4) / 4)


def main() -> None:
    stored = scipy.io.wavfile.read(HERE / "noise.wav")[1].T.astype(float)
    audio = stored / 32768
    whole = torch.from_numpy(stored)
    save("kaldi_fbank", np.stack([kaldi.fbank(whole, channel=c).T for c in range(2)]))
    narrow = kaldi.fbank(whole, sample_frequency=11025, num_mel_bins=40, high_freq=5000)
    save("kaldi_fbank_11025", narrow.T)
    save("kaldi_mfcc", kaldi.mfcc(whole).T)
    options = {"n_fft": 256, "hop_length": 160, "n_mels": 30, "dtype": np.float64}
    save("mfcc_default", librosa.feature.mfcc(y=audio[0], sr=RATE))
    save("mfcc_stereo", librosa.feature.mfcc(y=audio, sr=RATE, n_mfcc=13, **options))
    save("mfcc_torchaudio", torchaudio.transforms.MFCC().double()(torch.from_numpy(audio[0])))
    pieces = np.pad(audio.mean(axis=0), (0, 480)).reshape(6, 480)
    save("whisper_pieces", np.stack([whisper(piece) for piece in pieces[:5]]))
    pieces = np.pad(audio.mean(axis=0), (0, 800)).reshape(2, 1600)
    save("whisper_padded", np.stack([whisper(piece) for piece in pieces]))


if __name__ == "__main__":
    main()
