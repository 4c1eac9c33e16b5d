/* HDF5: a tree of groups and datasets. */
#include "formats/science/hdf5.h"

#include "formats/arrays/members.h"
#include "formats/catalog.h"
#include "formats/optional.h"

#ifdef WITHOUT_HDF5

bool hdf5_open(opened_file *from, bool is_matlab) {
    (void)is_matlab;
    return optional_load(LIBRARY_HDF5, NULL, NULL, from->tensor->name, from->limits->report);
}

#else

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/budget.h"
#include "base/checked.h"
#include "formats/science/hdf5_library.h"

#define SYMBOL(name) LOADED_SYMBOL(hdf5_library, name)
static const loaded_symbol symbols[] = {HDF5_FUNCTIONS(SYMBOL){NULL, 0}};

enum { DEEPEST_CELLS = 16, CACHE_SLOTS = 65521, SMALL_CACHE = 16 << 20, FEW_SWEEPS = 8 };

/* What NetCDF leaves in a variable of floats where nothing was written. */
static const double netcdf_fill = 9.9692099683868690e+36;

#define ELSEWHERE "it lies in another file, and fftk opens only the files that you name"

/* The type in which one number is read, or a negative one if `stored` is no number. */
static hid_t number_type(const hdf5_library *h5, hid_t stored, scalar_type *part) {
    const H5T_class_t class = h5->H5Tget_class(stored);
    if (class != H5T_INTEGER && class != H5T_FLOAT && class != H5T_ENUM) {
        return -1;
    }
    if (class == H5T_FLOAT && h5->H5Tget_size(stored) > sizeof(float)) {
        *part = SCALAR_FLOAT64;
        return h5->H5Tcopy(*h5->H5T_NATIVE_DOUBLE_g);
    }
    const hid_t native = h5->H5Tget_native_type(stored, H5T_DIR_ASCEND);
    const size_t size = h5->H5Tget_size(native);
    const int doublings = (size >= 2) + (size >= 4) + (size >= 8);
    const bool is_signed = h5->H5Tget_sign(native) == H5T_SGN_2;
    *part = class == H5T_FLOAT
                ? size == 2 ? SCALAR_FLOAT16 : SCALAR_FLOAT32
                : (scalar_type)((is_signed ? SCALAR_INT8 : SCALAR_UINT8) + doublings);
    if (class == H5T_ENUM && size == 1 && h5->H5Tget_nmembers(stored) == 2) {
        char *first = h5->H5Tget_member_name(stored, 0);
        *part = first != NULL && strcmp(first, "FALSE") == 0 ? SCALAR_BOOL : *part;
        (void)h5->H5free_memory(first);
    }
    return size == dtype_size((dtype){*part, false}) ? native : -1;
}

static bool field_is_called(const hdf5_library *h5, hid_t stored, unsigned field,
                            const char *names) {
    char *name = h5->H5Tget_member_name(stored, field);
    const bool is = name != NULL && name_is_listed(name, names);
    (void)h5->H5free_memory(name);
    return is;
}

static bool is_complex(const hdf5_library *h5, hid_t stored) {
    return h5->H5Tget_class(stored) == H5T_COMPOUND && h5->H5Tget_nmembers(stored) == 2 &&
           field_is_called(h5, stored, 0, "r re real") &&
           field_is_called(h5, stored, 1, "i im imag imaginary");
}

/* The same for an element. Of a record, `field` counts from 1 the one that is read. */
static hid_t element_type(const hdf5_library *h5, hid_t stored, size_t field, dtype *type) {
    *type = (dtype){SCALAR_BOOL, is_complex(h5, stored)};
    if (field == 0 && !type->is_complex) {
        return number_type(h5, stored, &type->part);
    }
    const unsigned first = type->is_complex ? 0 : (unsigned)field - 1;
    const hid_t stored_part = h5->H5Tget_member_type(stored, first);
    const hid_t part = number_type(h5, stored_part, &type->part);
    if (type->is_complex && dtype_kind(*type) != KIND_FLOAT && part >= 0) {
        type->part = SCALAR_FLOAT64;
    }
    const hid_t read_as = type->part == SCALAR_FLOAT64 ? *h5->H5T_NATIVE_DOUBLE_g : part;
    hid_t record = part < 0 ? -1 : h5->H5Tcreate(H5T_COMPOUND, dtype_size(*type));
    for (unsigned i = 0; record >= 0 && i <= type->is_complex; i++) {
        char *name = h5->H5Tget_member_name(stored, first + i);
        record = h5->H5Tinsert(record, name, i * dtype_size(*type) / 2, read_as) >= 0 ? record : -1;
        (void)h5->H5free_memory(name);
    }
    (void)h5->H5Tclose(stored_part);
    (void)h5->H5Tclose(part);
    return record;
}

