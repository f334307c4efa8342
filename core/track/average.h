/* A running mean of positive values that no single one can carry away. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* Start it zeroed. */
typedef struct {
  double mean;
  double count; /* how many values it stands for */
} ActAverage;

/* Once there are @memory values, older ones fade. */
static inline void
act_average_add (ActAverage *self, double value, double memory)
{
  self->count = MIN (self->count + 1, memory);
  self->mean += (value - self->mean) / self->count;
}

/* The same, but @value counts as at most @limit times the mean so far. */
static inline void
act_average_add_limited (ActAverage *self, double value, double memory, double limit)
{
  act_average_add (self, self->mean > 0 ? MIN (value, limit * self->mean) : value, memory);
}

/* A mean that starts from @prior, which is worth @count values if it has seen as many. */
static inline ActAverage
act_average_from (const ActAverage *prior, double count)
{
  return (ActAverage){ prior->mean, MIN (prior->count, count) };
}

G_END_DECLS
