#include "fftw/request.h"

#include "base/checked.h"

/* In elements. No array is as large, and sums of such spans in bytes still fit. */
static const size_t LONGEST_SPAN = PTRDIFF_MAX / 32;

static bool keeps_one_value(int role) {
    return role != ALONG_HALVED &&
           (role <= FFTW_DHT || role == FFTW_REDFT01 || role == FFTW_RODFT01);
}

/* The strides come in each side's elements. */
static void add(request *made, fftw_iodim64 given, int role) {
    if (given.n == 0 && role == ALONG_BATCH) {
        made->is_empty = true;
        return;
    }
    if (given.n == 1) {
        if (keeps_one_value(role)) {
            return;
        }
        given.is = given.os = 1;
    }
    const size_t stride = size_max(1, size_max(stride_size(given.is), stride_size(given.os)));
    if (given.n < 1 || size_mul((size_t)given.n, stride) > LONGEST_SPAN ||
        made->count == MOST_DIMENSIONS) {
        made->is_refused = true;
        return;
    }
    const call *of = &made->call;
    made->dimensions[made->count++] = (dimension){
        (size_t)given.n, given.is * (reads_complex(of->family) && !of->is_split ? 2 : 1),
        given.os * (writes_complex(of->family) && !of->is_split ? 2 : 1), role};
}

static void add_transformed(request *made, fftw_iodim64 given, int index, int rank) {
    const call *of = &made->call;
    if (of->family != REAL_TO_REAL) {
        add(made, given, is_halved(of->family) && index == rank - 1 ? ALONG_HALVED : ALONG_FOURIER);
        return;
    }
    const unsigned kind = of->kinds[of->is_fortran ? rank - 1 - index : index];
    made->is_refused |= kind > FFTW_RODFT11;
    add(made, given, (int)kind);
}

static void start(request *made, const call *given, int rank) {
    made->call = *given;
    made->is_refused = rank < 0;
    made->is_empty = false;
    made->count = 0;
    if (rank == 0 && is_halved(given->family)) {
        add(made, (fftw_iodim64){1, 1, 1}, ALONG_HALVED);
    }
}

/* The length that the last dimension has in memory when the caller does not say. */
static ptrdiff_t usual_row(const call *given, ptrdiff_t length, bool is_complex) {
    if (!is_halved(given->family)) {
        return length;
    }
    const ptrdiff_t bins = length / 2 + 1;
    return is_complex ? bins : is_in_place(&given->at) ? 2 * bins : length;
}

static ptrdiff_t saturated_product(ptrdiff_t a, ptrdiff_t b) {
    ptrdiff_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? PTRDIFF_MAX : product;
}

void request_advanced(request *made, const call *given, int rank, const int *n, int howmany,
                      embedding in, embedding out) {
    start(made, given, rank);
    fftw_iodim64 next = {0, in.stride, out.stride};
    for (int left = rank; left > 0; left--) {
        const int listed = given->is_fortran ? rank - left : left - 1;
        next.n = n[listed];
        add_transformed(made, next, left - 1, rank);
        const bool is_row = left == rank;
        const ptrdiff_t in_length =
            is_row ? usual_row(given, next.n, reads_complex(given->family)) : next.n;
        const ptrdiff_t out_length =
            is_row ? usual_row(given, next.n, writes_complex(given->family)) : next.n;
        next.is = saturated_product(next.is, in.embed != NULL ? in.embed[listed] : in_length);
        next.os = saturated_product(next.os, out.embed != NULL ? out.embed[listed] : out_length);
    }
    add(made, (fftw_iodim64){howmany, in.distance, out.distance}, ALONG_BATCH);
}

static fftw_iodim64 listed_at(const dimension_list *list, int i) {
    if (list->wide != NULL) {
        return list->wide[i];
    }
    return list->narrow != NULL
               ? (fftw_iodim64){list->narrow[i].n, list->narrow[i].is, list->narrow[i].os}
               : (fftw_iodim64){list->n[i], list->is[i], list->os[i]};
}

void request_guru(request *made, const call *given, dimension_list transform,
                  dimension_list batch) {
    start(made, given, transform.rank);
    made->is_refused |= batch.rank < 0;
    for (int i = 0; i < transform.rank; i++) {
        add_transformed(made, listed_at(&transform, i), i, transform.rank);
    }
    for (int i = 0; i < batch.rank; i++) {
        add(made, listed_at(&batch, i), ALONG_BATCH);
    }
}
