#ifndef TESTS_UNIT_IO_H
#define TESTS_UNIT_IO_H

#include "base/resources.h"
#include "tensor/layout.h"
#include "unit/unit.h"

/* Each case runs in an empty directory of its own. */
void add_block_tests(TCase *cases);
void add_file_tests(TCase *cases);
void add_sink_tests(TCase *cases);
void add_source_tests(TCase *cases);
void add_text_tests(TCase *cases);

/* Shapes that take each of the ways to the other order. */
enum { SHAPE_COUNT = 7 };
layout sample_layout(int number, storage_order order);

/* Where the element at stored place `place` of `tensor` stands in C order. */
size_t place_in_c_order(const layout *tensor, size_t place);

/* Each element is its place in C order. The caller frees them. */
int32_t *numbered_elements(const layout *tensor);

void save_file(const char *path, const void *bytes, size_t count);
void assert_file_holds(const char *path, const void *bytes, size_t count);

#endif
