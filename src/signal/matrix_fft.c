#include "signal/matrix_fft.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "fft/prefetch_line.h"
#include "tensor/copy.h"

/* Columns are quickest while a strip of them is in L1, and rows while they are in L2. */
enum { FEWEST_ROWS = 64, MOST_ROWS = 600, BEST_ROW_BYTES = 128 << 10 };

static size_t bin_bytes(dtype type) {
    return dtype_size((dtype){type.part, true});
}

/* The twiddles of a row, at the start of a room. */
static size_t table_bytes(const matrix_fft *fft) {
    return size_round_up((TWIDDLE_SPAN + fft->length / TWIDDLE_SPAN) * bin_bytes(fft->type),
                         CACHE_LINE);
}

/* The extra lines keep what is read side by side out of the same cache sets. */
static size_t row_bytes(const matrix_fft *fft) {
    return fft->length * bin_bytes(fft->type) + 5 * (size_t)CACHE_LINE;
}

size_t matrix_fft_good_size(size_t least) {
    static const size_t multiples[] = {16, 18, 20, 21, 24, 25, 27, 28, 30, 32};
    size_t unit = 1;
    while (least / unit >= 32) {
        unit *= 2;
    }
    size_t i = 0;
    while (size_mul(multiples[i], unit) < least) {
        i++;
    }
    return size_mul(multiples[i], unit);
}

matrix_fft matrix_fft_plan(dtype type, size_t size) {
    size_t length = TWIDDLE_SPAN;
    while (size % (2 * length) == 0 && size / length >= 2 * (size_t)FEWEST_ROWS &&
           (size / length > MOST_ROWS || length * bin_bytes(type) < BEST_ROW_BYTES)) {
        length *= 2;
    }
    const size_t rows = size / length;
    matrix_fft fft = {.type = type,
                      .size = size,
                      .rows = rows,
                      .length = length,
                      .pitch = length * dtype_size(type) + 5 * (size_t)CACHE_LINE,
                      .bin_rows = type.is_complex ? rows : rows / 2 + 1};
    fft.room_bytes = table_bytes(&fft) + 4 * row_bytes(&fft);
    return fft;
}

bool matrix_fft_create(matrix_fft *fft, const resources *limits) {
    static const size_t first_axis = 0;
    const fftk_precision precision = dtype_precision(fft->type);
    const size_t shape[] = {fft->rows, fft->type.is_complex ? fft->length : fft->length / 2};
    const ptrdiff_t strides[] = {(ptrdiff_t)(fft->pitch / bin_bytes(fft->type)), 1};
    fftk_spec down = {.precision = precision,
                      .rank = 2,
                      .shape = shape,
                      .axis_count = 1,
                      .axes = &first_axis,
                      .threads = limits->threads,
                      .in_strides = strides,
                      .out_strides = strides};
    fftk_spec along = {.precision = precision, .rank = 1, .shape = &fft->length};
    size_t shared_work = 1;
    size_t own_work = 0;
    for (fftk_direction way = FFTK_FORWARD; way <= FFTK_INVERSE; way++) {
        down.direction = along.direction = way;
        fftk_status status = fftk_plan_create(&down, &fft->down[way]);
        status = status == FFTK_OK ? fftk_plan_create(&along, &fft->along[way]) : status;
        if (status != FFTK_OK) {
            return report_fail(limits->report, "%s", fftk_strerror(status));
        }
        shared_work = size_max(shared_work, fftk_work_size(fft->down[way]));
        own_work = size_max(own_work, fftk_work_size(fft->along[way]));
    }
    fft->kernels = whole_kernels_for(precision);
    fft->room_bytes = table_bytes(fft) + 3 * row_bytes(fft) + size_round_up(own_work, CACHE_LINE);
    fft->work = memory_allocate(shared_work);
    return (fft->work != NULL && roots_create(&fft->roots, fft->size)) ||
           report_no_memory(limits->report);
}

void matrix_fft_release(matrix_fft *fft) {
    for (size_t way = 0; way < 2; way++) {
        fftk_plan_destroy(fft->down[way]);
        fftk_plan_destroy(fft->along[way]);
    }
    free(fft->work);
    roots_destroy(&fft->roots);
}

/* No transform can fail with its work given. */
void matrix_fft_columns(const matrix_fft *fft, fftk_direction direction, char *matrix) {
    (void)fftk_execute(fft->down[direction], matrix, matrix, fft->work);
}

static void put_real(dtype type, char *table, size_t place, double value) {
    if (dtype_precision(type) == FFTK_DOUBLE) {
        ((double *)table)[place] = value;
    } else {
        ((float *)table)[place] = (float)value;
    }
}

