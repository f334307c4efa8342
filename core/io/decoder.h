/* One layer of packing around text, which is undone if the input begins with its signature. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* What is left of a borrowed chunk. */
typedef struct {
  const char *at, *end;
  gboolean ended; /* no chunk follows */
} ActChunk;

typedef enum {
  ACT_PACKING_GZIP,
  ACT_PACKING_UTF16,
} ActPacking;

typedef struct _ActDecoder ActDecoder;

ActDecoder *act_decoder_new (ActPacking packing);
void act_decoder_free (ActDecoder *self);

/* Refills @out, which must be used up, from @in.
 *
 * Returns: whether @out has more bytes or has just ended; if not, @in is used up or @error is set
 */
gboolean act_decoder_refill (ActDecoder *self, ActChunk *in, ActChunk *out, GError **error);

G_END_DECLS
