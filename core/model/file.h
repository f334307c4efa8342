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
 * than this build. @digest is set to that of its contents. */
JsonObject *act_file_read (const char *path, char **digest, GError **error);

/* Return: (transfer full): a short text by which a change of contents is noticed */
char *act_file_digest (const char *text, gsize length);
char *act_file_digest_descriptor (int fd);

/* Returns: (transfer full): the absolute name that @path leads to, where no file need exist */
char *act_file_follow_links (const char *path);

/* Whether two names lead to one file. */
gboolean act_file_is_same (const char *a, const char *b);

G_END_DECLS
