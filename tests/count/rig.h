/* Traffic of known size at a junction of four arms, and the table that is made of it. */
#pragma once
#include "tests/support/support.h"

enum {
  SOUTH,
  EAST,
  NORTH,
  WEST,
  ARMS
};

/* Observations a second, and how long a vehicle that does not wait is in view. */
#define RATE 2
#define CROSSING 12

/* One that leaves by the arm that it came from makes a U-turn. */
typedef struct {
  int start; /* seconds */
  int from, to;
  int wait; /* seconds at the stop line */
  const char *class_name;
  gboolean parked; /* it is only ever seen waiting */
} Vehicle;

/* Returns: an empty array of #Vehicle, which lasts until the end of the test */
GArray *traffic_new (void);

static inline void
traffic_add (GArray *traffic, Vehicle vehicle)
{
  g_array_append_val (traffic, vehicle);
}

/* Adds a car every @headway seconds from @start until @end, on each of the 12 movements in turn. */
GArray *traffic_flow (GArray *traffic, int start, int end, int headway);

/* Where @vehicle is at the observation @step of the recording. Returns: whether it is in view */
gboolean vehicle_locate (const Vehicle *vehicle, int step, double position[2]);

/* Returns: the text of a track file whose times count from @date, or from zero if that is %NULL */
const char *traffic_print (const GArray *traffic, const char *date);

/* Returns: the path of such a file */
const char *traffic_write (const GArray *traffic, const char *date);

/* Returns: the path of a model that knows the 12 movements */
const char *train (void);

/* The columns of actcount's CSV. */
enum {
  FROM,
  TO,
  ENTRY,
  EXIT,
  MOVEMENT,
  CLASS,
  COUNT,
  COMPLETE,
  REASON,
  ZONE,
  COLUMNS
};

/* Returns: (element-type GStrv): the rows of @csv, which must have no quotes, for the test */
GPtrArray *table_parse (const char *csv);

/* Returns: the table of a track file, from an empty model, with the @settings of actcount */
GPtrArray *table_count (const char *path, const char *settings);

/* Adds up the rows whose @column is @value, or all if that is %NULL. */
guint table_sum (const GPtrArray *table, guint column, const char *value);

/* Returns: a line for each bin: its start, its total and why it is partial */
const char *table_describe_bins (const GPtrArray *table);
