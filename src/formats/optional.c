#include "formats/optional.h"

#include <stddef.h>

#ifndef SNDFILE_PATH
#define SNDFILE_PATH NULL
#endif
#ifndef MPG123_PATH
#define MPG123_PATH NULL
#endif
#ifndef TIFF_PATH
#define TIFF_PATH NULL
#endif
#ifndef JPEG_PATH
#define JPEG_PATH NULL
#endif
#ifndef EXPAT_PATH
#define EXPAT_PATH NULL
#endif
#ifndef ARCHIVE_PATH
#define ARCHIVE_PATH NULL
#endif
#ifndef ZIP_PATH
#define ZIP_PATH NULL
#endif
#ifndef MATIO_PATH
#define MATIO_PATH NULL
#endif
#ifndef NETCDF_PATH
#define NETCDF_PATH NULL
#endif
#ifndef HDF5_PATH
#define HDF5_PATH NULL
#endif
#ifndef CFITSIO_PATH
#define CFITSIO_PATH NULL
#endif
#ifndef EDF_PATH
#define EDF_PATH NULL
#endif

#define REBUILD "install it, and build fftk again"

static const struct {
    const char *path; /* NULL if it was left out */
    const char *name, *format, *way_out;
} libraries[] = {
    [LIBRARY_SNDFILE] = {SNDFILE_PATH, "libsndfile", "this kind of audio", "use WAV"},
    [LIBRARY_MPG123] = {MPG123_PATH, "libmpg123", "MP3", "use WAV"},
    [LIBRARY_TIFF] = {TIFF_PATH, "libtiff", "TIFF", "use PNG or .npy"},
    [LIBRARY_JPEG] = {JPEG_PATH, "libjpeg", "JPEG", "convert it to PNG"},
    [LIBRARY_EXPAT] = {EXPAT_PATH, "libexpat", "a workbook", "save the sheet as CSV"},
    [LIBRARY_ARCHIVE] = {ARCHIVE_PATH, "libarchive", "xz, Zstandard or bzip2",
                         "unpack it, as with 'xz -dc FILE | fftk ...'"},
    [LIBRARY_ZIP] = {ZIP_PATH, "libzip", "an .npz, .xlsx or other zip archive",
                     "use 'unzip -p FILE NAME.npy | fftk ...'"},
    [LIBRARY_MATIO] = {MATIO_PATH, "libmatio", "a MATLAB file", REBUILD},
    [LIBRARY_NETCDF] = {NETCDF_PATH, "libnetcdf", "NetCDF", REBUILD},
    [LIBRARY_HDF5] = {HDF5_PATH, "libhdf5", "HDF5, NetCDF-4 or MATLAB 7.3", REBUILD},
    [LIBRARY_CFITSIO] = {CFITSIO_PATH, "libcfitsio", "FITS", REBUILD},
    [LIBRARY_EDF] = {EDF_PATH, "libedf", "EDF or BDF", REBUILD},
};

bool optional_load(optional_library which, const loaded_symbol *symbols, void *functions,
                   const char *name, report *problems) {
    const char *cause = libraries[which].path == NULL
                            ? "this fftk was built without it"
                            : loader_open(libraries[which].path, symbols, functions);
    return cause == NULL ||
           report_fail(problems, "%s: %s needs %s: %s; %s", name, libraries[which].format,
                       libraries[which].name, cause, libraries[which].way_out);
}
