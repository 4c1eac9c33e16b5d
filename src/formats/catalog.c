#include "formats/catalog.h"

#define LIST_FORMAT(name) &name##_format,
const file_format *const all_formats[] = {FORMATS(LIST_FORMAT) NULL};

const char type_hints[] =
    "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16 float32 float64 "
    "complex32 complex64 complex128 pcmu8 pcm16 pcm24 pcm32 cu8 ci8 ci16 ci32 cf32 cf64";