/* `read_as` is spoilt. */
static void find_elements(const hdf5_library *h5, hid_t dataset, hid_t stored, hid_t read_as,
                          member *added) {
    const haddr_t offset = h5->H5Dget_offset(dataset);
    const H5T_order_t order = h5->H5Tget_order(stored);
    if (offset != HADDR_UNDEF && h5->H5Dget_storage_size(dataset) == layout_bytes(&added->layout) &&
        (h5->H5Tequal(stored, read_as) > 0 ||
         (h5->H5Tset_order(read_as, order) >= 0 && h5->H5Tequal(stored, read_as) > 0))) {
        added->offset = offset;
        added->bytes = order == H5T_ORDER_BE ? BYTES_BIG : BYTES_LITTLE;
    }
}

static const char *judge_storage(const hdf5_library *h5, hid_t dataset) {
    const hid_t made = h5->H5Dget_create_plist(dataset);
    const char *refusal = h5->H5Pget_layout(made) == H5D_VIRTUAL
                              ? "it is virtual, and fftk opens only the files that you name"
                          : h5->H5Pget_external_count(made) > 0 ? ELSEWHERE
                                                                : NULL;
    for (int i = h5->H5Pget_nfilters(made); refusal == NULL && i-- > 0;) {
        const H5Z_filter_t filter =
            h5->H5Pget_filter2(made, (unsigned)i, NULL, NULL, NULL, 0, NULL, NULL);
        refusal = h5->H5Zfilter_avail(filter) > 0
                      ? NULL
                      : "its compression needs a plugin, and fftk loads none; save it with gzip or "
                        "with no compression";
    }
    (void)h5->H5Pclose(made);
    return refusal;
}

/* MATLAB's axes are HDF5's in reverse. */
static bool read_shape(const hdf5_file *self, hid_t dataset, layout *tensor) {
    const hdf5_library *h5 = &self->h5;
    hsize_t lengths[H5S_MAX_RANK];
    const hid_t space = h5->H5Dget_space(dataset);
    const int rank = h5->H5Sget_simple_extent_dims(space, lengths, NULL);
    *tensor = (layout){.order = self->is_matlab ? ORDER_F : ORDER_C, .rank = (size_t)rank};
    for (size_t i = 0; rank > 0 && i < tensor->rank; i++) {
        tensor->shape[layout_stored_axis(tensor, i)] = size_min(lengths[i], PTRDIFF_MAX);
    }
    tensor->rank += rank == 0 && h5->H5Sget_simple_extent_npoints(space) == 0;
    (void)h5->H5Sclose(space);
    return rank >= 0;
}

static bool add_array(hdf5_file *self, hid_t dataset, hid_t stored, member added) {
    const hdf5_library *h5 = &self->h5;
    const hid_t read_as = element_type(h5, stored, added.keys[1], &added.layout.type);
    if (read_as < 0) {
        added.kind = h5->H5Tget_class(stored) == H5T_STRING ? MEMBER_TEXTS : MEMBER_GROUP;
    } else if (added.refusal == NULL) {
        find_elements(h5, dataset, stored, read_as, &added);
    }
    (void)h5->H5Tclose(read_as);
    char class[32];
    const bool is_scale = hdf5_read_text(self, dataset, "CLASS", class, sizeof class) &&
                          strcmp(class, "DIMENSION_SCALE") == 0 && added.layout.rank == 1;
    if (self->is_matlab && hdf5_read_text(self, dataset, "MATLAB_class", class, sizeof class)) {
        const hid_t empty = h5->H5Aopen(dataset, "MATLAB_empty", H5P_DEFAULT);
        const bool is_logical = strcmp(class, "logical") == 0 && dtype_size(added.layout.type) == 1;
        added.layout.type.part = is_logical ? SCALAR_BOOL : added.layout.type.part;
        if (empty >= 0 || !name_is_listed(class, "double single logical int8 int16 int32 int64 "
                                                 "uint8 uint16 uint32 uint64")) {
            added.kind = MEMBER_GROUP;
        }
        (void)h5->H5Aclose(empty);
    }
    const bool has_default_fill =
        self->is_netcdf && dtype_kind(added.layout.type) == KIND_FLOAT &&
        !hdf5_read_text(self, dataset, ATTRIBUTE_SHAPE, class, sizeof class);
    return container_add(self->out, &added) &&
           (self->is_matlab || hdf5_add_attributes(self, dataset)) &&
           (!is_scale || container_add_dimension(self->out, 0, added.name)) &&
           (!has_default_fill || is_scale ||
            container_add_number(self->out, "_FillValue", netcdf_fill, false)) &&
           (added.kind != MEMBER_TEXTS || !is_scale || added.refusal != NULL ||
            hdf5_add_items(self, dataset));
}

