"""The functions of scipy.fft on fftk's engine, and a back end for SciPy.

    spectrum = fftk.rfft(samples)

    with scipy.fft.set_backend(fftk):
        smooth = scipy.signal.fftconvolve(samples, window)
"""

from ._arguments import get_workers, set_workers
from ._backend import __ua_function__ as __ua_function__
from ._backend import fht, fhtoffset, ifht
from ._bins import fftfreq, fftshift, ifftshift, rfftfreq
from ._cache import clear_cache
from ._cosine import dct, dctn, dst, dstn, idct, idctn, idst, idstn
from ._fourier import (
    fft, fft2, fftn, hfft, hfft2, hfftn, ifft, ifft2, ifftn,
    ihfft, ihfft2, ihfftn, irfft, irfft2, irfftn, rfft, rfft2, rfftn,
)
from ._lengths import next_fast_len, prev_fast_len
from ._nonuniform import nufft, nufft_adjoint

__ua_domain__ = "numpy.scipy.fft"
__version__ = "0.2.0"

__all__ = [
    "fft", "ifft", "fft2", "ifft2", "fftn", "ifftn",
    "rfft", "irfft", "rfft2", "irfft2", "rfftn", "irfftn",
    "hfft", "ihfft", "hfft2", "ihfft2", "hfftn", "ihfftn",
    "dct", "idct", "dctn", "idctn", "dst", "idst", "dstn", "idstn",
    "fht", "ifht", "fhtoffset",
    "nufft", "nufft_adjoint",
    "fftfreq", "rfftfreq", "fftshift", "ifftshift", "next_fast_len", "prev_fast_len",
    "get_workers", "set_workers", "clear_cache",
]
