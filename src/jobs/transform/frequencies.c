#include "jobs/transform/frequencies.h"

#include "base/checked.h"

enum { BLOCK_LENGTH = 4096 };

static double frequency(const frequencies_request *request, size_t bin) {
    const bool is_negative = !request->one_sided && bin > (request->size - 1) / 2;
    const double cycles = is_negative ? -(double)(request->size - bin) : (double)bin;
    return cycles * request->rate / (double)request->size;
}

bool frequencies_run(const frequencies_request *request, const char *path,
                     const sink_request *writing, const resources *limits) {
    const size_t bins = request->one_sided ? request->size / 2 + 1 : request->size;
    const layout result = {.type = dtype_working(FFTK_DOUBLE, false), .rank = 1, .shape = {bins}};
    if (layout_bytes(&result) > PTRDIFF_MAX) {
        return report_fail(limits->report, "--size %zu is too large", request->size);
    }
    sink *output = NULL;
    if (!sink_open(path, writing, &result, limits, &output)) {
        return false;
    }
    for (size_t first = 0; first < bins; first += BLOCK_LENGTH) {
        double block[BLOCK_LENGTH];
        const size_t count = size_min(BLOCK_LENGTH, bins - first);
        for (size_t i = 0; i < count; i++) {
            block[i] = frequency(request, first + i);
        }
        if (!sink_write(output, block, count)) {
            sink_abandon(output);
            return false;
        }
        report_progress(limits->report, first + count, bins);
    }
    return sink_commit(output);
}
