#include "unit/tensor.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/checked.h"

void add_tests(TCase *cases) {
    add_convert_tests(cases);
    add_copy_tests(cases);
    add_layout_tests(cases);
    add_part_tests(cases);
    add_product_tests(cases);
    add_compare_tests(cases);
}

void add_for_each_isa(TCase *cases, const TTest *test) {
    for (int set = 0; set < ISA_COUNT; set++) {
        if (isa_available((isa)set)) {
            tcase_add_loop_test(cases, test, set, set + 1);
        }
    }
}

void use_isa(int set) {
    ck_assert_int_eq(setenv("FFTK_ISA", isa_name((isa)set), 1), 0);
}

uint64_t random_bits(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    const uint64_t mixed = (*state ^ *state >> 32) * 0xd6e8feb86659fd93U;
    return mixed ^ mixed >> 32;
}

double random_value(uint64_t *state) {
    return (double)(random_bits(state) >> 11) * 0x1p-52 - 1;
}

enum { GUARD_ZONE = 256 };

static size_t page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *guarded_allocate(size_t bytes) {
    const size_t open = size_round_up(bytes + GUARD_ZONE, page_size());
    char *pages =
        mmap(NULL, open + page_size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert(pages != MAP_FAILED && mprotect(pages + open, page_size(), PROT_NONE) == 0);
    memset(pages, GUARD_BYTE, open);
    return pages + open - bytes;
}

void guarded_free(void *block, size_t bytes) {
    const size_t open = size_round_up(bytes + GUARD_ZONE, page_size());
    unsigned char *pages = (unsigned char *)block + bytes - open;
    const bool intact = pages[0] == GUARD_BYTE && memcmp(pages, pages + 1, open - bytes - 1) == 0;
    ck_assert(intact && munmap(pages, open + page_size()) == 0);
}

long double scalar_at(dtype type, const void *elements, size_t index) {
    return type.part == SCALAR_FLOAT32 ? ((const float *)elements)[index]
                                       : ((const double *)elements)[index];
}

void set_scalar(dtype type, void *elements, size_t index, double value) {
    if (type.part == SCALAR_FLOAT32) {
        ((float *)elements)[index] = (float)value;
    } else {
        ((double *)elements)[index] = value;
    }
}
