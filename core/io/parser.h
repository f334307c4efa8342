/* Turns the bytes of a track file or stream into frames. docs/input.md describes what it reads. */
#pragma once
#include "core/track/box.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct _ActParser ActParser;

typedef enum {
  ACT_INPUT_AUTO,
  ACT_INPUT_CSV,
  ACT_INPUT_JSONL,
} ActInputFormat;

/* All may be zero. */
typedef struct {
  ActInputFormat format;
  const char *columns;    /* "role=name,role=name" */
  const char *fields;     /* "name,name": the columns to keep as named fields */
  const char *source;     /* for rows that name none */
  double fps;             /* for a time given in frames */
  double timeout;         /* see act_tracker_new() */
  const char *image_size; /* "1920x1080", if positions are pixels */
  ActAnchor anchor;
} ActParserSettings;

typedef struct {
  guint64 lines;
  guint64 observations, tracks;
  guint64 repeated;     /* rows of an object that already has one at that time */
  guint64 placeholders; /* rows of no object, such as those with the id -1 and lone boxes */
  guint64 malformed;
} ActParserStats;

/* Returns: (transfer full) (nullable): %NULL if a setting is malformed */
ActParser *act_parser_new (const ActParserSettings *settings, GError **error);
void act_parser_free (ActParser *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActParser, act_parser_free)

/* Whether to skip and count malformed rows, instead of stopping at the first. */
void act_parser_set_lenient (ActParser *self, gboolean lenient);

/* Lends the next @n bytes, cut anywhere, until act_parser_next() returns %NULL. */
void act_parser_feed (ActParser *self, const char *bytes, gsize n);

/* Says that @nanoseconds of real time have passed on a live stream. A silence that outlasts the
 * time-outs of the open tracks ends them, and from then on each call makes an empty frame. */
void act_parser_wait (ActParser *self, gint64 nanoseconds);

/* Says that the input is over. */
void act_parser_finish (ActParser *self);

/* A malformed row ends the open tracks as interrupted. The frames up to there are still returned,
 * and only then does @error name its line and column.
 *
 * Returns: (transfer full) (nullable): the next frame, or %NULL if the bytes hold no more */
ActFrame *act_parser_next (ActParser *self, GError **error);

ActParserStats act_parser_get_stats (const ActParser *self);

/* Returns: (nullable): what was wrong with the last row that a lenient parser skipped */
const GError *act_parser_get_skipped (const ActParser *self);

G_END_DECLS
