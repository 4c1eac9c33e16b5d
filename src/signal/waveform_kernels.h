/* The inner loop of a sweep, for the CPU's instruction set. */
#ifndef SIGNAL_WAVEFORM_KERNELS_H
#define SIGNAL_WAVEFORM_KERNELS_H

#include <stddef.h>

/* Counts are multiples of this. */
enum { SINES_AT_ONCE = 16 };

/* Pointers are to reals of the table's precision. */
typedef struct {
    /* to = amplitude·sin(2π·(phase + pace·rises)) */
    void (*sines)(void *to, const void *rises, size_t count, double amplitude, double phase,
                  double pace);
} waveform_kernels;

/* Those of double precision. */
const waveform_kernels *waveform_kernels_in_use(void);

#endif
