/* What the tests of src/tensor share. */
#ifndef TESTS_UNIT_TENSOR_H
#define TESTS_UNIT_TENSOR_H

#include <stdint.h>

#include "fft/isa.h"
#include "tensor/dtype.h"
#include "unit/unit.h"

void add_convert_tests(TCase *cases);
void add_compare_tests(TCase *cases);
void add_copy_tests(TCase *cases);
void add_layout_tests(TCase *cases);
void add_part_tests(TCase *cases);
void add_product_tests(TCase *cases);

/* Runs the test once for each instruction set that the CPU has. It starts with use_isa(_i). */
void add_for_each_isa(TCase *cases, const TTest *test);
void use_isa(int set);

uint64_t random_bits(uint64_t *state);

/* Uniform in [−1, 1). */
double random_value(uint64_t *state);

/* Memory that ends at a page which cannot be touched, and follows a zone that guarded_free
 * checks. It starts filled with GUARD_BYTE. */
enum { GUARD_BYTE = 0xa5 };
void *guarded_allocate(size_t bytes);
void guarded_free(void *block, size_t bytes);

/* Scalar `index` of an array of a working type. */
long double scalar_at(dtype type, const void *elements, size_t index);
void set_scalar(dtype type, void *elements, size_t index, double value);

#endif
