#include "core/draw/film.h"
#include "core/base/vectorised.h"
#include <string.h>

/* Bytes are blended this many at a time. */
#define VECTOR 16

/* A tile in pixels. Its rows are whole vectors, even at half the resolution. */
#define WIDE 32
#define HIGH 4
#define AREA (WIDE * HIGH)

/* A tile is kept as its stamp and, for each plane, rows of `keep` and then rows of `ink`:
 *
 *   video = ink + video keep / 255 */
typedef struct {
  guint x, y;      /* in tiles */
  guint count;     /* how many tiles in a row are alike, as on blank paper */
  gboolean opaque; /* nothing is kept */
} Stamp;

/* The part of a tile in one plane. */
typedef struct {
  guint row, rows; /* bytes in a row, and how many rows */
  guint start;     /* in the tile */
  guint plane_row, plane_rows;
} Block;

struct _ActFilm {
  ActLayout layout;
  Block blocks[ACT_MAX_CHANNELS];
  guint n_planes, tile_size;
  GByteArray *tiles;
  guint32 last[AREA]; /* the pixels of the last tile */
};

static guint
divide_up (guint n, guint by)
{
  return (n + by - 1) / by;
}

ActFilm *
act_film_new (const ActLayout *layout)
{
  ActFilm *self = g_new (ActFilm, 1);

  *self = (ActFilm){ *layout, .tile_size = sizeof (Stamp), .tiles = g_byte_array_new () };
  for (const ActChannel *c = layout->channels; c < layout->channels + layout->n_channels; c++) {
    self->n_planes = MAX (self->n_planes, c->plane + 1);
    self->blocks[c->plane] = (Block){
      .row = (WIDE >> c->x_shift) * c->step,
      .rows = HIGH >> c->y_shift,
      .plane_row = divide_up (layout->width, 1 << c->x_shift) * c->step,
      .plane_rows = divide_up (layout->height, 1 << c->y_shift),
    };
  }
  for (Block *block = self->blocks; block < self->blocks + self->n_planes; block++) {
    block->start = self->tile_size;
    self->tile_size += 2 * block->row * block->rows;
  }
  return self;
}

void
act_film_free (ActFilm *self)
{
  g_byte_array_unref (self->tiles);
  g_free (self);
}

cairo_surface_t *
act_film_create_surface (const ActLayout *layout)
{
  return cairo_image_surface_create (CAIRO_FORMAT_ARGB32,
                                     (int) (WIDE * divide_up (layout->width, WIDE)),
                                     (int) (HIGH * divide_up (layout->height, HIGH)));
}

/* The mean of each byte of two pixels. */
static inline guint32
blend (guint32 a, guint32 b)
{
  return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f);
}

/* Returns: the @pixels of a tile at the resolution of @channel, which may be kept in @room */
static const guint32 *
subsample (const ActChannel *channel, const guint32 *pixels, guint32 room[AREA / 2])
{
  if (!channel->x_shift)
    return pixels;
  for (gsize y = 0; y < (gsize) HIGH >> channel->y_shift; y++) {
    const guint32 *upper = pixels + (y << channel->y_shift) * WIDE;
    const guint32 *lower = upper + (gsize) channel->y_shift * WIDE;
    for (gsize x = 0; x < WIDE / 2; x++)
      room[y * WIDE / 2 + x] =
          blend (blend (upper[2 * x], lower[2 * x]), blend (upper[2 * x + 1], lower[2 * x + 1]));
  }
  return room;
}

/* Sets byte @offset of every @step in the zeroed @out. Whole words let the commonest step be
 * vectorised. */
static void
interleave (guint8 *restrict out, const guint8 *bytes, gsize n, gsize offset, gsize step)
{
  if (step == 1)
    memcpy (out, bytes, n);
  else if (step == sizeof (guint32))
    for (gsize i = 0; i < n; i++)
      ((guint32 *) out)[i] |= GUINT32_TO_LE ((guint32) bytes[i] << 8 * offset);
  else
    for (gsize i = 0; i < n; i++)
      out[i * step + offset] = bytes[i];
}

/* Cairo's colours are premultiplied by their opacity, which suits any linear conversion. */
static void
develop_channel (const ActChannel *channel, const guint32 *tile, guint8 *keep, guint8 *ink)
{
  guint32 room[AREA / 2] = { 0 };
  guint8 keeps[AREA] = { 0 }, inks[AREA] = { 0 };
  const guint32 *pixels = subsample (channel, tile, room);
  const float *w = channel->weights;
  gsize n = AREA >> (channel->x_shift + channel->y_shift);

  for (gsize i = 0; i < n; i++) {
    int p = (int) pixels[i], opacity = (int) (pixels[i] >> 24);
    int value = (int) (w[0] * (float) (p >> 16 & 0xff) + w[1] * (float) (p >> 8 & 0xff)
                       + w[2] * (float) (p & 0xff) + w[3] * (float) opacity + 0.5f);
    keeps[i] = (guint8) ~opacity;
    inks[i] = (guint8) MIN (value, opacity);
  }
  interleave (keep, keeps, n, channel->offset, channel->step);
  interleave (ink, inks, n, channel->offset, channel->step);
}

