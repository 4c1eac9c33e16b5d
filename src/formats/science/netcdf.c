/* NetCDF's classic formats. libnetcdf describes the variables, whose elements are then read from
 * where they lie. NetCDF-4 is HDF5. */
#include "formats/science/netcdf.h"

#include <string.h>

#include "formats/catalog.h"
#include "formats/optional.h"
#include "formats/science/container.h"
#include "formats/science/hdf5.h"

const scalar_type netcdf_types[NETCDF_TYPES] = {
    SCALAR_BOOL,    SCALAR_INT8,  SCALAR_BOOL,   SCALAR_INT16,  SCALAR_INT32, SCALAR_FLOAT32,
    SCALAR_FLOAT64, SCALAR_UINT8, SCALAR_UINT16, SCALAR_UINT32, SCALAR_INT64, SCALAR_UINT64};

#ifdef WITHOUT_NETCDF

static bool open_classic(opened_file *from, char version) {
    (void)version;
    return optional_load(LIBRARY_NETCDF, NULL, NULL, from->tensor->name, from->limits->report);
}

#else

#include <netcdf.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/checked.h"

/* clang-format off */
#define NETCDF_FUNCTIONS(X) \
    X(nc_get_att_double) X(nc_get_att_text) X(nc_get_var_text) X(nc_inq) X(nc_inq_att) \
    X(nc_inq_attname) X(nc_inq_dim) X(nc_inq_var) X(nc_open)
/* clang-format on */

typedef struct {
    NETCDF_FUNCTIONS(LOADED_POINTER)
} netcdf_library;

#define SYMBOL(name) LOADED_SYMBOL(netcdf_library, name)
static const loaded_symbol symbols[] = {NETCDF_FUNCTIONS(SYMBOL){NULL, 0}};

enum { WORD = 4, LONGEST_ITEM = 1024 };

/* libnetcdf does not tell where a variable starts, and reads zeros where a file is cut short. The
 * header has that offset at the end of the variable's entry, so `place` adds up the sizes of all
 * that the library reports. */
typedef struct {
    netcdf_library nc;
    container *out;
    int id, unlimited;
    size_t count_bytes, offset_bytes; /* of the header's fields, by its version */
    size_t place;
    size_t record_bytes;
} classic_file;

typedef struct {
    char name[NC_MAX_NAME + 1];
    nc_type type;
    int dimensions[NC_MAX_VAR_DIMS];
    int attribute_count;
    layout layout;
    size_t run; /* the elements in a record; 0 if it has no records */
} classic_variable;

static bool is_known(nc_type type) {
    return type > 0 && type < NETCDF_TYPES;
}

static size_t size_of(nc_type type) {
    return dtype_size((dtype){netcdf_types[type], false});
}

static void pass_name(classic_file *self, const char *name) {
    self->place += self->count_bytes + size_round_up(strlen(name), WORD);
}

static bool add_attribute(classic_file *self, int variable, int index) {
    const netcdf_library *nc = &self->nc;
    char name[NC_MAX_NAME + 1];
    nc_type type = NC_NAT;
    size_t count = 0;
    if (nc->nc_inq_attname(self->id, variable, index, name) != NC_NOERR ||
        nc->nc_inq_att(self->id, variable, name, &type, &count) != NC_NOERR || !is_known(type) ||
        count > self->out->from->input.size) {
        return false;
    }
    if (type == NC_CHAR) {
        char *text = calloc(count + 1, 1);
        const bool well = text != NULL &&
                          nc->nc_get_att_text(self->id, variable, name, text) == NC_NOERR &&
                          container_add_text(self->out, name, text);
        free(text);
        return well;
    }
    if (count > MOST_NUMBERS) {
        return container_add_text(self->out, "", name);
    }
    double numbers[MOST_NUMBERS];
    bool well = nc->nc_get_att_double(self->id, variable, name, numbers) == NC_NOERR;
    for (size_t i = 0; well && i < count; i++) {
        well = container_add_number(self->out, name, numbers[i], type == NC_FLOAT);
    }
    return well;
}

static bool add_attributes(classic_file *self, int variable, int count) {
    bool well = true;
    for (int i = 0; well && i < count; i++) {
        well = add_attribute(self, variable, i);
    }
    return well;
}

