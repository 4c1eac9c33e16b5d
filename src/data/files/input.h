/* The bytes of an input, by offset, whether it is a file or a pipe. */
#ifndef DATA_FILES_INPUT_H
#define DATA_FILES_INPUT_H

#include "base/group.h"
#include "data/files/descriptor.h"
#include "data/files/spool.h"

/* Bytes that are unpacked as they are read. It is the first member of each kind. */
typedef struct unpacker unpacker;
struct unpacker {
    bool (*read)(unpacker *self, void *bytes, size_t count, size_t *got); /* less only at the end */
    void (*close)(unpacker *self);
};

typedef struct {
    descriptor file;
    const resources *limits;
    bool is_seekable;
    bool is_made_up;    /* a file that misstates its size, and is read as a pipe is */
    bool is_replaced;   /* by the job's output */
    size_t size;        /* if seekable */
    size_t base;        /* where standard input stood, if it is a file */
    spool *copy;        /* of a pipe that was settled */
    group_file *shared; /* in a group, the reads go through this */

    unpacker *packed; /* or NULL: it stands in for the descriptor, as a pipe */

    /* What a pipe has given and no read has taken yet. */
    unsigned char *ahead;
    size_t ahead_offset;
    size_t ahead_bytes;
    bool ended;
} input_file;

/* A path of NULL or "-" is standard input. Close the file even after a failure. */
bool input_open(input_file *input, const char *path, const resources *limits);
void input_close(input_file *input);

/* *got is less than `count` only at the end. A pipe forgets all up to the end of the read. */
bool input_read(input_file *input, void *bytes, size_t offset, size_t count, size_t *got);

/* The same, but the bytes can be read again. */
bool input_peek(input_file *input, void *bytes, size_t offset, size_t count, size_t *got);

/* The same for a header, where an early end is a failure with that cause. */
bool input_peek_all(input_file *input, void *bytes, size_t offset, size_t count, const char *cause);

/* Before the first read: makes the input seekable, by spooling it if need be. */
bool input_settle(input_file *input);

/* Moves the input to *archive, and makes it a pipe of what `packed` gives, which it will close. */
void input_unpack(input_file *input, unpacker *packed, input_file *archive);

/* The offset up to which a read would not wait; SIZE_MAX if none would. */
size_t input_arrived(const input_file *input);

/* A reader calls this when the tensor lacks something of the file that no option asked it to drop.
 * The format makes a short phrase, such as "the column 'state'" or "its annotations". If the job's
 * output would replace the file, the job then fails; otherwise nothing happens. Any thread may call
 * it, from the opening of the file to the last read. */
void input_leave_out(const input_file *input, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Records "NAME: cause", and is false. */
#define input_fail(input, ...) (input_record(input, __VA_ARGS__), false)
void input_record(const input_file *input, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
