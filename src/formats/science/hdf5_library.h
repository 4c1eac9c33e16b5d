/* What the two files that call libhdf5 share. They run in a process that ends with the file, so
 * they close only what would pile up. */
#ifndef FORMATS_SCIENCE_HDF5_LIBRARY_H
#define FORMATS_SCIENCE_HDF5_LIBRARY_H

#include <hdf5.h>

#include "base/loader.h"
#include "formats/science/container.h"

/* clang-format off */
#define HDF5_FUNCTIONS(X) \
    X(H5open) X(H5free_memory) X(H5Aclose) X(H5Aget_space) X(H5Aget_type) X(H5Aiterate2) \
    X(H5Aopen) X(H5Aread) X(H5Dget_create_plist) X(H5Dget_offset) X(H5Dget_space) \
    X(H5Dget_storage_size) X(H5Dget_type) X(H5Dopen2) X(H5Dread) X(H5Eset_auto2) X(H5Fopen) \
    X(H5Iget_name) X(H5Iget_type) X(H5Lunregister) X(H5Lvisit) X(H5Oclose) X(H5Oopen) X(H5PLset_loading_state) \
    X(H5Pclose) X(H5Pcreate) X(H5Pget_chunk) X(H5Pget_external_count) X(H5Pget_filter2) \
    X(H5Pget_layout) X(H5Pget_nfilters) X(H5Pset_chunk_cache) X(H5Rcreate) X(H5Rdereference2) \
    X(H5Sclose) X(H5Screate_simple) X(H5Sget_simple_extent_dims) X(H5Sget_simple_extent_npoints) \
    X(H5Sselect_hyperslab) X(H5Tclose) X(H5Tcopy) X(H5Tcreate) X(H5Tequal) X(H5Tget_class) \
    X(H5Tget_member_name) X(H5Tget_member_type) X(H5Tget_native_type) X(H5Tget_nmembers) \
    X(H5Tget_order) X(H5Tget_sign) X(H5Tget_size) X(H5Tinsert) \
    X(H5Tis_variable_str) X(H5Tset_order) X(H5Tvlen_create) X(H5Zfilter_avail) \
    X(H5T_NATIVE_DOUBLE_g) X(H5T_STD_REF_OBJ_g) X(H5P_CLS_DATASET_ACCESS_ID_g)
/* clang-format on */

/* Each is a pointer, the three variables too. */
typedef struct {
    HDF5_FUNCTIONS(LOADED_POINTER)
} hdf5_library;

enum { HDF5_KNOWN_SCALES = 64, HDF5_NAME_BYTES = 1024 };

typedef struct {
    hdf5_library h5;
    container *out;
    bool is_matlab, is_netcdf;
    hid_t file;

    /* Finding an object's name searches the file, so the last few are kept. */
    struct {
        hobj_ref_t reference;
        char name[HDF5_NAME_BYTES];
    } scales[HDF5_KNOWN_SCALES];
    size_t scale_count;

    /* The dataset that was read last. */
    size_t keys[2];
    hid_t dataset, space, type;
} hdf5_file;

/* Whether an attribute of that name holds text, which is then cut to fit. */
bool hdf5_read_text(const hdf5_file *self, hid_t object, const char *name, char *text, size_t size);

/* Each adds to the last member. */
bool hdf5_add_attributes(hdf5_file *self, hid_t object);
bool hdf5_add_items(const hdf5_file *self, hid_t dataset);

#endif
