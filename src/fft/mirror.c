/* Whole spectra of real signals, from their halves. */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "fft/fftk.h"

#define ALWAYS_INLINE __attribute__((always_inline)) static inline

/* One bin in double precision, or two in single. */
typedef float floats __attribute__((vector_size(16)));
typedef double doubles __attribute__((vector_size(16)));
typedef float one_bin __attribute__((vector_size(8)));

ALWAYS_INLINE void mirror_double(const double *half, double *whole, size_t length) {
#pragma GCC unroll 8
    for (size_t k = (length - 1) / 2; k > 0; k--) {
        doubles bin;
        memcpy(&bin, half + 2 * k, sizeof bin);
        const doubles image = bin * (doubles){1, -1};
        memcpy(whole + 2 * (length - k), &image, sizeof image);
        memcpy(whole + 2 * k, &bin, sizeof bin);
    }
}

ALWAYS_INLINE void mirror_single(const float *half, float *whole, size_t length) {
    const size_t twins = (length - 1) / 2;
#pragma GCC unroll 4
    for (size_t k = twins; k > 1; k -= 2) {
        floats bins;
        memcpy(&bins, half + 2 * (k - 1), sizeof bins);
        const floats images = (floats){bins[2], bins[3], bins[0], bins[1]} * (floats){1, -1, 1, -1};
        memcpy(whole + 2 * (length - k), &images, sizeof images);
        memcpy(whole + 2 * (k - 1), &bins, sizeof bins);
    }
    if (twins % 2 != 0) {
        one_bin bin;
        memcpy(&bin, half + 2, sizeof bin);
        const one_bin image = bin * (one_bin){1, -1};
        memcpy(whole + 2 * (length - 1), &image, sizeof image);
        memcpy(whole + 2, &bin, sizeof bin);
    }
}

/* From the last bin to the first, so that each has left before another takes its place. */
ALWAYS_INLINE void spread(char *bins, size_t rows, size_t length, bool is_single) {
    const size_t bin_bytes = 2 * (is_single ? sizeof(float) : sizeof(double));
    while (rows-- > 0) {
        const char *half = bins + rows * (length / 2 + 1) * bin_bytes;
        char *whole = bins + rows * length * bin_bytes;
        if (length % 2 == 0) {
            memmove(whole + length / 2 * bin_bytes, half + length / 2 * bin_bytes, bin_bytes);
        }
        if (is_single) {
            mirror_single((const void *)half, (void *)whole, length);
        } else {
            mirror_double((const void *)half, (void *)whole, length);
        }
        memmove(whole, half, bin_bytes);
    }
}

/* In a short row, a loop would take longer than the moves. */
#define SHORT_LENGTHS(X)                                                                           \
    X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16)
#define CASE(known)                                                                                \
    case known:                                                                                    \
        spread(bins, rows, known, is_single);                                                      \
        break;

ALWAYS_INLINE void spread_any(char *bins, size_t rows, size_t length, bool is_single) {
    switch (length) {
        SHORT_LENGTHS(CASE)
    default:
        spread(bins, rows, length, is_single);
    }
}

fftk_status fftk_mirror(fftk_precision precision, size_t rows, size_t length, void *bins) {
    if ((unsigned)precision > FFTK_DOUBLE || length == 0 || (bins == NULL && rows > 0)) {
        return FFTK_INVALID_ARGUMENT;
    }
    if (rows > PTRDIFF_MAX / (2 * sizeof(double)) / length) {
        return FFTK_TOO_LARGE;
    }
    if (length > 2 && precision == FFTK_SINGLE) {
        spread_any(bins, rows, length, true);
    } else if (length > 2) {
        spread_any(bins, rows, length, false);
    }
    return FFTK_OK;
}
