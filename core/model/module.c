#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dladdr() */
#include "core/model/module.h"
#include "core/base/error.h"
#include <dlfcn.h>

/* Where modules lie beside this library: in a build tree, and once installed. */
static const char *const folders[] = { "learners/%s", "gst-activity" };

static char *
find_module (const char *method)
{
  Dl_info library;
  if (!g_regex_match_simple ("^[a-z0-9-]+$", method, 0, 0) || !dladdr (folders, &library))
    return NULL;

  g_autofree char *home = g_path_get_dirname (library.dli_fname);
  for (guint i = 0; i < G_N_ELEMENTS (folders); i++) {
    g_autofree char *folder = g_strdup_printf (folders[i], method);
    g_autofree char *path = g_strdup_printf ("%s/%s/libact-%s.so", home, folder, method);
    if (g_file_test (path, G_FILE_TEST_EXISTS))
      return g_steal_pointer (&path);
  }
  return NULL;
}

GType
act_module_load (const char *method, GError **error)
{
  g_autofree char *path = find_module (method);
  if (!path) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "there is no learner module for method '%s'",
                 method);
    return G_TYPE_INVALID;
  }

  GModule *module = g_module_open_full (path, G_MODULE_BIND_LOCAL, error);
  if (!module)
    return G_TYPE_INVALID;

  const ActModule *entry = NULL;
  if (!g_module_symbol (module, "act_module", (gpointer *) &entry)
      || entry->version != ACT_MODULE_VERSION) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "%s is not a learner module of interface version %d", path, ACT_MODULE_VERSION);
    g_module_close (module);
    return G_TYPE_INVALID;
  }
  g_module_make_resident (module);
  return entry->get_learner_type ();
}
