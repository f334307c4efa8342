/* The model file: a JSON object that starts with its format and version. docs/model-file.md
 * describes the rest. */
#pragma once
#include "core/base/json-reader.h"
#include "core/base/json-writer.h"
G_BEGIN_DECLS

#define ACT_FILE_VERSION 1

/* Opens the top object, and writes the format and version. */
void act_file_begin (ActJsonWriter *json);

/* Returns: (transfer full) (nullable): the top object, if the file is a model that is not newer
 * than this build */
JsonObject *act_file_read (const char *path, GError **error);

/* Whether two names lead to one file, which need not exist. */
gboolean act_file_is_same (const char *a, const char *b);

/* Whether act_file_replace() can be expected to succeed. Leaves @path as it is. */
gboolean act_file_check_writable (const char *path, GError **error);

/* Replaces the file atomically and durably, through symbolic links, keeping its permissions. */
gboolean act_file_replace (const char *path, const GString *text, GError **error);

G_END_DECLS
