/* How the commands read and write the parts of a model. Strings are returned in full ownership. */
#pragma once
#include "tools/model/command.h"

/* Finds the index of the activity whose id, or else whose name, is @text. */
gboolean read_activity (const ActMap *map, const char *text, guint *index, GError **error);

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
