#include "io/format.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* The first row of a format is the extension that it is written with. */
static const struct {
    const char *name;
    file_format format;
} names[] = {
    {"npy", FORMAT_NPY},          {"raw", FORMAT_RAW},
    {"bin", FORMAT_RAW},          {"dat", FORMAT_RAW},
    {"iq", FORMAT_RAW},           {"sigmf-meta", FORMAT_SIGMF},
    {"sigmf-data", FORMAT_SIGMF}, {"sigmf", FORMAT_SIGMF},
    {"txt", FORMAT_TEXT},         {"text", FORMAT_TEXT},
    {"tsv", FORMAT_TEXT},         {"csv", FORMAT_CSV},
    {"wav", FORMAT_WAV},          {"wave", FORMAT_WAV},
    {"rf64", FORMAT_WAV},         {"flac", FORMAT_FLAC},
    {"aiff", FORMAT_AIFF},        {"aif", FORMAT_AIFF},
    {"aifc", FORMAT_AIFF},        {"ogg", FORMAT_OTHER_AUDIO},
    {"oga", FORMAT_OTHER_AUDIO},  {"opus", FORMAT_OTHER_AUDIO},
    {"mp3", FORMAT_OTHER_AUDIO},  {"mp2", FORMAT_OTHER_AUDIO},
    {"au", FORMAT_OTHER_AUDIO},   {"snd", FORMAT_OTHER_AUDIO},
    {"caf", FORMAT_OTHER_AUDIO},  {"w64", FORMAT_OTHER_AUDIO},
    {"voc", FORMAT_OTHER_AUDIO},  {"sph", FORMAT_OTHER_AUDIO},
    {"htk", FORMAT_OTHER_AUDIO},  {"audio", FORMAT_OTHER_AUDIO},
    {"png", FORMAT_PNG},          {"svg", FORMAT_SVG},
    {"pdf", FORMAT_PDF},
};
enum { NAME_COUNT = sizeof names / sizeof names[0], LONGEST_TYPE_NAME = 15 };

bool format_implied_type(const char *name, dtype *type, byte_order *bytes) {
    char lower[LONGEST_TYPE_NAME + 1] = {0};
    if (strlen(name) > LONGEST_TYPE_NAME) {
        return false;
    }
    for (size_t i = 0; name[i] != '\0'; i++) {
        lower[i] = (char)tolower((unsigned char)name[i]);
    }
    const char *iq_name = strcmp(lower, "cfile") == 0 ? "cf32" : lower;
    return iq_name[0] == 'c' && iq_name[1] != 'o' && dtype_parse(iq_name, type, bytes);
}

file_format format_from_name(const char *name) {
    for (size_t i = 0; i < NAME_COUNT; i++) {
        if (strcasecmp(name, names[i].name) == 0) {
            return names[i].format;
        }
    }
    dtype type;
    byte_order bytes = BYTES_NATIVE;
    return format_implied_type(name, &type, &bytes) ? FORMAT_RAW : FORMAT_UNSPECIFIED;
}

const char *path_extension(const char *path) {
    const char *dot = path == NULL ? NULL : strrchr(path, '.');
    return dot == NULL || strchr(dot, '/') != NULL ? "" : dot + 1;
}

bool path_is_standard(const char *path) {
    return path == NULL || strcmp(path, "-") == 0;
}

file_format format_from_extension(const char *path) {
    return format_from_name(path_extension(path));
}

const char *format_extension(file_format format) {
    for (size_t i = 0; i < NAME_COUNT; i++) {
        if (names[i].format == format) {
            return names[i].name;
        }
    }
    return "";
}

bool format_is_audio(file_format format) {
    return format >= FORMAT_WAV && format <= FORMAT_OTHER_AUDIO;
}

bool format_is_picture(file_format format) {
    return format >= FORMAT_PNG;
}
