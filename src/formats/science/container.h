/* A file of named arrays that a library reads. A format gives two functions, which run apart from
 * the job, as isolated.h says. Choosing an array, unpacking its values and labelling it are shared.
 */
#ifndef FORMATS_SCIENCE_CONTAINER_H
#define FORMATS_SCIENCE_CONTAINER_H

#include "formats/arrays/members.h"
#include "formats/science/isolated.h"

enum { MOST_MEMBERS = 100000, MOST_ITEMS = 4096, MOST_NUMBERS = 8 };

/* The attributes that fftk writes beside an array: its labels, and the shape that they are for. */
#define ATTRIBUTE_LABELS "fftk"
#define ATTRIBUTE_SHAPE "fftk_shape"

/* A last dimension of this name and of length 2 holds the parts of complex numbers. */
#define COMPLEX_DIMENSION "complex"

typedef struct container container;

typedef struct {
    const char *damage; /* the cause that is given if the library fails or crashes */
    char separator;     /* of the parts of a member's name */

    /* Opens the file, calls isolated_shut_in, and adds every member. */
    bool (*list)(container *self);
    /* Or NULL, if every member has an offset. Elements of the member's type, in stored order. */
    bool (*read)(container *self, const member *which, void *elements, size_t first, size_t count);
    /* Or NULL. It runs in the job, for a MEMBER_TABLE. */
    bool (*open_table)(container *self, const member *table);
} container_kind;

struct container {
    const container_kind *kind;
    void *state; /* the format's own */
    opened_file *from;
    isolated_path file;
    member_list members; /* once they have been listed */

    /* The rest is private. */
    isolated library;
    pthread_mutex_t lock;
    size_t added;
};

/* `state` must last as long as the job. */
bool container_open(opened_file *from, const container_kind *kind, void *state);

/* For `list`. An attribute is that of the last member, and a failure is false. */
bool container_add(container *self, const member *added);
bool container_add_attribute(container *self, const attribute *added);
bool container_add_text(container *self, const char *name, const char *text);
bool container_add_number(container *self, const char *name, double number, bool is_single);
bool container_add_dimension(container *self, size_t axis, const char *name);

/* For the job, on any thread. `which` need not be one of the list, if its keys mean something. */
bool container_read(container *self, const member *which, void *elements, size_t first,
                    size_t count);

/* The greatest box of a tensor in C order that starts at the element `first`, and is a run of at
 * most `count` elements. Gives their number. */
size_t container_box(const layout *tensor, size_t first, size_t count, size_t *start, size_t *size);

#endif
