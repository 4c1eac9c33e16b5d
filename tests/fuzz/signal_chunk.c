/* The libFuzzer target of fftk's WAV chunk. It mends the checksum, which would otherwise turn away
 * nearly every input before the fields are read. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "data/files/bytes.h"
#include "formats/audio/signal_chunk.h"
#include "input_trial.h"

enum { MOST_BYTES = 4096, SIZE_AT = 4, CHECKSUM_AT = 12, FIELDS_AT = 16, UNCHECKED_BYTES = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t file[MOST_BYTES];
    if (size > sizeof file) {
        return 0;
    }
    memcpy(file, data, size);
    for (size_t at = 0; at + FIELDS_AT <= size; at++) {
        const uint64_t checked = load_little(file + at + SIZE_AT, 4) - UNCHECKED_BYTES;
        if (memcmp(file + at, SIGNAL_CHUNK_NAME, 4) == 0 && checked <= size - at - FIELDS_AT) {
            store_little(file + at + CHECKSUM_AT, crc32(0, file + at + FIELDS_AT, (uInt)checked),
                         4);
        }
    }
    if (!trial_riff(file, size)) {
        abort();
    }
    return 0;
}
