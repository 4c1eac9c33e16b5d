/* The formats that fftk knows only to say how to convert them. */
#include "formats/catalog.h"

#define REFUSED(extensions, text, ...)                                                             \
    { "", extensions, FAMILY_NONE, SIGNATURES(__VA_ARGS__), .refusal = (text) }
#define PACKED(name, command, ...)                                                                 \
    REFUSED("",                                                                                    \
            "it is compressed with " name "; unpack it, as with '" command " FILE | fftk ...'",    \
            __VA_ARGS__)

const file_format hdf5_format =
    REFUSED("h5 hdf5 nc",
            "HDF5 and NetCDF cannot be read; in Python, numpy.save('x.npy', h5py.File(FILE)[NAME]) "
            "converts an array, or scipy.io.netcdf_file for NetCDF-3",
            BYTES("\x89HDF\r\n\x1a\n"));
const file_format matlab_format = REFUSED(
    "mat",
    "a MATLAB file cannot be read; in Python, "
    "numpy.save('x.npy', scipy.io.loadmat(FILE)[NAME]) converts an array, or h5py for -v7.3",
    BYTES("MATLAB 5.0 M"), BYTES("MATLAB 7.3 M"));
const file_format parquet_format =
    REFUSED("",
            "Parquet cannot be read; in Python, "
            "pandas.read_parquet(FILE).to_csv('x.csv', index=False) converts it",
            BYTES("PAR1\x15"), BYTES("PAR1\0"));
const file_format excel_format =
    REFUSED("",
            "of Excel's and other office files, only .xlsx with no password can be read; save "
            "the sheet as that or as CSV, as with 'soffice --convert-to csv FILE'",
            BYTES("\xd0\xcf\x11\xe0\xa1\xb1"));
const file_format pickle_format =
    REFUSED("pkl pickle pt pth",
            "it is pickled, as by torch.save, and reading that would run its "
            "code; save the tensor with numpy.save or safetensors",
            BYTES("\x80\2\x8a\x0a"), BYTES("\x80\2cnumpy"), BYTES("\x80\3cnumpy"),
            BYTES("\x80\4\x95"), BYTES("\x80\5\x95"));
const file_format other_image_format = REFUSED(
    "pbm pgm ppm pnm psd",
    "a GIF, BMP, WebP, HEIC, AVIF, JPEG 2000, PNM or Photoshop image cannot be read; convert "
    "it, as with 'convert FILE png:- | fftk ...'",
    BYTES("GIF87a"), BYTES("GIF89a"), BYTES("BM????\0\0\0\0"), BYTES("RIFF????WEBP"),
    BYTES("\0\0\0?ftyphei"), BYTES("\0\0\0?ftypmif1"), BYTES("\0\0\0?ftypavif"),
    BYTES("\0\0\0\14jP  \r\n"));
const file_format lz4_format = PACKED("LZ4", "lz4 -dc", BYTES("\x04\x22\x4d\x18"));
const file_format seven_zip_format = PACKED("7-Zip", "7z x -so", BYTES("7z\xbc\xaf\x27\x1c"));
const file_format tar_format = {
    "", "tar tgz", FAMILY_NONE,
    .refusal = "a tar archive cannot be read; take one file out of it, as with "
               "'tar -xOf FILE NAME | fftk ...'"};
