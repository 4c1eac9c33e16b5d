#include "ops/old/table_write.h"

#include <stdlib.h>

#include "data/drain.h"

struct old_table {
    table_spec spec;
    const destination *target;
    const resources *limits;
    size_t count;
    double values[];
};

bool table_open(const table_spec *spec, const destination *target, const resources *limits,
                table **opened) {
    *opened = malloc(sizeof **opened + spec->columns * spec->rows * sizeof(double));
    if (*opened == NULL) {
        return report_no_memory(limits->report);
    }
    **opened = (table){*spec, target, limits, 0};
    return true;
}

bool table_add(table *results, const double *values, size_t count) {
    memcpy(results->values + results->count, values, count * sizeof *values);
    results->count += count;
    return true;
}

bool table_finish(table *results, bool well) {
    well = well && table_write(&results->spec, results->values, results->target, results->limits);
    free(results);
    return well;
}

bool table_write(const table_spec *spec, const double *values, const destination *target,
                 const resources *limits) {
    table_spec own = *spec;
    own.has_key = strcmp(spec->names[0], "seconds") != 0;
    stream *made = table_of(&(stream){.name = "the table", .limits = limits}, &own, values);
    made = made == NULL || format_is_text(target->request.format) ? made : table_as_array(made);
    return made != NULL && stream_drain(made, target->path, &target->request);
}
