#include "jobs/analysis/table_output.h"

bool table_write(const double *values, size_t columns, size_t rows, const char *const *names,
                 const output_target *target, const resources *limits) {
    const layout table = {dtype_working(FFTK_DOUBLE, false), ORDER_C, 2, {columns, rows}};
    sink_request format = target->format;
    format.column_names = names;
    sink *file = NULL;
    if (!sink_open(target->path, &format, &table, limits, &file)) {
        return false;
    }
    if (!sink_write(file, values, columns * rows)) {
        sink_abandon(file);
        return false;
    }
    return sink_commit(file);
}
