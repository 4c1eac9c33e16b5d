/* A NetCDF-4 file of one variable. Its labels are there twice: as dimensions and coordinates, which
 * any program reads, and whole in an attribute. */
#include <string.h>

#include "formats/optional.h"
#include "formats/science/container.h"
#include "formats/science/netcdf.h"

static int type_number(scalar_type part) {
    int number = NETCDF_TYPES - 1;
    while (number > 0 && (part == SCALAR_BOOL || netcdf_types[number] != part)) {
        number--;
    }
    return number;
}

static bool holds(dtype type) {
    return type_number(type.part) != 0 && (!type.is_complex || dtype_kind(type) == KIND_FLOAT);
}

/* As NetCDF has it, but for the rules of Unicode. */
static bool is_good_name(const char *name) {
    const size_t length = strlen(name);
    bool is_good = length > 0 && length < 200 && name[length - 1] != ' ';
    for (size_t i = 0; is_good && i < length; i++) {
        const unsigned char c = (unsigned char)name[i];
        is_good = c >= 0x80 || c == '_' || (c >= '0' && c <= '9') ||
                  ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') ||
                  (i > 0 && c >= ' ' && c != '/' && c != 0x7F);
    }
    return is_good;
}

bool netcdf_plan(const char *name, const layout *delivered, report *problems, sink_plan *plan) {
    const char *variable = member_name_to_write(plan->request.values);
    if (!is_good_name(variable) || strcmp(variable, COMPLEX_DIMENSION) == 0) {
        return report_fail(problems, "--name: a NetCDF variable's name starts with a letter or a "
                                     "digit, has no '/', and is not " COMPLEX_DIMENSION);
    }
    return sink_plan_choose_type(name, delivered->type, holds, problems, plan) &&
           (delivered->rank < MAX_RANK || !plan->written.is_complex ||
            report_fail(problems, "%s: pairs would pass the limit of rank %d", name, MAX_RANK));
}

#ifdef WITHOUT_NETCDF

bool netcdf_create(const writer *model, writer **opened) {
    (void)opened;
    return optional_load(LIBRARY_NETCDF, NULL, NULL, output_name(model->output),
                         model->limits->report);
}

#else

#include <math.h>
#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/arena.h"
#include "base/checked.h"
#include "formats/labels_json.h"
#include "formats/science/staged.h"

/* clang-format off */
#define NETCDF_FUNCTIONS(X) \
    X(nc_close) X(nc_create) X(nc_def_dim) X(nc_def_var) X(nc_def_var_fill) X(nc_inq_dimid) \
    X(nc_put_att_text) X(nc_put_var_string) X(nc_put_vara) X(nc_strerror)
/* clang-format on */

typedef struct {
    NETCDF_FUNCTIONS(LOADED_POINTER)
} netcdf_library;

#define SYMBOL(name) LOADED_SYMBOL(netcdf_library, name)
static const loaded_symbol symbols[] = {NETCDF_FUNCTIONS(SYMBOL){NULL, 0}};

enum { BLOCK_BYTES = 1 << 20 };

typedef struct {
    const netcdf_library *nc;
    const writer *output;
    const char *name;
    int id;
    void *block;
} netcdf_file;

static bool check(const netcdf_file *self, int status) {
    return status == NC_NOERR ||
           report_fail(self->output->limits->report, "%s: libnetcdf could not write it: %s",
                       output_name(self->output->output), self->nc->nc_strerror(status));
}

static bool put_text(const netcdf_file *self, int variable, const char *name, const char *text) {
    return text == NULL || *text == '\0' ||
           check(self, self->nc->nc_put_att_text(self->id, variable, name, strlen(text), text));
}

static bool define(const netcdf_file *self, const char *name, nc_type type, size_t rank,
                   const int *dimensions, int *variable) {
    return check(self,
                 self->nc->nc_def_var(self->id, name, type, (int)rank, dimensions, variable)) &&
           (type == NC_STRING ||
            check(self, self->nc->nc_def_var_fill(self->id, *variable, NC_NOFILL, NULL)));
}

static bool put_coordinates(const netcdf_file *self, int variable, const axis_label *axis,
                            size_t length) {
    const double whole = axis->has_dates && fabs(axis->epoch) < 1e11 ? floor(axis->epoch) : 0;
    const time_t seconds = (time_t)whole;
    struct tm date;
    char unit[64];
    const bool has_dates =
        axis->has_dates && gmtime_r(&seconds, &date) != NULL &&
        strftime(unit, sizeof unit, "seconds since %Y-%m-%d %H:%M:%S", &date) > 0;
    bool well = put_text(self, variable, "units", has_dates ? unit : axis->unit) &&
                put_text(self, variable, "calendar", has_dates ? "proleptic_gregorian" : NULL);
    double *values = self->block;
    for (size_t done = 0, step = 0; well && done < length; done += step) {
        step = size_min(length - done, BLOCK_BYTES / sizeof *values);
        for (size_t i = 0; i < step; i++) {
            values[i] =
                axis_coordinate(axis, length, done + i) + (has_dates ? axis->epoch - whole : 0);
        }
        well = check(self, self->nc->nc_put_vara(self->id, variable, &done, &step, values));
    }
    return well;
}

