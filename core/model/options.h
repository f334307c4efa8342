/* An object's settings as text: "name=value,name=value". */
#pragma once
#include <glib-object.h>
G_BEGIN_DECLS

/* Sets the properties that @options names, which may be strings, whole numbers or doubles. */
gboolean act_options_apply (GObject *object, const char *options, GError **error);

/* Returns: (transfer full): the settings of @object that differ from their defaults */
char *act_options_describe (GObject *object);

G_END_DECLS
