#include "core/base/error.h"

G_DEFINE_QUARK (act - error - quark, act_error)

gboolean
act_refuse (GError **error, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (ACT_ERROR, ACT_ERROR_SETTING, format, arguments));
  va_end (arguments);
  return FALSE;
}