matrix_row matrix_fft_row(const matrix_fft *fft, size_t index, char *room) {
    char *coarse = room + TWIDDLE_SPAN * bin_bytes(fft->type);
    for (size_t i = 0; i < TWIDDLE_SPAN; i++) {
        const root fine = roots_offset(&fft->roots, index * i, 1);
        put_real(fft->type, room, i, fine.re);
        put_real(fft->type, room, TWIDDLE_SPAN + i, fine.im);
    }
    for (size_t i = 0; i < fft->length / TWIDDLE_SPAN; i++) {
        const root value = roots_get(&fft->roots, index * i * TWIDDLE_SPAN);
        put_real(fft->type, coarse, 2 * i, value.re);
        put_real(fft->type, coarse, 2 * i + 1, value.im);
    }
    char *rows = room + table_bytes(fft);
    const size_t each = row_bytes(fft);
    return (matrix_row){fft,
                        index,
                        {coarse, room, fft->length},
                        {rows, rows + each},
                        rows + 2 * each,
                        rows + 3 * each};
}

static size_t mirror_of(const matrix_row *row) {
    return (row->fft->rows - row->index) % row->fft->rows;
}

void matrix_row_take(const matrix_row *row, const char *matrix, size_t pitch, void *bins) {
    const matrix_fft *fft = row->fft;
    const char *own = matrix + row->index * pitch;
    if (fft->type.is_complex) {
        fft->kernels->twiddle(row->spare, own, &row->twiddles);
    } else {
        fft->kernels->unpair(row->spare, own, matrix + mirror_of(row) * pitch, &row->twiddles);
    }
    (void)fftk_execute(fft->along[FFTK_FORWARD], row->spare, bins, row->work);
}

void matrix_row_put(const matrix_row *row, const void *bins, char *matrix) {
    const matrix_fft *fft = row->fft;
    char *own = matrix + row->index * fft->pitch;
    (void)fftk_execute(fft->along[FFTK_INVERSE], bins, row->spare, row->work);
    if (fft->type.is_complex) {
        fft->kernels->untwiddle(own, row->spare, &row->twiddles);
    } else {
        fft->kernels->pair(own, matrix + mirror_of(row) * fft->pitch, row->spare, &row->twiddles);
    }
}

/* Of a real signal, the second half of a row's bins are the first half of its mirror's, backward.
 * The bin at half the rate lies just after row 0. */
void matrix_row_keep(const matrix_row *row, char *matrix) {
    const matrix_fft *fft = row->fft;
    const size_t half = fft->length / 2;
    const size_t size = bin_bytes(fft->type);
    char *own = matrix + row->index * fft->pitch;
    if (fft->type.is_complex) {
        matrix_row_take(row, matrix, fft->pitch, own);
        return;
    }
    matrix_row_take(row, matrix, fft->pitch, row->bins[0]);
    memcpy(own, row->bins[0], (half + 1) * size);
    if (mirror_of(row) != row->index) {
        fft->kernels->reflect(matrix + mirror_of(row) * fft->pitch, row->bins[0] + half * size,
                              half);
    }
}

static void copy_bin(const matrix_fft *fft, const char *matrix, ptrdiff_t index, char *to) {
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no plan has a size of 0 */
    const size_t bin = (size_t)(index + (ptrdiff_t)fft->size) % fft->size;
    const bool is_mirrored = !fft->type.is_complex && bin > fft->size / 2;
    const size_t held = is_mirrored ? fft->size - bin : bin;
    const char *from =
        matrix + held % fft->rows * fft->pitch + held / fft->rows * bin_bytes(fft->type);
    if (is_mirrored) {
        fft->kernels->reflect(to, from, 1);
    } else {
        memcpy(to, from, bin_bytes(fft->type));
    }
}

/* The pieces of the rows are too short for the processor to see that it should fetch ahead. */
static void copy_columns(const matrix_fft *fft, const char *from, size_t columns, char *to) {
    enum { BAND = 16 };
    const size_t size = bin_bytes(fft->type);
    for (size_t row = 0, fetched = 0; row < fft->rows; row += BAND) {
        for (; fetched < size_min(row + 2 * (size_t)BAND, fft->rows); fetched++) {
            for (size_t at = 0; at < columns * size + CACHE_LINE; at += CACHE_LINE) {
                prefetch_line(from + fetched * fft->pitch + at);
            }
        }
        copy_transposed(to + row * size, fft->rows, from + row * fft->pitch, fft->pitch / size,
                        size_min(BAND, fft->rows - row), columns, size);
    }
}

const void *matrix_fft_bins(const matrix_fft *fft, const char *matrix, ptrdiff_t first,
                            size_t count, char *room) {
    const size_t size = bin_bytes(fft->type);
    const ptrdiff_t end = first + (ptrdiff_t)count;
    const size_t held = fft->type.is_complex ? fft->size : fft->size / 2;
    const size_t from = first < 0 ? 0 : size_min((size_t)first, held);
    const size_t to = end < 0 ? 0 : size_min((size_t)end, held);
    char *bins = room + fft->rows * size;
    if (from < to) {
        const size_t column = from / fft->rows;
        copy_columns(fft, matrix + column * size, size_ceil_div(to, fft->rows) - column,
                     bins + ((ptrdiff_t)(column * fft->rows) - first) * (ptrdiff_t)size);
    }
    for (ptrdiff_t i = first; i < end; i++) {
        i = i == (ptrdiff_t)from ? (ptrdiff_t)to : i;
        if (i < end) {
            copy_bin(fft, matrix, i, bins + (size_t)(i - first) * size);
        }
    }
    return bins;
}
