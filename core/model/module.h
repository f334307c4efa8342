/* Learners are modules, found by the name of their method. */
#pragma once
#include <glib-object.h>
#include <gmodule.h>
G_BEGIN_DECLS

/* Rises whenever #ActLearnerClass, #ActModelClass or a type that they use changes. */
#define ACT_MODULE_VERSION 2

/* The module of method NAME is libact-NAME.so, and exports one of these as `act_module`. */
typedef struct {
  guint version;
  GType (*get_learner_type) (void);
} ActModule;

/* Loads the module for good.
 *
 * Returns: its subclass of #ActLearner, or %G_TYPE_INVALID on error */
GType act_module_load (const char *method, GError **error);

/* Returns: (transfer full): the methods that have a module, some perhaps more than once */
GStrv act_module_list (void);

G_END_DECLS
