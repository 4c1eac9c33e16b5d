#include "ops/transform/factors.h"

#include "base/checked.h"
#include "tensor/arithmetic.h"

enum { TWIDDLE_RUN = 128 };

/* A complex number as one small vector, which halves the loads and the stores of a copy. */
typedef float float_pair __attribute__((vector_size(8), aligned(4), may_alias));
typedef double double_pair __attribute__((vector_size(16), aligned(8), may_alias));

static inline root get(dtype type, const void *elements, size_t index) {
    if (type.part == SCALAR_FLOAT32) {
        const float *parts = (const float *)elements + 2 * index;
        return (root){parts[0], parts[1]};
    }
    const double *parts = (const double *)elements + 2 * index;
    return (root){parts[0], parts[1]};
}

static inline void put(dtype type, void *elements, size_t index, root value) {
    if (type.part == SCALAR_FLOAT32) {
        float *parts = (float *)elements + 2 * index;
        parts[0] = (float)value.re;
        parts[1] = (float)value.im;
    } else {
        double *parts = (double *)elements + 2 * index;
        parts[0] = value.re;
        parts[1] = value.im;
    }
}

static inline root power(const unit_roots *w, size_t exponent) {
    return root_directed(roots_get(w->table, exponent), w->direction == FFTK_INVERSE);
}

void scale_reals(scalar_type part, void *to, ptrdiff_t to_step, const void *from,
                 ptrdiff_t from_step, size_t count, double factor) {
    if (part == SCALAR_FLOAT32) {
        for (ptrdiff_t j = 0; j < (ptrdiff_t)count; j++) {
            ((float *)to)[j * to_step] = (float)(((const float *)from)[j * from_step] * factor);
        }
    } else {
        for (ptrdiff_t j = 0; j < (ptrdiff_t)count; j++) {
            ((double *)to)[j * to_step] = ((const double *)from)[j * from_step] * factor;
        }
    }
}

void multiply_by_real(dtype type, void *elements, size_t count, double factor) {
    scale_reals(type.part, elements, 1, elements, 1, type.is_complex ? 2 * count : count, factor);
}

void multiply_by_twiddles(dtype type, void *elements, size_t count, const unit_roots *w,
                          size_t first, size_t step) {
    const arithmetic_kernels *kernels = arithmetic_kernels_for(FFTK_DOUBLE);
    root fine[TWIDDLE_RUN];
    for (size_t j = 0; j < size_min(count, TWIDDLE_RUN); j++) {
        fine[j] = power(w, step * j);
    }
    for (size_t start = 0; start < count; start += TWIDDLE_RUN) {
        const root coarse = power(w, first + step * start);
        const size_t run = size_min(TWIDDLE_RUN, count - start);
        size_t done = 0;
        if (type.part == SCALAR_FLOAT32) {
            float *const values = (float *)elements + 2 * start;
            done = kernels->rotate_singles(values, fine, &coarse, 2 * run) / 2;
        }
        for (size_t j = done; j < run; j++) {
            const root factor = root_product(coarse, fine[j]);
            put(type, elements, start + j, root_product(get(type, elements, start + j), factor));
        }
    }
}

/* For terms below the modulus. */
static size_t add_modulo(size_t a, size_t b, size_t modulus) {
    return a >= modulus - b ? a - (modulus - b) : a + b;
}

static size_t square_modulo(size_t value, size_t modulus) {
    size_t square = 0;
    for (size_t bits = value, term = value % modulus; bits != 0; bits /= 2) {
        square = bits % 2 == 0 ? square : add_modulo(square, term, modulus);
        term = add_modulo(term, term, modulus);
    }
    return square;
}

void multiply_by_chirp(dtype type, void *elements, size_t count, const unit_roots *w, size_t first,
                       double scale) {
    size_t square = square_modulo(first, w->table->order);
    size_t step = (2 * first + 1) % w->table->order;
    const size_t two = 2 % w->table->order;
    for (size_t j = 0; j < count; j++) {
        put(type, elements, j,
            root_product(get(type, elements, j), root_scaled(power(w, square), scale)));
        square = add_modulo(square, step, w->table->order);
        step = add_modulo(step, two, w->table->order);
    }
}

void copy_complex(dtype type, void *to, ptrdiff_t to_step, const void *from, ptrdiff_t from_step,
                  size_t count, bool conjugate) {
    if (type.part == SCALAR_FLOAT32) {
        const float_pair signs = {1, conjugate ? -1 : 1};
        for (ptrdiff_t j = 0; j < (ptrdiff_t)count; j++) {
            ((float_pair *)to)[j * to_step] = ((const float_pair *)from)[j * from_step] * signs;
        }
    } else {
        const double_pair signs = {1, conjugate ? -1 : 1};
        for (ptrdiff_t j = 0; j < (ptrdiff_t)count; j++) {
            ((double_pair *)to)[j * to_step] = ((const double_pair *)from)[j * from_step] * signs;
        }
    }
}

void fill_with_ones(dtype type, void *elements, size_t count) {
    for (size_t j = 0; j < count; j++) {
        put(type, elements, j, (root){1, 0});
    }
}

void drop_imaginary_part(dtype type, void *element) {
    put(type, element, 0, (root){get(type, element, 0).re, 0});
}

void reverse_elements(dtype type, void *elements, size_t count, bool conjugate) {
    const double sign = conjugate ? -1 : 1;
    for (size_t low = 0; 2 * low < count; low++) {
        const size_t high = count - 1 - low;
        const root a = get(type, elements, low);
        const root b = get(type, elements, high);
        put(type, elements, low, (root){b.re, sign * b.im});
        put(type, elements, high, (root){a.re, sign * a.im});
    }
}