static bool add_object(hdf5_file *self, hid_t object, const char *name, size_t depth);

/* Each cell of MATLAB's is a reference to an object. */
static bool add_cells(hdf5_file *self, hid_t dataset, const member *cells, size_t depth) {
    const hdf5_library *h5 = &self->h5;
    const size_t count = layout_elements(&cells->layout);
    if (count > MOST_ITEMS || depth > DEEPEST_CELLS || cells->refusal != NULL) {
        return container_add(self->out, &(member){.name = cells->name,
                                                  .kind = MEMBER_NAME,
                                                  .refusal = "it has too many cells"});
    }
    hobj_ref_t *references = calloc(count + 1, sizeof *references);
    bool well = references != NULL && h5->H5Dread(dataset, *h5->H5T_STD_REF_OBJ_g, H5S_ALL, H5S_ALL,
                                                  H5P_DEFAULT, references) >= 0;
    for (size_t i = 0; well && i < count; i++) {
        const char *name = arena_text(self->out->from->limits, "%s{%zu}", cells->name, i + 1);
        const hid_t cell = h5->H5Rdereference2(self->file, H5P_DEFAULT, H5R_OBJECT, &references[i]);
        well = name != NULL && cell >= 0 && add_object(self, cell, name, depth + 1);
        (void)h5->H5Oclose(cell);
    }
    free(references);
    return well;
}

static bool add_dataset(hdf5_file *self, hid_t dataset, const char *name, size_t depth) {
    static const char bare_dimension[] = "This is a netCDF dimension but not a netCDF variable";
    const hdf5_library *h5 = &self->h5;
    char note[sizeof bare_dimension];
    if (hdf5_read_text(self, dataset, "NAME", note, sizeof note) &&
        strcmp(note, bare_dimension) == 0) {
        return true;
    }
    hobj_ref_t reference = 0;
    member added = {.name = name, .refusal = judge_storage(h5, dataset)};
    const hid_t stored = h5->H5Dget_type(dataset);
    bool well = stored >= 0 && read_shape(self, dataset, &added.layout) &&
                h5->H5Rcreate(&reference, dataset, ".", H5R_OBJECT, -1) >= 0;
    added.keys[0] = reference;
    const H5T_class_t class = h5->H5Tget_class(stored);
    if (class == H5T_COMPOUND && !is_complex(h5, stored)) {
        for (int i = 0; well && i < h5->H5Tget_nmembers(stored); i++) {
            char *field = h5->H5Tget_member_name(stored, (unsigned)i);
            added.name =
                field == NULL ? NULL : arena_text(self->out->from->limits, "%s/%s", name, field);
            added.keys[1] = (size_t)i + 1;
            well = added.name != NULL && add_array(self, dataset, stored, added);
            (void)h5->H5free_memory(field);
        }
    } else if (well) {
        well = class == H5T_REFERENCE && self->is_matlab ? add_cells(self, dataset, &added, depth)
                                                         : add_array(self, dataset, stored, added);
    }
    (void)h5->H5Tclose(stored);
    return well;
}

typedef struct {
    hdf5_file *file;
    const char *path; /* of the group that is walked */
    size_t depth;
    const char *asked;  /* or NULL: a dataset, beside or above which all else of interest lies */
    const char *closed; /* or NULL: the last group that is no group to the user */
} walk;

static bool is_sparse(const hdf5_file *self, hid_t node) {
    const hid_t mark = self->h5.H5Aopen(node, "MATLAB_sparse", H5P_DEFAULT);
    return mark >= 0 && self->h5.H5Aclose(mark) >= 0;
}

static bool add_group(hdf5_file *self, hid_t node, const char *name) {
    const bool is_array = self->is_matlab && is_sparse(self, node);
    return container_add(self->out, &(member){.name = name,
                                              .kind = is_array ? MEMBER_NAME : MEMBER_GROUP,
                                              .refusal = is_array ? SPARSE_REFUSAL : NULL}) &&
           (self->is_matlab || hdf5_add_attributes(self, node));
}

