#include "io/origin.h"

bool text_open(origin *from) {
    return input_fail(&from->input, "text input is not read yet");
}
