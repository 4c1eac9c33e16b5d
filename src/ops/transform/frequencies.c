#include "ops/transform/frequencies.h"

#include "data/run/rows.h"
#include "ops/old/deliver.h"

static double frequency(const frequencies_request *request, size_t bin) {
    const bool is_negative = !request->one_sided && bin > (request->size - 1) / 2;
    const double cycles = is_negative ? -(double)(request->size - bin) : (double)bin;
    return cycles * request->rate / (double)request->size;
}

static bool list_frequencies(void *context, const row_block *work) {
    for (size_t i = 0; i < work->count; i++) {
        ((double *)work->out)[i] = frequency(context, work->first + i);
    }
    return true;
}

bool frequencies_run(const frequencies_request *request, const destination *target,
                     const resources *limits) {
    const size_t bins = request->one_sided ? request->size / 2 + 1 : request->size;
    const layout result = {.type = dtype_working(FFTK_DOUBLE, false), .rank = 1, .shape = {bins}};
    if (layout_bytes(&result) > PTRDIFF_MAX) {
        return report_fail(limits->report, "--size %zu is too large", request->size);
    }
    const row_job job = {.rows = bins,
                         .out = {sizeof(double), 0},
                         .compute = list_frequencies,
                         .context = (void *)request};
    return rows_write(&job, &result, 1, target, limits);
}