static bool describe(const classic_file *self, int index, classic_variable *found) {
    const netcdf_library *nc = &self->nc;
    int rank = 0;
    if (nc->nc_inq_var(self->id, index, NULL, NULL, &rank, NULL, NULL) != NC_NOERR) {
        return false;
    }
    if (rank > MAX_RANK) {
        return input_fail(&self->out->from->input, "a variable passes the limit of rank %d",
                          MAX_RANK);
    }
    bool well = nc->nc_inq_var(self->id, index, found->name, &found->type, &rank, found->dimensions,
                               &found->attribute_count) == NC_NOERR &&
                is_known(found->type);
    found->layout =
        (layout){.type.part = netcdf_types[well ? found->type : 0], .rank = (size_t)rank};
    for (int i = 0; well && i < rank; i++) {
        well = nc->nc_inq_dim(self->id, found->dimensions[i], NULL, &found->layout.shape[i]) ==
               NC_NOERR;
    }
    found->run = well && rank > 0 && found->dimensions[0] == self->unlimited
                     ? layout_slice_elements(&found->layout)
                     : 0;
    return well;
}

/* The parts of a record are padded, unless it has only one. */
static bool measure_records(classic_file *self, int count) {
    size_t parts = 0;
    size_t last = 0;
    for (int i = 0; i < count; i++) {
        classic_variable each;
        if (!describe(self, i, &each)) {
            return false;
        }
        last = each.run != 0 ? size_mul(each.run, size_of(each.type)) : last;
        parts += each.run != 0;
        self->record_bytes =
            size_add(self->record_bytes, each.run != 0 ? size_round_up(last, WORD) : 0);
    }
    self->record_bytes = parts == 1 ? last : self->record_bytes;
    return true;
}

static bool read_field(classic_file *self, size_t width, size_t *value) {
    unsigned char bytes[8];
    size_t got = 0;
    const bool well = input_read(&self->out->from->input, bytes, self->place, width, &got);
    self->place += width;
    *value = 0;
    for (size_t i = 0; well && i < got; i++) {
        *value = *value << 8 | bytes[i];
    }
    return well && got == width;
}

/* A list of names is a matrix of characters. */
static bool add_items(const classic_file *self, int index, const layout *tensor) {
    const size_t width = tensor->shape[1];
    if (tensor->rank != 2 || tensor->shape[0] > MOST_ITEMS || width > LONGEST_ITEM) {
        return true;
    }
    char *all = calloc(layout_elements(tensor) + 1, 1);
    bool well = all != NULL && self->nc.nc_get_var_text(self->id, index, all) == NC_NOERR;
    for (size_t i = 0; well && i < tensor->shape[0]; i++) {
        char item[LONGEST_ITEM + 1] = "";
        memcpy(item, all + i * width, width);
        well =
            container_add_attribute(self->out, &(attribute){.kind = ATTRIBUTE_ITEM, .text = item});
    }
    free(all);
    return well;
}

static bool pass_attributes(classic_file *self, int index, int attribute_count) {
    self->place += WORD + self->count_bytes;
    for (int i = 0; i < attribute_count; i++) {
        char name[NC_MAX_NAME + 1];
        nc_type type = NC_NAT;
        size_t count = 0;
        if (self->nc.nc_inq_attname(self->id, index, i, name) != NC_NOERR ||
            self->nc.nc_inq_att(self->id, index, name, &type, &count) != NC_NOERR ||
            !is_known(type)) {
            return false;
        }
        pass_name(self, name);
        self->place += WORD + self->count_bytes + size_round_up(count * size_of(type), WORD);
    }
    return true;
}

/* The entry ends with the type, the size and the start. */
static bool find_start(classic_file *self, int index, const classic_variable *each, size_t *start) {
    size_t type = 0;
    size_t size = 0;
    return pass_attributes(self, index, each->attribute_count) && read_field(self, WORD, &type) &&
           type == (size_t)each->type && read_field(self, self->count_bytes, &size) &&
           read_field(self, self->offset_bytes, start) && *start >= self->place;
}

