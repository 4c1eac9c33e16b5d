#include "io/stage.h"

#include <stdlib.h>

#include "base/checked.h"
#include "io/source_state.h"

typedef struct {
    reader base;
    const stage_methods *methods;
    void *self;
} stage_reader;

static bool fetch_staged(reader *base, void *elements, size_t first, size_t count, size_t *got) {
    const stage_reader *stage = (stage_reader *)base;
    return stage->methods->fetch(stage->self, elements, first, count, got);
}

static void release(const stage_methods *methods, void *self) {
    if (methods->release != NULL) {
        methods->release(self);
    }
}

static void release_staged(reader *base) {
    const stage_reader *stage = (stage_reader *)base;
    release(stage->methods, stage->self);
}

bool source_wrap(source **input, const source_info *info, bool is_seekable,
                 const stage_methods *methods, void *self, const resources *limits) {
    source *outer = source_create(info->name, limits);
    stage_reader *stage =
        outer == NULL ? NULL : reader_push(&outer->from.chain, &outer->from.input, sizeof *stage);
    if (stage == NULL) {
        source_close(outer);
        release(methods, self);
        return false;
    }
    stage->base.fetch = fetch_staged;
    stage->base.release = release_staged;
    stage->base.layout = info->layout;
    stage->base.is_seekable = is_seekable;
    stage->methods = methods;
    stage->self = self;
    outer->from.info = *info;
    outer->inner = *input;
    if (*input != NULL) {
        (*input)->outer = outer;
    }
    *input = outer;
    return true;
}

void *source_fresh_stage(const source *input, const stage_methods *methods) {
    const stage_reader *stage = (const stage_reader *)input->from.chain;
    return stage->base.fetch == fetch_staged && stage->methods == methods && input->position == 0
               ? stage->self
               : NULL;
}

size_t source_stage_arrived(const source *input) {
    const reader *first = input->from.chain;
    while (first->inner != NULL) {
        first = first->inner;
    }
    const stage_reader *stage = (const stage_reader *)first;
    if (first->fetch != fetch_staged || stage->methods->arrived == NULL) {
        return SIZE_MAX;
    }
    const size_t count = stage->methods->arrived(stage->self);
    return count == SIZE_MAX ? SIZE_MAX
                             : count / size_max(layout_slice_elements(&first->layout), 1);
}
