/* Turns the bytes of a track file or stream into frames. docs/input.md describes what it reads. */
#pragma once
#include "core/io/settings.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct _ActParser ActParser;

typedef struct {
  guint64 lines;
  guint64 observations, tracks;
  guint64 repeated;     /* rows of an object that already has one at that time */
  guint64 placeholders; /* rows of no object, such as those with the id -1 and lone boxes */
  guint64 wild;         /* fixes that the tracker dropped */
  guint64 late;
  guint64 malformed;
} ActParserStats;

/* Returns: (transfer full) (nullable): %NULL if a setting is malformed */
ActParser *act_parser_new (const ActParserSettings *settings, GError **error);
void act_parser_free (ActParser *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActParser, act_parser_free)

/* Whether to skip and count malformed and late rows, instead of stopping at the first. */
void act_parser_set_lenient (ActParser *self, gboolean lenient);

/* Before any bytes: has rows wait for others that are up to @seconds late. If @as_needed, they
 * wait only at the start and once a row has been late. */
void act_parser_set_window (ActParser *self, double seconds, gboolean as_needed);

/* Before any bytes: says that the input can be fed again, so that its rows may be in any order. */
void act_parser_allow_rewind (ActParser *self);

/* To be asked whenever act_parser_next() has returned %NULL, if rewinding is allowed.
 *
 * Returns: whether the input must now be fed from its start */
gboolean act_parser_rewind (ActParser *self);

/* Lends the next @n bytes, cut anywhere, until act_parser_next() returns %NULL. */
void act_parser_feed (ActParser *self, const char *bytes, gsize n);

/* Lends the whole input in the same way. It needs neither rewinding nor finishing. */
void act_parser_feed_all (ActParser *self, const char *bytes, gsize n);

/* Takes back the bytes that were lent, and forgets any unfinished row. */
void act_parser_discard (ActParser *self);

/* Says that @nanoseconds of real time have passed on a live stream. A silence that outlasts the
 * time-outs of the open tracks ends them, and from then on each call makes an empty frame. */
void act_parser_wait (ActParser *self, gint64 nanoseconds);

/* Says that the input is over. */
void act_parser_finish (ActParser *self);

/* Says that the rest of the input will not come. The open tracks end as interrupted. */
void act_parser_interrupt (ActParser *self);

/* A malformed row ends the open tracks as interrupted. The frames up to there are still returned,
 * and only then does @error name its line and column.
 *
 * Returns: (transfer full) (nullable): the next frame, or %NULL if the bytes hold no more */
ActFrame *act_parser_next (ActParser *self, GError **error);

/* Returns: the share of all the work that is done, once that @share of the bytes has been fed */
double act_parser_get_progress (const ActParser *self, double share);

ActParserStats act_parser_get_stats (const ActParser *self);

/* Returns: (transfer full) (nullable): a warning, once, if the whole input suggests a wrong column
 */
GError *act_parser_take_advice (ActParser *self);

/* Returns: (nullable): what was wrong with the last row that a lenient parser skipped */
const GError *act_parser_get_skipped (const ActParser *self);

G_END_DECLS
