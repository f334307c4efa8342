/* A camera's picture to draw over. */
#pragma once
#include <cairo.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cairo_surface_t, cairo_surface_destroy)

/* Returns: (transfer full) (nullable): the image in the file @path */
cairo_surface_t *frame_load (const char *path, GError **error);
