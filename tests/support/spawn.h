/* Runs a program as a user would. */
#pragma once
#include "tests/support/support.h"

/* The texts last until the end of the test. */
typedef struct {
  const char *out, *err;
} ActTestOutput;

/* Runs @program with the %NULL-terminated @arguments, and asserts that it exits with @status. */
ActTestOutput act_test_spawn (int status, const char *program, const char *const *arguments);

/* The same for a command in the source folder. */
ActTestOutput act_test_shell (int status, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Returns: whether @command succeeds. If not, the test is skipped for want of what it looks for. */
gboolean act_test_finds (const char *command);

/* Runs commands, which must all succeed, in the test's own folder. pkg-config finds this build. */
void act_test_script (const char *script);

#define act_model(status, ...)                                                                     \
  act_test_spawn (status, g_test_get_filename (G_TEST_BUILT, "tools", "act-model", NULL),          \
                  (const char *[]){ __VA_ARGS__, NULL })

/* Makes the scripts in pipelines/ use the build under test. */
void act_test_use_this_build (void);
