/* Runs a program as a user would. */
#pragma once
#include "tests/support/support.h"

/* The texts last until the end of the test. */
typedef struct {
  const char *out, *err;
} Output;

/* Runs @program with the %NULL-terminated @arguments, and asserts that it exits with @status. */
Output spawn (int status, const char *program, const char *const *arguments);

#define act_model(status, ...) \
  spawn (status, g_test_get_filename (G_TEST_BUILT, "tools", "act-model", NULL), \
         (const char *[]){ __VA_ARGS__, NULL })

/* Makes the scripts in pipelines/ use the build under test. */
void use_this_build (void);

/* Returns: the path of a track file, in which 30 tracks go east along y = 0 and 10 more turn north
 * half way */
const char *write_fork (const char *name);
