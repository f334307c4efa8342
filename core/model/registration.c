#include "core/model/registration.h"
#include "core/model/standing.h"
#include <math.h>
#include <string.h>

/* A point is on a line within this many of its deviations and this share of its spacing, when their
 * headings have at least this cosine. */
#define DEVIATIONS 3.0
#define SLACK 0.25
#define ALIGNED 0.8

/* A shift brings new ground into view, so this many points of a glimpse may be off the map. */
#define MAX_MISSES 2

/* A mean squared offset that is greater by this share of what is allowed is not so by chance. */
#define WORSE 0.15

/* Shifts are tried at this many places between two points of a line. */
#define TRIES 3

/* A leap is looked for among this many of the latest samples. Others are like it within this share
 * of its length. It takes this many of them, and this share of all. */
#define RECENT 64
#define ALIKE 0.3
#define MIN_LEAPS 3
#define LEAPING_SHARE 0.75

/* A view has no more activities than this. Its lanes deviate by at most this share of their
 * spacing. */
#define MAX_ACTIVITIES 128
#define LANE_WIDTH 0.75

gboolean
act_map_has_lanes (const ActMap *map)
{
  double excess = 0;
  for (guint a = 0; a < MIN (map->n_activities, MAX_ACTIVITIES); a++) {
    const ActMapLine *line = &map->activities[a].line;
    for (guint i = 0; i < line->n; i++)
      excess += map->activities[a].evidence
                * (line->points[i].width * (line->n - 1) / line->length - LANE_WIDTH);
  }
  return map->n_activities <= MAX_ACTIVITIES && excess < 0;
}

static double
distance (const double *a, const double *b)
{
  return sqrt ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]));
}

/* Returns: the first sample after @from that is @stride away from it, or the last */
static guint
stride_on (const ActPath *path, guint from, double stride)
{
  guint i = from;
  while (i + 1 < path->n
         && distance (path->samples[i].position, path->samples[from].position) < stride)
    i++;
  return i;
}

gboolean
act_glimpse_take (ActGlimpse *self, const ActPath *path)
{
  double stride = MAX (act_path_extent (path) / (2 * ACT_GLIMPSE_POINTS), ACT_JITTER * path->noise);
  g_autofree guint *stops = g_new0 (guint, path->n);
  guint n = 1;
  for (; stops[n - 1] + 1 < path->n && stride > 0; n++)
    stops[n] = stride_on (path, stops[n - 1], stride);

  /* The last stride may be short. */
  for (guint k = 0; k < ACT_GLIMPSE_POINTS && n > 2; k++) {
    guint i = k * (n - 2) / ACT_GLIMPSE_POINTS;
    const double *from = path->samples[stops[i]].position,
                 *to = path->samples[stops[i + 1]].position;
    for (guint a = 0; a < 2; a++) {
      self->points[k][a] = (from[a] + to[a]) / 2;
      self->headings[k][a] = (to[a] - from[a]) / distance (from, to);
    }
  }
  return n > 2;
}

static gboolean
runs_along (const ActMapPoint *from, double spacing, const double *heading)
{
  return heading[0] * (from[1].position[0] - from->position[0])
             + heading[1] * (from[1].position[1] - from->position[1])
         > ALIGNED * spacing;
}

/* Returns: how far @point is from @line, as a share of what is allowed; 1 or more if it is off */
static double
offset_from (const ActMapLine *line, const double *point, const double *heading)
{
  double spacing = line->length / (line->n - 1), least = 1;
  for (guint i = 0; i + 1 < line->n; i++) {
    const ActMapPoint *from = &line->points[i];
    double allowed = DEVIATIONS * from->width + SLACK * spacing;
    double gap = distance (point, from->position) - allowed - spacing;
    if (gap > 0) {
      i += (guint) MIN (gap / spacing, line->n);
    } else if (runs_along (from, spacing, heading)) {
      double across = (point[0] - from->position[0]) * (from[1].position[1] - from->position[1])
                      - (point[1] - from->position[1]) * (from[1].position[0] - from->position[0]);
      least = MIN (least, fabs (across) / spacing / allowed);
    }
  }
  return least;
}