static herr_t visit(hid_t node, const char *path, const H5L_info_t *link, void *context) {
    walk *way = context;
    hdf5_file *self = way->file;
    const hdf5_library *h5 = &self->h5;
    const char *last = strrchr(path, '/');
    const bool is_asked = way->asked != NULL && strcmp(path, way->asked) == 0;
    if ((self->is_matlab && *path == '#') || (link->type == H5L_TYPE_SOFT && !is_asked) ||
        (way->asked != NULL && last != NULL &&
         strncmp(path, way->asked, (size_t)(last - path) + 1) != 0) ||
        (way->closed != NULL && strncmp(path, way->closed, strlen(way->closed)) == 0)) {
        return 0;
    }
    char *name = arena_text(self->out->from->limits, "%s%s%s", way->path,
                            *way->path != '\0' ? "/" : "", path);
    if (name == NULL) {
        return -1;
    }
    for (char *at = name; self->is_matlab && (at = strchr(at, '/')) != NULL;) {
        *at = '.';
    }
    if (link->type != H5L_TYPE_HARD && link->type != H5L_TYPE_SOFT) {
        const member added = {.name = name, .kind = MEMBER_NAME, .refusal = ELSEWHERE};
        return container_add(self->out, &added) ? 0 : -1;
    }
    const hid_t object = h5->H5Oopen(node, path, H5P_DEFAULT);
    const H5I_type_t type = h5->H5Iget_type(object);
    if (type == H5I_GROUP && self->is_matlab && is_sparse(self, object)) {
        way->closed = arena_text(self->out->from->limits, "%s/", path);
    }
    const bool well =
        object >= 0 && (type == H5I_GROUP ? add_group(self, object, name)
                                          : add_object(self, object, name, way->depth));
    (void)h5->H5Oclose(object);
    return well ? 0 : -1;
}

static bool add_object(hdf5_file *self, hid_t object, const char *name, size_t depth) {
    const hdf5_library *h5 = &self->h5;
    const H5I_type_t type = h5->H5Iget_type(object);
    if (type != H5I_GROUP) {
        return type != H5I_DATASET || add_dataset(self, object, name, depth);
    }
    walk way = {self, name, depth,
                self->is_matlab ? NULL : member_asked_for(self->out->from->request), NULL};
    if (way.asked != NULL) {
        way.asked += *way.asked == '/';
        const hid_t asked = h5->H5Oopen(object, way.asked, H5P_DEFAULT);
        way.asked = h5->H5Iget_type(asked) == H5I_DATASET ? way.asked : NULL;
        (void)h5->H5Oclose(asked);
    }
    return add_group(self, object, name) &&
           ((self->is_matlab && is_sparse(self, object)) ||
            h5->H5Lvisit(object, H5_INDEX_NAME, H5_ITER_INC, visit, &way) >= 0);
}

static bool list(container *out) {
    hdf5_file *self = out->state;
    const hdf5_library *h5 = &self->h5;
    self->out = out;
    /* A file may lie where no lock can be taken. */
    if (setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1) != 0 || h5->H5open() < 0 ||
        h5->H5Eset_auto2(H5E_DEFAULT, NULL, NULL) < 0 || h5->H5PLset_loading_state(0) < 0 ||
        h5->H5Lunregister(H5L_TYPE_EXTERNAL) < 0) {
        return input_fail(&out->from->input, "libhdf5 could not be started");
    }
    self->file = h5->H5Fopen(out->file.path, 0 /* H5F_ACC_RDONLY */, H5P_DEFAULT);
    const hid_t root =
        self->file >= 0 && isolated_shut_in() ? h5->H5Oopen(self->file, "/", H5P_DEFAULT) : -1;
    char note[2];
    self->is_netcdf = root >= 0 && hdf5_read_text(self, root, "_NCProperties", note, sizeof note);
    return root >= 0 && add_object(self, root, "", 0);
}

/* Elements are read in order, so each chunk is met once for each of its steps along the outermost
 * axis. If those are many, the cache must hold all the chunks that share them. */
