/* Which column of a row plays which role, by the usual names and the user's own. */
#pragma once
#include "core/io/row.h"
#include "core/track/space.h"
G_BEGIN_DECLS

#define ACT_NO_COLUMN (-1)
#define ACT_COV_SIDE (2 * ACT_MAX_AXES)

typedef enum {
  ACT_ROLE_TIME,
  ACT_ROLE_DATE,
  ACT_ROLE_FRAME,
  ACT_ROLE_ID,
  ACT_ROLE_CLASS,
  ACT_ROLE_ROUTE,
  ACT_ROLE_SOURCE,
  ACT_ROLE_LAT,
  ACT_ROLE_LON,
  /* Each of the rest is followed by a role for each further axis. */
  ACT_ROLE_RESOLUTION,                          /* of the image */
  ACT_ROLE_NEAR_EDGE = ACT_ROLE_RESOLUTION + 2, /* left and top */
  ACT_ROLE_FAR_EDGE = ACT_ROLE_NEAR_EDGE + 2,
  ACT_ROLE_SIZE = ACT_ROLE_FAR_EDGE + 2,
  ACT_ROLE_POSITION = ACT_ROLE_SIZE + 2,
  ACT_ROLE_VELOCITY = ACT_ROLE_POSITION + ACT_MAX_AXES,
  ACT_ROLE_DEVIATION = ACT_ROLE_VELOCITY + ACT_MAX_AXES,
  ACT_ROLE_CORRELATION = ACT_ROLE_DEVIATION + ACT_MAX_AXES, /* xy, xz and yz */
  ACT_ROLE_COV = ACT_ROLE_CORRELATION + ACT_MAX_AXES,       /* by rows of %ACT_COV_SIDE */
  ACT_N_ROLES = ACT_ROLE_COV + ACT_COV_SIDE * ACT_COV_SIDE,
} ActRole;

static inline ActRole
act_cov_role (guint row, guint column)
{
  return ACT_ROLE_COV + row * ACT_COV_SIDE + column;
}

/* From seconds on, each is a thousandth of the one before. */
typedef enum {
  ACT_UNIT_UNKNOWN,
  ACT_UNIT_DAYS,
  ACT_UNIT_SECONDS,
  ACT_UNIT_MILLISECONDS,
  ACT_UNIT_MICROSECONDS,
  ACT_UNIT_NANOSECONDS,
} ActTimeUnit;

/* The user's choice of columns. */
typedef struct {
  char *names[ACT_N_ROLES]; /* %NULL to go by the usual names, or empty for no column */
  ActTimeUnit time_unit;    /* unknown to go by the column's name */
  gboolean in_utc;
} ActColumnMap;

/* Reads @text, which is "role=name,role=name" or %NULL, over what @self holds. A name may also
 * be the number of a column, from 1. */
gboolean act_column_map_parse (ActColumnMap *self, const char *text, GError **error);
void act_column_map_clear (ActColumnMap *self);

/* Whether it gives any column by number. */
gboolean act_column_map_is_numbered (const ActColumnMap *self);

typedef struct {
  int of[ACT_N_ROLES]; /* an index, or %ACT_NO_COLUMN */
  ActTimeUnit time_unit;
  gboolean time_is_date;           /* by its name */
  gboolean in_utc;                 /* dates are, though they may not say so */
  gboolean known[ACT_MAX_COLUMNS]; /* it has a role or the name of one, and so is no field */
  gboolean has_box;
  gboolean ragged_cov; /* a flat covariance is not square */
  gboolean has_spread; /* any deviation, correlation or covariance */
} ActColumns;

/* Returns: how many roles the names of @row fill */
guint act_columns_assign (ActColumns *self, const ActColumnMap *map, const ActRow *row);

static inline gboolean
act_columns_has (const ActColumns *self, ActRole role)
{
  return self->of[role] != ACT_NO_COLUMN;
}

gboolean act_columns_has_place (const ActColumns *self);

/* Fails, naming the remedy, unless there are columns for the time and either a box, or an id and a
 * position. */
gboolean act_columns_check (const ActColumns *self, const ActColumnMap *map, const ActRow *row,
                            GError **error);

/* Returns: the index of the column called @name in any case, or %ACT_NO_COLUMN */
int act_columns_find (const ActRow *row, const char *name);

G_END_DECLS
