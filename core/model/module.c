#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dladdr() */
#include "core/model/module.h"
#include "core/base/error.h"
#include "core/model/learner.h"
#include <dlfcn.h>
#include <glob.h>
#include <string.h>

#define SEARCH_PATH "ACT_LEARNER_PATH"
#define PREFIX "libact-"
#define SUFFIX ".so"

/* Returns: (transfer full): the folders of the search path, and then those beside this library: in
 * a build tree, and once installed */
static GStrv
list_folders (const char *method)
{
  static const char anchor;
  g_autoptr (GStrvBuilder) folders = g_strv_builder_new ();
  const char *path = g_getenv (SEARCH_PATH);
  g_auto (GStrv) given = g_strsplit (path ? path : "", G_SEARCHPATH_SEPARATOR_S, -1);
  for (char **folder = given; *folder; folder++)
    if (**folder)
      g_strv_builder_add (folders, *folder);

  Dl_info library;
  if (dladdr (&anchor, &library)) {
    g_autofree char *home = g_path_get_dirname (library.dli_fname);
    g_autofree char *built = g_build_filename (home, "learners", method, NULL);
    g_autofree char *installed = g_build_filename (home, "gst-activity", NULL);
    g_strv_builder_add_many (folders, built, installed, NULL);
  }
  return g_strv_builder_end (folders);
}

static char *
find_module (const char *method, GError **error)
{
  gboolean is_name = g_regex_match_simple ("^[a-z0-9_-]+\\z", method, 0, 0);
  g_auto (GStrv) folders = list_folders (method);
  for (char **folder = folders; is_name && *folder; folder++) {
    g_autofree char *path = g_strdup_printf ("%s/" PREFIX "%s" SUFFIX, *folder, method);
    if (g_file_test (path, G_FILE_TEST_EXISTS))
      return g_steal_pointer (&path);
  }
  g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
               "there is no learner module for method '%s', here or in " SEARCH_PATH, method);
  return NULL;
}

GStrv
act_module_list (void)
{
  g_autoptr (GStrvBuilder) methods = g_strv_builder_new ();
  g_auto (GStrv) folders = list_folders ("*");
  for (char **folder = folders; *folder; folder++) {
    g_autofree char *pattern = g_strconcat (*folder, "/" PREFIX "*" SUFFIX, NULL);
    glob_t found = { 0 };
    glob (pattern, 0, NULL, &found);
    for (gsize i = 0; i < found.gl_pathc; i++) {
      const char *name = strrchr (found.gl_pathv[i], '/') + strlen ("/" PREFIX);
      g_autofree char *method = g_strndup (name, strlen (name) - strlen (SUFFIX));
      g_strv_builder_add (methods, method);
    }
    globfree (&found);
  }
  return g_strv_builder_end (methods);
}

static gboolean
check_entry (const ActModule *entry, const char *path, GError **error)
{
  if (!entry)
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "%s is not a learner module: it does not export act_module", path);
  else if (entry->version != ACT_MODULE_VERSION)
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "%s was built for version %u of the learner interface, but this is version %d; "
                 "build it again",
                 path, entry->version, ACT_MODULE_VERSION);
  return entry && entry->version == ACT_MODULE_VERSION;
}

/* Binding lazily lets a module of another version get as far as the check, though it may call
 * functions that this one lacks. */
GType
act_module_load (const char *method, GError **error)
{
  g_autofree char *path = find_module (method, error);
  GModule *module =
      path ? g_module_open_full (path, G_MODULE_BIND_LOCAL | G_MODULE_BIND_LAZY, error) : NULL;
  if (!module)
    return G_TYPE_INVALID;

  const ActModule *entry = NULL;
  g_module_symbol (module, "act_module", (gpointer *) &entry);
  if (!check_entry (entry, path, error)) {
    g_module_close (module);
    return G_TYPE_INVALID;
  }
  g_module_make_resident (module);
  GType type = entry->get_learner_type ();
  if (g_type_is_a (type, ACT_TYPE_LEARNER))
    return type;
  g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "the type in %s is not an ActLearner", path);
  return G_TYPE_INVALID;
}
