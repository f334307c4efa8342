/* Runs other people's programs. */
#pragma once
#include "tests/tools/spawn.h"

/* Returns: whether @command succeeds. If not, the test is skipped for want of what it looks for. */
gboolean shell_finds (const char *command);

/* Runs a command in the source folder, and asserts that it exits with @status. */
Output shell (int status, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Returns: the text of `actenc @settings` for the rows @csv, after the elements @between */
const char *encode_rows (const char *csv, const char *between, const char *settings);
