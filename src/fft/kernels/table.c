#include "fft/kernels/build.h"
#include "fft/kernels/shuffle.h"

#if LANES == 1
static const uint8_t lane_column[] = {0};
#else
static const uint8_t lane_column[] = {EACH_LANE(LANE_COLUMN)};
#endif

const kernel_table VECTOR_NAME(kernels) = {
    .lanes = LANES,
    .real_bytes = sizeof(real),
    .lane_column = lane_column,
    .inner = VECTOR_NAME(inner),
    .outer = VECTOR_NAME(outer),
    .convolution = VECTOR_NAME(convolution),
    .head = VECTOR_NAME(head),
    .short_rows = VECTOR_NAME(short_rows),
    .lone_row = VECTOR_NAME(lone_row),
    .real_rows = VECTOR_NAME(real_rows),
    .tile_passes = VECTOR_NAME(tile_passes),
    .tiles = VECTOR_NAME(tiles),
    .odd = VECTOR_NAME(odd),
#if LANES > 1
    .chirp_head = VECTOR_NAME(chirp_head),
    .chirp_tail = VECTOR_NAME(chirp_tail),
#endif
    .load_bundle = VECTOR_NAME(load_bundle),
    .store_bundle = VECTOR_NAME(store_bundle),
    .multiply = VECTOR_NAME(multiply),
    .multiply_signal = VECTOR_NAME(multiply_signal),
    .scale = VECTOR_NAME(scale),
    .twiddle_and_transpose = VECTOR_NAME(twiddle_and_transpose),
    .recombine = VECTOR_NAME(recombine),
    .recombine_lanes = VECTOR_NAME(recombine_lanes),
    .widen = VECTOR_NAME(widen),
    .narrow = VECTOR_NAME(narrow),
    .fold = VECTOR_NAME(fold),
    .unfold = VECTOR_NAME(unfold),
    .fold_lanes = VECTOR_NAME(fold_lanes),
    .unfold_lanes = VECTOR_NAME(unfold_lanes),
    .matrix = VECTOR_NAME(matrix),
};
