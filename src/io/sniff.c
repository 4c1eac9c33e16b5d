#include "io/sniff.h"

#include <string.h>

#include "io/npy.h"

enum { SNIFFED_BYTES = 12 };

/* '?' is any byte. Each is long enough that no table's header starts with it. */
#define SIGNATURE(text)                                                                            \
    { text, sizeof(text) - 1 }
static const struct {
    const char *bytes;
    size_t length;
} audio_signatures[] = {
    SIGNATURE("RIFF????WAVE"), SIGNATURE("RIFX????WAVE"), SIGNATURE("RF64????WAVE"),
    SIGNATURE("BW64????WAVE"), SIGNATURE("riff\x2e\x91"), SIGNATURE("FORM????AIF"),
    SIGNATURE("FORM????8SVX"), SIGNATURE("FORM????16SV"), SIGNATURE("fLaC"),
    SIGNATURE("OggS\0"),       SIGNATURE(".snd\0"),       SIGNATURE("dns.??\0"),
    SIGNATURE("caff\0"),       SIGNATURE("ID3\2"),        SIGNATURE("ID3\3"),
    SIGNATURE("ID3\4"),        SIGNATURE("NIST_1A\n"),    SIGNATURE("Creative Voi"),
    SIGNATURE("\x64\xa3?\0"),  SIGNATURE("\0?\xa3\x64"),  SIGNATURE(" paf\0"),
    SIGNATURE("fap \0"),       SIGNATURE("PVF1\n"),       SIGNATURE("2BIT"),
    SIGNATURE("Extended Ins"), SIGNATURE("ALawSound"),    SIGNATURE("\xf0\x7e?\1"),
};

static bool starts_with(const unsigned char *head, size_t got, const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (i == got || (bytes[i] != '?' && (unsigned char)bytes[i] != head[i])) {
            return false;
        }
    }
    return true;
}

static bool is_text(const unsigned char *head, size_t got) {
    for (size_t i = 0; i < got; i++) {
        if (head[i] < '\t' || head[i] == 0xFF) {
            return false;
        }
    }
    return true;
}

bool sniff_format(input_file *input, file_format *format) {
    unsigned char head[SNIFFED_BYTES];
    size_t got = 0;
    if (!input_peek(input, head, 0, sizeof head, &got)) {
        return false;
    }
    if (starts_with(head, got, "PK\3\4", 4) || starts_with(head, got, "PK\5\6", 4)) {
        return input_fail(input, "an .npz or other zip archive cannot be read; take one array out "
                                 "of it, as with 'unzip -p FILE NAME.npy'");
    }
    if (starts_with(head, got, NPY_MAGIC, NPY_MAGIC_BYTES)) {
        *format = FORMAT_NPY;
        return true;
    }
    bool is_audio = format_is_audio(*format) && !is_text(head, got);
    for (size_t i = 0; i < sizeof audio_signatures / sizeof audio_signatures[0]; i++) {
        is_audio |= starts_with(head, got, audio_signatures[i].bytes, audio_signatures[i].length);
    }
    *format = is_audio ? FORMAT_OTHER_AUDIO : FORMAT_TEXT;
    return true;
}
