#include "core/io/decoder.h"
#include "core/base/error.h"
#include <gio/gio.h>
#include <string.h>

#define SIGNATURE 2 /* bytes */
#define BLOCK 65536

/* Tracks pack about five to one, and those of parked objects fifty. Deflate's own limit is 1,032.
 */
#define MAX_EXPANSION 250
#define FREE_EXPANSION (8 << 20) /* bytes */

struct _ActDecoder {
  ActPacking packing;
  gboolean decided;
  GConverter *converter; /* or %NULL if the input is not packed so */
  gboolean midway;       /* it has begun something that it has not finished */
  guint64 read, written;
  gsize n_held;
  char held[BLOCK], text[BLOCK];
};

ActDecoder *
act_decoder_new (ActPacking packing)
{
  ActDecoder *self = g_new0 (ActDecoder, 1);
  self->packing = packing;
  return self;
}

void
act_decoder_free (ActDecoder *self)
{
  g_clear_object (&self->converter);
  g_free (self);
}

/* Tops `held` up to @size bytes, or as near as it can. */
static void
hold (ActDecoder *self, ActChunk *in, gsize size)
{
  gsize n = MIN (size - self->n_held, (gsize) (in->end - in->at));

  if (n == 0)
    return;
  memcpy (self->held + self->n_held, in->at, n);
  self->n_held += n;
  in->at += n;
}

static GConverter *
choose_converter (ActPacking packing, const char *start)
{
  if (packing == ACT_PACKING_GZIP && g_str_equal (start, "\x1f\x8b"))
    return G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP));
  if (packing == ACT_PACKING_UTF16
      && (g_str_equal (start, "\xff\xfe") || g_str_equal (start, "\xfe\xff")))
    return G_CONVERTER (g_charset_converter_new ("UTF-8", "UTF-16", NULL));
  return NULL;
}

static gboolean
pass (ActDecoder *self, ActChunk *in, ActChunk *out)
{
  if (self->n_held > 0) {
    *out = (ActChunk){ self->held, self->held + self->n_held };
    self->n_held = 0;
    return TRUE;
  }
  *out = *in;
  in->at = in->end;
  return out->at != out->end || out->ended;
}

static gboolean
fail (const ActDecoder *self, const char *problem, GError **error)
{
  g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "the %s data %s",
               self->packing == ACT_PACKING_GZIP ? "gzip" : "UTF-16", problem);
  return FALSE;
}

/* Fills @out from what is held. Returns: whether it got any further */
static gboolean
convert (ActDecoder *self, ActChunk *out, GError **error)
{
  g_autoptr (GError) cause = NULL;
  gsize read = 0, written = 0;
  GConverterResult result =
      g_converter_convert (self->converter, self->held, self->n_held, self->text, BLOCK,
                           G_CONVERTER_NO_FLAGS, &read, &written, &cause);

  if (cause)
    return cause->code == G_IO_ERROR_PARTIAL_INPUT ? FALSE : fail (self, "is damaged", error);
  /* Files of gzip may be joined end to end. */
  if (result == G_CONVERTER_FINISHED)
    g_converter_reset (self->converter);
  self->midway = self->packing == ACT_PACKING_GZIP && result != G_CONVERTER_FINISHED;
  self->n_held -= read;
  memmove (self->held, self->held + read, self->n_held);
  self->read += read;
  self->written += written;
  if (self->written > FREE_EXPANSION + MAX_EXPANSION * self->read)
    return fail (self, "unpacks to over " G_STRINGIFY (MAX_EXPANSION) " times its size", error);
  *out = (ActChunk){ self->text, self->text + written };
  return read + written > 0;
}

gboolean
act_decoder_refill (ActDecoder *self, ActChunk *in, ActChunk *out, GError **error)
{
  if (!self->decided) {
    hold (self, in, SIGNATURE);
    if (self->n_held < SIGNATURE && !in->ended)
      return FALSE;
    self->converter = choose_converter (self->packing, self->held);
    self->decided = TRUE;
  }
  if (!self->converter)
    return pass (self, in, out);

  do {
    hold (self, in, BLOCK);
    if ((self->n_held == 0 && !self->midway) || !convert (self, out, error))
      break;
  } while (out->at == out->end);
  if (*error || out->at != out->end || !in->ended)
    return out->at != out->end;
  out->ended = TRUE;
  return (self->n_held == 0 && !self->midway) || fail (self, "is cut short", error);
}
