/* What a fuzz target defines. It is linked with libFuzzer, or in the ordinary build with replay.c.
 */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* Aborts if the product does wrong by the @size bytes of @data. Returns: 0 */
int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size); /* NOLINT: libFuzzer names it */