static guint8 *
last_tile (const ActFilm *self)
{
  return self->tiles->data + self->tiles->len - self->tile_size;
}

static void
add_tile (ActFilm *self, guint x, guint y, const guint32 pixels[AREA])
{
  guint32 common = G_MAXUINT32;

  g_byte_array_set_size (self->tiles, self->tiles->len + self->tile_size);
  guint8 *tile = memset (last_tile (self), 0, self->tile_size);
  for (gsize i = 0; i < AREA; i++)
    common &= self->last[i] = pixels[i];
  *(Stamp *) tile = (Stamp){ x, y, 1, common >> 24 == 0xff };
  for (guint i = 0; i < self->layout.n_channels; i++) {
    const ActChannel *channel = &self->layout.channels[i];
    const Block *block = &self->blocks[channel->plane];
    guint8 *keep = tile + block->start;
    develop_channel (channel, pixels, keep, keep + (gsize) block->row * block->rows);
  }
}

/* Takes the tile at @x and @y, whose pixels begin at @first, and clears them. */
static void
lift_tile (ActFilm *self, guint x, guint y, guint32 *first, gsize stride)
{
  Stamp *last = self->tiles->len > 0 ? (Stamp *) last_tile (self) : NULL;
  guint32 pixels[AREA];

  for (gsize row = 0; row < HIGH; row++) {
    memcpy (pixels + row * WIDE, first + row * stride, WIDE * sizeof *first);
    memset (first + row * stride, 0, WIDE * sizeof *first);
  }
  if (last && last->y == y && last->x + last->count == x
      && memcmp (pixels, self->last, sizeof pixels) == 0)
    last->count++;
  else
    add_tile (self, x, y, pixels);
}

static gboolean
has_ink (const guint32 *first, gsize stride)
{
  guint32 columns[WIDE], any = 0;

  for (gsize x = 0; x < WIDE; x++)
    columns[x] = first[x] | first[stride + x] | first[2 * stride + x] | first[3 * stride + x];
  for (gsize x = 0; x < WIDE; x++)
    any |= columns[x];
  return any != 0;
}

G_STATIC_ASSERT (HIGH == 4);

ACT_VECTORISED void
act_film_develop (ActFilm *self, cairo_surface_t *surface)
{
  cairo_surface_flush (surface);
  guint32 *pixels = (guint32 *) cairo_image_surface_get_data (surface);
  gsize stride = cairo_image_surface_get_stride (surface) / sizeof *pixels;

  g_byte_array_set_size (self->tiles, 0);
  for (guint y = 0; y < self->layout.height; y += HIGH)
    for (guint x = 0; x < self->layout.width; x += WIDE)
      if (has_ink (pixels + y * stride + x, stride))
        lift_tile (self, x / WIDE, y / HIGH, pixels + y * stride + x, stride);
  cairo_surface_mark_dirty (surface);
}

/* (t + t / 256) / 256 with t = x + 128 is x / 255, rounded. */
static inline void
lay_row (guint8 *restrict video, const guint8 *keep, const guint8 *ink, gsize n)
{
#pragma GCC unroll 1
  for (gsize i = 0; i < n; i++) {
    guint16 t = (guint16) (video[i] * keep[i] + 128);
    video[i] = (guint8) (ink[i] + ((guint16) (t + (t >> 8)) >> 8));
  }
}

static void
lay_block (const Block *block, Stamp stamp, const guint8 *keep, ActPlane plane)
{
  guint left = stamp.x * block->row, top = stamp.y * block->rows;
  gsize n = MIN (block->row, block->plane_row - left), size = (gsize) block->row * block->rows;
  guint rows = MIN (block->rows, block->plane_rows - top), row = block->row;
  guint8 *video = plane.data + (gssize) top * plane.stride + left;

  for (guint y = 0; y < rows; y++, keep += row, video += plane.stride) {
    gsize x = 0;
    for (; x + VECTOR <= n; x += VECTOR)
      if (stamp.opaque)
        memcpy (video + x, keep + size + x, VECTOR);
      else
        lay_row (video + x, keep + x, keep + size + x, VECTOR);
    if (G_UNLIKELY (x < n))
      lay_row (video + x, keep + x, keep + size + x, n - x);
  }
}

ACT_VECTORISED void
act_film_lay (const ActFilm *self, const ActPlane planes[ACT_MAX_CHANNELS])
{
  for (guint at = 0; at < self->tiles->len; at += self->tile_size) {
    const guint8 *tile = self->tiles->data + at;
    for (Stamp stamp = *(const Stamp *) tile; stamp.count > 0; stamp.count--, stamp.x++)
      for (guint p = 0; p < self->n_planes; p++)
        lay_block (&self->blocks[p], stamp, tile + self->blocks[p].start, planes[p]);
  }
}
