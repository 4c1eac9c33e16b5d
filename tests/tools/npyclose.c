/* npyclose [--any-type] GOT.npy WANT.npy [TOLERANCE]
 *
 * Compares two .npy files with none of fftk's code. Shape and type must be the same, the storage
 * order need not be, and the relative L2 error must be within the tolerance. That defaults to 12
 * roundings of float32 or float64, and to 0 for all other types. */
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_AXES = 32, MOST_HEADER_BYTES = 65536 };

typedef struct {
    char kind;         /* NumPy's letter */
    size_t part_bytes; /* of a real or an imaginary part */
    bool fortran;
    size_t rank, count;
    size_t shape[MOST_AXES];
    unsigned char *data;
} array;

static _Noreturn void fail(const char *path, const char *cause) {
    printf("# %s: %s\n", path, cause);
    exit(EXIT_FAILURE);
}

static size_t parts_of(const array *x) {
    return x->kind == 'c' ? 2 : 1;
}

static void parse_header(const char *path, const char *header, array *x) {
    static const char start[] = "{'descr': '";
    const char *shape = strchr(header, '(');
    if (strncmp(header, start, strlen(start)) != 0 || shape == NULL ||
        header[strlen(start)] == '>') {
        fail(path, "not a little-endian header as NumPy writes it");
    }
    x->kind = header[strlen(start) + 1];
    x->part_bytes = strtoul(header + strlen(start) + 2, NULL, 10) / parts_of(x);
    if (x->part_bytes < 1 || x->part_bytes > 8) {
        fail(path, "unknown type");
    }
    x->fortran = strstr(header, "True") != NULL;
    x->count = 1;
    for (char *end = NULL; x->rank < MOST_AXES; shape = end) {
        const size_t length = strtoul(shape + 1, &end, 10);
        if (end == shape + 1) {
            break;
        }
        x->shape[x->rank++] = length;
        x->count *= length;
    }
}

static array load(const char *path) {
    static char header[MOST_HEADER_BYTES];
    memset(header, 0, sizeof header);
    unsigned char start[10];
    FILE *file = fopen(path, "rb");
    if (file == NULL || fread(start, sizeof start, 1, file) != 1 ||
        memcmp(start, "\x93NUMPY\1\0", 8) != 0 ||
        fread(header, start[8] + (size_t)256 * start[9], 1, file) != 1) {
        fail(path, "missing, or not an .npy file of version 1");
    }
    array x = {0};
    parse_header(path, header, &x);
    const size_t bytes = x.count * parts_of(&x) * x.part_bytes;
    x.data = malloc(bytes + 1);
    if (x.data == NULL || fread(x.data, 1, bytes + 1, file) != bytes || fclose(file) != 0) {
        fail(path, "the data is not as long as the header says");
    }
    return x;
}

static long double binary_float(uint64_t bits, int exponent_bits, int fraction_bits) {
    const int top = (1 << exponent_bits) - 1;
    const int exponent = (int)(bits >> fraction_bits) & top;
    const uint64_t one = UINT64_C(1) << fraction_bits;
    const uint64_t fraction = bits % one;
    long double size = fraction == 0 ? INFINITY : NAN;
    if (exponent != top) {
        size = ldexpl((long double)(exponent == 0 ? 2 * fraction : one + fraction),
                      exponent - top / 2 - fraction_bits);
    }
    return bits >> (exponent_bits + fraction_bits) ? -size : size;
}

static size_t stored_index(const array *x, size_t index_in_c_order) {
    size_t index = 0;
    for (size_t axis = x->rank, rest = index_in_c_order; axis-- > 0; rest /= x->shape[axis]) {
        index = index * x->shape[axis] + rest % x->shape[axis];
    }
    return x->fortran ? index : index_in_c_order;
}

static long double value_at(const array *x, size_t index, size_t part) {
    if (part >= parts_of(x)) {
        return 0;
    }
    const unsigned char *bytes =
        x->data + (stored_index(x, index) * parts_of(x) + part) * x->part_bytes;
    const bool is_negative_integer = x->kind == 'i' && bytes[x->part_bytes - 1] >= 128;
    uint64_t bits = is_negative_integer ? UINT64_MAX : 0;
    for (size_t i = x->part_bytes; i-- > 0;) {
        bits = bits << 8 | bytes[i];
    }
    switch (x->kind) {
    case 'V':
        return binary_float(bits, 8, 7);
    case 'f':
    case 'c':
        return x->part_bytes == 2   ? binary_float(bits, 5, 10)
               : x->part_bytes == 4 ? binary_float(bits, 8, 23)
                                    : binary_float(bits, 11, 52);
    default:
        return is_negative_integer ? -(long double)-bits : (long double)bits;
    }
}

/* Not finite where a NaN or an infinity is on one side only. */
static long double relative_error(const array *got, const array *want) {
    long double error = 0;
    long double norm = 0;
    for (size_t i = 0; i < 2 * want->count; i++) {
        const long double a = value_at(got, i / 2, i % 2);
        const long double b = value_at(want, i / 2, i % 2);
        if (a != b && !(isnan(a) && isnan(b))) {
            error += (a - b) * (a - b);
        }
        norm += isfinite(b) ? b * b : 0;
    }
    return sqrtl(norm > 0 ? error / norm : error);
}

static double default_tolerance(const array *x) {
    if ((x->kind != 'f' && x->kind != 'c') || x->part_bytes < 4) {
        return 0;
    }
    return 12 * (x->part_bytes == 4 ? FLT_EPSILON : DBL_EPSILON);
}

int main(int argc, char **argv) {
    const bool any_type = argc > 1 && strcmp(argv[1], "--any-type") == 0;
    argc -= any_type;
    argv += any_type;
    if (argc != 3 && argc != 4) {
        fail("usage", "npyclose [--any-type] GOT.npy WANT.npy [TOLERANCE]");
    }
    array got = load(argv[1]);
    array want = load(argv[2]);
    if (got.rank != want.rank || memcmp(got.shape, want.shape, sizeof got.shape) != 0) {
        fail(argv[1], "the shape differs");
    }
    if (!any_type && (got.kind != want.kind || got.part_bytes != want.part_bytes)) {
        fail(argv[1], "the type differs");
    }
    const double tolerance = argc == 4 ? strtod(argv[3], NULL) : default_tolerance(&got);
    const long double error = relative_error(&got, &want);
    free(got.data);
    free(want.data);
    if (error <= tolerance) {
        return EXIT_SUCCESS;
    }
    printf("# %s: relative error %.3Lg, allowed %.3g\n", argv[1], error, tolerance);
    return EXIT_FAILURE;
}
