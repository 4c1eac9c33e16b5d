/* The kernels of one build, which table.c gathers. Their contracts are in fft/kernels.h. */
#ifndef FFT_KERNELS_BUILD_H
#define FFT_KERNELS_BUILD_H

#include "fft/kernels.h"
#include "fft/vector.h"

/* Each radix is X(a, b): butterflies of a, and then of b. Both are 1, 2, 4, 8 or odd. */
#define CONVOLUTION_RADICES(X) X(2, 1) X(3, 1) X(4, 1) X(5, 1) X(3, 2) X(7, 1) X(4, 2) X(3, 3)
#define PASS_RADICES(X) CONVOLUTION_RADICES(X) X(1, 1) X(5, 2) X(11, 1) X(3, 4) X(13, 1) X(4, 4)
#define SHORT_HEADS(X) X(2, 1) X(3, 1) X(4, 1) X(5, 1) X(3, 2) X(7, 1) X(8, 1) X(3, 3) X(5, 2)
#define MIDDLE_HEADS(X) X(11, 1) X(3, 4) X(13, 1) X(7, 2) X(5, 3) X(4, 4)
#define LONG_HEADS(X) X(5, 4) X(7, 3) X(8, 3) X(5, 5) X(9, 3) X(8, 4)
#define HEAD_RADICES(X) SHORT_HEADS(X) MIDDLE_HEADS(X) LONG_HEADS(X)

#define FILLS_VECTOR(a, b) (2 * (a) * (b) >= LANES)

/* Kernels that no plan would use are left out, since each takes long to compile. Radix 16 is only
 * ever the leaf. Radices 24 and 32 lose to 8 and 16 as a head or a whole row, except in 16 lanes.
 */
#define FOLLOWS_LEAF(a, b) ((a) * (b) > 1 && (a) * (b) < 16)
#define WORTH_SPREADING(a, b)                                                                      \
    (FILLS_VECTOR(a, b) && ((a) * (b) < 24 || (a) % 8 != 0 || LANES == 16))

extern const inner_kernels VECTOR_NAME(inner)[MAX_FIXED_RADIX + 1];
extern const outer_kernels VECTOR_NAME(outer)[MAX_FIXED_RADIX + 1];
extern const convolution_kernels VECTOR_NAME(convolution)[MAX_FIXED_RADIX + 1];
extern head_kernel *const VECTOR_NAME(head)[MAX_FIXED_RADIX + 1];
extern rows_kernel *const VECTOR_NAME(short_rows)[MAX_FIXED_RADIX + 1];
extern rows_kernel *const VECTOR_NAME(lone_row)[MAX_FIXED_RADIX + 1];
extern const real_rows_kernels VECTOR_NAME(real_rows)[MAX_FIXED_RADIX + 1];
extern const tile_pass_kernels VECTOR_NAME(tile_passes)[MAX_FIXED_RADIX + 1];
extern const tile_kernels VECTOR_NAME(tiles)[TILE_SHAPES];
extern const kernel_table VECTOR_NAME(kernels);

odd_kernel VECTOR_NAME(odd);
chirp_kernel VECTOR_NAME(chirp_head), VECTOR_NAME(chirp_tail);

void VECTOR_NAME(load_bundle)(const void *in, void *data, const bundle *shape,
                              const uint32_t *places);
void VECTOR_NAME(store_bundle)(const void *data, void *out, const bundle *shape, double scale);
void VECTOR_NAME(multiply)(void *to, size_t to_step, const void *from, size_t from_step,
                           const void *factors, size_t count, bool swap);
void VECTOR_NAME(multiply_signal)(void *data, const void *factors, size_t count);
void VECTOR_NAME(scale)(void *data, size_t count, double factor);
void VECTOR_NAME(twiddle_and_transpose)(const void *data, void *out, size_t length,
                                        const void *coarse, const void *fine, unsigned shift);
void VECTOR_NAME(recombine)(const void *in, void *out, const recombination *with, size_t first,
                            size_t end, upcoming next);
void VECTOR_NAME(recombine_lanes)(const void *in, void *out, const recombination *with,
                                  const uint32_t *places);
void VECTOR_NAME(widen)(const void *in, void *out, size_t count);
void VECTOR_NAME(narrow)(const void *in, void *out, size_t count);
void VECTOR_NAME(fold)(const void *in, void *out, size_t length);
void VECTOR_NAME(unfold)(const void *in, void *out, size_t length);
void VECTOR_NAME(fold_lanes)(void *data, size_t length);
void VECTOR_NAME(unfold_lanes)(const void *in, void *out, size_t length, const uint32_t *places);
void VECTOR_NAME(matrix)(const void *in, void *out, const void *table, size_t length,
                         void *scratch);

#endif
