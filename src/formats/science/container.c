#include "formats/science/container.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "formats/labels_json.h"
#include "formats/science/variable.h"
#include "tensor/convert.h"

enum { GATHERED_BYTES = 1 << 18, WIDEST_GAP = 1 << 13 };

/* The list crosses from the library's process as these. A member or an attribute follows each but
 * the last, and then two texts. */
typedef struct {
    enum { NEWS_OF_MEMBER, NEWS_OF_ATTRIBUTE, NEWS_OF_END } what;
    size_t lengths[2]; /* with the terminator, so 0 stands for NULL */
} news;

typedef struct {
    member which;
    size_t first, count;
} order;

static bool tell(container *self, news head, const void *body, size_t bytes, const char *name,
                 const char *text) {
    head.lengths[0] = strlen(name) + 1;
    head.lengths[1] = text != NULL ? strlen(text) + 1 : 0;
    return isolated_send(&self->library, &head, sizeof head) &&
           isolated_send(&self->library, body, bytes) &&
           isolated_send(&self->library, name, head.lengths[0]) &&
           isolated_send(&self->library, text, head.lengths[1]);
}

bool container_add(container *self, const member *added) {
    return (++self->added <= MOST_MEMBERS ||
            input_fail(&self->from->input, "it holds more than the limit of %d members",
                       MOST_MEMBERS)) &&
           tell(self, (news){.what = NEWS_OF_MEMBER}, added, sizeof *added, added->name,
                added->refusal);
}

bool container_add_attribute(container *self, const attribute *added) {
    return (added->text != NULL && strlen(added->text) > LABELS_MOST_BYTES) ||
           tell(self, (news){.what = NEWS_OF_ATTRIBUTE}, added, sizeof *added,
                added->name != NULL ? added->name : "", added->text);
}

bool container_add_text(container *self, const char *name, const char *text) {
    return container_add_attribute(self, &(attribute){.name = name, .text = text});
}

bool container_add_number(container *self, const char *name, double number, bool is_single) {
    return container_add_attribute(
        self, &(attribute){.name = name, .number = number, .is_single = is_single});
}

bool container_add_dimension(container *self, size_t axis, const char *name) {
    return container_add_attribute(
        self, &(attribute){.kind = ATTRIBUTE_DIMENSION, .text = name, .number = (double)axis});
}

static bool serve(isolated *job, void *context) {
    container *self = context;
    const news end = {.what = NEWS_OF_END};
    self->from->input.file.number = ISOLATED_FILE;
    bool well = self->kind->list(self) && isolated_send(job, &end, sizeof end);
    for (order next; well;) {
        well = isolated_receive(job, &next, sizeof next) &&
               self->kind->read(self, &next.which, job->shared, next.first, next.count) &&
               isolated_send(job, "", 1);
    }
    return false;
}

static bool receive_text(container *self, size_t length, const char **text) {
    char *room = length == 0 ? NULL : arena_allocate(self->from->limits, length, 1);
    *text = room;
    return length == 0 || (room != NULL && isolated_receive(&self->library, room, length));
}

static bool receive_member(container *self, const news *head, member **added) {
    member_list *list = &self->members;
    if ((list->count & (list->count - 1)) == 0) {
        member *grown = realloc((void *)list->all, (2 * list->count + 1) * sizeof *grown);
        if (grown == NULL) {
            return report_no_memory(self->from->limits->report);
        }
        list->all = grown;
    }
    member *next = *added = (member *)&list->all[list->count++];
    const bool well = isolated_receive(&self->library, next, sizeof *next) &&
                      receive_text(self, head->lengths[0], &next->name) &&
                      receive_text(self, head->lengths[1], &next->refusal);
    next->attributes = NULL;
    return well;
}

static bool receive_list(container *self) {
    const resources *limits = self->from->limits;
    const attribute *unused = NULL;
    const attribute **link = &unused;
    size_t bytes = 0;
    for (news head; isolated_receive(&self->library, &head, sizeof head);) {
        if (head.what == NEWS_OF_END) {
            return true;
        }
        bytes = size_add(size_add(bytes, sizeof(attribute)),
                         size_add(head.lengths[0], head.lengths[1]));
        if (bytes > size_max(limits->memory, (size_t)2 * LABELS_MOST_BYTES)) {
            return input_fail(&self->from->input, "its names and attributes do not fit --memory");
        }
        if (head.what == NEWS_OF_MEMBER) {
            member *added = NULL;
            if (!receive_member(self, &head, &added)) {
                return false;
            }
            link = &added->attributes;
            continue;
        }
        attribute *added = arena_allocate(limits, 1, sizeof *added);
        if (added == NULL || !isolated_receive(&self->library, added, sizeof *added) ||
            !receive_text(self, head.lengths[0], &added->name) ||
            !receive_text(self, head.lengths[1], &added->text)) {
            return false;
        }
        added->next = NULL;
        *link = added;
        link = &added->next;
    }
    return false;
}

