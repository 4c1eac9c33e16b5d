#include "fft/fftk.h"

const char *fftk_strerror(fftk_status status) {
    switch (status) {
    case FFTK_OK:
        return "success";
    case FFTK_INVALID_ARGUMENT:
        return "invalid argument";
    case FFTK_TOO_LARGE:
        return "the transform is too large";
    case FFTK_NO_MEMORY:
        return "out of memory";
    }
    return "unknown status";
}
