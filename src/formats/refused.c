/* The formats that fftk knows only to say how to convert them. */
#include <string.h>

#include "data/files/bytes.h"
#include "formats/catalog.h"

#define REFUSED(extensions, text, ...)                                                             \
    { "", extensions, FAMILY_NONE, SIGNATURES(__VA_ARGS__), .refusal = (text) }
#define PACKED(name, command, ...)                                                                 \
    REFUSED("",                                                                                    \
            "it is compressed with " name "; unpack it, as with '" command " FILE | fftk ...'",    \
            __VA_ARGS__)

/* A record starts with its number, in digits or spaces, and a letter for its quality. */
static bool is_miniseed(const unsigned char *head, size_t got) {
    size_t digits = 0;
    while (digits < got && head[digits] != '\0' && strchr("0123456789 ", head[digits]) != NULL) {
        digits++;
    }
    return got >= 48 && digits == 6 && head[6] != '\0' && strchr("DRQM", head[6]) != NULL &&
           (head[7] == ' ' || head[7] == '\0') &&
           (head[20] == 7 || head[21] == 7); /* the high byte of its year */
}

/* The header has its version at one place, and -12345 in every field that is not set. */
static bool is_sac(const unsigned char *head, size_t got) {
    enum { VERSION_AT = 304, TEXTS_AT = 440, SAC_BYTES = 632 };
    const uint64_t version = got >= SAC_BYTES ? load_little(head + VERSION_AT, 4) : 0;
    return (version == 6 || version == 7 || version == 6 << 24 || version == 7 << 24) &&
           memmem(head + TEXTS_AT, SAC_BYTES - TEXTS_AT, "-12345", strlen("-12345")) != NULL;
}

#define SEISMIC(name)                                                                              \
    name " cannot be read; in Python, numpy.save('x.npy', obspy.read(FILE)[0].data) converts a "   \
         "trace, whose stats have the rate"

const file_format miniseed_format = {"",
                                     "mseed miniseed",
                                     FAMILY_NONE,
                                     SIGNATURES(BYTES("MS\3")),
                                     .recognises = is_miniseed,
                                     .refusal = SEISMIC("miniSEED")};
const file_format sac_format = {"", "sac", FAMILY_NONE, .recognises = is_sac,
                                .refusal = SEISMIC("SAC")};
const file_format tdms_format =
    REFUSED("tdms",
            "TDMS cannot be read; in Python, "
            "nptdms.TdmsFile(FILE).as_dataframe().to_csv('x.csv', index=False) converts it",
            BYTES("TDSm??\0\0"), BYTES("TDSh??\0\0"));
const file_format parquet_format =
    REFUSED("parquet",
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
