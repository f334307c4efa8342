/* What the user may say about a track file. docs/input.md explains each setting. */
#pragma once
#include "core/io/cell.h"
#include "core/track/box.h"
G_BEGIN_DECLS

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
  ActDateOrder date_order;
} ActParserSettings;

G_END_DECLS
