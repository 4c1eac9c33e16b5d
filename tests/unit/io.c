#include "unit/io.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "data/files/spool.h"

layout sample_layout(int number, storage_order order) {
    static const size_t shapes[SHAPE_COUNT][4] = {
        {2, 40001}, {40001, 3}, {301, 257}, {5, 1, 7, 3}, {33, 70, 9}, {1, 50}, {4100, 3, 2}};
    layout tensor = {.type = {SCALAR_INT32, false}, .order = order};
    for (; tensor.rank < 4 && shapes[number][tensor.rank] > 0; tensor.rank++) {
        tensor.shape[tensor.rank] = shapes[number][tensor.rank];
    }
    return tensor;
}

size_t place_in_c_order(const layout *tensor, size_t place) {
    if (tensor->order == ORDER_C) {
        return place;
    }
    size_t result = 0;
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        result = result * tensor->shape[axis] + place % tensor->shape[axis];
        place /= tensor->shape[axis];
    }
    return result;
}

int32_t *numbered_elements(const layout *tensor) {
    const size_t count = layout_elements(tensor);
    int32_t *elements = malloc(count * sizeof *elements);
    ck_assert_ptr_nonnull(elements);
    for (size_t i = 0; i < count; i++) {
        elements[i] = (int32_t)place_in_c_order(tensor, i);
    }
    return elements;
}

void save_file(const char *path, const void *bytes, size_t count) {
    FILE *file = fopen(path, "wb");
    ck_assert(file != NULL && fwrite(bytes, 1, count, file) == count && fclose(file) == 0);
}

void assert_file_holds(const char *path, const void *bytes, size_t count) {
    FILE *file = fopen(path, "rb");
    char *found = malloc(count + 1);
    ck_assert(file != NULL && found != NULL);
    ck_assert_uint_eq(fread(found, 1, count + 1, file), count);
    ck_assert(memcmp(found, bytes, count) == 0 && fclose(file) == 0);
    free(found);
}

static void enter_directory(void) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/fftk-test-XXXXXX", spool_directory());
    ck_assert(mkdtemp(path) != NULL && chdir(path) == 0);
}

/* A hidden file, as a temporary one would be, stays and fails the case. */
static void leave_directory(void) {
    char path[PATH_MAX];
    DIR *directory = opendir(".");
    ck_assert(directory != NULL && getcwd(path, sizeof path) != NULL);
    for (const struct dirent *entry = readdir(directory); entry != NULL;
         entry = readdir(directory)) {
        ck_assert(entry->d_name[0] == '.' || unlink(entry->d_name) == 0);
    }
    ck_assert(closedir(directory) == 0 && chdir("..") == 0 && rmdir(path) == 0);
}

void add_tests(TCase *cases) {
    tcase_add_checked_fixture(cases, enter_directory, leave_directory);
    add_block_tests(cases);
    add_file_tests(cases);
    add_sink_tests(cases);
    add_source_tests(cases);
    add_text_tests(cases);
}