static bool add_variable(classic_file *self, int index) {
    classic_variable each;
    if (!describe(self, index, &each)) {
        return false;
    }
    const bool is_text = each.type == NC_CHAR;
    member added = {.name = each.name,
                    .kind = is_text ? MEMBER_TEXTS : MEMBER_ARRAY,
                    .layout = each.layout,
                    .bytes = BYTES_BIG};
    const size_t run_bytes = size_mul(each.run, size_of(each.type));
    if (each.run != 0 && run_bytes != self->record_bytes) {
        added.run = each.run;
        added.stride = self->record_bytes;
    }
    added.layout.rank -= is_text && each.layout.rank > 0;
    pass_name(self, each.name);
    self->place += self->count_bytes * (1 + each.layout.rank);
    if (!find_start(self, index, &each, &added.offset)) {
        return false;
    }
    const size_t bytes = layout_bytes(&each.layout);
    const size_t span =
        each.run == 0 || bytes == 0
            ? bytes
            : size_add(size_mul(each.layout.shape[0] - 1, self->record_bytes), run_bytes);
    bool well = (bytes == 0 || size_add(added.offset, span) <= self->out->from->input.size) &&
                container_add(self->out, &added) &&
                add_attributes(self, index, each.attribute_count);
    for (size_t i = 0; well && i < added.layout.rank; i++) {
        char name[NC_MAX_NAME + 1];
        well = self->nc.nc_inq_dim(self->id, each.dimensions[i], name, NULL) == NC_NOERR &&
               container_add_dimension(self->out, i, name);
    }
    return well &&
           (is_text ? add_items(self, index, &each.layout)
                    : dtype_kind(each.layout.type) != KIND_FLOAT ||
                          container_add_number(self->out, "_FillValue", NC_FILL_DOUBLE, false));
}

static bool list(container *out) {
    classic_file *self = out->state;
    const netcdf_library *nc = &self->nc;
    int dimensions = 0;
    int variables = 0;
    int attributes = 0;
    self->out = out;
    bool well =
        setenv("NCRCENV_IGNORE", "1", 1) == 0 &&
        nc->nc_open(out->file.path, NC_NOWRITE, &self->id) == NC_NOERR && isolated_shut_in() &&
        nc->nc_inq(self->id, &dimensions, &variables, &attributes, &self->unlimited) == NC_NOERR &&
        measure_records(self, variables);
    self->place = 2 * (WORD + self->count_bytes);
    for (int i = 0; well && i < dimensions; i++) {
        char name[NC_MAX_NAME + 1] = "";
        well = nc->nc_inq_dim(self->id, i, name, NULL) == NC_NOERR;
        pass_name(self, name);
        self->place += self->count_bytes;
    }
    well = well && container_add(out, &(member){.name = "", .kind = MEMBER_GROUP}) &&
           pass_attributes(self, NC_GLOBAL, attributes) &&
           add_attributes(self, NC_GLOBAL, attributes);
    self->place += WORD + self->count_bytes;
    for (int i = 0; well && i < variables; i++) {
        well = add_variable(self, i);
    }
    return well;
}

static bool open_classic(opened_file *from, char version) {
    static const container_kind kind = {"the NetCDF file is cut short or damaged", '/', list, NULL,
                                        NULL};
    classic_file *self = arena_allocate(from->limits, 1, sizeof *self);
    if (self == NULL || !optional_load(LIBRARY_NETCDF, symbols, &self->nc, from->tensor->name,
                                       from->limits->report)) {
        return false;
    }
    self->count_bytes = version == 5 ? 8 : 4;
    self->offset_bytes = version == 1 ? 4 : 8;
    return container_open(from, &kind, self);
}

#endif

static bool open_netcdf(opened_file *from) {
    char head[4];
    return input_peek_all(&from->input, head, 0, sizeof head, "it is cut short") &&
           (memcmp(head, "CDF", 3) == 0 ? open_classic(from, head[3]) : hdf5_open(from, false));
}

const file_format netcdf_format = {
    .name = "netcdf",
    .extensions = "nc nc4",
    .family = FAMILY_ARRAY,
    .has_shape = true,
    .has_members = true,
    .holds_labels = true,
    .may_lack_signature = true,
    SIGNATURES(BYTES("CDF\1"), BYTES("CDF\2"), BYTES("CDF\5")),
    .reading = {&member_option_set, NULL},
    .writing = {&array_option_set, NULL},
    .open = open_netcdf,
    .plan = netcdf_plan,
    .create = netcdf_create,
};
