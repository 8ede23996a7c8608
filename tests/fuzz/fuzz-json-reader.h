#pragma once

#include <stddef.h>
#include <stdint.h>

/* libFuzzer's entry point. It aborts if the reader misbehaves on @data. */
int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);
