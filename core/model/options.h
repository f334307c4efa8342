/* An object's settings as text: "name=value,name=value". */
#pragma once
#include <glib-object.h>
G_BEGIN_DECLS

/* Sets the properties that @options names, which may be strings, booleans, guint or doubles. */
gboolean act_options_apply (GObject *object, const char *options, GError **error);

/* The same, but passes over names that @object does not have. */
gboolean act_options_apply_known (GObject *object, const char *options, GError **error);

/* Whether each of the @options suits a learner of @method, or else of some other method. */
gboolean act_options_check (const char *options, const char *method, GError **error);

/* Returns: (transfer full): the settings of @object that differ from their defaults */
char *act_options_describe (GObject *object);

G_END_DECLS
