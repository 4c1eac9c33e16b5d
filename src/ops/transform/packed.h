/* Half a spectrum of even length N as N reals: DC, Nyquist, and then the pairs between them. */
#ifndef OPS_TRANSFORM_PACKED_H
#define OPS_TRANSFORM_PACKED_H

#include "data/stream.h"

/* Of N/2 + 1 complex bins along that axis. */
bool spectrum_pack(stream *self, size_t axis);

/* Gives the bins, in that precision. */
bool spectrum_unpack(stream *self, size_t axis, fftk_precision precision);

#endif