static bool cache_chunks(const hdf5_file *self, hid_t dataset, const layout *stored, hid_t access) {
    const hdf5_library *h5 = &self->h5;
    const resources *limits = self->out->from->limits;
    hsize_t chunk[H5S_MAX_RANK];
    const hid_t made = h5->H5Dget_create_plist(dataset);
    if (h5->H5Pget_layout(made) != H5D_CHUNKED ||
        h5->H5Pget_chunk(made, H5S_MAX_RANK, chunk) != (int)stored->rank) {
        return true;
    }
    size_t one = h5->H5Tget_size(h5->H5Dget_type(dataset));
    size_t row = one;
    for (size_t i = 0; i < stored->rank; i++) {
        one = size_mul(one, chunk[i]);
        row = size_mul(row,
                       i == 0 ? chunk[0] : size_round_up(stored->shape[i], size_max(chunk[i], 1)));
    }
    const size_t wanted = chunk[0] > FEW_SWEEPS ? size_add(row, row / 4) : 0;
    const size_t bytes =
        size_max(size_max(size_min(wanted, budget_bytes(limits) / 2), SMALL_CACHE), one);
    return budget_require(limits, one, "%s: each chunk of its array",
                          self->out->from->tensor->name) &&
           h5->H5Pset_chunk_cache(access, CACHE_SLOTS, bytes, 1) >= 0;
}

static bool open_dataset(hdf5_file *self, const member *which, const layout *stored) {
    const hdf5_library *h5 = &self->h5;
    const hobj_ref_t reference = which->keys[0];
    char path[HDF5_NAME_BYTES * 4];
    (void)h5->H5Oclose(self->dataset);
    const hid_t found = h5->H5Rdereference2(self->file, H5P_DEFAULT, H5R_OBJECT, &reference);
    const hid_t access = h5->H5Pcreate(*h5->H5P_CLS_DATASET_ACCESS_ID_g);
    if (h5->H5Iget_name(found, path, sizeof path) <= 0 ||
        !cache_chunks(self, found, stored, access)) {
        return false;
    }
    (void)h5->H5Oclose(found); /* or else it would keep its first cache */
    dtype type = {0};
    memcpy(self->keys, which->keys, sizeof self->keys);
    self->dataset = h5->H5Dopen2(self->file, path, access);
    self->space = h5->H5Dget_space(self->dataset);
    self->type = element_type(h5, h5->H5Dget_type(self->dataset), which->keys[1], &type);
    return self->type >= 0 && dtype_size(type) == dtype_size(stored->type);
}

static bool read_elements(container *out, const member *which, void *elements, size_t first,
                          size_t count) {
    hdf5_file *self = out->state;
    const hdf5_library *h5 = &self->h5;
    const layout stored = layout_stored(&which->layout);
    bool well = memcmp(self->keys, which->keys, sizeof self->keys) == 0 ||
                open_dataset(self, which, &stored);
    for (size_t done = 0, step = 0; well && done < count; done += step) {
        size_t start[MAX_RANK];
        size_t size[MAX_RANK];
        hsize_t box[2][MAX_RANK];
        step = container_box(&stored, first + done, count - done, start, size);
        for (size_t i = 0; i < stored.rank; i++) {
            box[0][i] = start[i];
            box[1][i] = size[i];
        }
        const hid_t room = h5->H5Screate_simple((int)stored.rank, box[1], NULL);
        well = (stored.rank == 0 || h5->H5Sselect_hyperslab(self->space, H5S_SELECT_SET, box[0],
                                                            NULL, box[1], NULL) >= 0) &&
               h5->H5Dread(self->dataset, self->type, room, self->space, H5P_DEFAULT,
                           (char *)elements + done * dtype_size(stored.type)) >= 0;
        (void)h5->H5Sclose(room);
    }
    return well;
}

bool hdf5_open(opened_file *from, bool is_matlab) {
    static const container_kind kinds[] = {
        {"the HDF5 or NetCDF-4 file is cut short or damaged", '/', list, read_elements, NULL},
        {MATLAB_DAMAGE, '.', list, read_elements, NULL},
    };
    hdf5_file *self = arena_allocate(from->limits, 1, sizeof *self);
    if (self == NULL || !optional_load(LIBRARY_HDF5, symbols, &self->h5, from->tensor->name,
                                       from->limits->report)) {
        return false;
    }
    self->is_matlab = is_matlab;
    return container_open(from, &kinds[is_matlab], self);
}

#endif

static bool open_hdf5(opened_file *from) {
    return hdf5_open(from, false);
}

const file_format hdf5_format = {
    .name = "hdf5",
    .extensions = "h5 hdf5 he5",
    .family = FAMILY_ARRAY,
    .has_shape = true,
    .has_members = true,
    .may_lack_signature = true,
    SIGNATURES(BYTES("\x89HDF\r\n\x1a\n")),
    .reading = {&member_option_set, NULL},
    .open = open_hdf5,
};
