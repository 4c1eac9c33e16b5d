#include "formats/images/tiff.h"

#include "formats/catalog.h"
#include "formats/images/image_write.h"
#include "formats/optional.h"

#ifdef WITHOUT_TIFF
bool tiff_open(opened_file *from) {
    return optional_load(LIBRARY_TIFF, NULL, NULL, from->tensor->name, from->limits->report);
}

bool tiff_writer_open(const writer *model, writer **opened) {
    (void)opened;
    return optional_load(LIBRARY_TIFF, NULL, NULL, output_name(model->output),
                         model->limits->report);
}
#endif

static bool plan_tiff(const char *name, const layout *delivered, report *problems,
                      sink_plan *plan) {
    static const image_limits limits = {
        "TIFF holds pages of (height, width), or real ones of (3, height, width)", INT32_MAX, true};
    if (!sink_plan_refuse_pairs(name, delivered->type, problems, plan) ||
        !sink_plan_choose_type(name, delivered->type, NULL, problems, plan)) {
        return false;
    }
    const dtype type = plan->written;
    const bool is_half =
        type.part == SCALAR_BFLOAT16 || (type.part == SCALAR_FLOAT16 && type.is_complex);
    if (is_half || type.part == SCALAR_BOOL || dtype_kind(type) == KIND_SCALED) {
        if (plan->request.has_type) {
            return report_fail(problems, "%s: --dtype %s: TIFF has no such type", name,
                               dtype_name(type));
        }
        plan->written.part = is_half ? SCALAR_FLOAT32 : SCALAR_UINT8;
    }
    return image_check_shape(&limits, name, delivered, problems, plan);
}

const file_format tiff_format = {
    .name = "tiff",
    .extensions = "tif tiff",
    .family = FAMILY_IMAGE,
    .has_shape = true,
    SIGNATURES(BYTES("II*\0"), BYTES("MM\0*"), BYTES("II+\0"), BYTES("MM\0+")),
    .open = tiff_open,
    .plan = plan_tiff,
    .create = tiff_writer_open,
};
