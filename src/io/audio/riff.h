/* The numbers that the reader and the writer of WAV share. */
#ifndef IO_AUDIO_RIFF_H
#define IO_AUDIO_RIFF_H

enum {
    TAG_PCM = 1,
    TAG_FLOAT = 3,
    RIFF_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    PLAIN_FORMAT_BYTES = 16,
    DS64_BYTES = 28,
};

#endif