static bool put_axis(const netcdf_file *self, size_t index, size_t length, int *dimension) {
    const netcdf_library *nc = self->nc;
    const axis_label *axis = &self->output->labels->axes[index];
    const char *name = axis->name;
    char spare[32];
    if (name == NULL || !is_good_name(name) || strcmp(name, self->name) == 0 ||
        strcmp(name, COMPLEX_DIMENSION) == 0 ||
        nc->nc_inq_dimid(self->id, name, dimension) == NC_NOERR) {
        (void)snprintf(spare, sizeof spare, "dim_%zu", index);
        name = spare;
    }
    int variable = 0;
    if (!check(self, nc->nc_def_dim(self->id, name, length, dimension))) {
        return false;
    }
    if (axis_has_coordinates(axis)) {
        return define(self, name, NC_DOUBLE, 1, dimension, &variable) &&
               put_coordinates(self, variable, axis, length);
    }
    return axis->names == NULL ||
           (define(self, name, NC_STRING, 1, dimension, &variable) &&
            check(self, nc->nc_put_var_string(self->id, variable, (const char **)axis->names)));
}

static bool put_elements(const netcdf_file *self, int variable, const layout *stored) {
    const descriptor file = {ISOLATED_FILE, "TMPDIR", self->output->limits->report};
    const size_t size = dtype_size(stored->type);
    const size_t count = layout_elements(stored);
    bool well = true;
    for (size_t done = 0, step = 0; well && done < count; done += step) {
        size_t start[MAX_RANK];
        size_t lengths[MAX_RANK];
        step =
            container_box(stored, done, size_min(count - done, BLOCK_BYTES / size), start, lengths);
        well = descriptor_read_at(&file, self->block, done * size, step * size) &&
               check(self, self->nc->nc_put_vara(self->id, variable, start, lengths, self->block));
    }
    return well;
}

/* A variable has one unit, so that of signals is shown only if they share it. */
static const char *common_unit(const writer *output) {
    const char *unit = output->labels->unit;
    for (size_t axis = 0; axis < output->layout.rank; axis++) {
        const char *const *units = output->labels->axes[axis].units;
        for (size_t i = 0; units != NULL && i < output->layout.shape[axis]; i++) {
            unit = i == 0 || (unit != NULL && strcmp(unit, units[i]) == 0) ? units[i] : NULL;
        }
    }
    return unit;
}

static bool make_file(const writer *output, const void *library, const char *path) {
    const layout *tensor = &output->layout;
    netcdf_file self = {library, output, member_name_to_write(output->request->values), 0,
                        arena_allocate(output->limits, BLOCK_BYTES, 1)};
    int dimensions[MAX_RANK];
    bool well = self.block != NULL && setenv("NCRCENV_IGNORE", "1", 1) == 0 &&
                setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1) == 0 &&
                check(&self, self.nc->nc_create(path, NC_NETCDF4 | NC_CLOBBER, &self.id));
    for (size_t i = 0; well && i < tensor->rank; i++) {
        well = put_axis(&self, i, tensor->shape[i], &dimensions[i]);
    }
    layout stored = *tensor;
    if (well && stored.type.is_complex) {
        stored.type.is_complex = false;
        stored.shape[stored.rank] = 2;
        well = check(
            &self, self.nc->nc_def_dim(self.id, COMPLEX_DIMENSION, 2, &dimensions[stored.rank++]));
    }
    int variable = 0;
    char *labels = labels_print(output->labels, tensor, LABELS_MOST_BYTES, output->limits->report);
    well = well && labels != NULL &&
           define(&self, self.name, type_number(stored.type.part), stored.rank, dimensions,
                  &variable) &&
           put_text(&self, variable, "units", common_unit(output)) &&
           put_text(&self, variable, ATTRIBUTE_LABELS, labels) &&
           put_text(&self, variable, ATTRIBUTE_SHAPE, layout_shape_text(tensor).text) &&
           put_elements(&self, variable, &stored) && check(&self, self.nc->nc_close(self.id));
    free(labels);
    return well;
}

bool netcdf_create(const writer *model, writer **opened) {
    netcdf_library *nc = arena_allocate(model->limits, 1, sizeof *nc);
    return nc != NULL &&
           optional_load(LIBRARY_NETCDF, symbols, nc, output_name(model->output),
                         model->limits->report) &&
           staged_writer_open(model, make_file, nc, opened);
}

#endif
