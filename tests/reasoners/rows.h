/* Encodes a few rows that a test spells out. */
#pragma once
#include "tests/support/spawn.h"

/* Returns: the text of `actenc @settings` for the rows @csv, after the elements @between */
const char *encode_rows (const char *csv, const char *between, const char *settings);
