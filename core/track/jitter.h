/* Estimates the measurement noise of a track from its observations alone. */
#pragma once
#include "core/track/average.h"
#include "core/track/path.h"
G_BEGIN_DECLS

/* One corner disturbs up to three successive differences, so of four, one is clean. */
#define ACT_JITTER_RECENT 4

/* Start it zeroed, with `variance` set to any prior. */
typedef struct {
  ActAverage variance; /* on each axis */
  ActAverage own;      /* the same without the prior */
  guint64 n;           /* samples seen */
  ActSample last[3];   /* the newest last */
  double recent[ACT_JITTER_RECENT];
} ActJitter;

/* @sample must be later than the last. */
void act_jitter_add (ActJitter *self, const ActSample *sample, guint axes);

G_END_DECLS
