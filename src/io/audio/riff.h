/* The numbers that the reader and the writer of WAV share. */
#ifndef IO_AUDIO_RIFF_H
#define IO_AUDIO_RIFF_H

enum {
    TAG_PCM = 1,
    TAG_FLOAT = 3,
    TAG_MPEG = 0x50,
    TAG_MP3 = 0x55,
    CHUNK_HEADER_BYTES = 8,
    PLAIN_FORMAT_BYTES = 16,
    DS64_BYTES = 28,
};

#endif
