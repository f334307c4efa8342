#include "tools/model/frame.h"
#include "core/base/error.h"
#include "tools/model/words.h"

#ifdef HAVE_PIXBUF
#include <gdk-pixbuf/gdk-pixbuf.h>

cairo_surface_t *
frame_load (const char *path, GError **error)
{
  g_autoptr (GdkPixbuf) pixbuf = gdk_pixbuf_new_from_file (path, error);
  if (!pixbuf)
    return NULL;

  int width = gdk_pixbuf_get_width (pixbuf), height = gdk_pixbuf_get_height (pixbuf);
  g_autoptr (cairo_surface_t) frame =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);
  if (cairo_surface_status (frame) != CAIRO_STATUS_SUCCESS) {
    act_refuse (error, "%s is too large to draw on", path);
    return NULL;
  }
  for (gssize y = 0; y < height; y++) {
    const guint8 *from = gdk_pixbuf_read_pixels (pixbuf) + y * gdk_pixbuf_get_rowstride (pixbuf);
    guint32 *to = (guint32 *) (cairo_image_surface_get_data (frame)
                               + y * cairo_image_surface_get_stride (frame));
    for (int x = 0, channels = gdk_pixbuf_get_n_channels (pixbuf); x < width; x++, from += channels)
      to[x] = (guint32) from[0] << 16 | (guint32) from[1] << 8 | from[2];
  }
  cairo_surface_mark_dirty (frame);
  return g_steal_pointer (&frame);
}

#else

cairo_surface_t *
frame_load (const char *path, GError **error)
{
  act_refuse (error, "%s cannot be read, as act-model was built without gdk-pixbuf", path);
  return NULL;
}

#endif
