#ifndef FFT_PREFETCH_LINE_H
#define FFT_PREFETCH_LINE_H

/* Into the middle cache. The nearest can wait for too few lines at once to keep the memory busy. */
static inline __attribute__((always_inline)) void prefetch_line(const void *address) {
    __builtin_prefetch(address, 0, 2);
}

#endif
