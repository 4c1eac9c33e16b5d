#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/checked.h"
#include "io/sink.h"
#include "unit/io.h"

enum { BLOCK = 1001 };

typedef enum { APPENDED, BACKWARDS, OF_UNKNOWN_LENGTH } delivery;

static void write_blocks(const char *path, const sink_request *request, const layout *tensor,
                         delivery how) {
    report problems = {0};
    layout delivered = *tensor;
    if (how == OF_UNKNOWN_LENGTH) {
        delivered.shape[layout_stored_axis(tensor, 0)] = LENGTH_UNKNOWN;
    }
    int32_t *elements = numbered_elements(tensor);
    const size_t total = layout_elements(tensor);
    const size_t blocks = size_ceil_div(total, BLOCK);
    sink *output = NULL;
    ck_assert(sink_open(path, request, &delivered, &(resources){3, 1 << 18, &problems}, &output));
    ck_assert(sink_is_seekable(output) == (how != OF_UNKNOWN_LENGTH));
    for (size_t block = 0; block < blocks; block++) {
        const size_t first = (how == BACKWARDS ? blocks - 1 - block : block) * BLOCK;
        const size_t count = size_min(BLOCK, total - first);
        ck_assert(how == BACKWARDS ? sink_write_at(output, elements + first, first, count)
                                   : sink_write(output, elements + first, count));
    }
    ck_assert_int_ne(access(path, F_OK), 0);
    ck_assert_msg(sink_commit(output), "%s", problems.cause);
    free(elements);
}

START_TEST(any_delivery_reaches_either_order) {
    for (unsigned way = 0; way < 12; way++) {
        const layout delivered = sample_layout(_i, (storage_order)(way % 2));
        const layout wanted = sample_layout(_i, (storage_order)(way / 2 % 2));
        write_blocks("out", &(sink_request){.format = FORMAT_RAW, .order = wanted.order},
                     &delivered, (delivery)(way / 4));
        int32_t *elements = numbered_elements(&wanted);
        assert_file_holds("out", elements, layout_bytes(&wanted));
        ck_assert_int_eq(unlink("out"), 0);
        free(elements);
    }
}
END_TEST

START_TEST(a_tensor_with_a_part_missing_is_not_committed) {
    report problems = {0};
    const layout tensor = sample_layout(0, ORDER_C);
    sink *output = NULL;
    ck_assert(sink_open("out", &(sink_request){0}, &tensor, &(resources){1, 1 << 20, &problems},
                        &output));
    ck_assert(sink_write(output, (int32_t[]){1}, 1));
    ck_assert(!sink_commit(output));
    ck_assert_int_ne(access("out", F_OK), 0);
}
END_TEST

START_TEST(column_names_stay_text) {
    static const char wanted[] = "\"a,b\",'=1+1,\"say \"\"x\"\"\"\n0,1,2\n";
    const char *const names[] = {"a,b", "=1+1", "say \"x\""};
    const layout tensor = {{SCALAR_INT32, false}, ORDER_F, 2, {3, 1}};
    report problems = {0};
    sink *output = NULL;
    ck_assert(sink_open("out", &(sink_request){.format = FORMAT_CSV, .column_names = names},
                        &tensor, &(resources){1, 1 << 20, &problems}, &output));
    ck_assert(sink_write(output, (int32_t[]){0, 1, 2}, 3) && sink_commit(output));
    assert_file_holds("out", wanted, strlen(wanted));
}
END_TEST

void add_sink_tests(TCase *cases) {
    tcase_add_loop_test(cases, any_delivery_reaches_either_order, 0, SHAPE_COUNT);
    tcase_add_test(cases, a_tensor_with_a_part_missing_is_not_committed);
    tcase_add_test(cases, column_names_stay_text);
}
