/* The attributes of HDF5's objects, and its texts. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/labels_json.h"
#include "formats/science/hdf5_library.h"

/* An attribute or a dataset. */
typedef struct {
    hid_t id, type, space;
    bool is_attribute;
    size_t count;
} values;

static values open_values(const hdf5_library *h5, hid_t id, bool is_attribute) {
    values all = {id, (is_attribute ? h5->H5Aget_type : h5->H5Dget_type)(id),
                  (is_attribute ? h5->H5Aget_space : h5->H5Dget_space)(id), is_attribute, 0};
    const hssize_t count = h5->H5Sget_simple_extent_npoints(all.space);
    all.count = count > 0 ? (size_t)count : 0;
    return all;
}

static void close_values(const hdf5_library *h5, const values *all) {
    (void)h5->H5Tclose(all->type);
    (void)h5->H5Sclose(all->space);
    if (all->is_attribute) {
        (void)h5->H5Aclose(all->id);
    }
}

static bool read_all(const hdf5_library *h5, const values *all, hid_t type, void *to) {
    return (all->is_attribute ? h5->H5Aread(all->id, type, to)
                              : h5->H5Dread(all->id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, to)) >= 0;
}

typedef bool text_taker(void *context, const char *text);

static bool read_texts(const hdf5_library *h5, const values *all, text_taker *take, void *context) {
    const bool is_variable = h5->H5Tis_variable_str(all->type) > 0;
    const size_t size = h5->H5Tget_size(all->type);
    if (all->count == 0 || size > LABELS_MOST_BYTES / all->count) {
        return true;
    }
    char *bytes = calloc(all->count * size + 1, 1);
    bool well = bytes != NULL && read_all(h5, all, all->type, bytes);
    for (size_t i = 0; well && i < all->count; i++) {
        char *text = is_variable ? ((char **)(void *)bytes)[i] : strndup(bytes + i * size, size);
        well = take(context, text != NULL ? text : "");
        free(text);
    }
    free(bytes);
    return well;
}

typedef struct {
    container *out;
    attribute model;
} text_adder;

static bool add_text(void *context, const char *text) {
    text_adder *adder = context;
    adder->model.text = text;
    return container_add_attribute(adder->out, &adder->model);
}

typedef struct {
    char *text;
    size_t size;
} text_keeper;

static bool keep_text(void *context, const char *text) {
    const text_keeper *keeper = context;
    return snprintf(keeper->text, keeper->size, "%s", text) >= 0;
}

bool hdf5_read_text(const hdf5_file *self, hid_t object, const char *name, char *text,
                    size_t size) {
    const hdf5_library *h5 = &self->h5;
    const hid_t id = h5->H5Aopen(object, name, H5P_DEFAULT);
    *text = '\0';
    if (id < 0) {
        return false;
    }
    const values all = open_values(h5, id, true);
    const bool has = h5->H5Tget_class(all.type) == H5T_STRING && all.count == 1 &&
                     read_texts(h5, &all, keep_text, &(text_keeper){text, size});
    close_values(h5, &all);
    return has;
}

bool hdf5_add_items(const hdf5_file *self, hid_t dataset) {
    const values all = open_values(&self->h5, dataset, false);
    const bool well =
        all.count > MOST_ITEMS ||
        read_texts(&self->h5, &all, add_text, &(text_adder){self->out, {.kind = ATTRIBUTE_ITEM}});
    close_values(&self->h5, &all);
    return well;
}

/* NULL if the reference leads nowhere. */
static const char *name_of_scale(hdf5_file *self, hobj_ref_t reference) {
    const hdf5_library *h5 = &self->h5;
    for (size_t i = 0; i < self->scale_count && i < HDF5_KNOWN_SCALES; i++) {
        if (self->scales[i].reference == reference) {
            return self->scales[i].name + 1;
        }
    }
    const size_t slot = self->scale_count % HDF5_KNOWN_SCALES;
    const hid_t scale = h5->H5Rdereference2(self->file, H5P_DEFAULT, H5R_OBJECT, &reference);
    if (scale < 0 || h5->H5Iget_name(scale, self->scales[slot].name, HDF5_NAME_BYTES) <= 0) {
        return NULL;
    }
    (void)h5->H5Oclose(scale);
    self->scales[slot].reference = reference;
    self->scale_count++;
    return self->scales[slot].name + 1;
}

/* For each axis, a list of references to the datasets that are its scales. */
static bool add_dimensions(hdf5_file *self, const values *all) {
    const hdf5_library *h5 = &self->h5;
    hvl_t lists[MAX_RANK];
    const hid_t type = h5->H5Tvlen_create(*h5->H5T_STD_REF_OBJ_g);
    bool well = all->count <= MAX_RANK && read_all(h5, all, type, lists);
    for (size_t i = 0; well && i < all->count; i++) {
        const char *name = lists[i].len > 0 ? name_of_scale(self, *(hobj_ref_t *)lists[i].p) : NULL;
        well = name == NULL || container_add_dimension(self->out, i, name);
        free(lists[i].p);
    }
    (void)h5->H5Tclose(type);
    return well;
}

static herr_t add_attribute(hid_t object, const char *name, const H5A_info_t *info, void *context) {
    hdf5_file *self = context;
    const hdf5_library *h5 = &self->h5;
    (void)info;
    if (name_is_listed(name, "CLASS NAME REFERENCE_LIST _Netcdf4Dimid _Netcdf4Coordinates")) {
        return 0; /* the machinery of dimensions */
    }
    const values all = open_values(h5, h5->H5Aopen(object, name, H5P_DEFAULT), true);
    const H5T_class_t class = h5->H5Tget_class(all.type);
    bool well = all.id >= 0;
    if (strcmp(name, "DIMENSION_LIST") == 0) {
        well = well && add_dimensions(self, &all);
    } else if (class == H5T_STRING && all.count == 1) {
        well = read_texts(h5, &all, add_text, &(text_adder){self->out, {.name = name}});
    } else if ((class == H5T_INTEGER || class == H5T_FLOAT) && all.count <= MOST_NUMBERS) {
        double numbers[MOST_NUMBERS];
        const bool is_single = class == H5T_FLOAT && h5->H5Tget_size(all.type) == sizeof(float);
        well = all.count == 0 || read_all(h5, &all, *h5->H5T_NATIVE_DOUBLE_g, numbers);
        for (size_t i = 0; well && i < all.count; i++) {
            well = container_add_number(self->out, name, numbers[i], is_single);
        }
    } else {
        /* Only that it is there matters. */
        well = well && container_add_text(self->out, "", name);
    }
    close_values(h5, &all);
    return well ? 0 : -1;
}

bool hdf5_add_attributes(hdf5_file *self, hid_t object) {
    return self->h5.H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, add_attribute, self) >=
           0;
}
