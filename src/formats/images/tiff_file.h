/* libtiff, at work on one of fftk's inputs or outputs. */
#ifndef FORMATS_IMAGES_TIFF_FILE_H
#define FORMATS_IMAGES_TIFF_FILE_H

#include <tiffio.h>

#include "data/files/input.h"
#include "data/files/output.h"
#include "tensor/dtype.h"

/* clang-format off */
#define TIFF_FUNCTIONS(X) \
    X(Cleanup) X(ClientOpenExt) X(ComputeStrip) X(ComputeTile) X(CurrentDirOffset) \
    X(CurrentDirectory) X(GetField) X(GetFieldDefaulted) X(GetStrileByteCount) \
    X(GetStrileOffset) X(GetTagListCount) X(GetTagListEntry) X(IsBigEndian) X(IsTiled) \
    X(LastDirectory) X(OpenOptionsAlloc) X(OpenOptionsFree) X(OpenOptionsSetErrorHandlerExtR) \
    X(OpenOptionsSetMaxSingleMemAlloc) X(OpenOptionsSetWarningHandlerExtR) X(ReadDirectory) \
    X(ReadScanline) X(ReadTile) X(ScanlineSize64) X(SetDirectory) X(SetField) X(TileRowSize64) \
    X(WriteDirectory) X(WriteScanline)
/* clang-format on */

/* Starts zeroed but for the limits and one of the files, and must not move. */
typedef struct {
    const resources *limits;
    input_file *input;   /* seekable */
    output_file *output; /* private */
    size_t position;
    char complaint[REPORT_LINE_BYTES / 4]; /* libtiff's first error since tiff_check */
    bool has_damaged_pixels;
    TIFF *handle;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator */
#define TIFF_MEMBER(name) __typeof__(TIFF##name) *name;
    TIFF_FUNCTIONS(TIFF_MEMBER)
} tiff_file;

/* `mode` is that of TIFFOpen. Close the file even after a failure. */
bool tiff_file_open(tiff_file *file, const char *mode);
void tiff_file_close(tiff_file *file);

/* Gives `well`, which tells how a call went, and reports libtiff's complaint if it is false. */
bool tiff_check(tiff_file *file, bool well);

/* The tag SampleFormat. */
uint16_t tiff_sample_format(dtype type);

#endif