static bool read_through_library(container *self, const member *which, char *elements, size_t first,
                                 size_t count) {
    const size_t size = dtype_size(which->layout.type);
    order next = {*which, first, 0};
    bool well = true;
    (void)pthread_mutex_lock(&self->lock);
    for (size_t done = 0; well && done < count; done += next.count) {
        char reply = 0;
        next.first = first + done;
        next.count = size_min(count - done, ISOLATED_SHARED_BYTES / size);
        well = isolated_send(&self->library, &next, sizeof next) &&
               isolated_receive(&self->library, &reply, 1);
        memcpy(elements + done * size, self->library.shared, next.count * size);
    }
    (void)pthread_mutex_unlock(&self->lock);
    return well;
}

static bool read_bytes(container *self, void *bytes, size_t offset, size_t count) {
    return input_peek_all(&self->from->input, bytes, offset, count, "it is cut short");
}

/* Runs that lie close together are read at once, with the gaps between them. */
static bool read_runs(container *self, const member *which, char *elements, size_t first,
                      size_t count) {
    const size_t size = dtype_size(which->layout.type);
    const size_t run_bytes = which->run * size;
    const bool gathers = which->stride <= WIDEST_GAP;
    char *block = gathers ? stream_chunk(self->from->limits, GATHERED_BYTES) : NULL;
    bool well = !gathers || block != NULL;
    while (well && count > 0) {
        const size_t place = first % which->run;
        const size_t offset = which->offset + first / which->run * which->stride + place * size;
        const size_t runs = gathers && place == 0
                                ? size_min(count / which->run, GATHERED_BYTES / which->stride)
                                : 0;
        const size_t step = runs > 0 ? runs * which->run : size_min(count, which->run - place);
        well = runs > 0 ? read_bytes(self, block, offset, (runs - 1) * which->stride + run_bytes)
                        : read_bytes(self, elements, offset, step * size);
        for (size_t i = 0; well && i < runs; i++) {
            memcpy(elements + i * run_bytes, block + i * which->stride, run_bytes);
        }
        elements += step * size;
        first += step;
        count -= step;
    }
    free(block);
    return well;
}

/* Of big-endian integers. */
static void flip_signs(unsigned char *bytes, size_t width, size_t count) {
    unsigned char signs[64];
    for (size_t i = 0; i < sizeof signs; i++) {
        signs[i] = i % width == 0 ? 0x80 : 0;
    }
    for (; count >= sizeof signs; bytes += sizeof signs, count -= sizeof signs) {
        for (size_t i = 0; i < sizeof signs; i++) {
            bytes[i] ^= signs[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        bytes[i] ^= signs[i];
    }
}

bool container_read(container *self, const member *which, void *elements, size_t first,
                    size_t count) {
    const dtype type = which->layout.type;
    const size_t size = dtype_size(type);
    if (which->offset == 0 && which->has_pairs) {
        member parts = *which;
        parts.layout.type.is_complex = false;
        parts.layout.shape[parts.layout.rank++] = 2;
        return read_through_library(self, &parts, elements, 2 * first, 2 * count);
    }
    if (which->offset == 0) {
        return read_through_library(self, which, elements, first, count);
    }
    if (!(which->run != 0
              ? read_runs(self, which, elements, first, count)
              : read_bytes(self, elements, size_add(which->offset, first * size), count * size))) {
        return false;
    }
    if (which->is_unsigned) {
        flip_signs(elements, size, count * size);
    }
    convert_byte_order(type, which->bytes, elements, count);
    return true;
}

size_t container_box(const layout *tensor, size_t first, size_t count, size_t *start,
                     size_t *size) {
    size_t elements = 1;
    bool is_whole = true; /* the box so far has all of its axes */
    for (size_t axis = tensor->rank; axis-- > 0;) {
        const size_t length = tensor->shape[axis];
        start[axis] = first % length;
        first /= length;
        size[axis] = is_whole ? size_min(length - start[axis], count / elements) : 1;
        is_whole = is_whole && size[axis] == length;
        elements *= size[axis];
    }
    return elements;
}

static void release(void *state) {
    container *self = state;
    isolated_stop(&self->library);
    free((void *)self->members.all);
    (void)pthread_mutex_destroy(&self->lock);
}

bool container_open(opened_file *from, const container_kind *kind, void *state) {
    static const stream_methods methods = {.release = release};
    container *self = stream_wrap(from->tensor, &methods, sizeof *self);
    if (self == NULL) {
        return false;
    }
    *self = (container){
        .kind = kind,
        .state = state,
        .from = from,
        .members = {from, .separator = kind->separator, .read_numbers = variable_read_numbers,
                    .context = self},
        .library.crash = kind->damage,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    if (!isolated_start_reading(&self->library, &from->input, &self->file, serve, self) ||
        !receive_list(self)) {
        return false;
    }
    if (self->members.count > 0 && member_attribute(self->members.all, "_NCProperties") != NULL) {
        from->tensor->origin.format_name = "netcdf";
    }
    const member *chosen = member_choose(&self->members);
    if (chosen == NULL) {
        return false;
    }
    if (chosen->kind == MEMBER_TABLE) {
        input_leave_out(&from->input, "its header");
        return kind->open_table(self, chosen);
    }
    const bool opened = variable_open(self, chosen);
    if (chosen->offset != 0) {
        isolated_stop(&self->library);
    }
    return opened;
}
