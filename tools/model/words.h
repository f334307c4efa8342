/* How the commands read and write the parts of a model. Strings are returned in full ownership. */
#pragma once
#include "core/model/edit.h"
#include "tools/model/command.h"

/* As act_refuse(), for a malformed command line. */
#define misuse(error, ...)                                                                         \
  (g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, __VA_ARGS__), FALSE)

gboolean has_id (const GArray *ids, guint id);

/* Each of the @n @words is an id, or else a name, which stands for all that have it.
 *
 * Returns: (transfer full) (nullable) (element-type guint): their ids, each once */
GArray *read_ids (const ActMap *map, ActPart part, char **words, guint n, GError **error);

/* Finds the index of the one activity whose id or name is @text. */
gboolean read_activity (const ActMap *map, char *text, guint *index, GError **error);

/* As "route 3" or "exit 4". */
char *word_part (const ActMap *map, ActPart part, guint id);

/* Appends a line for each id that the model @events tell of as created, or as forgotten. */
void report_changes (GString *report, const GArray *events, ActChange change);

/* How many decimals give @value three significant digits. */
int count_decimals (double value);

/* With that many. */
char *word_number (double value);

/* As "x,y", finely enough to show @resolution; in a geographic space as "lat,lon". */
char *word_position (const ActSpace *space, const double *position, double resolution);

/* As "3 > 5 > 8". */
char *word_chain (const ActMap *map, const guint *indices, guint n);

/* As "12 activities, 1 route, 4 entries and 4 exits from 300 tracks". */
char *word_contents (const ActMap *map);
