#include "tensor/dtype.h"

#include <string.h>
#include <strings.h>

#include "tensor/scalars.h"

typedef struct {
    const char *real, *complex;
} type_names;

static const type_names names[SCALAR_COUNT] = {
    [SCALAR_BOOL] = {"bool", "bool pairs"},
    [SCALAR_INT8] = {"int8", "int8 pairs"},
    [SCALAR_INT16] = {"int16", "int16 pairs"},
    [SCALAR_INT32] = {"int32", "int32 pairs"},
    [SCALAR_INT64] = {"int64", "int64 pairs"},
    [SCALAR_UINT8] = {"uint8", "uint8 pairs"},
    [SCALAR_UINT16] = {"uint16", "uint16 pairs"},
    [SCALAR_UINT32] = {"uint32", "uint32 pairs"},
    [SCALAR_UINT64] = {"uint64", "uint64 pairs"},
    [SCALAR_FLOAT16] = {"float16", "complex32"},
    [SCALAR_BFLOAT16] = {"bfloat16", "bfloat16 pairs"},
    [SCALAR_FLOAT32] = {"float32", "complex64"},
    [SCALAR_FLOAT64] = {"float64", "complex128"},
    [SCALAR_PCMU8] = {"pcmu8", "pcmu8 pairs"},
    [SCALAR_PCM8] = {"pcm8", "ci8"},
    [SCALAR_PCM16] = {"pcm16", "ci16"},
    [SCALAR_PCM24] = {"pcm24", "pcm24 pairs"},
    [SCALAR_PCM32] = {"pcm32", "ci32"},
    [SCALAR_IQU8] = {"ru8", "cu8"},
};

static const struct {
    const char *alias, *name;
} aliases[] = {{"cs8", "ci8"},        {"cs16", "ci16"},       {"cs32", "ci32"},
               {"cf32", "complex64"}, {"cfile", "complex64"}, {"cf64", "complex128"}};

scalar_kind dtype_kind(dtype type) {
    return scalars[type.part].kind;
}

size_t dtype_size(dtype type) {
    return scalars[type.part].bytes * (type.is_complex ? 2 : 1);
}

bool dtype_equal(dtype a, dtype b) {
    return a.part == b.part && a.is_complex == b.is_complex;
}

const char *dtype_name(dtype type) {
    return type.is_complex ? names[type.part].complex : names[type.part].real;
}

/* Whether `typed` is `name`, in any letter case, with or without a byte order after it. */
static bool spells(const char *typed, const char *name, byte_order *order) {
    static const char *const suffixes[] = {
        [BYTES_NATIVE] = "", [BYTES_LITTLE] = "_le", [BYTES_BIG] = "_be"};
    const size_t length = strlen(name);
    if (strchr(name, ' ') != NULL || strncasecmp(typed, name, length) != 0) {
        return false;
    }
    for (byte_order each = BYTES_NATIVE; each <= BYTES_BIG; each++) {
        if (strcasecmp(typed + length, suffixes[each]) == 0) {
            *order = each;
            return true;
        }
    }
    return false;
}

static bool names_type(const char *typed, dtype type, byte_order *order) {
    const char *name = dtype_name(type);
    for (size_t i = 0; i < sizeof aliases / sizeof *aliases; i++) {
        if (strcmp(aliases[i].name, name) == 0 && spells(typed, aliases[i].alias, order)) {
            return true;
        }
    }
    return spells(typed, name, order);
}

bool dtype_parse(const char *name, dtype *type, byte_order *order) {
    for (unsigned i = 0; i < 2 * SCALAR_COUNT; i++) {
        const dtype candidate = {(scalar_type)(i / 2), i % 2 == 1};
        if (names_type(name, candidate, order)) {
            *type = candidate;
            return true;
        }
    }
    return false;
}

fftk_precision dtype_precision(dtype type) {
    const scalar_traits traits = scalars[type.part];
    const bool single = (traits.kind == KIND_FLOAT && traits.bytes <= 4) ||
                        (traits.kind == KIND_SCALED && traits.bytes <= 3);
    return single ? FFTK_SINGLE : FFTK_DOUBLE;
}

dtype dtype_working(fftk_precision precision, bool is_complex) {
    return (dtype){precision == FFTK_SINGLE ? SCALAR_FLOAT32 : SCALAR_FLOAT64, is_complex};
}