/* Returns: the mean squared offset of @self from @map, or 1 unless it fits */
static double
misfit (const ActGlimpse *self, const ActMap *map, const double shift[2])
{
  double sum = 0;
  for (guint k = 0, misses = 0; k < ACT_GLIMPSE_POINTS; k++) {
    double point[] = { self->points[k][0] - shift[0], self->points[k][1] - shift[1] }, least = 1;
    for (guint i = 0; i < map->n_activities; i++)
      least = fmin (least, offset_from (&map->activities[i].line, point, self->headings[k]));
    if ((misses += least >= 1) > MAX_MISSES)
      return 1;
    sum += least * least;
  }
  return sum / ACT_GLIMPSE_POINTS;
}

gboolean
act_glimpse_denies (const ActGlimpse *self, const ActMap *map, const double shift[2],
                    const double former[2])
{
  return misfit (self, map, shift) > misfit (self, map, former) + WORSE;
}

gboolean
act_glimpse_fits (const ActGlimpse *self, const ActMap *map, const double shift[2])
{
  return misfit (self, map, shift) < 1;
}

typedef struct {
  const ActGlimpse *const *glimpses;
  guint n;
  const ActMap *map;
  double least, *best;
} Search;

static void
try_shift (Search *search, const double shift[2])
{
  double sum = misfit (search->glimpses[0], search->map, shift);
  if (sum >= 1)
    return;
  for (guint g = 1; g < search->n && sum < search->least; g++)
    sum += misfit (search->glimpses[g], search->map, shift);
  if (sum < search->least) {
    search->least = sum;
    memcpy (search->best, shift, 2 * sizeof *shift);
  }
}

/* The middle of the first glimpse is laid on each place of the map that runs its way. */
gboolean
act_glimpses_register (const ActGlimpse *const *glimpses, guint n, const ActMap *map,
                       double shift[2])
{
  const double *point = glimpses[0]->points[ACT_GLIMPSE_POINTS / 2];
  const double *heading = glimpses[0]->headings[ACT_GLIMPSE_POINTS / 2];
  Search search = { glimpses, n, map, INFINITY, shift };
  for (guint a = 0; a < map->n_activities; a++) {
    const ActMapLine *line = &map->activities[a].line;
    for (guint i = 0; i < TRIES * (line->n - 1); i++) {
      const ActMapPoint *from = &line->points[i / TRIES];
      double share = (double) (i % TRIES) / TRIES, tried[2];
      for (guint k = 0; k < 2; k++)
        tried[k] = point[k] - from->position[k] - share * (from[1].position[k] - from->position[k]);
      if (runs_along (from, line->length / (line->n - 1), heading))
        try_shift (&search, tried);
    }
  }
  return search.least < INFINITY;
}

/* Sets @leap to how far sample @i is from where the two before it lead. Returns: its length */
static double
leap_at (const ActPath *path, guint i, double leap[2])
{
  double expected[ACT_MAX_AXES];
  act_sample_interpolate (&path->samples[i - 2], &path->samples[i - 1], path->samples[i].t,
                          expected);
  for (guint a = 0; a < 2; a++)
    leap[a] = path->samples[i].position[a] - expected[a];
  return distance (path->samples[i].position, expected);
}

/* A leap is followed by its own opposite, as the step after it is ordinary again. So it is the
 * earlier of two that are about as large. Returns: its sample, or 0 */
static guint
find_leap (const ActPath *path, double leap[2])
{
  double largest = 0;
  guint found = 0;
  for (guint i = path->n; i-- > MAX (path->n, RECENT + 2) - RECENT;) {
    double length = leap_at (path, i, leap);
    if (length > ACT_JITTER * path->noise && length > largest * (i + 1 == found ? 1 - ALIKE : 1)) {
      largest = length;
      found = i;
    }
  }
  if (found > 0)
    leap_at (path, found, leap);
  return found;
}

gboolean
act_paths_leap_together (ActPath *const *paths, const double *starts, guint n, double shift[2])
{
  guint sample = find_leap (paths[0], shift), present = 0, alike = 0;
  if (sample == 0)
    return FALSE;

  double before = starts[0] + paths[0]->samples[sample - 1].t + paths[0]->period / 2;
  for (guint p = 0; p < n; p++) {
    guint i = 0;
    while (i < paths[p]->n && starts[p] + paths[p]->samples[i].t < before)
      i++;
    if (i < 2 || i == paths[p]->n)
      continue;
    double leap[2];
    leap_at (paths[p], i, leap);
    present++;
    alike += distance (leap, shift) < ALIKE * hypot (shift[0], shift[1]);
  }
  return alike >= MIN_LEAPS && alike >= LEAPING_SHARE * present;
}
