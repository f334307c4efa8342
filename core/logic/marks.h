/* A set of positions whose next and previous member are found in a few steps, however far off.
 *
 * It is a bit for each position, followed by a bit for each of those words that is not empty. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

#define ACT_WORD_BITS 64

typedef struct {
  guint64 *words;
  int n_words;
} ActMarks;

/* The words that a set of @n_words takes, with its summary. */
static inline int
act_marks_size (int n_words)
{
  return n_words + n_words / ACT_WORD_BITS + 1;
}

static inline guint64
act_bit (guint i)
{
  return G_GUINT64_CONSTANT (1) << (i % ACT_WORD_BITS);
}

static inline gboolean
act_marks_has (ActMarks self, guint i)
{
  return (self.words[i / ACT_WORD_BITS] & act_bit (i)) != 0;
}

static inline void
act_marks_set_word (ActMarks self, guint w, guint64 bits)
{
  guint64 *summary = &self.words[self.n_words + w / ACT_WORD_BITS];

  self.words[w] = bits;
  *summary = bits ? *summary | act_bit (w) : *summary & ~act_bit (w);
}

static inline void
act_marks_flip (ActMarks self, guint i)
{
  act_marks_set_word (self, i / ACT_WORD_BITS, self.words[i / ACT_WORD_BITS] ^ act_bit (i));
}

/* Returns: the first member from @i up to but without @end, or else @end */
static inline int
act_marks_next (ActMarks self, int i, int end)
{
  if (i >= end)
    return end;
  guint w = (guint) i / ACT_WORD_BITS;
  guint64 bits = self.words[w] & -act_bit (i);

  if (!bits) {
    guint s = w / ACT_WORD_BITS;
    guint64 filled = self.words[self.n_words + s] & -(act_bit (w) << 1);
    while (!filled && (int) (s + 1) * ACT_WORD_BITS < self.n_words)
      filled = self.words[self.n_words + ++s];
    if (!filled)
      return end;
    w = s * ACT_WORD_BITS + __builtin_ctzll (filled);
    bits = self.words[w];
  }
  return MIN ((int) w * ACT_WORD_BITS + __builtin_ctzll (bits), end);
}

/* Returns: the last member up to and including @i, or else -1 */
static inline int
act_marks_previous (ActMarks self, int i)
{
  if (i < 0)
    return -1;
  guint w = (guint) i / ACT_WORD_BITS;
  guint64 bits = self.words[w] & ((act_bit (i) << 1) - 1);

  if (!bits) {
    guint s = w / ACT_WORD_BITS;
    guint64 filled = self.words[self.n_words + s] & (act_bit (w) - 1);
    while (!filled && s > 0)
      filled = self.words[self.n_words + --s];
    if (!filled)
      return -1;
    w = (s + 1) * ACT_WORD_BITS - 1 - __builtin_clzll (filled);
    bits = self.words[w];
  }
  return (int) (w + 1) * ACT_WORD_BITS - 1 - __builtin_clzll (bits);
}

G_END_DECLS
